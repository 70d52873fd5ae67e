"""Building ten pipelines, beside Prophecy Build Tool and Maven. Usage: building.py [python|java]..."""

import itertools
import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import harness
from harness import call, report, side_by_side, stoker
from running import JOBS, PLAIN_MAVEN

NAMES = [f"job{index}" for index in range(10)]
VERSIONS = itertools.count(1)
HEADER = f'[project]\nname = "bench"\nruntime = "{harness.SPARK}"\n'
# Prophecy Build Tool finds its place in this file by the text of data_files.
SETUP = """from setuptools import setup
setup(name="{name}", version="1.0", py_modules=["sales"], install_requires=["python-dateutil==2.9.0"],
      data_files=[(".prophecy", [".prophecy/workflow.latest.json"])])
"""


def compare(
    what: str, files: Mapping[str, str], arguments: Sequence[str], peer: str, peers: Callable[[Path], object]
) -> Path:
    """Times both after an edit to every pipeline, then with nothing changed. Returns the peer's copy of the project."""
    with harness.project("building", files) as folder, harness.project("building-peer", files) as copy:

        def edit() -> None:
            version = f"version {next(VERSIONS)}"
            for name, text in files.items():
                if "version 0" in text:
                    for each in (folder, copy):
                        (each / name).write_text(text.replace("version 0", version))

        def own(changed: bool) -> None:
            built = json.loads(stoker(folder, *arguments, "--json"))
            if [pipeline["changed"] for pipeline in built] != [changed] * len(NAMES):
                sys.exit("the build did not follow the edits")

        own(True)
        peers(copy)
        _, edited, peers_edited, idle, peers_idle = side_by_side(
            3, edit, lambda: own(True), lambda: peers(copy), lambda: own(False), lambda: peers(copy)
        )
    report(f"Build ten {what}, all edited", edited, peer, peers_edited, "3x")
    report(f"Build ten {what}, nothing changed", idle, peer, peers_idle, "20x")
    return copy


def python() -> None:
    tool = harness.WORK / "pbt"
    if not (tool / "bin" / "pbt").exists():
        call([harness.PYTHON, "-m", "venv", tool], harness.CHECKOUT)
        call([tool / "bin" / "pip", "install", "-U", "prophecy-build-tool", "setuptools", "wheel"], harness.CHECKOUT)
    avro = f"org.apache.spark:spark-avro_2.12:{harness.SPARK}"
    manifest = HEADER + "[dependencies]\ndateutil = { pypi = 'python-dateutil==2.9.0' }\n"
    manifest += f"avro = {{ maven = '{avro}' }}\n"
    files = {}
    for name in NAMES:
        manifest += f'[pipelines.{name}]\nlanguage = "python"\nmain = "code/sales.py"\n'
        files[f"pipelines/{name}/code/sales.py"] = (JOBS / "sales.py").read_text()
        files[f"pipelines/{name}/code/setup.py"] = SETUP.format(name=name)
        files[f"pipelines/{name}/code/.prophecy/workflow.latest.json"] = "{}"
    prophecys = {
        "name": "bench",
        "language": "python",
        "version": "1.0",
        "jobs": {},
        "pipelines": {f"pipelines/{name}": {"name": name, "language": "python"} for name in NAMES},
        "dependencies": [
            {"type": "coordinates", "coordinates": avro},
            {"type": "plibMaven", "name": "plibMaven", "version": "8.0.0"},
        ],
    }
    files |= {"stoker.toml": manifest, "pbt_project.yml": json.dumps(prophecys)}
    arguments = ["build-v2", "--add-pom-python", "--path", "."]
    # With SCALA_VERSION set, the peer does not search for a Scala.
    variables = {"PATH": f"{tool / 'bin'}{os.pathsep}{os.environ['PATH']}", "SCALA_VERSION": "2.12"}

    def pbt(folder: Path) -> None:
        call([tool / "bin" / "pbt", *arguments], folder, variables)

    copy = compare("Python pipelines", files, arguments, "`pbt build-v2`", pbt)
    if len(list(copy.glob("pipelines/*/code/dist/*.whl"))) != len(NAMES):
        sys.exit("the peer did not build every wheel")


def java() -> None:
    files = {"stoker.toml": HEADER}
    for name in NAMES:
        files["stoker.toml"] += f'[pipelines.{name}]\nlanguage = "java"\nmain = "Sales"\n'
        files[f"pipelines/{name}/src/main/java/Sales.java"] = (JOBS / "Sales.java").read_text()
        files[f"pipelines/{name}/peer.xml"] = (JOBS / "pom.xml").read_text()

    def maven(folder: Path) -> None:
        for name in NAMES:
            pipeline = folder / "pipelines" / name
            offline = ["-o"] if (pipeline / "target").exists() else []
            call(["mvn", *offline, "-q", "-f", "peer.xml", "package"], pipeline, PLAIN_MAVEN)

    compare("Java pipelines", files, ["build"], "`mvn -o package` in each", maven)


if __name__ == "__main__":
    harness.main({"python": python, "java": java})
