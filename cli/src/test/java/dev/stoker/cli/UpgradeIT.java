package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.store.Aside;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpgradeIT {
    static final String SQL = """
            [pipelines.job]
            language = "sql"
            main = "job.sql"
            outputs.result = { path = "out/result" }
            """;
    private static final String INPUT = "inputs.days = { path = \"days.csv\", schema = \"day STRING\" }\n";
    private static final String PROGRAM =
            "trial = true\nargs = [\"{outputs.result}\"]\noutputs.result = { path = \"out/result\" }\n";

    /** For a date after 2038 it gives a number on Spark 3, and with the legacy settings of Spark 4 a null. */
    private static final String SECONDS =
            "SELECT assert_true(int(timestamp(day)) IS NOT NULL) IS NULL AS fits FROM days";

    private static TestProject project;

    @BeforeAll
    static void create(@TempDir Path folder) throws Exception {
        project = new TestProject(folder);
    }

    @AfterAll
    static void stop() throws Exception {
        project.close();
    }

    @BeforeEach
    void forget() throws Exception {
        for (String old : List.of(".stoker/trials", "out", "pipelines", "stoker.lock")) {
            Aside.delete(project.path(old));
        }
    }

    private static void sql(String more, String query) throws Exception {
        project.manifest("3.5.5", SQL + more).file("pipelines/job/job.sql", query);
    }

    private static Map<String, Object> upgrade(String... options) throws Exception {
        String[] words = Stream.concat(Stream.of("upgrade", "--to", "4.3.0", "--json"), Stream.of(options))
                .toArray(String[]::new);
        Map<String, Object> report = project.stoker(words).succeeds().jsonList().get(0);
        assertThat(project.path("out")).doesNotExist();
        if (Files.exists(project.path(".stoker/scratch"))) {
            assertThat(project.path(".stoker/scratch")).isEmptyDirectory();
        }
        return report;
    }

    @Test
    void equalOutputsMoveThePipelineAndModernizeKeepsWhatItNeeds() throws Exception {
        sql("# why\n", "SELECT int(word) AS number FROM VALUES ('1'), ('one') AS t(word)");
        String manifest = project.read("stoker.toml");

        assertThat(upgrade("--dry-run")).containsEntry("verdict", "upgrade").containsKeys("before", "after");
        assertThat(project.read("stoker.toml")).isEqualTo(manifest);
        assertThat(project.stoker("upgrade", "--to", "4.3.0")
                        .succeeds()
                        .says("Known")
                        .err())
                .doesNotContain("Trying");
        assertThat(project.read("stoker.toml")).contains("runtime = \"4.3.0\"", "behave-like = \"3.5.5\"", "# why");
        assertThat(project.read("stoker.lock")).contains("\"spark.sql.ansi.enabled\": \"false\"");

        Map<String, Object> modern =
                project.stoker("modernize", "--json").succeeds().jsonList().get(0);
        assertThat(modern).containsEntry("configs", Map.of("spark.sql.ansi.enabled", "false"));
        assertThat((int) modern.get("runs")).isLessThan(10);
        assertThat(project.read("stoker.toml"))
                .contains("spark.sql.ansi.enabled")
                .doesNotContain("behave-like");
        project.stoker("run", "--locked").succeeds().says("on Spark 4.3.0");
    }

    @Test
    void aDifferenceChangesNothingAndItsRowsStayOutOfMarkdown() throws Exception {
        sql("", "SELECT 'private' AS who, int(TIMESTAMP '2100-01-01 00:00:00Z') AS seconds");
        String manifest = project.read("stoker.toml");

        assertThat(project.stoker("upgrade", "--to", "4.3.0").succeeds().out())
                .contains("job: stay (3.5.5 to 4.3.0)", "columns that differ: result.seconds", "private");
        assertThat(project.stoker("upgrade", "--to", "4.3.0", "--markdown")
                        .succeeds()
                        .out())
                .contains("| job | 3.5.5 to 4.3.0 | stay |", "result.seconds")
                .doesNotContain("private");
        assertThat(project.read("stoker.toml")).isEqualTo(manifest);
    }

    @Test
    void whatMayHaveSideEffectsIsNotRun() throws Exception {
        for (String script : List.of(
                "CREATE TABLE t (a INT) USING parquet; SELECT 1",
                "WITH x AS (SELECT 1) insert /* c */ overwrite directory 'elsewhere' USING csv SELECT * FROM x",
                "SELECT reflect('java.lang.System', 'gc')",
                "SELECT TRANSFORM (id) USING 'cat' FROM range(1)")) {
            sql("", script);
            assertThat(upgrade()).containsEntry("verdict", "not-tried");
        }
        sql("inputs.earlier = { path = \"out/result\" }\n", "SELECT 'INSERT INTO' AS words");
        assertThat(upgrade().get("reason").toString()).contains("reads its own output");

        Files.delete(project.path("pipelines/job/job.sql"));
        assertThat(upgrade().get("reason").toString()).contains("there is no script");

        Programs.write(project, "").manifest("3.5.5", Programs.PIPELINE + PROGRAM.replace("trial = true", ""));
        assertThat(upgrade().get("reason").toString()).contains("set trial = true");
        assertThat(upgrade("--unproven")).containsEntry("verdict", "upgrade").containsEntry("proven", false);
        assertThat(project.read("stoker.toml")).contains("4.3.0");
    }

    @Test
    void aFailureSoonAfterAnUpgradeTakesItBackAndCanBeDebugged() throws Exception {
        sql(INPUT, SECONDS);
        project.file("days.csv", "day\n2027-01-01\n");
        String manifest = project.read("stoker.toml");
        assertThat(upgrade()).containsEntry("verdict", "upgrade");

        project.file("days.csv", "day\n2100-01-01\n");
        List<Map<String, Object>> runs = project.stoker("run", "--json")
                .succeeds()
                .says("is back on 3.5.5")
                .jsonList();

        assertThat(runs)
                .extracting(run -> run.get("runtime") + " " + run.get("status"))
                .containsExactly("4.3.0 failed", "3.5.5 succeeded");
        assertThat(project.read("stoker.toml")).isEqualTo(manifest);
        Aside.delete(project.path("out"));
        assertThat(upgrade()).containsEntry("verdict", "stay");

        String failed = runs.get(0).get("id").toString();
        assertThat(project.stoker("debug", failed, "--json").succeeds().jsonObject())
                .containsEntry("verdict", "runtime-to-blame");
        project.file("pipelines/job/job.sql", "SELECT 1")
                .stoker("debug", failed)
                .exitsWith(2)
                .says("code-changed");
    }

    @Test
    @Tag("full")
    void aFailureOnBothRuntimesOrLongAfterIsNotTheUpgrades() throws Exception {
        sql(INPUT, SECONDS);
        project.file("days.csv", "day\n2027-01-01\n");
        assertThat(upgrade()).containsEntry("verdict", "upgrade");

        project.file("days.csv", "day\nnever\n").stoker("run").exitsWith(1).says("stays on 4.3.0");
        assertThat(project.stoker("debug", "job", "--runtime", "3.5.5")
                        .succeeds()
                        .out())
                .contains("runtime-not-to-blame");

        project.file("days.csv", "day\n2100-01-01\n").variable("STOKER_NOW", "2099-01-01");
        assertThat(project.stoker("run").exitsWith(1).err()).doesNotContain("Trying");
        project.variable("STOKER_NOW", null);
    }

    @Test
    @Tag("full")
    void unattendedUpgradeIsNotTriedWhenColumnIsLeftOut() throws Exception {
        sql("", "SELECT id, rand() AS noise FROM range(3)");
        assertThat(upgrade("--unattended")).containsEntry("verdict", "not-tried");
        assertThat(upgrade()).containsEntry("verdict", "upgrade");
    }

    @Test
    @Tag("full")
    void withNoTargetItGoesToTheNewestThatPasses() throws Exception {
        project.manifest("4.0.5", SQL.replaceFirst("outputs.*", ""))
                .file("pipelines/job/job.sql", "WITH a AS (SELECT 1 AS n), A AS (SELECT 2 AS n) SELECT n FROM a");

        Map<String, Object> report =
                project.stoker("upgrade", "--json").succeeds().jsonList().get(0);

        assertThat(report).containsEntry("verdict", "upgrade").doesNotContainEntry("to", "4.3.0");
        assertThat(report.get("notes").toString()).contains("not to 4.3.0", "DUPLICATED_CTE_NAMES");
    }

    @Test
    @Tag("full")
    void scalaWithDeltaGetsLibrariesThatFitAndOtherPipelinesKeepTheirs() throws Exception {
        project.manifest("3.5.5", """
                [dependencies]
                delta = { maven = "io.delta:delta-spark_2.12:3.3.2" }
                avro = { maven = "org.apache.spark:spark-avro_2.12:3.5.5" }
                [pipelines.other]
                language = "sql"
                main = "other.sql"
                [pipelines.job]
                language = "scala"
                main = "Job"
                """ + PROGRAM)
                .file("pipelines/other/other.sql", "SELECT 1")
                .file("pipelines/job/src/main/scala/Job.scala", """
                        object Job {
                          def main(args: Array[String]): Unit =
                            org.apache.spark.sql.SparkSession.builder().getOrCreate().range(4).write.format("delta").save(args(0))
                        }
                        """);

        Map<String, Object> report = project.stoker("upgrade", "job", "--to", "4.0.5", "--json")
                .succeeds()
                .jsonList()
                .get(0);

        assertThat(report).containsEntry("verdict", "upgrade");
        assertThat(project.read("stoker.toml"))
                .contains("delta-spark_{scala}:3.3.2", "delta-spark_{scala}:4.0", "spark-avro_{scala}:{spark}");
        project.stoker("check", "--locked").succeeds();
    }

    @Test
    @Tag("full")
    void pythonIsTriedAndSoIsAnUpdate() throws Exception {
        project.manifest(
                "3.5.5",
                "[dependencies]\nidna = { pypi = \"idna==3.6\" }\n[pipelines.job]\nlanguage = \"python\"\nmain = \"job.py\"\n"
                        + PROGRAM);
        String script = """
                import sys, idna
                from pyspark.sql import SparkSession, functions as F
                SparkSession.builder.getOrCreate().range(3).select(F.udf(lambda n: %s)("id").alias("n")).write.parquet(sys.argv[1])
                """;
        project.file("pipelines/job/job.py", script.formatted("idna.__version__"));
        project.stoker("update", "--try").succeeds().says("Held back");
        assertThat(project.read("stoker.toml")).contains("idna==3.6");

        project.file("pipelines/job/job.py", script.formatted("idna.encode(f'ä{n}').decode()"));
        project.stoker("update", "--try").succeeds().says("Updated");
        assertThat(project.read("stoker.toml")).doesNotContain("idna==3.6");
        assertThat(upgrade()).containsEntry("verdict", "upgrade");
    }

    @Test
    @Tag("full")
    void anInputThatChangesOrAKilledCommandChangesNothingAndLeavesNoData() throws Exception {
        String write = "spark().range(3).write().parquet(args[0]);";
        project.file("days.csv", "day\n").manifest("3.5.5", Programs.PIPELINE + PROGRAM + INPUT);
        String manifest = project.read("stoker.toml");
        Programs.write(
                project,
                write + "java.nio.file.Files.writeString(java.nio.file.Path.of(\"days.csv\"), spark().version());");
        assertThat(upgrade().get("reason").toString()).contains("input `days` changed");

        Programs.write(project, write + "new java.io.File(\"written\").createNewFile(); Thread.sleep(600_000);");
        TestProject.Started command = project.start("upgrade", "--to", "4.3.0");
        TestProject.await("the first run", () -> Files.exists(project.path("written")));
        command.process().destroyForcibly();
        command.finish();
        TestProject.await(
                "empty scratch space",
                () -> project.path(".stoker/scratch").toFile().list().length == 0);
        assertThat(project.read("stoker.toml")).isEqualTo(manifest);
    }

    @Test
    @Tag("full")
    void aRunThatUsedSecretsIsDebuggedOnlyOnRequest() throws Exception {
        sql("secrets = [\"TOKEN\"]\n", "SELECT int('one') AS number");
        project.variable("TOKEN", "s3cr3t-value")
                .stoker("run", "--runtime", "4.3.0")
                .exitsWith(1);

        project.stoker("debug", "job", "--runtime", "3.5.5")
                .exitsWith(2)
                .says("it used secrets", "--allow-side-effects");
        assertThat(project.stoker("debug", "job", "--runtime", "3.5.5", "--allow-side-effects")
                        .succeeds()
                        .out())
                .contains("runtime-to-blame", "CAST_INVALID_INPUT");
    }
}
