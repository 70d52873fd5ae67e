"""Running Python pipelines, beside spark-submit. Usage: python.py [edit]..."""

import harness
from harness import call, report, side_by_side, stoker
from running import JOBS, edited, sales_rows


def edit() -> None:
    manifest = f"""
        [project]
        name = "bench"
        runtime = "{harness.SPARK}"
        [pipelines.job]
        language = "python"
        main = "sales.py"
        """
    files = {"stoker.toml": manifest, "sales.csv": sales_rows(), "sales.py": (JOBS / "sales.py").read_text()}
    with harness.project("python", files) as folder:
        submit = [*harness.spark_submit(), "sales.py"]
        own = edited(folder / "sales.py", lambda: stoker(folder, "run"))
        today = edited(folder / "sales.py", lambda: call(submit, folder, {"PYSPARK_PYTHON": harness.PYTHON}))
        own()
        harness.await_class_archive()
        times = side_by_side(5, own, today, pause=1)
        report("Edit a Python job, see its result, edits 1 to 5", times[0], "`spark-submit`", times[1], "5x")


if __name__ == "__main__":
    harness.main({"edit": edit})
