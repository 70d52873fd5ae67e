package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptimizeIT {
    private static final String CONF = "conf = { \"spark.sql.autoBroadcastJoinThreshold\" = \"-1\" }\n";

    /** Three passes over one source, each with a shuffle. */
    private static final String JOINED = """
            CREATE TEMPORARY VIEW sales AS SELECT id %% 50 AS shop, id, %s AS cents FROM range(%d);
            SELECT shop, low, high, total
            FROM (SELECT shop, min(cents) AS low FROM sales GROUP BY shop)
            JOIN (SELECT shop, max(cents) AS high FROM sales GROUP BY shop) USING (shop)
            JOIN (SELECT shop, sum(cents) AS total FROM sales GROUP BY shop) USING (shop)
            """;

    private static TestProject project;

    @BeforeAll
    static void create(@TempDir Path folder) throws Exception {
        project = new TestProject(folder);
    }

    @AfterAll
    static void stop() throws Exception {
        project.close();
    }

    private static TestProject sql(String more, String script) throws Exception {
        return project.manifest("3.5.5", UpgradeIT.SQL + CONF + more).file("pipelines/job/job.sql", script);
    }

    @Test
    void aRunOverItsBudgetKeepsItsOutputAndFailsTheNextCheck() throws Exception {
        String script = JOINED.formatted("id * 3", 100);
        sql("max-shuffles = 2\n", script).stoker("run").succeeds().says("had 3 shuffles, and max-shuffles is 2");
        assertThat(project.path("out/result")).isNotEmptyDirectory();
        project.stoker("check").exitsWith(1).says("too-many-shuffles", "stoker.toml:9");

        sql("max-shuffles = 2\noptimize = [\"fuse-aggregates\"]\n", script)
                .stoker("run")
                .succeeds();
        project.stoker("check").succeeds();

        sql("max-shuffles = \"2\"\noptimize = [\"fuse\"]\n", script)
                .stoker("check")
                .exitsWith(2)
                .says("must be a whole number", "there is no rule `fuse`");
    }

    @Test
    void thePlanShowsTheShufflesWithoutRunningAnything() throws Exception {
        sql("", JOINED.formatted("bigint(raise_error(string(id)))", 100));

        assertThat(project.stoker("explain", "job", "--plan", "--json")
                        .succeeds()
                        .jsonObject())
                .containsEntry("shuffles", 3);
        assertThat(project.stoker("explain", "job", "--plan").succeeds().out()).contains("job.sql:2", "shop");
    }

    @Test
    @Tag("full")
    void aRuleIsTurnedOnOnlyWhereItApplies() throws Exception {
        sql("", "SELECT id % 5 AS shop, count(*) AS sales FROM range(100) GROUP BY shop");
        assertThat(project.stoker("optimize", "--json").succeeds().jsonList().get(0))
                .containsEntry("rules", List.of());
        assertThat(project.read("stoker.toml")).doesNotContain("optimize");

        sql("", JOINED.formatted("crc32(sha2(sha2(string(id), 512), 512))", 1_000_000));
        Map<String, Object> result =
                project.stoker("optimize", "--json").succeeds().jsonList().get(0);

        // Whether the gain repeats is the machine's to say; the manifest must follow the verdict either way.
        boolean on = result.get("rules").equals(List.of("fuse-aggregates"));
        assertThat(result.get("notes").toString()).contains("fuse-aggregates", "rounds");
        assertThat(result).containsEntry("shufflesBefore", 3).containsEntry("shufflesAfter", on ? 1 : 3);
        assertThat(project.read("stoker.toml").contains("optimize = [\"fuse-aggregates\"]"))
                .isEqualTo(on);
    }

    @Test
    @Tag("full")
    void aBuiltProgramKeepsItsRules() throws Exception {
        project.manifest(
                        "3.5.5",
                        "[pipelines.job]\nlanguage = \"python\"\nmain = \"job.py\"\noptimize = [\"fuse-aggregates\"]\n"
                                + CONF)
                .file("pipelines/job/job.py", """
                        from pyspark.sql import SparkSession
                        rows = SparkSession.builder.getOrCreate().range(9).selectExpr("id % 2 AS shop", "id")
                        joined = rows.groupBy("shop").min("id").join(rows.groupBy("shop").max("id"), "shop")
                        print(sorted(map(tuple, joined.collect())))
                        """);

        Apache.submit(project, "local[1]", project.stoker("build").succeeds().out())
                .succeeds()
                .says("stoker-rule: fuse-aggregates")
                .prints("[(0, 0, 8), (1, 1, 7)]");
    }
}
