package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.store.Aside;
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

/** A verdict is about the code, data and outputs of the next real run, and a trial changes nothing real. */
@Tag("full")
class TrialSafetyIT {
    private static final String VERSION = "substring(version(), 1, 1)";
    private static final String INPUT = "inputs.t = { path = \"data/t.csv\", schema = \"day STRING\" }\n";
    private static final String PROGRAM =
            "trial = true\nargs = [\"{outputs.result}\"]\noutputs.result = { path = \"out/result\" }\n";
    private static final String PYTHON = "[pipelines.job]\nlanguage = \"python\"\nmain = \"job.py\"\n" + PROGRAM;

    private static TestProject project;

    @BeforeAll
    static void createProject(@TempDir Path directory) throws Exception {
        project = new TestProject(directory);
    }

    @AfterAll
    static void stopDrivers() throws Exception {
        project.close();
    }

    @BeforeEach
    void resetProject() throws Exception {
        for (String name : List.of(".stoker/trials", "out", "data", "pipelines", "stoker.lock")) {
            Aside.delete(project.path(name));
        }
    }

    private static void writeSql(String keys, String script) throws Exception {
        project.manifest("3.5.5", UpgradeIT.SQL + keys).file("pipelines/job/job.sql", script);
    }

    private static Outcome runUpgrade(String... options) throws Exception {
        return project.stoker(Stream.concat(Stream.of("upgrade", "job", "--to", "4.3.0", "--json"), Stream.of(options))
                        .toArray(String[]::new))
                .succeeds();
    }

    /** Returns the verdict of a dry run, a colon and its reason. */
    private static String getVerdict(String... options) throws Exception {
        Map<String, Object> report = runUpgrade(Stream.concat(Stream.of("--dry-run"), Stream.of(options))
                        .toArray(String[]::new))
                .jsonList()
                .getFirst();
        return report.get("verdict") + ": " + report.get("reason");
    }

    private static Object getDebugVerdict(String runtime) throws Exception {
        return project.stoker("debug", "job", "--runtime", runtime, "--json")
                .succeeds()
                .jsonObject()
                .get("verdict");
    }

    @Test
    void upgradeTriesIncrementalBranchOnCopyOfOutput() throws Exception {
        String body = """
                if (!new java.io.File(args[0]).exists()) spark().range(3).write().parquet(args[0]);
                else spark().read().parquet(args[0]).selectExpr("%s AS id").where("%s").write().mode("append").parquet(args[0]);""";
        Programs.write(project, body.formatted("id", "true")).manifest("3.5.5", Programs.PIPELINE + PROGRAM);
        project.stoker("run").succeeds();
        String[] realFiles = project.path("out/result").toFile().list();

        assertThat(getVerdict()).isEqualTo("upgrade: all 6 rows are equal");
        Programs.write(project, body.formatted("bigint(" + VERSION + ")", "true"));
        assertThat(getVerdict()).startsWith("stay: output `result`: 3 of 6 rows differ");
        Programs.write(project, body.formatted("id", "id > 9"));
        assertThat(getVerdict()).startsWith("not-tried: output `result`: neither side wrote a row");
        assertThat(project.path("out/result").toFile().list()).containsExactlyInAnyOrder(realFiles);

        project.file("out/result/metadata/v1.metadata.json", "{}");
        assertThat(getVerdict()).startsWith("not-tried").contains("holds an Iceberg table");
    }

    @Test
    void upgradeFindsLostRowsThatCopyOfOutputHasAlready() throws Exception {
        Programs.write(project, """
                spark().range(spark().version().startsWith("3") ? 3 : 2).selectExpr("id", "id AS day").write().mode("overwrite")
                    .option("partitionOverwriteMode", "dynamic").partitionBy("day").parquet(args[0]);""")
                .manifest("3.5.5", Programs.PIPELINE + PROGRAM)
                .stoker("run")
                .succeeds();

        assertThat(getVerdict()).startsWith("stay: from empty outputs, output `result`: 3 rows became 2");
    }

    @Test
    void upgradeRunsMergeOnCopyOfDeltaTable() throws Exception {
        project.manifest("3.5.5", """
                [dependencies]
                delta = { maven = "io.delta:delta-spark_{scala}:3.3.2" }
                [conf]
                "spark.databricks.delta.snapshotPartitions" = "1"
                """ + Programs.PIPELINE + PROGRAM);
        Programs.write(project, """
                if (!new java.io.File(args[0]).exists()) spark().sql("SELECT 1 AS id, '0' AS v").write().format("delta").save(args[0]);
                else spark().sql("MERGE INTO delta.`" + args[0] + "` t USING (SELECT 1 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = %s");""".formatted(VERSION));
        project.stoker("run").succeeds();

        Map<String, Object> report = project.stoker("upgrade", "--to", "4.0.5", "--json")
                .succeeds()
                .jsonList()
                .getFirst();

        assertThat(report).containsEntry("verdict", "stay").containsEntry("columns", List.of("result.v"));
        assertThat(project.path("out/result/_delta_log/00000000000000000001.json"))
                .doesNotExist();
    }

    @Test
    void upgradeRepeatsTrialWhenInputOrRunTimeChanges() throws Exception {
        writeSql(
                INPUT + "params.day = \"{run.time:yyyy-MM-dd}\"",
                "SELECT if(day = :day, " + VERSION + ", '') AS v FROM t");
        project.file("data/t.csv", "day\n2027-01-04\n");
        assertThat(getVerdict("--at", "2027-01-03")).startsWith("upgrade");
        assertThat(runUpgrade("--dry-run", "--at", "2027-01-03T12:00").err())
                .contains("Known")
                .doesNotContain("Trying");

        project.file("data/t.csv", "day\n2027-01-03\n");
        assertThat(getVerdict("--at", "2027-01-03")).startsWith("stay");
        assertThat(getVerdict("--at", "2027-01-05", "--unattended"))
                .startsWith("not-tried")
                .contains("found different outputs");
        assertThat(getVerdict("--at", "2027-01-05")).startsWith("upgrade");
    }

    @Test
    void upgradeRepeatsTrialWhenQueryReadsUndeclaredPath() throws Exception {
        writeSql("", "SELECT if(value = 'new', " + VERSION + ", '') AS v FROM text.`data`");
        project.file("data/first.txt", "old");
        assertThat(getVerdict()).startsWith("upgrade");

        project.file("data/second.txt", "new");
        assertThat(getVerdict()).startsWith("stay");
    }

    @Test
    void upgradeAndDebugNoticeEditOfSqlFileThatPythonExecutes() throws Exception {
        project.manifest("3.5.5", PYTHON)
                .file("pipelines/job/query.sql", "SELECT '1' AS v")
                .file("pipelines/job/job.py", """
                import pathlib, sys
                from pyspark.sql import SparkSession
                query = pathlib.Path(__file__).with_name("query.sql").read_text()
                SparkSession.builder.getOrCreate().sql(query).write.mode("overwrite").csv(sys.argv[1])
                """);
        project.stoker("run").succeeds();
        assertThat(getVerdict()).startsWith("upgrade");

        project.file("pipelines/job/query.sql", "SELECT " + VERSION + " AS v");
        assertThat(getVerdict()).startsWith("stay");
        project.stoker("debug", "job", "--runtime", "4.3.0").exitsWith(2).says("error[code-changed]");
    }

    @Test
    void upgradeIsNotTriedOnEmptyDayAndPassesOnNext() throws Exception {
        writeSql(INPUT + "params.day = \"{run.time:yyyy-MM-dd}\"", "SELECT * FROM t WHERE day = :day");
        project.file("data/t.csv", "day\n2027-01-04\n");

        assertThat(getVerdict("--at", "2027-01-03")).startsWith("not-tried: output `result`: neither side wrote a row");
        assertThat(getVerdict("--at", "2027-01-03", "--unproven")).startsWith("upgrade: unproven");
        assertThat(getVerdict("--at", "2027-01-04", "--unattended")).isEqualTo("upgrade: its one row is equal");
    }

    @Test
    void upgradeStopsUserCodeThatStoredViewHides() throws Exception {
        String marker = project.path("data/called").toString();
        writeSql(
                "hive = true\n",
                "CREATE VIEW hidden AS SELECT TRANSFORM (id) USING 'tee " + marker + "' AS id FROM range(1); SELECT 1");
        project.file("data/keep", "").stoker("run").succeeds();
        project.file("pipelines/job/job.sql", "SELECT * FROM hidden");

        assertThat(getVerdict()).startsWith("not-tried").contains("may have side effects", "set trial = true");
        assertThat(Path.of(marker)).doesNotExist();
    }

    @Test
    void upgradeKeepsSiteValueThatBehaveLikeWouldOverride() throws Exception {
        writeSql("env.SPARK_CONF_DIR = \"data\"\n", "SELECT 1 AS id");
        project.file("data/spark-defaults.conf", "spark.sql.ansi.enabled true");

        runUpgrade();

        assertThat(project.read("stoker.toml")).contains("behave-like", "\"spark.sql.ansi.enabled\" = \"true\"");
    }

    @Test
    void debugGivesNoVerdictWhenFailureIsNotReproduced() throws Exception {
        writeSql(INPUT, "SELECT assert_true(day = 'good') IS NULL AS ok FROM t");
        project.file("data/t.csv", "day\nbad\n").stoker("run").exitsWith(1);

        project.stoker("debug", "job", "--runtime", "3.5.5").exitsWith(2).says("error[no-other-runtime]");
        assertThat(getDebugVerdict("4.3.0")).isEqualTo("runtime-not-to-blame");
        project.file("data/t.csv", "other\nbad\n");
        assertThat(getDebugVerdict("4.3.0")).isEqualTo("unknown");
        project.file("data/t.csv", "day\ngood\n");
        assertThat(getDebugVerdict("4.3.0")).isEqualTo("unknown");
    }

    @Test
    void runReportsOwnErrorWhenVerdictsAreCorrupt() throws Exception {
        writeSql("", "SELECT raise_error('no stock') IS NULL AS ok");
        project.file(".stoker/trials/job/verdicts.json", "{oops");

        project.stoker("run").exitsWith(1).says("no stock", "cannot tell whether an upgrade is to blame");
    }

    @Test
    void fallbackRerunAcceptsParameterOfAnotherPipeline() throws Exception {
        String first = "[pipelines.first]\nlanguage = \"sql\"\nmain = \"first.sql\"\nparams.word = \"a\"\n";
        project.manifest("3.5.5", first + UpgradeIT.SQL + INPUT)
                .file("pipelines/first/first.sql", "SELECT :word")
                .file(
                        "pipelines/job/job.sql",
                        "SELECT assert_true(int(timestamp(day)) IS NOT NULL) IS NULL AS ok FROM t")
                .file("data/t.csv", "day\n2027-01-01\n");
        runUpgrade();

        project.file("data/t.csv", "day\n2100-01-01\n")
                .stoker("run", "--param", "word=b")
                .succeeds()
                .says("is back on 3.5.5");

        project.file("data/t.csv", "day\n2027-01-02\n");
        assertThat(getVerdict()).startsWith("stay: it went back");
    }
}
