package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Outputs to the tables of a SQLite database. */
@Tag("full")
class SqlJdbcIT extends OutputScenario {
    @Override
    String tail() {
        return "[dependencies]\nsqlite = { maven = 'org.xerial:sqlite-jdbc:3.46.1.3' }\n";
    }

    private static String declareOutput(String table, String moreKeys) {
        return "outputs.%s = { table = '%1$s', format = 'jdbc', options = { url = 'jdbc:sqlite:shop.db', driver = 'org.sqlite.JDBC' }%s }\n"
                .formatted(table, moreKeys);
    }

    /** Runs the statements, and returns the first column of the last one's rows. */
    private List<String> execute(String... statements) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + project.path("shop.db"));
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                if (statement.execute(sql)) {
                    for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                        values.add(rows.getString(1));
                    }
                }
            }
        }
        return values;
    }

    @Test
    void replaceKeepsTheDefinitionAndNeedsAStatedMode() throws Exception {
        String definition =
                "CREATE TABLE orders (id INTEGER PRIMARY KEY, cents INTEGER CHECK (cents > 0), note TEXT DEFAULT 'none')";
        execute(definition, "INSERT INTO orders VALUES (1, 5, 'kept')");
        run(declareOutput("orders", ""), "SELECT 2 AS id, 7 AS cents")
                .exitsWith(2)
                .says("error[unsafe-output]", "states no `mode`");
        String replace = declareOutput("orders", ", mode = 'replace'");
        run(replace, "SELECT * FROM VALUES (2, 7), (3, -1) AS t(id, cents)")
                .exitsWith(1)
                .says("CHECK constraint");
        for (String columns : List.of("2 AS id, now() AS cents", "2 AS id, 7.5 AS cents", "2 AS id, 7 AS absent")) {
            run(replace, "SELECT " + columns).exitsWith(2).says("error[output-mismatch]");
        }
        assertThat(execute("SELECT id || note FROM orders")).containsExactly("1kept");
        run(replace, "SELECT 7.0 AS CENTS, 2L AS id").succeeds().says("Wrote 1 row to orders");
        assertThat(execute("SELECT id || note FROM orders")).containsExactly("2none");
        assertThat(execute("SELECT sql FROM sqlite_master WHERE name = 'orders'"))
                .containsExactly(definition);
    }

    @Test
    void retryAppendsOnceAfterALaterOutputFailed() throws Exception {
        execute("CREATE TABLE second (n INTEGER CHECK (n > 0))");
        String keys = declareOutput("first", ", mode = 'append'") + declareOutput("second", ", mode = 'append'")
                + "outputs.files = { path = 'files', mode = 'append' }";
        String script = "CREATE TEMP VIEW first AS SELECT id, now() AS time, DATE'2027-01-01' AS day, true AS flag,"
                + " 1.5 AS price, string(NULL) AS note FROM range(2500);"
                + " CREATE TEMP VIEW files AS SELECT 1 AS n; CREATE TEMP VIEW second AS SELECT %d AS n";
        run(keys, script.formatted(-1)).exitsWith(1).says("CHECK constraint");
        assertThat(project.path("files")).doesNotExist();
        run(keys, script.formatted(1)).succeeds();
        assertThat(execute("SELECT count(*) FROM first", "SELECT count(*) FROM second"))
                .containsExactly("2500", "1");
    }

    @Test
    void replaceRejectsATableWhoseDeletionsCascade() throws Exception {
        execute(
                "CREATE TABLE parent (id INTEGER PRIMARY KEY)",
                "CREATE TABLE child (id INTEGER REFERENCES parent (id) ON DELETE CASCADE)",
                "INSERT INTO parent VALUES (1)");
        run(declareOutput("parent", ", mode = 'replace'"), "SELECT 1 AS id")
                .exitsWith(2)
                .says("error[unsafe-output]", "`child`");
    }

    @Test
    void replaceThroughAJdbcCatalogKeepsTheRowsOnFailure() throws Exception {
        execute("CREATE TABLE stock (n INTEGER CHECK (n > 0))", "INSERT INTO stock VALUES (1)");
        String keys = """
                conf.'spark.sql.catalog.shop' = 'org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog'
                conf.'spark.sql.catalog.shop.url' = 'jdbc:sqlite:shop.db'
                conf.'spark.sql.catalog.shop.driver' = 'org.sqlite.JDBC'
                outputs.t = { table = 'shop.stock', mode = 'replace' }
                """;
        run(keys, "SELECT -1 AS n").exitsWith(1).says("CHECK constraint");
        assertThat(execute("SELECT n FROM stock")).containsExactly("1");
        run(keys, "SELECT 2 AS n").succeeds();
        assertThat(execute("SELECT n FROM stock")).containsExactly("2");
    }
}
