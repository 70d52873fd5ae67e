package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SqlInputIT extends SqlScenario {
    @Test
    void columnGetsATypeOnlyIfNoValueIsAltered() throws Exception {
        project.file("types.csv", """
                n,zip,phone,price,version,code,wide,day,other,time,flag,path,ratio
                10,007,+1,1.10,1.10,1e5,12345678901234567890,2027-01-31,01/02/2027,2027-03-14 02:30:00,true,"C:\\",1e-05
                9,42,2,12.25,1.1,2e3,1,,02/02/2027,2027-03-14 03:00:00,false,"a ""b"", c",0.5
                """);
        assertThat(rows(run(
                        "inputs.t = { path = 'types.csv' }",
                        "SELECT *, typeof(struct(*)) AS types FROM t ORDER BY n DESC")))
                .map(row -> row.replaceAll("\\w+:([a-z])", "$1"))
                .containsExactly(
                        "n|zip|phone|price|version|code|wide|day|other|time|flag|path|ratio|types",
                        "10|007|+1|1.10|1.10|1e5|12345678901234567890|2027-01-31|01/02/2027|2027-03-14 02:30:00|true|C:\\|1.0E-5|"
                                + TYPES,
                        "9|42|2|12.25|1.1|2e3|1|NULL|02/02/2027|2027-03-14 03:00:00|false|a \"b\", c|0.5|" + TYPES);
    }

    @Test
    void daysInAnotherSpellingAreNeverComparedAsText() throws Exception {
        project.file(
                "days.csv",
                "british,named,sorted,version\n13/01/2027,Jan 13 2027,2027/01/13,1.2.10\n01/02/2027,Feb 1 2027,2027/02/01,1.3.11\n");
        String keys = "inputs.t = { path = 'days.csv' }";
        for (String query : List.of(
                "SELECT max(british) FROM t",
                "SELECT * FROM t ORDER BY named",
                "SELECT * FROM t WHERE sorted = '2027-01-13'",
                "SELECT * FROM t WHERE sorted BETWEEN '2027-01-01' AND '2027-01-31'")) {
            run(keys, query).exitsWith(2).says("is compared as text, but holds days", "days.csv:2", "dateFormat");
        }
        run(keys, "SELECT max(sorted) + 1 FROM t").exitsWith(2).says("is used as", "2027/01/13");
        assertThat(
                        rows(
                                run(
                                        keys,
                                        "SELECT concat_ws(' ', max(sorted), max(version), max(to_date(british, 'dd/MM/yyyy'))) AS last FROM t WHERE british <> '02/02/2027'")))
                .containsExactly("last", "2027/02/01 1.3.11 2027-02-01");
        assertThat(rows(run(
                        "inputs.t = { path = 'days.csv', schema = 'british STRING' }",
                        "SELECT max(british) AS last FROM t")))
                .containsExactly("last", "13/01/2027");
    }

    private static final String TYPES =
            "struct<bigint,string,string,decimal(18,2),string,string,decimal(38,0),date,string,string,boolean,string,double>";

    @Test
    void filesAsPeopleSaveThemReadLikeCleanOnes() throws Exception {
        Map<String, String> files = new LinkedHashMap<>();
        files.put("clean", "id,name\n1,\"a\nb\"\n2,é\n");
        files.put("windows", "\uFEFFid,name\r\n1,\"a\nb\"\r\n2,é");
        files.put("mixed", "id,name\n1,\"a\nb\"\r\n2,é\r\n");
        files.put("gaps", "\n,\n id , name\n1,\"a\nb\"\n\n,\n  \n2,é\n,\n");
        files.put("excel", "sep=;\nid;name\n1;\"a\nb\"\n2;é\n");
        files.put("padded", "id,name,,\n1,\"a\nb\",,\n2,é,,\n");
        files.put("quoted", "\"id\",\"name\"\n\"1\",\"a\nb\"\n\"2\",\"é\"\n");
        files.put("spaced", "id, name\n1, \"a\nb\"\n2, é\n");
        files.put("semicolons", "id;name\n1;\"a\nb\"\n2;é\n");
        files.put("report", "Sales, 2027|\n\n\"id\"|\"name\"\n1|\"a\nb\"\n2|é\n");
        StringBuilder keys = new StringBuilder("""
                inputs.titled = { path = 'titled.csv', options = { skipRows = 2 } }
                inputs.legacy = { path = 'legacy.csv', options = { encoding = 'windows-1252' } }
                inputs.tabs = { path = 'tabs.tsv' }
                inputs.declared = { path = 'turned.csv', schema = 'id INT, name STRING' }
                inputs.lines = { path = 'lines.jsonl' }
                inputs.pretty = { path = 'pretty.json' }
                """);
        project.file("titled.csv", "The 5\" report\n\n" + files.get("clean"))
                .file("legacy.csv", files.get("clean").getBytes(Charset.forName("windows-1252")))
                .file("tabs.tsv", files.get("clean").replace(',', '\t'))
                .file("turned.csv", "NAME,id\n\"a\nb\",1\né,2\n")
                .file("lines.jsonl", "\uFEFF{\"id\":1,\"name\":\"a\\nb\"}\r\n\r\n{\"name\":\"é\",\"id\":2}")
                .file(
                        "pretty.json",
                        "[\n {\n  \"id\": 1, \"name\": \"a\\nb\"\n },\n {\"id\": 2, \"name\": \"é\"}\n]\n");
        for (String name : files.keySet()) {
            project.file(name + ".csv", files.get(name));
            keys.append("inputs.%s = { path = '%s.csv' }\n".formatted(name, name));
        }
        String all = keys.toString()
                .lines()
                .map(line -> "SELECT * FROM " + line.substring("inputs.".length(), line.indexOf(' ')))
                .collect(Collectors.joining(" UNION ALL "));
        assertThat(rows(run(
                        keys.toString(),
                        "SELECT typeof(id) AS type, *, count(*) AS n FROM (" + all + ") GROUP BY ALL ORDER BY id")))
                .containsExactly("type|id|name|n", "bigint|1|a\\nb|16", "bigint|2|é|16");
    }

    @Test
    void everyMalformedInputIsNamedWithItsLineEvenIfTheQueryOnlyCounts() throws Exception {
        project.file("bad/short.csv", "a,b\n1,2\n3\n")
                .file("bad/long.csv", "a,b\n1,2\n\"x\ny\",2\n3,4,5\n")
                .file("bad/open.csv", "a,b\n1,\"two\n3,4\n")
                .file("bad/backslash.csv", "a,b\n1,\"say \\\"hi\\\"\"\n")
                .file("bad/semicolons.csv", "a;b,c\n1;2,5\n")
                .file("bad/title.csv", "name\nSmith, John\nDoe, Jane\n")
                .file("bad/twice.csv", "id,ID\n1,2\n")
                .file("bad/headless.csv", "1,2\n3,4\n")
                .file("bad/latin.csv", "a\nok\ncafé\n".getBytes(StandardCharsets.ISO_8859_1))
                .file("bad/folder/1.csv", "a,b\n1,2\n")
                .file("bad/folder/2.csv", "b,a\n1,2\n")
                .file("bad/comma.csv", "a,b\n1,\"1,5\"\n")
                .file("bad/cut.json", "{\"a\":1}\n{\"a\":\n")
                .file("bad/stream.json", "{\n\"a\":1\n}\n{\n\"a\":2\n}\n");
        String keys = names("bad").stream()
                .map(name -> "inputs.%s = { path = 'bad/%s'%s }\n"
                        .formatted(
                                name.split("\\.")[0],
                                name,
                                name.equals("comma.csv") ? ", schema = 'b DECIMAL(9, 2)'" : ""))
                .collect(Collectors.joining());
        run(
                        keys + "inputs.renamed = { path = 'bad/comma.csv', schema = 'x INT, y STRING' }",
                        "SELECT count(*) FROM short")
                .exitsWith(2)
                .prints()
                .says(
                        "has 1 cell, and the header on line 1 has 2\n  --> bad/short.csv:3",
                        "--> bad/long.csv:5",
                        "never closed\n  --> bad/open.csv:2",
                        "escape = '\\'",
                        "sep = \";\"",
                        "skipRows = 1",
                        "names `ID` twice",
                        "header = false }; or",
                        "not UTF-8 text\n  --> bad/latin.csv:3",
                        "--> bad/folder/2.csv:1",
                        "holds `1,5`\n  --> bad/comma.csv:2",
                        "--> bad/cut.json:",
                        "--> bad/stream.json:1",
                        "names `x, y`");
    }

    @Test
    void runRejectsRowOfTotalsUntilAnOptionDropsOrKeepsIt() throws Exception {
        project.file("reports/1.csv", "January\n\nshop,cents\nnorth,10\nsouth,20\nTotal,30\n")
                .file("reports/2.csv", "shop;cents\nwest;5\n");
        String keys = "inputs.t = { path = 'reports', options = { %s } }";
        String query = "SELECT sum(cents) AS cents FROM t";

        run(keys.formatted(""), query).exitsWith(2).says("the row `Total`", "reports/1.csv:6", "totalRows");
        assertThat(rows(run(keys.formatted("totalRows = 'drop'"), query))).containsExactly("cents", "35");
        assertThat(rows(run(keys.formatted("totalRows = 'keep'"), query))).containsExactly("cents", "65");
    }

    @Test
    void optionsReadOtherSpellingsAndStillCheckThem() throws Exception {
        String keys =
                "inputs.t = { path = 'german.csv', schema = 'day DATE, price DECIMAL(9, 2)', options = { sep = ';', locale = 'de-DE', dateFormat = 'dd.MM.yyyy' } }";
        project.file("german.csv", "day;price\n31.01.2027;1.234,5\n");
        assertThat(rows(run(keys, "SELECT * FROM t"))).containsExactly("day|price", "2027-01-31|1234.50");
        project.file("german.csv", "day;price\n01.31.2027;1\n");
        run(keys, "SELECT count(*) FROM t").exitsWith(2).says("holds `01.31.2027`", "german.csv:2");
    }

    @Test
    void textIsNotSilentlyTakenForANumber() throws Exception {
        project.file("amounts.csv", "id,amount\n1,5\n2,\"1,234.50\"\n");
        run(
                        "inputs.t = { path = 'amounts.csv' }",
                        "CREATE TEMP VIEW v AS SELECT amount AS paid FROM t;\nSELECT sum(paid) FROM v")
                .exitsWith(2)
                .says("holds `1,234.50`", "amounts.csv:3", "query.sql:2");
        assertThat(rows(run(
                        "inputs.t = { path = 'amounts.csv', schema = 'amount DECIMAL(9, 2)' }",
                        "SELECT sum(amount) AS total FROM t")))
                .containsExactly("total", "1239.50");
    }

    @Test
    void foldersAndJsonKeepTheirValues() throws Exception {
        project.file(
                        "parts/id=007/day=2027-01-01/a.json",
                        "{\"n\":0.12345678901234567891,\"big\":12345678901234567890,\"o\":{\"k\":[1.10]}}")
                .file("parts/id=8/day=2027-01-02/a.json", "{\"n\":1}")
                .file("nested/a.csv", "v\n1\n")
                .file("nested/deeper/b.csv", "v\n2\n")
                .file("odd/id=007/a.csv", "sep=;\nv;w\n1;2\n");
        assertThat(
                        rows(
                                run(
                                        "inputs.parts = { path = 'parts' }\ninputs.nested = { path = 'nested' }\ninputs.odd = { path = 'odd' }",
                                        "SELECT *, typeof(day) AS type, (SELECT sum(v) FROM nested) AS v FROM parts JOIN odd USING (id)")))
                .containsExactly(
                        "id|n|big|o|day|v|w|type|v",
                        "007|0.12345678901234567891|12345678901234567890|{[1.10]}|2027-01-01|1|2|date|3");
    }

    @Test
    void parquetFilesWithDifferentColumnsAreAllRead() throws Exception {
        run(
                        "outputs.a = { path = 'grown/k=01' }\noutputs.b = { path = 'grown/k=02' }",
                        "CREATE TEMP VIEW a AS SELECT 1 AS x; CREATE TEMP VIEW b AS SELECT 2 AS x, 3 AS y")
                .succeeds();
        assertThat(rows(run("inputs.t = { path = 'grown' }", "SELECT * FROM t ORDER BY x")))
                .containsExactly("x|y|k", "1|NULL|01", "2|3|02");
    }

    @Test
    void largeFileIsSurveyedInPiecesWithTheSameResult() throws Exception {
        String rows = IntStream.range(0, 200_000)
                .mapToObj(row -> row + ",7,\"some words, to fill the file with\"\n")
                .collect(Collectors.joining());
        project.file("large/plain.csv", "id,code,text\n" + rows + "1,007,x\n")
                .file("large/broken.csv", "id,code,text\n" + rows + "1,2\n")
                .file("large/lines.csv", "id,code,text\n" + rows.replace(", to", "\n1,2,"));
        assertThat(
                        rows(
                                run(
                                        "inputs.a = { path = 'large/plain.csv' }\ninputs.b = { path = 'large/lines.csv' }",
                                        "SELECT count(*) AS n, min(code) AS code, (SELECT count(*) FROM b WHERE code = 7) AS m FROM a")))
                .containsExactly("n|code|m", "200001|007|200000");
        project.file("large/total.csv", "id,code,text\n" + rows + ",1400000,\n");
        run("inputs.a = { path = 'large/total.csv' }", "SELECT 1").exitsWith(2).says("looks like a total");
        run("inputs.a = { path = 'large/broken.csv' }", "SELECT 1").exitsWith(2).says("large/broken.csv:200002");
    }

    @Test
    void missingLibraryIsNamed() throws Exception {
        project.file("lake/_delta_log/00000000000000000000.json", "{}")
                .file("lake/part-0.parquet", "x")
                .file("ice/metadata/v1.metadata.json", "{}")
                .file("events.avro", "x");
        run("""
                inputs.a = { path = 'lake' }
                inputs.b = { path = 'ice' }
                inputs.c = { path = 'events.avro' }
                inputs.d = { path = 'events.avro', format = 'kafka' }
                inputs.e = { path = 'lake', format = 'parquet' }
                inputs.f = { path = 'lake/*.parquet' }
                """, "SELECT 1")
                .exitsWith(2)
                .says(
                        "io.delta:delta-",
                        "iceberg-spark-runtime-",
                        "stoker add org.apache.spark:spark-avro",
                        "spark-sql-kafka-0-10",
                        "not parquet files",
                        "reaches into the delta table lake");
    }
}
