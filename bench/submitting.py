"""A repeat submission to a standalone cluster on loopback, up to its first task. Usage: submitting.py"""

import os
import signal
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import harness
from harness import call, report, stoker
from resolution import IVY, SETS, manifest

PACKAGES = ["numpy==1.26.4", "pandas==2.2.3"]
SCRIPT = """
import time
from pyspark.sql import SparkSession

def first_task(_):
    started = time.time()
    import pandas
    assert pandas.Series([1, 2]).sum() == 3
    return started

spark = SparkSession.builder.getOrCreate()
print(spark.sparkContext.parallelize([0], 1).map(first_task).collect()[0])
"""


@contextmanager
def cluster(folder: Path) -> Iterator[str]:
    """A master and one worker of Apache's distribution."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    master = f"spark://127.0.0.1:{port}"
    home = harness.spark_home()
    variables = {**os.environ, "SPARK_HOME": str(home), "SPARK_LOCAL_IP": "127.0.0.1"}
    roles = [
        ["org.apache.spark.deploy.master.Master", "--port", str(port)],
        ["org.apache.spark.deploy.worker.Worker", "--work-dir", str(folder / "work"), master],
    ]
    nodes = []
    with (folder / "cluster.log").open("w") as log:
        try:
            for name, *arguments in roles:
                command = ["bash", str(home / "bin/spark-class"), name, "-h", "127.0.0.1", "--webui-port", "0"]
                nodes.append(
                    subprocess.Popen([*command, *arguments], env=variables, stderr=log, start_new_session=True)
                )
                time.sleep(4)
            yield master
        finally:
            for node in nodes:
                os.killpg(node.pid, signal.SIGTERM)


def to_first_task(submit: Callable[[], str]) -> float:
    start = time.time()
    return float(submit().splitlines()[-1]) - start


def repeat() -> None:
    libraries = SETS["connectors"]
    with harness.project("submitting", {"job.py": SCRIPT, "ivy.xml": IVY}) as folder, cluster(folder) as master:
        packages = "".join(f'{pin.split("==")[0]} = {{ pypi = "{pin}" }}\n' for pin in PACKAGES)
        rest = f'[pipelines.job]\nlanguage = "python"\nmain = "job.py"\n[clusters.near]\nmaster = "{master}"\n'
        (folder / "stoker.toml").write_text(manifest(libraries) + packages + rest)
        stoker(folder, "build")
        call([harness.PYTHON, "-m", "venv", "venv"], folder)
        call(["venv/bin/pip", "install", "--quiet", "venv-pack", *PACKAGES], folder)

        def pack() -> None:
            call(["venv/bin/venv-pack", "--quiet", "--force", "-p", "venv", "-o", "environment.tar.gz"], folder)

        def submit(*options: str) -> str:
            variables = {"PYSPARK_DRIVER_PYTHON": "venv/bin/python", "PYSPARK_PYTHON": "./environment/bin/python"}
            shipped = ["--master", master, "--archives", "environment.tar.gz#environment", *options, "job.py"]
            return call([*harness.spark_submit(), *shipped], folder, variables)

        def afresh() -> str:
            pack()
            return submit("--conf", "spark.jars.ivySettings=ivy.xml", "--packages", ",".join(libraries))

        ways: list[Callable[[], str]] = [
            lambda: stoker(folder, "run", "--cluster", "near", "--conf", "spark.ui.enabled=false"),
            afresh,
            lambda: submit("--jars", str(next(folder.glob("dist/*.jar")))),
        ]
        for way in ways:
            way()
        harness.await_class_archive()
        rounds = [[to_first_task(way) for way in ways] for _ in range(3)]
        own, packed, prebuilt = (statistics.median(times) for times in zip(*rounds, strict=True))
        report("A repeat submission, to its first task", own, "`--packages` and `venv-pack`", packed, "2x")
        report("", own, "Everything prebuilt", prebuilt, "1x")


if __name__ == "__main__":
    harness.main({"repeat": repeat})
