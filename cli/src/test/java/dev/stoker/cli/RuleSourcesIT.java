package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which two relations the rewrite rules treat as one source. */
@Tag("full")
class RuleSourcesIT extends SqlScenario {
    private static final String SETUP = """
            CREATE TABLE ice.db.sales USING iceberg AS SELECT 'a' AS shop, 10 AS cents;
            ALTER TABLE ice.db.sales CREATE TAG yesterday;
            ALTER TABLE ice.db.sales CREATE BRANCH audit;
            INSERT INTO ice.db.sales VALUES ('a', 5);
            CREATE TABLE delta.`${lake}` USING delta AS SELECT 'a' AS shop, 10 AS cents;
            INSERT INTO delta.`${lake}` VALUES ('a', 5);
            """;

    @Override
    String tail() {
        return """
                [params]
                lake = "%s"
                [dependencies]
                delta = { maven = "io.delta:delta-spark_{scala}:3.3.2" }
                iceberg = { maven = "org.apache.iceberg:iceberg-spark-runtime-3.5_{scala}:1.10.1" }
                [conf]
                "spark.databricks.delta.snapshotPartitions" = "1"
                "spark.sql.shuffle.partitions" = "1"
                "spark.sql.catalog.ice" = "org.apache.iceberg.spark.SparkCatalog"
                "spark.sql.catalog.ice.type" = "hadoop"
                "spark.sql.catalog.ice.warehouse" = "warehouse"
                """.formatted(project.path("lake"));
    }

    @BeforeAll
    void createTables() throws Exception {
        run("", SETUP).succeeds();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            fuse-aggregates     | ice.db.sales VERSION AS OF 'yesterday' | ice.db.sales    | 10 | false
            aggregate-to-window | ice.db.sales VERSION AS OF 'yesterday' | ice.db.sales    | 10 | false
            fuse-aggregates     | ice.db.sales.branch_audit              | ice.db.sales    | 10 | false
            fuse-aggregates     | ice.db.sales                           | ice.db.sales    | 15 | true
            fuse-aggregates     | delta.`${lake}` VERSION AS OF 0        | delta.`${lake}` | 10 | false
            fuse-aggregates     | delta.`${lake}`                        | delta.`${lake}` | 15 | true
            """)
    void ruleSharesScanOnlyWhenSnapshotsAreIdentical(
            String rule, String left, String right, int expectedLeftSum, boolean expectedRewrite) throws Exception {
        String keys = "optimize = ['" + rule + "']\noutputs.sums = { path = 'sums', format = 'csv' }";
        run(keys, """
                SELECT l, r FROM (SELECT shop, sum(cents) AS l FROM %s GROUP BY shop)
                JOIN (SELECT shop, sum(cents) AS r, count(*) FROM %s GROUP BY shop) USING (shop)
                """.formatted(left, right)).succeeds();

        assertThat(project.stoker("logs").out().contains("stoker-rule: " + rule))
                .isEqualTo(expectedRewrite);
        assertThat(rows(run("inputs.sums = { path = 'sums' }", "SELECT * FROM sums")))
                .containsExactly("l|r", expectedLeftSum + "|15");
    }
}
