"""The web UI with a long history and a large log, each beside a small one, and the server's heap meanwhile."""

import functools
import re
import shutil
import sqlite3
import subprocess
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from harness import SPARK, STOKER, WORK, main, project, side_by_side, stoker

FILES = {
    "stoker.toml": f"""[project]
name = "web"
runtime = "{SPARK}"
auto-upgrade = false
[dependencies]
config = {{ maven = "com.typesafe:config:1.4.2" }}
[pipelines.daily]
language = "sql"
main = "job.sql"
[pipelines.rare]
language = "sql"
main = "job.sql"
""",
    "pipelines/daily/job.sql": "SELECT id % 10 AS digit, count(*) AS n FROM range(100000) GROUP BY 1",
    "pipelines/rare/job.sql": "SELECT 1",
}
LINE = b"27/01/01 00:00:00 INFO Executor: Finished task 1.0 in stage 2.0 (TID 3). 1234 bytes result sent to driver\n"
ROUNDS = 101
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    def __init__(self, address: str) -> None:
        self.origin, self.token = address.strip().split("/?token=")

    def get(self, path: str, form: bytes | None = None) -> str:
        request = urllib.request.Request(self.origin + path, form, headers={"Authorization": f"Bearer {self.token}"})
        with OPENER.open(request) as answer:
            return str(answer.read().decode())

    def add(self, coordinates: str) -> None:
        """With no version this is the heaviest work that the server does itself: it links each candidate."""
        hidden = dict(re.findall(r'name="(csrf|revision)" value="(\w+)"', self.get("/dependencies/new")))
        form = {**hidden, "scope": "project", "type": "maven", "source": coordinates}
        self.get("/dependencies/save", urllib.parse.urlencode(form).encode())


def fill(folder: Path, runs: int) -> None:
    """Copies a real run. The oldest 60 are the rare pipeline's and failed, so a scan for them would pass all others."""
    stoker(folder, "run", "daily")
    with closing(sqlite3.connect(folder / ".stoker/history.db")) as database, database:
        database.execute(
            """WITH RECURSIVE numbers(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)
            INSERT INTO runs (pipeline, status, runtime, run_time, params, started, finished, environment)
            SELECT iif(n <= 61, 'rare', pipeline), iif(n <= 61, 'failed', status), runtime, run_time, params,
                started + n, finished + n, environment FROM numbers, runs WHERE id = 1""",
            (runs,),
        )
    for run in range(runs - 38, runs + 1):
        shutil.copytree(folder / ".stoker/runs/1", folder / f".stoker/runs/{run}")


@contextmanager
def serving(folder: Path) -> Iterator[Server]:
    """The server logs its collections to gc.log, since the heap is fullest just before each."""
    with subprocess.Popen(
        [STOKER, "serve", "--port", "0"], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            assert process.stdout is not None
            server = Server(process.stdout.readline())
            log = folder / "gc.log"
            subprocess.run(
                ["jcmd", str(process.pid), "VM.log", f"output={log}", "what=gc"], check=True, capture_output=True
            )
            yield server
        finally:
            process.terminate()


def compare(work: str, large: Server, large_path: str, small: Server, small_path: str, target: str) -> None:
    works = functools.partial(large.get, large_path), functools.partial(small.get, small_path)
    side_by_side(ROUNDS, *works)
    slow, fast = side_by_side(ROUNDS, *works)
    print(f"| {work} | {slow * 1000:.1f} ms | {fast * 1000:.1f} ms | {slow / fast:.2f} | {target} |", flush=True)


def pages() -> None:
    with project("web-large", FILES) as many, project("web-small", FILES) as few:
        fill(many, 100_000)
        fill(few, 100)
        with (many / ".stoker/runs/100000/log").open("wb") as log:
            for _ in range(1000):
                log.write(LINE * (1_000_000 // len(LINE) + 1))
        (many / ".stoker/runs/99999/log").write_bytes(LINE * 1000)
        with serving(many) as large, serving(few) as small:
            for work, path in {
                "Project": "/",
                "Job tracker": "/runs",
                "Job tracker, the oldest page": "/runs?before=52",
                "Job tracker, by status": "/runs?status=failed",
                "Job tracker, by pipeline and status": "/runs?pipeline=daily&status=failed",
                "Environment": "/runs/1/environment",
                "Debug form": "/runs/1/debug",
                "Plot over runs": "/shuffles?pipeline=daily",
            }.items():
                compare(work, large, path, small, path, "at most 2")
            compare("A log of 1 GB, and one of 100 kB", large, "/runs/100000", large, "/runs/99999", "1")
            large.add("io.delta:delta-spark")
            for path in [
                "/dependencies",
                "/dependencies/updates",
                "/dependencies/tree",
                "/runtimes",
                "/runs/1/shuffles",
            ]:
                large.get(path)
        sizes = re.findall(r"(\d+)M->\d+M\((\d+)M\)", (many / "gc.log").read_text())
        used, taken = (max(int(size[index]) for size in sizes) for index in (0, 1))
        print(f"Heap: at most {used} MB in use and {taken} MB taken, against 256 MB")
    shutil.rmtree(WORK / "web-large")


if __name__ == "__main__":
    main({"pages": pages})
