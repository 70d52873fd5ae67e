package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text in JSON and CSV that holds numbers or days. */
class SqlTextIT extends SqlScenario {
    private static final String ORDERS = "inputs.t = { path = 'orders.json' }";
    private static final String LENIENT = ORDERS + "\nconf = { 'spark.sql.ansi.enabled' = 'false' }";

    @BeforeAll
    void writeOrders() throws Exception {
        project.file("orders.json", """
                {"id": 1, "n": "9", "amount": 5, "day": "13/01/2027", "iso": "2027-01-13", "o": {"fee": "1,5"}, "items": [{"price": "2"}]}
                {"id": 2, "n": "10", "amount": "1,234.50", "day": "01/02/2027", "iso": "2027-02-01", "items": [{"price": "2,000"}]}
                {"id": 3, "day": "unknown"}
                """);
    }

    @Test
    void jsonStringsAreNotSilentlyTakenForNumbersOrDays() throws Exception {
        run(ORDERS, "SELECT sum(amount) FROM t").exitsWith(2).says("holds `1,234.50`", "orders.json:2");
        run(ORDERS, "SELECT sum(o.fee) FROM t").exitsWith(2).says("`o.fee` of `t`", "holds `1,5`", "orders.json:1");
        run(ORDERS, "SELECT max(o.fee) FROM t").exitsWith(2).says("ordered as text, but holds numbers such as `1,5`");
        run(ORDERS.replace(" }", ", options = { mode = 'DROPMALFORMED' } }"), "SELECT sum(amount) FROM t")
                .exitsWith(2)
                .says("holds `1,234.50`", "orders.json:2");
        for (String query : List.of(
                "SELECT * FROM t ORDER BY day",
                "SELECT max_by(id, day) FROM t",
                "SELECT * FROM t WHERE day IN ('2027-01-13')",
                "SELECT * FROM t a JOIN t b ON a.iso = b.day")) {
            run(ORDERS, query).exitsWith(2).says("holds days such as `13/01/2027`", "orders.json:1");
        }
    }

    @Test
    void textIsFollowedThroughTheQuery() throws Exception {
        for (String query : List.of(
                "SELECT sum(item.price) FROM t LATERAL VIEW explode(items) AS item",
                "SELECT sum(price) FROM (SELECT inline(items) FROM t)",
                "SELECT aggregate(items, 0D, (total, item) -> total + item.price) FROM t",
                "SELECT * FROM t WHERE items[0].price BETWEEN 1 AND 5",
                "SELECT sum(x) FROM (SELECT n AS x FROM t UNION ALL SELECT trim(amount) FROM t)",
                "WITH c AS (SELECT id, amount FROM t) SELECT sum(b.amount) FROM c a JOIN c b USING (id)")) {
            run(ORDERS, query).exitsWith(2).says("but it is text and holds", "orders.json:2");
        }
        assertThat(rows(run(ORDERS, """
                SELECT count(*) AS n FROM (
                  SELECT n FROM t WHERE n > 9 AND iso > DATE '2027-01-01' UNION ALL SELECT amount FROM t)"""))).containsExactly("n", "4");
    }

    @Test
    void textThatSparkConvertsIsLeftToIt() throws Exception {
        project.file("loose.json", "{\"x\": \"Infinity\", \"day\": \"2027-1-5\"}\n{\"x\": 1.5, \"day\": \"2027-02\"}");
        assertThat(rows(run("inputs.t = { path = 'loose.json' }", "SELECT sum(x) AS x, sum(month(day)) AS m FROM t")))
                .containsExactly("x|m", "Infinity|3");
    }

    @Test
    void conversionNeverMakesNullOfAnotherSpelling() throws Exception {
        for (String value : List.of("CAST(amount AS DOUBLE)", "coalesce(CAST(amount AS INT), 0)")) {
            run(LENIENT, "SELECT sum(" + value + ") FROM t")
                    .exitsWith(2)
                    .says("would make null of `1,234.50`", "orders.json:2", "`locale`");
        }
        for (String value :
                List.of("to_date(day)", "to_date(day, 'yyyy-MM-dd')", "if(id > 0, CAST(day AS DATE), NULL)")) {
            run(LENIENT, "SELECT " + value + " FROM t")
                    .exitsWith(2)
                    .says("would make null of `13/01/2027`", "orders.json:1", "`dateFormat`");
        }
    }

    @Test
    void nullsThatAQueryAsksForAreGiven() throws Exception {
        var tried = run(LENIENT, """
                SELECT sum(try_cast(amount AS INT)) AS n, count(try_to_timestamp(day)) AS days FROM t""");
        assertThat(rows(tried)).containsExactly("n|days", "5|0");
        assertThat(tried.err()).doesNotContain("warning");
        String declared = LENIENT.replaceFirst(" }", ", schema = 'amount STRING' }");
        assertThat(rows(run(declared, "SELECT sum(CAST(amount AS INT)) AS n FROM t")))
                .containsExactly("n", "5");
    }

    @Test
    void runConvertsTextWhenAnotherBranchReadsItsOtherSpellings() throws Exception {
        assertThat(rows(run(LENIENT, """
                SELECT max(nvl(to_date(day), to_date(day, 'dd/MM/yyyy'))) AS day,
                  sum(CASE WHEN amount LIKE '%,%' THEN double(replace(amount, ','))
                    ELSE CAST(amount AS DOUBLE) END) AS total,
                  sum(replace(amount, ',')) AS cleaned,
                  count_if(CAST(upper(amount) AS INT) IS NULL) AS invalid
                FROM t"""))).containsExactly("day|total|cleaned|invalid", "2027-02-01|1239.5|1239.5|2");
        assertThat(rows(run(LENIENT, """
                CREATE TEMP VIEW v AS SELECT CAST(lower(n) AS INT) AS k, count(*) AS c FROM t
                  GROUP BY CAST(lower(n) AS INT) HAVING sum(upper(n)) BETWEEN 10 AND 20;
                SELECT * FROM v"""))).containsExactly("k|c", "10|1");
    }

    @Test
    void runRejectsOrderingOfNumbersThatAreText() throws Exception {
        run(ORDERS, "SELECT max(n) FROM t").exitsWith(2).says("ordered as text, but holds numbers such as `10`");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(replace(amount, '$')) FROM t",
                "SELECT sum(CAST(upper(amount) AS DECIMAL(9, 2))) FROM t",
                "CREATE TEMP VIEW u AS SELECT concat(amount, '') AS x FROM t; SELECT * FROM u WHERE x > 1",
                "SELECT sum(x) FROM (SELECT lag(upper(amount)) OVER (ORDER BY id) AS x FROM t)",
                "SELECT sum(x) FROM t LATERAL VIEW explode(split(amount, ';')) AS x",
                "SELECT (SELECT max(substring(amount, 1)) FROM t WHERE id = 2) + 1",
                "SELECT sum(CASE WHEN amount LIKE '$%' THEN 0 ELSE CAST(amount AS DOUBLE) END) FROM t",
                "CREATE TABLE lost USING parquet AS SELECT sum(lower(amount)) AS total FROM t"
            })
    void runFailsWhenComputedTextDoesNotConvert(String script) throws Exception {
        run(LENIENT, script).exitsWith(1).says("column `amount` of `t`", "would lose `1,234.50`", "query.sql:1");
    }

    @Test
    void declaredJsonIsReadWhateverItsQuotesAndLetterCase() throws Exception {
        project.file("typed.json", """
                {"ID": "9", "Day": "13/01/2027", "o": {"Fee": "1.234,5", "OK": "true"}, "m": {"k": ["1"]}}
                {"ID": 10, "Day": "01/02/2027", "o": {"Fee": 1.5}}
                """);
        String keys = "inputs.t = { path = 'typed.json', options = { locale = 'de-DE', dateFormat = 'dd/MM/yyyy'%s },"
                + " schema = 'id INT, day DATE, o STRUCT<fee: DECIMAL(9, 2), ok: BOOLEAN>, m MAP<STRING, ARRAY<INT>>' }";
        for (String option : List.of("", ", allowComments = true")) {
            assertThat(rows(run(keys.formatted(option), "SELECT id, day, o.*, m.k[0] + 1 AS k FROM t ORDER BY id")))
                    .containsExactly("id|day|fee|ok|k", "9|2027-01-13|1234.50|true|2", "10|2027-02-01|1.50|NULL|NULL");
        }
    }

    @Test
    void valueThatSparkWouldMisreadIsNamed() throws Exception {
        project.file("bad.json", "{\"o\": {\"fee\": \"1,5\"}, \"point\": \"12.50\", \"at\": 1800000000000}")
                .file("bad.csv", "fee\n\"2,5\"\n")
                .file("cases.json", "{\"o\": {\"k\": 1}}\n{\"o\": {\"K\": 2}}")
                .file("wide.json", "\uFEFF{\"a\": 1}\r\n{\"a\": 2}\r\n".getBytes(StandardCharsets.UTF_16LE));
        run("""
                inputs.a = { path = 'bad.json', schema = 'o STRUCT<fee: DECIMAL(9, 2)>' }
                inputs.b = { path = 'bad.json', schema = 'point DECIMAL(9, 2)', options = { locale = 'de-DE' } }
                inputs.c = { path = 'bad.json', schema = 'at TIMESTAMP' }
                inputs.d = { path = 'bad.csv', schema = 'fee DECIMAL(9, 2)', options = { mode = 'DROPMALFORMED' } }
                inputs.e = { path = 'cases.json' }
                inputs.f = { path = 'wide.json' }
                """, "SELECT 1")
                .exitsWith(2)
                .says("holds `1,5`", "holds `12.50`", "timestamp_millis", "holds `2,5`", "`k` and `K`", "in UTF-16");
    }

    @Test
    void jsonAsPeopleSaveItHasAllItsRows() throws Exception {
        String pretty = "\uFEFF[\r\n {\"a\": 1},\r\n\r\n {\"a\": 2}\r\n]\r\n";
        project.file("saved/marked.json", pretty)
                .file("saved/wide.json", pretty.getBytes(StandardCharsets.UTF_16LE))
                .file("saved/object.json", "{\n \"a\": 3\n}\n")
                .file("saved/none.json", " \n")
                .file("lines/arrays.json", "[{\"a\": 1}, {\"a\": 2}]\r \r[]\r{\"a\": 3, \"o\": {}}\r{\"o\": 5}")
                .file("damaged.json", "\uFEFF{\"a\": 1}\n{\"a\": \"2,\n{\"a\": 3}\n");
        assertThat(rows(run("""
                inputs.saved = { path = 'saved' }
                inputs.lines = { path = 'lines' }
                inputs.damaged = { path = 'damaged.json', schema = 'A INT', options = { mode = 'DROPMALFORMED' } }
                """, """
                SELECT count(*) AS n, sum(a) AS total, (SELECT count(*) FROM saved) AS bare,
                  (SELECT sum(a) + count(o) FROM lines) AS lines, (SELECT sum(a) FROM damaged) AS damaged
                FROM saved"""))).containsExactly("n|total|bare|lines|damaged", "5|9|5|8|4");
    }

    @Test
    void columnNamedPlanIsPrintedAsAnyOther() throws Exception {
        assertThat(rows(run("", "SELECT 'basic' AS plan"))).containsExactly("plan", "basic");
        assertThat(run("", "EXPLAIN SELECT 1").succeeds().out()).startsWith("== Physical Plan ==\n");
    }
}
