"""The rewrite rules, beside stock Spark and rewrites by hand. Usage: rules.py [jobs|tpcds]..."""

import os
import statistics

import harness
from harness import report, stoker
from running import JOBS

QUERIES = f"org.apache.spark:spark-sql_2.12:{harness.SPARK}:jar:tests"


def measure(kind: str, size: str) -> dict[str, list[float]]:
    """The times of each query, all taken in one session."""
    manifest = f"""
[project]
name = "bench"
runtime = "{harness.SPARK}"
[dependencies]
tpcds = {{ maven = "io.trino.tpcds:tpcds:1.4" }}
[pipelines.job]
language = "java"
main = "Shuffles"
args = ["{kind}", "{size}", "{os.environ.get("ROUNDS", "3")}"]
conf = {{ "spark.driver.memory" = "4g" }}
"""
    files = {
        "stoker.toml": manifest,
        "shuffles.sql": (JOBS / "shuffles.sql").read_text(),
        "pipelines/job/src/main/java/Shuffles.java": (JOBS / "Shuffles.java").read_text(),
    }
    with harness.project(f"rules-{kind}", files) as folder:
        if kind == "tpcds":
            harness.call(["mvn", "-q", "dependency:copy", f"-Dartifact={QUERIES}", "-DoutputDirectory=."], folder)
            next(folder.glob("*-tests.jar")).rename(folder / "queries.jar")
        lines = [line.split("\t") for line in stoker(folder, "run").splitlines()]
    return {name: [float(time) for time in times] for name, *times in lines}


def jobs() -> None:
    figures = measure("jobs", os.environ.get("ROWS", "8000000"))
    for name, (stock, rules, by_hand) in figures.items():
        report(name, rules, "stock Spark", stock, "faster")
        report(name, rules, "by hand", by_hand, "0.9x")
    mean = statistics.geometric_mean(stock / rules for stock, rules, _ in figures.values())
    print(f"The geometric mean over stock Spark is {mean:.2f}x; the aim is 2x.")


def tpcds() -> None:
    figures = measure("tpcds", os.environ.get("SCALE", "1"))
    rewritten = {name: times for name, times in figures.items() if times}
    for name, (stock, rules) in rewritten.items():
        report(name, rules, "stock Spark", stock, "equal results")
    mean = statistics.geometric_mean(stock / rules for stock, rules in rewritten.values())
    print(f"{len(rewritten)} of {len(figures)} queries are rewritten, with a geometric mean of {mean:.2f}x.")


if __name__ == "__main__":
    harness.main({"jobs": jobs, "tpcds": tpcds})
