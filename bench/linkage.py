"""The linkage check, beside maven-shade-plugin and beside a warm run. Usage: linkage.py [first|unchanged]..."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import harness
from harness import call, report, side_by_side, stoker

LIBRARIES = [
    "org.apache.tika:tika-core:2.9.2",
    "org.apache.tika:tika-parsers-standard-package:2.9.2",
    "io.delta:delta-spark_2.12:3.3.2",
    "software.amazon.awssdk:s3:2.29.52",
    "io.grpc:grpc-netty:1.68.1",
    "io.grpc:grpc-services:1.68.1",
    "org.apache.calcite:calcite-core:1.37.0",
    "com.ibm.icu:icu4j:74.2",
]
# What someone would have to list by hand to get the same repairs.
RELOCATED = [
    "com.fasterxml.jackson",
    "com.google.common",
    "com.google.gson",
    "com.google.protobuf",
    "io.netty",
    "org.apache.http",
    "org.apache.commons.codec",
    "org.apache.commons.compress",
    "org.apache.commons.io",
    "org.apache.commons.lang3",
    "org.apache.commons.text",
    "org.codehaus.janino",
    "org.codehaus.commons",
    "org.yaml.snakeyaml",
]
PROGRAM = """
public class Job {
    public static void main(String[] args) throws Exception {
        var spark = org.apache.spark.sql.SparkSession.builder().getOrCreate();
        System.out.println(spark.range(1000).count());
        if (args.length > 0) {
            new org.apache.tika.Tika().parseToString(new java.io.File(args[0]));
            software.amazon.awssdk.services.s3.S3Client.builder().build().listBuckets();
            io.grpc.netty.NettyServerBuilder.forPort(0).build().start();
            new org.apache.calcite.jdbc.Driver().connect(args[0], null).createStatement().execute(args[0]);
            com.ibm.icu.text.Transliterator.getInstance(args[0]);
            spark.range(1).write().format("delta").save(args[0]);
        }
    }
}
"""


@contextmanager
def job() -> Iterator[Path]:
    """A checked project. Its program names every library, in a branch that is never run."""
    manifest = f'[project]\nname = "bench"\nruntime = "{harness.SPARK}"\n[dependencies]\n'
    manifest += "".join(f'library{index} = {{ maven = "{name}" }}\n' for index, name in enumerate(LIBRARIES))
    manifest += '[pipelines.job]\nlanguage = "java"\nmain = "Job"\n'
    files = {"stoker.toml": manifest, "pipelines/job/src/main/java/Job.java": PROGRAM}
    with harness.project("linkage", files) as folder:
        stoker(folder, "check")
        yield folder


def shading_pom(libraries: list[str]) -> str:
    """Shades exactly these jars."""
    dependencies = ""
    for library in libraries:
        group, artifact, version, *classifier = library.split(":")
        dependencies += f"""<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>
            <version>{version}</version><classifier>{"".join(classifier)}</classifier>
            <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>"""
    relocations = "".join(
        f"<relocation><pattern>{name}</pattern><shadedPattern>shaded.{name}</shadedPattern></relocation>"
        for name in RELOCATED
    )
    return f"""<project><modelVersion>4.0.0</modelVersion>
        <groupId>bench</groupId><artifactId>shaded</artifactId><version>1</version>
        <dependencies>{dependencies}</dependencies>
        <build><plugins><plugin><artifactId>maven-shade-plugin</artifactId><version>3.6.0</version>
        <executions><execution><phase>package</phase><goals><goal>shade</goal></goals></execution></executions>
        <configuration><createDependencyReducedPom>false</createDependencyReducedPom>
        <relocations>{relocations}</relocations></configuration></plugin></plugins></build></project>"""


def first() -> None:
    """With no index, repair or verdict at hand, and a heap of 512 MB. It deletes the cache's repairs."""
    with job() as folder:
        cache = Path(stoker(folder, "runtime", "home", harness.SPARK).strip()).parent.parent
        artifacts = json.loads((folder / "stoker.lock").read_text())["artifacts"]
        (folder / "pom.xml").write_text(shading_pom(list(artifacts)))

        def check() -> None:
            for stored in [*cache.glob("linkage-v*"), folder / ".stoker" / "linkage"]:
                shutil.rmtree(stored)
            call([harness.STOKER, "check"], folder, {"JAVA_TOOL_OPTIONS": "-Xmx512m"})

        def shade(*options: str) -> None:
            shutil.rmtree(folder / "target", ignore_errors=True)
            call(["mvn", "-q", *options, "package"], folder, {"MAVEN_BASEDIR": "/"})

        shade()
        own, peers = side_by_side(3, check, lambda: shade("-o"))
        megabytes = sum(artifact["size"] for artifact in artifacts.values()) / 1e6
        report(f"First check and repair of {len(artifacts)} jars, {megabytes:.0f} MB", own, "shade", peers, "2x")


def unchanged() -> None:
    """`check` does what `sync` does, then all that a run does before it starts: the difference is an upper bound."""
    with job() as folder:
        for _ in range(10):
            stoker(folder, "run")
        harness.await_class_archive()
        check, sync, run = side_by_side(
            25, lambda: stoker(folder, "check"), lambda: stoker(folder, "sync"), lambda: stoker(folder, "run")
        )
        added = check - sync
        print(f"| An unchanged check | {added * 1000:.0f} ms | warm run: {run:.2f} s | {added / run:.0%} | under 10% |")


if __name__ == "__main__":
    harness.main({"first": first, "unchanged": unchanged})
