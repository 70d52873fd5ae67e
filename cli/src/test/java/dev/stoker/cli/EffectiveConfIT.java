package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.project.Legacy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A local run, the built artifacts and a cluster run have the same settings, in each language. */
@Tag("full")
class EffectiveConfIT {
    private static final List<String> EXPECTED_CONF = List.of(
            "spark.shop.level=pipeline",
            "spark.shop.lake=out",
            "spark.shop.site=site",
            "spark.stoker.rules=fuse-aggregates");

    /** Settings that say where and how a process runs, and so differ by design. */
    private static final String PLACEMENT =
            "spark\\.(app\\.(id|s|i)|driver|executor|master|submit|eventLog|jars|repl|archives|files|plugins|cores|ui|diskStore"
                    + "|hadoop\\.fs\\.(file|stoker)|sql\\.warehouse|rdd\\.compress|serializer).*";

    @TempDir
    static Path directory;

    private static Standalone cluster;
    private static TestProject project;

    @BeforeAll
    static void createProject() throws Exception {
        Path installedJar = directory.resolve("installed.jar");
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(installedJar))) {
            jar.putNextEntry(new ZipEntry("installed"));
        }
        cluster = new Standalone(directory.resolve("cluster"), installedJar);
        StringBuilder tables = new StringBuilder("""
                [params]
                lake = "out"
                [conf]
                "spark.shop.level" = "project"
                "spark.shop.lake" = "{params.lake}"
                "spark.shop.year" = "{run.time:yyyy}"
                [env]
                TZ = "Asia/Tokyo"
                [clusters.near]
                master = "%s"
                conf = { "spark.cores.max" = "1", "spark.executor.memory" = "512m" }
                """.formatted(cluster.master()));
        Map.of("java", "Job", "scala", "Job", "python", "job.py", "sql", "job.sql")
                .forEach((language, main) -> tables.append("""
                [pipelines.%1$s]
                language = "%1$s"
                main = "%2$s"
                behave-like = "3.4.1"
                optimize = ["fuse-aggregates"]
                conf = { "spark.shop.level" = "pipeline" }
                """.formatted(language, main)));
        project = new TestProject(directory.resolve("project"))
                .variable("SPARK_CONF_DIR", directory.resolve("site").toString())
                .file(
                        "../site/spark-defaults.conf",
                        "spark.shop.site site\nspark.shop.level site\nspark.shop.lake site")
                .manifest("3.5.5", tables.toString())
                .file("pipelines/java/src/main/java/Job.java", """
                        public class Job {
                            public static void main(String[] args) {
                                org.apache.spark.sql.SparkSession.builder().getOrCreate().sql("SET").show(999, false);
                                org.apache.spark.sql.SparkSession.active().stop();
                            }
                        }""")
                .file("pipelines/scala/src/main/scala/Job.scala", """
                        object Job {
                          def main(args: Array[String]): Unit = {
                            org.apache.spark.sql.SparkSession.builder().getOrCreate().sql("SET").show(999, false)
                            org.apache.spark.sql.SparkSession.active.stop()
                          }
                        }""")
                .file("pipelines/python/job.py", """
                        from pyspark.sql import SparkSession
                        SparkSession.builder.getOrCreate().sql("SET").show(999, False)
                        """)
                .file("pipelines/sql/job.sql", "SET");
    }

    @AfterAll
    static void stopCluster() throws IOException {
        cluster.close();
        project.close();
    }

    private static List<String> parseConf(Outcome outcome) {
        return SqlScenario.rows(outcome).stream()
                .map(row -> row.replaceFirst("\\|", "="))
                .filter(row -> !row.matches(PLACEMENT))
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"java", "scala", "python", "sql"})
    void builtArtifactsAndClusterHaveConfOfLocalRun(String pipeline) throws Exception {
        List<String> localConf = parseConf(project.stoker("run", pipeline));
        assertThat(localConf).containsAll(EXPECTED_CONF).anyMatch(setting -> setting.matches("spark.shop.year=\\d{4}"));
        Legacy.settings("3.4.1", "3.5.5", false)
                .forEach((key, value) -> assertThat(localConf).contains(key + "=" + value));

        String line = project.stoker("build", pipeline).succeeds().out();

        assertThat(line).startsWith("env TZ=Asia/Tokyo spark-submit ");
        assertThat(parseConf(Apache.submit(project, "local[1]", line))).isEqualTo(localConf);
        assertThat(parseConf(project.stoker("run", pipeline, "--cluster", "near")))
                .isEqualTo(localConf);
        assertThat(project.read("dist/" + pipeline + "-0.1.0.properties"))
                .contains("\nspark.stoker.rules=fuse-aggregates")
                .contains(Legacy.settings("3.4.1", "3.5.5", false).keySet().stream()
                        .map(key -> "\n" + key + "=")
                        .toList());
    }
}
