"""What a trial costs, in runs of its pipeline. Usage: upgrading.py [trial|modernize]..."""

import json

import harness
from harness import side_by_side, stoker

MANIFEST = f"""
[project]
name = "bench"
runtime = "{harness.SPARK}"
[pipelines.job]
language = "sql"
main = "job.sql"
outputs.result = {{ path = "out/result" }}
"""
TOTALS = """
SELECT id % 100000 AS shop, count(DISTINCT id % 977) AS items, sum(id % 13 / 7) AS price, max(md5(string(id))) AS last
FROM range({rows}) GROUP BY shop
"""
CANDIDATE = "4.1.4"


def trial() -> None:
    for work, rows in (("a small job", 10_000), ("a job of 8 million rows", 8_000_000)):
        with harness.project("upgrading", {"stoker.toml": MANIFEST, "job.sql": TOTALS.format(rows=rows)}) as folder:

            def attempt() -> None:
                verdicts = stoker(folder, "upgrade", "--to", CANDIDATE, "--dry-run", "--again", "--json")
                assert json.loads(verdicts)[0]["verdict"] == "upgrade", verdicts

            attempt()
            harness.await_class_archive(CANDIDATE)
            run, tried = side_by_side(3, lambda: stoker(folder, "run"), attempt)
            print(f"| A passing trial of {work} | {tried:.2f} s | `run`: {run:.2f} s | {tried / run:.1f} runs | 2.5 |")


def modernize() -> None:
    """The pipeline needs one setting. The further the upgrade, the more there are to choose from."""
    for runtime in ("4.0.5", "4.3.0"):
        files = {"stoker.toml": MANIFEST, "job.sql": "SELECT initcap('ﬁrst') AS word"}
        with harness.project("upgrading", files) as folder:
            stoker(folder, "upgrade", "--to", runtime)
            result = json.loads(stoker(folder, "modernize", "--json"))[0]
            print(f"On {runtime} {result['reason']}, found in {result['runs']} runs.")


if __name__ == "__main__":
    harness.main({"trial": trial, "modernize": modernize})
