"""Runs, beside Maven and spark-submit. Usage: running.py [edit|tree|scala|cold|long|idle|endurance]..."""

import itertools
import json
import random
import re
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import harness
from harness import call, report, side_by_side, stoker

JOBS = Path(__file__).parent / "jobs"
# Maven as a user has it, without the options that this checkout gives its own build.
PLAIN_MAVEN = {"MAVEN_BASEDIR": "/"}


def sales_rows() -> str:
    chance = random.Random(7)
    rows = (
        f"{row},{chance.randrange(50)},item-{chance.randrange(200)},{chance.randrange(9999)}" for row in range(100_000)
    )
    return "id,shop,product,cents\n" + "\n".join(rows) + "\n"


@contextmanager
def job(main: str, more: Mapping[str, str] | None = None, args: str = "", language: str = "java") -> Iterator[Path]:
    """A folder that is both a Maven project and a Stoker project, built once by each."""
    manifest = f"""
        [project]
        name = "bench"
        runtime = "{harness.SPARK}"
        sources = ["src"]
        [pipelines.job]
        language = "{language}"
        main = "{main}"
        args = [{args}]
        """
    files = {
        "stoker.toml": manifest,
        "pom.xml": (JOBS / "pom.xml").read_text(),
        "sales.csv": sales_rows(),
        f"src/main/{language}/{main}.{language}": (JOBS / f"{main}.{language}").read_text(),
        **(more or {}),
    }
    with harness.project("running", files) as folder:
        call(["mvn", "-q", "package"], folder, PLAIN_MAVEN)
        yield folder


def submit(folder: Path, main: str, *args: str) -> str:
    return call([*harness.spark_submit(), "--class", main, "target/job-1.jar", *args], folder)


def edited(source: Path, run: Callable[[], str]) -> Callable[[], None]:
    """Changes what the job prints, runs it, and checks that the change shows."""

    def work() -> None:
        version = f"version {next(VERSIONS)}"
        source.write_text(re.sub(r"version \d+", version, source.read_text()))
        if run().strip() != version:
            sys.exit("the run did not show the edit")

    return work


VERSIONS = itertools.count(1)


def edit_loop(name: str, target: str, more: Mapping[str, str] | None = None, language: str = "java") -> None:
    with job("Sales", more, language=language) as folder:

        def today() -> str:
            call(["mvn", "-o", "-q", "package"], folder, PLAIN_MAVEN)
            return submit(folder, "Sales")

        source = folder / f"src/main/{language}/Sales.{language}"
        own = edited(source, lambda: stoker(folder, "run"))
        own()
        harness.await_class_archive()
        early = side_by_side(5, own, edited(source, today), pause=1)
        report(f"{name}, edits 1 to 5", early[0], "`mvn -o package` + `spark-submit`", early[1], target)
        for _ in range(15):
            own()
        later = side_by_side(5, own, edited(source, today), pause=1)
        report(f"{name}, edits 21 to 25", later[0], "the same", later[1], target)


def edit() -> None:
    edit_loop("Edit a Java job and see its result", "10x; aim 15x")


def scala() -> None:
    edit_loop("Edit a Scala job and see its result", "8x", language="scala")


def tree() -> None:
    """The job is one of 200 files, which call one another and Spark."""
    files = {}
    for index in range(199):
        methods = "\n".join(
            f"    public static Dataset<Row> step{step}(Dataset<Row> rows) {{ return Part{index // 2}.step{step}("
            f'rows.withColumn("c{step}", functions.col("id").plus({index})).filter("c{step} > 0")); }}'
            for step in range(15)
        )
        files[f"src/main/java/parts/Part{index}.java"] = (
            f"package parts;\nimport org.apache.spark.sql.*;\npublic class Part{index} {{\n{methods}\n}}\n"
        )
    edit_loop("The same in a shared tree of 200 files", "10x; aim 15x", files)


def cold() -> None:
    with job("Sales") as folder:
        stoker(folder, "run", "--cold")
        harness.await_class_archive()
        own, peer = side_by_side(7, lambda: stoker(folder, "run", "--cold"), lambda: submit(folder, "Sales"))
        report("`run --cold`", own, "`spark-submit`", peer, "1.5x; aim 2x")


def long() -> None:
    rows = "90000000"
    with job("Visits", args=f'"{rows}"') as folder:
        stoker(folder, "driver", "restart")
        results: set[str] = set()
        warm, new, peer = side_by_side(
            1,
            lambda: results.add(stoker(folder, "run")),
            lambda: results.add(stoker(folder, "run", "--cold")),
            lambda: results.add(submit(folder, "Visits", rows)),
        )
        if len(results) != 1:
            sys.exit(f"the results differ: {results}")
        report("A long job, warm", warm, "`spark-submit`", peer, "1x")
        report("A long job, cold", new, "`spark-submit`", peer, "1x")


def peak_megabytes(folder: Path, *arguments: str) -> int:
    """In a process of its own, since the kernel keeps one peak for all of a process's children."""
    done = subprocess.run(
        [sys.executable, __file__, "--peak", harness.STOKER, *arguments], cwd=folder, capture_output=True, check=True
    )
    return int(done.stdout.split()[-1]) // 1024


def idle() -> None:
    with job("Sales") as folder:
        stoker(folder, "run", "--cold")
        harness.await_class_archive()
        sync, runs, peer = side_by_side(
            21,
            lambda: stoker(folder, "sync"),
            lambda: stoker(folder, "runs"),
            lambda: call(["mvn", "-o", "-q", "validate"], folder, PLAIN_MAVEN),
        )
        for command, own in (("sync", sync), ("runs", runs)):
            work = f"`{command}` with nothing to do ({peak_megabytes(folder, command)} MB)"
            report(work, own, "`mvn -o validate`", peer, "5x; 150 MB")


def endurance() -> None:
    with job("Sales") as folder:
        own = edited(folder / "src/main/java/Sales.java", lambda: stoker(folder, "run"))
        print("| Runs | Process | Heap after a collection | Metaspace | Threads |")
        for count in range(1, 201):
            own()
            if count in (1, 25, 50, 100, 150, 200):
                pid = str(json.loads(stoker(folder, "driver", "status", "--json"))[0]["pid"])
                call(["sleep", "5"], folder)
                call(["jcmd", pid, "GC.run"], folder)
                *heap, metaspace, _ = map(int, re.findall(r"used (\d+)K", call(["jcmd", pid, "GC.heap_info"], folder)))
                threads = call(["jcmd", pid, "Thread.print"], folder).count("java.lang.Thread.State")
                print(f"| {count} | {pid} | {sum(heap) // 1024} MB | {metaspace // 1024} MB | {threads} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peak"]:
        subprocess.run(sys.argv[2:], check=True)
        print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
    else:
        harness.main({work.__name__: work for work in (edit, tree, scala, cold, long, idle, endurance)})
