"""Trials. Usage: trials.py [compare]..."""

import statistics
from pathlib import Path

import harness
from harness import report, stoker

JOBS = Path(__file__).parent / "jobs"
ROWS = 20_000_000


def compare() -> None:
    """Two equal outputs in different orders. Both ways run in one driver with the default heap, and time themselves."""
    manifest = f"""
        [project]
        name = "bench"
        runtime = "{harness.SPARK}"
        sources = ["src"]
        [pipelines.job]
        language = "java"
        main = "Comparing"
        args = ["{ROWS}"]
        """
    files = {"stoker.toml": manifest, "src/Comparing.java": (JOBS / "Comparing.java").read_text()}
    with harness.project("trials", files) as folder:
        *own, peer = map(float, stoker(folder, "run", "job").split())
    report(f"Compare two outputs of {ROWS:,} rows", statistics.median(own), "`exceptAll` both ways", peer, "3x")


if __name__ == "__main__":
    harness.main({"compare": compare})
