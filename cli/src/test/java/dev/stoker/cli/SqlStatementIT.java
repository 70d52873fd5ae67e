package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SqlStatementIT extends SqlScenario {
    @Test
    void parametersReachViewsAndStayText() throws Exception {
        String script = """
                -- It's a comment; ${undefined} and :undefined are part of it.
                SET spark.sql.shuffle.partitions = 2; /* and so; is this */
                CREATE TEMPORARY VIEW v AS SELECT :name AS name, 'a;${day}' AS text, 1-${n} AS sum FROM range(5);
                SELECT * FROM v LIMIT :rows;
                """;
        assertThat(rows(run(
                        "params = { day = '2027-01-01', n = '-1', rows = '1' }",
                        script,
                        "--param",
                        "name=O'Neil\\n; ${day} é")))
                .containsExactly("name|text|sum", "O'Neil\\n; ${day} é|a;2027-01-01|2");
    }

    @Test
    void errorNamesTheLineInsideTheStatement() throws Exception {
        Outcome outcome = run("", "SELECT 1;\n\nSELECT id,\n  nope\nFROM range(1)")
                .exitsWith(1)
                .says("`nope`", "pipelines/query/query.sql:4");
        assertThat(outcome.err()).doesNotContain("Project", "\tat ").hasSizeLessThan(700);
        run("", "SELECT 1;\nSELECT *\nFROM range(1) WHERE )").exitsWith(1).says("PARSE_SYNTAX_ERROR", "query.sql:3");
        run(
                        "",
                        "SET spark.sql.ansi.enabled=true;\nCREATE TEMP VIEW v AS SELECT 1 / id AS x FROM range(2);\nSELECT * FROM v")
                .exitsWith(1)
                .says("DIVIDE_BY_ZERO", "query.sql:2");
    }

    @Test
    void queryBeforeTheLastStillRuns() throws Exception {
        run("", "SELECT assert_true(id < 1, 'too many') FROM range(2);\nSELECT 1")
                .exitsWith(1)
                .prints()
                .says("too many", "query.sql:1");
    }

    @Test
    void printedResultIsWhole() throws Exception {
        List<String> rows = rows(run(
                "", "SELECT id, id, repeat('x', CAST(id / 10049 AS INT) * 500) AS text FROM range(10050) ORDER BY 1"));
        assertThat(rows).hasSize(10_051).endsWith("10049|10049|" + "x".repeat(500));
    }
}
