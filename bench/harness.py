"""What the benchmarks share: peers, scratch projects, side-by-side timing and the report."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
STOKER = CHECKOUT / "stoker"
WORK = CHECKOUT / "target" / "bench"
SPARK = "3.5.5"
# The peers run on the Python and the Java of that Spark, as its pipelines do under Stoker.
PYTHON = "python3.11"
JDK = Path(os.environ.get("JAVA_HOME_17") or min(Path("/usr/lib/jvm").glob("*-17-*")))
os.environ.update(JAVA_HOME=str(JDK), PATH=f"{JDK}/bin:{os.environ['PATH']}")

Command = Sequence[str | Path]


def call(command: Command, folder: Path, variables: Mapping[str, str] | None = None) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    environment = {**os.environ, "SPARK_LOCAL_IP": "127.0.0.1", **(variables or {})}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
    return done.stdout


def stoker(folder: Path, *arguments: str) -> str:
    return call([STOKER, *arguments], folder)


def spark_home(version: str = SPARK) -> Path:
    """Apache's own distribution, from PyPI's pyspark."""
    home = WORK / f"pyspark-{version}" / "pyspark"
    if not home.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        call([PYTHON, "-m", "pip", "install", "--target", home.parent, f"pyspark=={version}"], WORK)
    return home


def spark_submit(version: str = SPARK) -> list[str | Path]:
    """Apache's own spark-submit, on loopback and without its UI, as Stoker runs Spark."""
    home = spark_home(version)
    submit: list[str | Path] = ["env", f"SPARK_HOME={home}", "bash", home / "bin" / "spark-submit"]
    return [*submit, "--master", "local[*]", "--conf", "spark.ui.enabled=false"]


@contextmanager
def project(name: str, files: Mapping[str, str]) -> Iterator[Path]:
    """A new folder with these files. Its warm drivers are stopped at the end."""
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    try:
        yield folder
    finally:
        subprocess.run([STOKER, "driver", "stop"], cwd=folder, capture_output=True, check=False)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(rounds: int, *works: Callable[[], object], pause: float = 0) -> list[float]:
    """The median time of each work. They take turns, so that a machine that drifts slows all of them alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            time.sleep(pause)
            taken.append(seconds(work))
    return [statistics.median(taken) for taken in times]


def await_class_archive(runtime: str = SPARK) -> None:
    """Waits for the archive that a first run has started in the background."""
    cache = Path(stoker(CHECKOUT, "runtime", "home", runtime).strip()).parent.parent
    deadline = time.monotonic() + 600
    while not any(cache.glob(f"archives-v1/{runtime}-*.jsa")) or any(cache.glob(f"archives-v1/{runtime}-*.work")):
        if time.monotonic() > deadline:
            sys.exit(f"no class archive appeared in {cache}")
        time.sleep(1)


def report(work: str, own: float, peer: str, peers: float, target: str) -> None:
    """Prints a row of the table in docs/performance.md."""
    print(f"| {work} | {own:.2f} s | {peer}: {peers:.2f} s | {peers / own:.1f}x | {target} |", flush=True)


def main(benchmarks: Mapping[str, Callable[[], None]]) -> None:
    """Runs those that the command line names, or all."""
    unknown = set(sys.argv[1:]) - set(benchmarks)
    if unknown:
        sys.exit(f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(benchmarks)}")
    stoker(CHECKOUT, "--version")
    for name in sys.argv[1:] or benchmarks:
        benchmarks[name]()
