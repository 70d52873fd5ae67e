"""Every command on three sizes of project. Ten times the size may cost ten times the time. Usage: scaling.py"""

import statistics
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import harness
from browsing import serving
from harness import call, seconds, stoker

LANGUAGES = ["sql", "java", "scala", "python"]
# Pipelines and libraries. The smallest project is made once for each language.
SIZES = [(20, 50), (200, 500)]
SESSION = "org.apache.spark.sql.SparkSession.builder().getOrCreate().range(9).count()"
SOURCES = {
    "sql": ("job.sql", "job.sql", "SELECT count(*) FROM range(9)"),
    "java": ("Job", "src/main/java/Job.java", f"class Job {{ public static void main(String[] a) {{ {SESSION}; }} }}"),
    "scala": ("Job", "src/main/scala/Job.scala", f"object Job {{ def main(a: Array[String]): Unit = {SESSION} }}"),
    "python": (
        "job.py",
        "job.py",
        "import pyspark.sql\npyspark.sql.SparkSession.builder.getOrCreate().range(9).count()",
    ),
}
FOR_ALL = ["lock", "sync", "deps", "tree", "why org.bench:library-0", "check", "build", "jobs", "runs", "cache info"]
FOR_ALL += ["update --dry-run", "test", "publish --dry-run --group org.bench", "cache prune --dry-run", "runtime list"]
FOR_ALL += ["import --dry-run -- spark-submit job.py", "complete -- run j"]
PAGES = ["/", "/pipelines/java0", "/run", "/dependencies", "/dependencies/updates", "/dependencies/tree", "/settings"]
PAGES += ["/runs", "/runs/1", "/runs/1/environment", "/runs/1/shuffles", "/shuffles", "/runtimes"]
FOR_ONE = ["check", "build", "test", "run", "logs", "env", "explain"]
# Only SQL is tried without its owner's word.
TRIALS = ["upgrade sql0 --to 4.1.4 --dry-run --again", "optimize sql0", "modernize sql0", "debug sql0 --runtime 4.1.4"]


def publish(repository: Path, count: int) -> None:
    """Libraries of one class each."""
    sources = repository / "sources"
    sources.mkdir(parents=True)
    for index in range(count):
        (sources / f"Library{index}.java").write_text(f"package p{index}; public class Library{index} {{}}")
    call(["javac", "-d", "classes", *sources.iterdir()], repository)
    for index in range(count):
        name = f"library-{index}"
        folder = repository / "org" / "bench" / name / "1"
        folder.mkdir(parents=True)
        (folder / f"{name}-1.pom").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>org.bench</groupId>"
            f"<artifactId>{name}</artifactId><version>1</version></project>"
        )
        with zipfile.ZipFile(folder / f"{name}-1.jar", "w") as jar:
            jar.write(repository / "classes" / f"p{index}" / f"Library{index}.class", f"p{index}/Library{index}.class")


def files(repository: Path, languages: list[str], libraries: int) -> dict[str, str]:
    """A fifth of the libraries are the project's, and each pipeline has two of its own. Each follows the one before."""

    def entry(index: int) -> str:
        return f'library-{index} = {{ maven = "org.bench:library-{index}:1", repository = "bench" }}\n'

    shared = libraries - 2 * len(languages)
    manifest = (
        f'[project]\nname = "bench"\nruntime = "{harness.SPARK}"\n[repositories]\nbench = "{repository.as_uri()}"\n'
    )
    manifest += "[dependencies]\n" + "".join(map(entry, range(shared)))
    made = {}
    names = [f"{language}{index // 4}" for index, language in enumerate(languages)]
    for index, (name, language) in enumerate(zip(names, languages, strict=True)):
        main, path, text = SOURCES[language]
        made[f"pipelines/{name}/{path}"] = text
        manifest += (
            f'[pipelines.{name}]\nlanguage = "{language}"\nmain = "{main}"\nafter = {names[index - 1 : index]}\n'
        )
        manifest += f"[pipelines.{name}.dependencies]\n{entry(shared + 2 * index)}{entry(shared + 2 * index + 1)}"
    return {"stoker.toml": manifest, **made}


def median_after_first(work: Callable[[], object]) -> float:
    return statistics.median([seconds(work) for _ in range(4)][1:])


def repeated(folder: Path, *lines: str) -> float:
    return median_after_first(lambda: [stoker(folder, *line.split()) for line in lines])


def row(work: str, times: list[float]) -> None:
    cells = " | ".join(f"{time:.2f} s" for time in times)
    print(f"| {work} | {cells} | {times[2] / times[1]:.1f}x |", flush=True)


def commands() -> None:
    with ExitStack() as stack:
        repository = stack.enter_context(harness.project("scaling-repository", {"README": ""}))
        publish(repository, SIZES[-1][1] + 1)

        def project(name: str, languages: list[str], libraries: int) -> Path:
            return stack.enter_context(harness.project(f"scaling-{name}", files(repository, languages, libraries)))

        small = {language: project(language, [language], 3) for language in LANGUAGES}
        larger = [project(str(count), LANGUAGES * (count // 4), libraries) for count, libraries in SIZES]
        folders = [small["java"], *larger]
        print("| Command | 1 pipeline | 20, with 50 libraries | 200, with 500 | Growth |\n|---|---|---|---|---|")
        for command in ["lock", "check", "build"]:
            row(f"The first `{command}`", [seconds(partial(stoker, folder, command)) for folder in folders])
        for line in FOR_ALL:
            row(f"`{line}`", [repeated(folder, line) for folder in folders])
        edit = [f"add org.bench:library-{SIZES[-1][1]}:1 --repository bench --name more", "remove more"]
        row("`add`, then `remove`", [repeated(folder, *edit) for folder in folders])
        move = ["move library-0 --dev", "move library-0"]
        row("`move`, there and back", [repeated(folder, *move) for folder in folders])
        pin = [f"pin java0 --reason bench --until {date.today() + timedelta(days=30)}", "unpin java0"]
        row("`pin`, then `unpin`", [repeated(folder, *pin) for folder in folders])
        programs = [[path.name for path in folder.glob("pipelines/[jp]*")] for folder in folders]
        untried = [
            repeated(folder, " ".join(["upgrade", *names])) for folder, names in zip(folders, programs, strict=True)
        ]
        row("`upgrade` of programs that may not be tried", untried)
        for language in LANGUAGES:
            for command in FOR_ONE:
                times = [repeated(folder, f"{command} {language}0") for folder in [small[language], *larger]]
                row(f"`{command}` of one, {language}", times)
        for line in ["driver status", *TRIALS]:
            row(f"`{line}`", [repeated(folder, line) for folder in [small["sql"], *larger]])
        servers = [stack.enter_context(serving(folder)) for folder in folders]
        for page in PAGES:
            row(f"Page `{page}`", [median_after_first(partial(server.get, page)) for server in servers])


if __name__ == "__main__":
    harness.main({"commands": commands})
