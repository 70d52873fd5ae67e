package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tables of plain files in the lasting metastore. */
@Tag("full")
class SqlTableIT extends OutputScenario {
    private List<String> read(String table) throws Exception {
        return rows(run("hive = true\ninputs.t = { table = '" + table + "' }", "SELECT * FROM t ORDER BY ALL"));
    }

    private static String partitioned(String mode) {
        return "hive = true\noutputs.t = { table = 'sales.daily', partition-by = ['day'], mode = '" + mode + "' }";
    }

    @Test
    void partitionedTableTakesEveryMode() throws Exception {
        run(partitioned("replace"), "SELECT * FROM VALUES ('01', 1), ('02', 2) AS t(day, n)")
                .succeeds();
        run(partitioned("replace-partitions"), "SELECT * FROM VALUES (20, '02'), (3, '03') AS t(n, day)")
                .succeeds();
        run(partitioned("append"), "SELECT 4L AS n, '03' AS day").succeeds();
        assertThat(read("sales.daily")).containsExactly("n|day", "1|01", "3|03", "4|03", "20|02");
        run("hive = true\noutputs.t = { table = 'sales.daily' }", "SELECT 5 AS n, '05' AS day")
                .exitsWith(2)
                .says("is partitioned by [day]");
        run(partitioned("replace"), "SELECT 5 AS n, '05' AS day").succeeds();
        assertThat(rows(run("hive = true", "SHOW PARTITIONS sales.daily"))).containsExactly("partition", "day=05");
    }

    @Test
    void tableMayBeRewrittenFromItselfAndSurvivesAFailure() throws Exception {
        String keys =
                "hive = true\ninputs.old = { table = 'counter', schema = 'n INT' }\noutputs.t = { table = 'counter' }";
        run(keys, "SELECT coalesce(max(n), 0) + 1 AS n FROM old").succeeds();
        run(keys, "SELECT coalesce(max(n), 0) + 1 AS n FROM old").succeeds();
        run(keys, "SELECT int(raise_error('boom' || n)) AS n FROM old").exitsWith(1);
        assertThat(read("counter")).containsExactly("n", "2");
    }

    @Test
    void tableOfADatabaseIsReadAndWrittenOverJdbc() throws Exception {
        String table = "{ table = 'numbers', format = 'jdbc', options = { url = 'jdbc:derby:numbers;create=true' } }";
        run("hive = true\noutputs.t = " + table, "SELECT 1 AS n").succeeds();
        run(
                        "hive = true\ninputs.old = " + table + "\noutputs.t = "
                                + table.replace("format", "mode = 'replace', format"),
                        "SELECT n + 1 AS n FROM old")
                .succeeds();
        assertThat(rows(run("hive = true\ninputs.t = " + table, "SELECT * FROM t")))
                .containsExactly("n", "2");
    }

    @Test
    void everyModeReplacesExactlyItsRowsInEveryFormatAndLocation() throws Exception {
        List<String> definitions = List.of(
                "(id INT) PARTITIONED BY (day STRING) STORED AS TEXTFILE",
                "(id INT) PARTITIONED BY (day STRING) STORED AS ORC LOCATION '" + project.path("lake/t1") + "'",
                "(id INT, day STRING) USING parquet PARTITIONED BY (day) LOCATION '" + project.path("lake/t2") + "'",
                "(id INT, day STRING) USING parquet PARTITIONED BY (day) CLUSTERED BY (id) INTO 2 BUCKETS");
        StringBuilder setup = new StringBuilder("CREATE DATABASE modes;");
        // Spark's reader of Hive text tables shows a NULL partition value as its directory's name.
        StringBuilder query = new StringBuilder("SELECT '' WHERE false");
        for (int index = 0; index < definitions.size(); index++) {
            setup.append("""
                    CREATE TABLE modes.t%d %s;
                    ALTER TABLE modes.t%1$d ADD PARTITION (day = 'a') LOCATION '%3$s/a' PARTITION (day = 'b') LOCATION '%3$s/b'
                      PARTITION (day = 'c') LOCATION '%4$s/custom/c';
                    INSERT INTO modes.t%1$d PARTITION (day = 'a') VALUES (1);
                    INSERT INTO modes.t%1$d PARTITION (day = 'b') VALUES (2);
                    INSERT INTO modes.t%1$d PARTITION (day = 'c') VALUES (3);
                    """.formatted(
                    index, definitions.get(index), project.path("outside/t" + index), project.path("lake/t" + index)));
            query.append(
                    " UNION ALL SELECT array_join(sort_array(collect_list(concat(nvl(nullif(day, '__HIVE_DEFAULT_PARTITION__'), '-'), id))), ' ') FROM modes.t"
                            + index);
        }
        run("hive = true", setup.toString()).succeeds();
        writeAll(definitions.size(), "replace-partitions", "(10, 'a'), (30, 'c'), (40, 'd'), (50, NULL)");
        writeAll(definitions.size(), "append", "(20, 'b'), (31, 'c')");
        assertThat(queryRows("hive = true", query.toString()))
                .hasSize(definitions.size())
                .containsOnly("-50 a10 b2 b20 c30 c31 d40");
        writeAll(definitions.size(), "replace", "(11, 'a'), (60, 'e')");
        assertThat(queryRows("hive = true", query.toString()))
                .hasSize(definitions.size())
                .containsOnly("a11 e60");
        assertThat(names("outside/t1")).containsExactly("a", "b");
        assertThat(names("outside/t1/b")).anyMatch(name -> name.startsWith("part-"));
        assertThat(run("hive = true", "SHOW TABLES IN modes").succeeds().out()).doesNotContain("staging");
    }

    private void writeAll(int tableCount, String mode, String values) throws Exception {
        StringBuilder keys = new StringBuilder("hive = true\n");
        StringBuilder views = new StringBuilder();
        for (int index = 0; index < tableCount; index++) {
            keys.append("outputs.t%d = { table = 'modes.t%1$d', partition-by = ['day'], mode = '%s' }\n"
                    .formatted(index, mode));
            views.append("CREATE TEMP VIEW t%d AS SELECT * FROM VALUES %s AS t(id, day);".formatted(index, values));
        }
        run(keys.toString(), views.toString()).succeeds();
    }

    @Test
    void appendEnforcesCharAndVarcharLengths() throws Exception {
        String keys = "hive = true\noutputs.t = { table = 'codes', mode = 'append' }";
        run(keys, """
                CREATE TABLE codes (v VARCHAR(3), c CHAR(3), nested ARRAY<STRUCT<v: VARCHAR(2)>>) USING parquet;
                SELECT 'abc  ' AS v, 'a' AS c, array(named_struct('v', 'ab')) AS nested
                """).succeeds();
        run(keys, "SELECT 'a' AS v, 'a' AS c, array(named_struct('v', 'abc')) AS nested")
                .exitsWith(2)
                .says("error[output-mismatch]", "VARCHAR(2)");
        assertThat(queryRows("inputs.t = { path = 'spark-warehouse/codes' }", "SELECT length(v), length(c) FROM t"))
                .containsExactly("3|3");
    }

    @Test
    void scriptMayFillItsOutputItself() throws Exception {
        String keys = "hive = true\noutputs.t = { table = 'filled', mode = 'append' }";
        assertThat(
                        rows(
                                run(
                                        keys,
                                        "CREATE TABLE filled (n BIGINT) USING hive; INSERT INTO filled VALUES (7); SELECT count(*) AS n FROM filled")))
                .containsExactly("n", "1");
        run(keys, "SELECT 8 AS n").succeeds();
        assertThat(read("filled")).containsExactly("n", "7", "8");
    }
}
