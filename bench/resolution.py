"""Resolving and fetching libraries, beside coursier and --packages. Usage: resolution.py [connectors|plain|lake]..."""

import functools
import itertools
import shutil
from pathlib import Path

import harness
from harness import call, report, side_by_side

COURSIER = "io.get-coursier:interface:1.0.30"
SETS = {
    "connectors": [
        "com.crealytics:spark-excel_2.12:3.5.0_0.20.2",
        "org.apache.spark:spark-sql-kafka-0-10_2.12:3.5.5",
        "org.apache.spark:spark-avro_2.12:3.5.5",
        "org.postgresql:postgresql:42.7.7",
        "com.optimaize.languagedetector:language-detector:0.6",
    ],
    "plain": [
        "org.apache.poi:poi-ooxml:5.4.1",
        "org.apache.lucene:lucene-analysis-common:9.12.3",
        "com.zaxxer:HikariCP:6.3.0",
        "com.typesafe.akka:akka-stream_2.12:2.6.21",
    ],
    "lake": ["io.delta:delta-spark_2.12:3.3.2", "org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.9.2"],
}
# Ivy's own default for this resolver is Central, and Spark then asks no other host.
IVY = """<ivysettings><settings defaultResolver="central"/>
<resolvers><ibiblio name="central" m2compatible="true"/></resolvers></ivysettings>"""


def manifest(libraries: list[str]) -> str:
    entries = "\n".join(f'library-{index} = {{ maven = "{name}" }}' for index, name in enumerate(libraries))
    return f'[project]\nname = "bench"\nruntime = "{harness.SPARK}"\n[dependencies]\n{entries}\n'


def compare(name: str) -> None:
    libraries = SETS[name]
    files = {
        "stoker.toml": manifest(libraries),
        "ivy.xml": IVY,
        "Fetching.java": (Path(__file__).parent / "jobs" / "Fetching.java").read_text(),
        "Idle.java": "public class Idle { public static void main(String[] args) {} }",
    }
    with harness.project("resolution", files) as folder:
        for artifact in (COURSIER, "org.slf4j:slf4j-api:2.0.17"):
            call(["mvn", "-q", "dependency:copy", f"-Dartifact={artifact}", "-DoutputDirectory=peer"], folder)
        call(["javac", "-cp", "peer/*", "-d", "classes", "Fetching.java", "Idle.java"], folder)
        call(["jar", "cf", "idle.jar", "-C", "classes", "Idle.class"], folder)

        # Every cache of Stoker's starts with the runtime and no library, as the peers start with Spark installed.
        rounds = 5
        call([harness.STOKER, "runtime", "home", harness.SPARK], folder, {"STOKER_CACHE_DIR": str(folder / "own-0")})
        for index in range(1, rounds):
            call(["cp", "-al", "own-0", f"own-{index}"], folder)
        empty, other = itertools.count(), itertools.count()

        def own(cache: int) -> None:
            call([harness.STOKER, "sync"], folder, {"STOKER_CACHE_DIR": str(folder / f"own-{cache}")})

        def own_from_nothing() -> None:
            (folder / "stoker.lock").unlink(missing_ok=True)
            own(next(empty))

        def coursier(cache: int) -> None:
            call(["java", "-cp", "classes:peer/*", "Fetching", f"coursier-{cache}", *libraries], folder)

        def packages() -> None:
            conf = ["--conf", f"spark.jars.ivySettings={folder}/ivy.xml", "--conf", f"spark.jars.ivy={folder}/ivy"]
            call(
                [*harness.spark_submit(), *conf, "--packages", ",".join(libraries), "--class", "Idle", "idle.jar"],
                folder,
            )

        cold, peer = side_by_side(rounds, own_from_nothing, lambda: coursier(next(other)))
        report(f"`sync` from nothing, {name}", cold, "coursier", peer, "2x")
        report("The same", cold, "`--packages`", harness.seconds(packages), "10x")
        full, peer = side_by_side(11, lambda: own(0), lambda: coursier(0))
        report(f"`sync` with a full cache, {name}", full, "coursier", peer, "5x")
    shutil.rmtree(folder)


if __name__ == "__main__":
    harness.main({name: functools.partial(compare, name) for name in SETS})
