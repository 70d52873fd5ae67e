package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Conversions of CSV text inside Delta's MERGE, which plans and runs its own queries. */
@Tag("full")
class SqlTextMergeIT extends SqlScenario {
    private static final String KEYS = "inputs.t = { path = 'changes.csv' }";
    private static final String MERGE = """
            MERGE INTO delta.`${lake}` d USING t ON d.id = t.id
            WHEN MATCHED THEN UPDATE SET amount = replace(t.amount, '$') + 1;
            SELECT amount FROM delta.`${lake}`
            """;

    @Override
    String tail() {
        return """
                [params]
                lake = "%s"
                [dependencies]
                delta = { maven = "io.delta:delta-spark_{scala}:3.3.2" }
                [conf]
                "spark.databricks.delta.snapshotPartitions" = "1"
                "spark.sql.shuffle.partitions" = "1"
                """.formatted(project.path("lake"));
    }

    @Test
    void mergeFailsOnlyWhenComputedTextDoesNotConvert() throws Exception {
        run("", "CREATE TABLE delta.`${lake}` USING delta AS SELECT 1 AS id, 0D AS amount")
                .succeeds();

        project.file("changes.csv", "id,amount\n1,\"$1,5\"\n");
        run(KEYS, MERGE).exitsWith(1).says("would lose `1,5`");

        project.file("changes.csv", "id,amount\n1,$5\n");
        assertThat(rows(run(KEYS, MERGE))).containsExactly("amount", "6.0");
    }
}
