"""Reading and recording event logs. Usage: explaining.py [replay] [recording]..."""

import json
import os
import re
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import harness
from harness import call, report, seconds, side_by_side, stoker

MANIFEST = f"""
    [project]
    name = "bench"
    runtime = "{harness.SPARK}"
    [pipelines.job]
    language = "sql"
    main = "job.sql"
    """
IDS = re.compile(
    r'("(?:Stage IDs?|Job ID|Task ID|RDD ID|Parent IDs|ID|accumulatorId|executionId|rootExecutionId'
    r'|spark.sql.execution(?:.root)?.id)":["\[]?)(\d+(?:,\d+)*)'
)


def large_log() -> Path:
    """A folder with a log of 1 GB: the events of a real query of 2,000 tasks, repeated under new ids."""
    query = "SELECT id % 7, count(*) FROM range(0, 4000, 1, 2000) GROUP BY 1"
    with harness.project("logging", {"stoker.toml": MANIFEST, "job.sql": query}) as folder:
        stoker(folder, "run", "--conf", "spark.sql.shuffle.partitions=2")
    real = next(folder.glob(".stoker/runs/1/events/*"))
    *lines, end = real.read_text().splitlines(keepends=True)
    start = next(index for index, line in enumerate(lines) if "SQLExecutionStart" in line)
    body = IDS.sub(
        lambda ids: ids[1] + ",".join(f"\0{int(one):05}" for one in ids[2].split(",")), "".join(lines[start:])
    )
    (folder / "large").mkdir()
    with (folder / "large" / real.name).open("w") as log:
        log.writelines(lines[:start])
        log.writelines(body.replace("\0", str(copy + 1)) for copy in range(10**9 // len(body) + 1))
        log.write(end)
    return folder / "large"


def fetch(address: str) -> bytes:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as answer:
        return bytes(answer.read())


@contextmanager
def history_server(logs: Path) -> Iterator[str]:
    """The address of the one application, on a new server that has listed it but not yet replayed it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = next(part for part in harness.spark_submit() if isinstance(part, Path)).parent.parent
    variables = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_DAEMON_MEMORY": "2g",
        "SPARK_HISTORY_OPTS": f"-Dspark.history.fs.logDirectory={logs.as_uri()} -Dspark.history.ui.port={port}",
    }
    command = ["bash", str(home / "bin" / "spark-class"), "org.apache.spark.deploy.history.HistoryServer"]
    server = subprocess.Popen(command, env={**os.environ, **variables}, stderr=subprocess.DEVNULL)
    try:
        address = f"http://127.0.0.1:{port}/api/v1/applications"
        listed: list[dict[str, object]] = []
        while not listed:
            if server.poll() is not None:
                raise SystemExit("the History Server did not start")
            time.sleep(1)
            try:
                listed = json.loads(fetch(address))
            except OSError:
                continue
        yield f"{address}/{listed[0]['id']}"
    finally:
        server.terminate()
        server.wait()


def replay() -> None:
    logs = large_log()
    log = next(logs.glob("local-*"))
    command: harness.Command = [harness.STOKER, "explain", "--event-log", log, "--json"]

    def explain() -> str:
        return call(command, logs, {"JAVA_TOOL_OPTIONS": "-Xmx64m"})

    found = json.loads(explain())["shuffleBytes"]
    (own,) = side_by_side(3, explain)
    with history_server(logs) as application:
        peers = seconds(lambda: fetch(f"{application}/jobs"))
        expected = sum(stage["shuffleWriteBytes"] for stage in json.loads(fetch(f"{application}/stages")))
    if found != expected:
        raise SystemExit(f"explain found {found} shuffled bytes, and the History Server {expected}")
    work = f"Explain a {log.stat().st_size / 1e9:.2f} GB event log in 64 MB of heap"
    report(work, own, "History Server's replay", peers, "3x")


def recording() -> None:
    """The run of a few rows shows the cost that every run pays."""
    for rows in (300, 30_000_000):
        groups = f"SELECT hash(id) % 50000, count(*) n FROM range(0, {rows}, 1, 8) GROUP BY 1"
        files = {"stoker.toml": MANIFEST, "job.sql": f"SELECT count(*), max(n) FROM ({groups})"}
        with harness.project("recording", files) as folder:
            recorded = partial(stoker, folder, "run")
            unrecorded = partial(recorded, "--conf", "spark.eventLog.enabled=false")
            side_by_side(2, recorded, unrecorded)
            harness.await_class_archive()
            # A JVM that is still warming up favours whichever goes second, so each goes first as often.
            first, second, third, fourth = side_by_side(11, recorded, unrecorded, unrecorded, recorded)
            own, bare = (first + fourth) / 2, (second + third) / 2
            work = f"Record a run of {rows:,} rows"
            print(f"| {work} | {own:.3f} s | No event log: {bare:.3f} s | {own / bare - 1:+.1%} | Under 2% |")


if __name__ == "__main__":
    harness.main({"replay": replay, "recording": recording})
