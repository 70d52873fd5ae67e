package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Delta and Iceberg, which are read and written through their own commits. */
@Tag("full")
class SqlLakehouseIT extends OutputScenario {
    @Override
    String tail() {
        return declareLakehouse();
    }

    @ParameterizedTest
    @CsvSource({
        "path, lake/delta, delta",
        "path, lake/iceberg, iceberg",
        "table, lake.events, delta",
        "table, ice.lake.events, iceberg"
    })
    void everyModeIsOneCommit(String kind, String address, String format) throws Exception {
        String place = kind + " = '" + address + "'";
        String hive = "hive = " + address.startsWith("lake.");
        String output = hive + "\noutputs.t = { " + place + ", partition-by = ['day'], mode = ";
        String input = "\ninputs.old = { " + place + " }";
        run(output + "'append', format = '" + format + "' }", "SELECT * FROM VALUES (1, 'a'), (2, 'b') AS t(n, day)")
                .succeeds();
        run(output + "'replace-partitions' }", "SELECT 'b' AS day, 20 AS n").succeeds();
        run(output + "'append' }", "SELECT 'c' AS day, 3 AS n").succeeds();
        run(hive + "\noutputs.t = { " + place + " }", "SELECT 0 AS n, 'x' AS day")
                .exitsWith(2)
                .says("is partitioned by [day]");
        run(output + "'replace' }" + input, "SELECT n + 1 AS n, day FROM old WHERE day <> 'a'")
                .succeeds();
        run(output + "'replace' }" + input, "SELECT *, true AS added FROM old").succeeds();
        assertThat(rows(run(hive + input, "SELECT * FROM old ORDER BY n")))
                .containsExactly("n|day|added", "4|c|true", "21|b|true");
    }

    @Test
    void replacePartitionsKeepsOtherValuesUnderEveryIcebergTransform() throws Exception {
        List<String> specs = List.of("months(day)", "hours(time)", "bucket(1, id)", "truncate(1, name)", "day");
        List<String> keyColumns = List.of("day", "time", "id", "name", "day");
        StringBuilder setup = new StringBuilder();
        StringBuilder outputs = new StringBuilder();
        StringBuilder views = new StringBuilder();
        StringBuilder query = new StringBuilder("SELECT 'none', 'none' WHERE false");
        for (int index = 0; index < specs.size(); index++) {
            // The last table gets its partitioning after its rows.
            boolean evolves = index == specs.size() - 1;
            setup.append("""
                    CREATE TABLE ice.transforms.t%d USING iceberg %s AS SELECT /*+ COALESCE(1) */ * FROM VALUES
                      (1, DATE'2027-01-01', TIMESTAMP'2027-01-01 10:01:00', 'aa', 'kept'),
                      (2, DATE'2027-01-02', TIMESTAMP'2027-01-01 10:02:00', 'a''b', 'old'),
                      (NULL, NULL, NULL, NULL, 'null') AS t(id, day, time, name, state);
                    """.formatted(index, evolves ? "" : "PARTITIONED BY (" + specs.get(index) + ")")
                    .replace("'a''b'", "\"a'b\""));
            setup.append(evolves ? "ALTER TABLE ice.transforms.t" + index + " ADD PARTITION FIELD day" : "");
            outputs.append(
                    "outputs.t%d = { table = 'ice.transforms.t%1$d', partition-by = ['%s'], mode = 'replace-partitions' }\n"
                            .formatted(index, keyColumns.get(index)));
            views.append("""
                    CREATE TEMP VIEW t%d AS SELECT * FROM VALUES
                      (2, DATE'2027-01-02', TIMESTAMP'2027-01-01 10:02:00', "a'b", 'new'),
                      (2, DATE'2027-01-02', TIMESTAMP'2027-01-01 10:02:00', "a'b", 'new')%s AS t(id, day, time, name, state);
                    """.formatted(index, index == 0 ? ", (NULL, NULL, NULL, NULL, 'new')" : ""));
            query.append(
                    " UNION ALL SELECT 't%d', array_join(sort_array(collect_list(state)), ' ') FROM ice.transforms.t%1$d"
                            .formatted(index));
        }
        run("", setup.toString()).succeeds();
        run(outputs.toString(), views.toString()).succeeds();
        assertThat(queryRows("", query + " ORDER BY 1"))
                .containsExactly(
                        "t0|kept new new new",
                        "t1|kept new new null",
                        "t2|kept new new null",
                        "t3|kept new new null",
                        "t4|kept new new null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "iceberg"})
    void replaceKeepsTheDefinitionAndRejectsWhatWouldChangeIt(String format) throws Exception {
        boolean delta = format.equals("delta");
        String table = delta ? "delta.`" + project.path("defined") + "`" : "ice.db.defined";
        run(
                        "",
                        "CREATE TABLE " + table
                                + " (id INT NOT NULL COMMENT 'the key', day DATE, s STRUCT<a: INT, b: STRING>)"
                                + " USING " + format + " PARTITIONED BY (" + (delta ? "day" : "months(day)")
                                + ") COMMENT 'of the team' TBLPROPERTIES ('team' = 'sales')"
                                + (delta ? "; ALTER TABLE " + table + " ADD CONSTRAINT positive CHECK (id > 0)" : ""))
                .succeeds();
        String keys = "outputs.t = { " + (delta ? "path = 'defined'" : "table = 'ice.db.defined'")
                + ", partition-by = ['day'], mode = 'replace' }";
        String otherColumns = ", DATE'2027-01-01' AS day, named_struct('b', 'x', 'a', 1L, 'c', 2) AS s";
        run(keys, "SELECT 1L AS id" + otherColumns + ", 'x' AS added").succeeds();
        run(keys, "SELECT 2 AS id" + otherColumns).exitsWith(2).says("`added`, which the new rows lack");
        for (String id : List.of("now()", "2.5")) {
            run(keys, "SELECT " + id + " AS id" + otherColumns + ", 'x' AS added")
                    .exitsWith(2)
                    .says("error[output-mismatch]", "holds `id` as INT");
        }
        run(keys, "SELECT int(NULL) AS id" + otherColumns + ", 'x' AS added, 1 AS reverted")
                .exitsWith(1);
        assertThat(queryRows("", "SELECT * FROM " + table)).containsExactly("1|2027-01-01|{1, x, 2}|x");
        assertThat(run("", "DESCRIBE TABLE EXTENDED " + table).succeeds().out())
                .contains("the key", "of the team", "team=sales", delta ? "constraints.positive" : "months(day)");
    }

    @Test
    void retryAppendsOnceAfterALaterTableFailed() throws Exception {
        run("", """
                CREATE TABLE delta.`%s` USING delta AS SELECT 0 AS n;
                CREATE TABLE delta.`%s` USING delta TBLPROPERTIES ('delta.appendOnly' = 'true') AS SELECT 0 AS n;
                CREATE TABLE ice.retry.c USING iceberg AS SELECT 0 AS n;
                CREATE TABLE ice.retry.z (n INT NOT NULL) USING iceberg
                """.formatted(project.path("a"), project.path("b"))).succeeds();
        String keys = """
                outputs.a = { path = 'a', mode = 'append' }
                outputs.b = { path = 'b', mode = 'append' }
                outputs.c = { table = 'ice.retry.c', mode = 'append' }
                outputs.d = { table = 'ice.retry.d', mode = 'append' }
                outputs.e = { path = 'e', format = 'delta', mode = 'append' }
                outputs.z = { table = 'ice.retry.z', mode = 'append' }
                """;
        String script = """
                CREATE TEMP VIEW a AS SELECT %d AS n; CREATE TEMP VIEW b AS SELECT %d AS n;
                CREATE TEMP VIEW c AS TABLE a; CREATE TEMP VIEW d AS TABLE a; CREATE TEMP VIEW e AS TABLE a;
                CREATE TEMP VIEW z AS SELECT int(%s) AS n
                """;
        run(keys, script.formatted(1, 1, "NULL")).exitsWith(1).says("Reverted the write to a", "Kept the write to b");
        run(keys, script.formatted(2, 2, "1")).exitsWith(2).says("error[unsafe-output]", "cannot roll back");
        run(keys, script.formatted(3, 1, "1")).succeeds().says("Skipped b");
        assertThat(queryRows("inputs = { a.path = 'a', b.path = 'b', e.path = 'e' }", """
                        SELECT 'a', n FROM a UNION ALL SELECT 'b', n FROM b UNION ALL SELECT 'c', n FROM ice.retry.c
                        UNION ALL SELECT 'd', n FROM ice.retry.d UNION ALL SELECT 'e', n FROM e ORDER BY ALL
                        """))
                .containsExactly("a|0", "a|3", "b|0", "b|1", "c|0", "c|3", "d|3", "e|3");
        assertThat(project.path(".stoker/pending-writes")).isEmptyDirectory();
    }

    @Test
    void deltaRejectsAnEmptyPartitionValue() throws Exception {
        run(
                        "outputs.t = { path = 'regions', format = 'delta', partition-by = ['p'], mode = 'append' }",
                        "SELECT id, if(id = 0, '', 'a') AS p FROM range(2)")
                .exitsWith(2)
                .says("error[output-mismatch]", "NULL shares its partition");
    }

    @Test
    void resultOfAMergeIsNotWrittenOverItsTable() throws Exception {
        run("outputs.t = { path = 'merged', format = 'delta' }", "SELECT 1 AS id, 'old' AS state")
                .succeeds();
        assertThat(rows(run("inputs.target = { path = 'merged' }\noutputs.t = { path = 'merged' }", """
                        MERGE INTO target USING (SELECT * FROM VALUES (1, 'new'), (2, 'new') AS v(id, state)) AS source
                        ON target.id = source.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
                        SELECT * FROM target ORDER BY id
                        """)))
                .containsExactly("id|state", "1|new", "2|new");
        assertThat(names("merged/_delta_log"))
                .filteredOn(name -> name.endsWith(".json"))
                .hasSize(2);
    }
}
