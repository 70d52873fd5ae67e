package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Directories that are inputs and outputs: what is refused, and what reads back unchanged. */
class DirectorySafetyIT extends OutputScenario {
    private List<String> readRows(String path) throws Exception {
        return queryRows("inputs.t = { path = '" + path + "' }", "SELECT * FROM t ORDER BY ALL");
    }

    private static String declarePartitioned(String path) {
        return "outputs.t = { path = '" + path + "', partition-by = ['p'], mode = 'replace-partitions' }";
    }

    @Test
    void replacePartitionsRejectsValuesThatShareTheDirectoryOfNull() throws Exception {
        run(declarePartitioned("regions"), "SELECT 1 AS id, string(NULL) AS p").succeeds();
        for (String value : List.of("", "__HIVE_DEFAULT_PARTITION__")) {
            run(declarePartitioned("regions"), "SELECT 2 AS id, '" + value + "' AS p")
                    .exitsWith(2)
                    .says("error[output-mismatch]", "NULL shares its partition");
        }
        assertThat(readRows("regions")).containsExactly("1|NULL");
    }

    @Test
    @Tag("full")
    void partitionCheckIgnoresRowsThatTheQueryRemoves() throws Exception {
        project.file("source/a.json", "{\"id\": 1, \"p\": \"a\"}\n{\"id\": 2, \"p\": \"\"}\n");
        run(
                        "inputs.s = { path = 'source' }\n" + declarePartitioned("joined"),
                        "SELECT s.* FROM s JOIN range(2) r ON hash(s.id) = hash(r.id)")
                .succeeds();
        assertThat(readRows("joined")).containsExactly("1|a");
    }

    @Test
    @Tag("full")
    void timestampPartitionsStayDistinctAcrossDstAndTimeZones() throws Exception {
        String berlin = "conf.'spark.sql.session.timeZone' = 'Europe/Berlin'\n" + declarePartitioned("hours");
        String utc = "conf.'spark.sql.session.timeZone' = 'UTC'\n";
        run(berlin, "SELECT 1 AS id, TIMESTAMP'2027-10-31T00:00:00Z' AS p").succeeds();
        run(berlin, "SELECT 2 AS id, TIMESTAMP'2027-10-31T01:00:00Z' AS p")
                .exitsWith(2)
                .says("error[output-mismatch]", "Europe/Berlin");
        run(utc + declarePartitioned("hours"), "SELECT 3 AS id, TIMESTAMP'2027-10-31T02:00:00Z' AS p")
                .succeeds();
        assertThat(queryRows(utc + "inputs.t = { path = 'hours' }", "SELECT * FROM t ORDER BY id"))
                .containsExactly("1|2027-10-31 00:00:00", "3|2027-10-31 02:00:00");
    }

    @Test
    @Tag("full")
    void replacePartitionsRejectsAForeignDirectoryWithAnotherSpellingOfTheValue() throws Exception {
        project.file("padded/p=07/old.csv", "id\n1\n");
        run(declarePartitioned("padded"), "SELECT 2 AS id, 7 AS p")
                .exitsWith(2)
                .says("error[unsafe-output]", "p=07/old.csv");
    }

    @Test
    void appendRejectsUnrelatedTypes() throws Exception {
        String keys = "outputs.t = { path = 'typed', mode = 'append' }";
        run(keys, "SELECT 1L AS n, TIMESTAMP'2027-01-01' AS t, 'x' AS s").succeeds();
        for (String columns : List.of(
                "now() AS n, now() AS t, 'x' AS s", "1 AS n, 1L AS t, 'x' AS s", "1 AS n, now() AS t, now() AS s")) {
            run(keys, "SELECT " + columns).exitsWith(2).says("error[output-mismatch]");
        }
        project.file("foreign/old.csv", "n\n1\n");
        run("outputs.t = { path = 'foreign', mode = 'append' }", "SELECT now() AS n")
                .exitsWith(2)
                .says("error[output-mismatch]");
    }

    @Test
    void runRejectsAnOutputThatItsInputPatternMatches() throws Exception {
        project.file("data/jan.csv", "id\n1\n").file("data/feb/a.csv", "id\n2\n");
        for (String pattern : List.of("data/*.csv", "data/*/*.csv")) {
            run("inputs.s = { path = '" + pattern + "' }\noutputs.t = { path = 'data/merged.csv' }", "SELECT * FROM s")
                    .exitsWith(2)
                    .says("error[unsafe-output]", "matches the pattern");
        }
        assertThat(names("data")).containsExactly("feb", "jan.csv");
        run("inputs.s = { path = 'data/*/*.csv' }\noutputs.t = { path = 'data/merged' }", "SELECT * FROM s")
                .succeeds();
    }

    @Test
    void replaceKeepsAPrivateDirectoryPrivate() throws Exception {
        run("outputs.t = { path = 'private' }", "SELECT 1 AS salary").succeeds();
        Files.setAttribute(project.path("private"), "unix:mode", 0700);
        run("outputs.t = { path = 'private' }", "SELECT 2 AS salary").succeeds();
        assertThat((Integer) Files.getAttribute(project.path("private"), "unix:mode") & 07777)
                .isEqualTo(0700);
    }

    @Test
    @Tag("full")
    void csvKeepsEmptyStringsApartFromNull() throws Exception {
        String single = "outputs.t = { path = 'single.csv', mode = 'append' }";
        run(single, "SELECT * FROM VALUES ('a'), ('') AS t(v)").succeeds();
        run(single, "SELECT string(NULL) AS v").exitsWith(2).says("error[output-mismatch]", "nullValue");
        run(
                        "outputs.t = { path = 'quoted.csv', options = { quoteAll = true } }",
                        "SELECT '' AS v, string(NULL) AS w, int(NULL) AS n, 1 AS id")
                .succeeds();
        run(
                        "outputs.t = { path = 'both.csv', options = { nullValue = 'NULL' } }",
                        "SELECT * FROM VALUES (''), (NULL) AS t(v)")
                .succeeds();
        assertThat(queryRows(
                        "inputs = { s.path = 'single.csv', q.path = 'quoted.csv', b.path = 'both.csv' }",
                        "SELECT 's', length(v) FROM s UNION ALL SELECT 'q', length(v) FROM q WHERE w IS NULL AND n IS NULL"
                                + " UNION ALL SELECT 'b', length(v) FROM b ORDER BY ALL"))
                .containsExactly("b|NULL", "b|0", "q|0", "s|0", "s|1");
    }

    @ParameterizedTest
    @Tag("full")
    @CsvSource({
        "hudi, .hoodie/hoodie.properties, hudi-spark",
        "paimon, schema/schema-0, paimon-spark",
        "acid, delta_0000001_0000001_0000/bucket_00000, Hive ACID"
    })
    void aDirectoryWithATableLogIsNeverPlainFiles(String directory, String logFile, String message) throws Exception {
        run("outputs.t = { path = 'logs/" + directory + "' }", "SELECT 1 AS n").succeeds();
        project.file("logs/" + directory + "/" + logFile, "log");
        run("inputs.t = { path = 'logs/" + directory + "' }", "SELECT * FROM t")
                .exitsWith(2)
                .says(message);
        run("inputs.t = { path = 'logs' }", "SELECT * FROM t").exitsWith(2).says("error[wrong-format]");
        run("outputs.t = { path = 'logs/" + directory + "', mode = 'append' }", "SELECT 2 AS n")
                .exitsWith(2)
                .says(message);
    }

    @Test
    @Tag("full")
    void aStreamingSinkIsReadByItsLogAndNeverWritten() throws Exception {
        project.file("events/a.json", "{\"id\": 1, \"p\": \"a\"}\n{\"id\": 2, \"p\": \"b\"}\n")
                .manifest(runtime(), Programs.PIPELINE);
        Programs.write(project, """
                spark().readStream().schema("id INT, p STRING").json("events").writeStream().partitionBy("p")
                    .option("checkpointLocation", "checkpoint")
                    .trigger(org.apache.spark.sql.streaming.Trigger.AvailableNow()).start("sink").awaitTermination();
                """);
        project.stoker("run").succeeds();
        try (Stream<Path> files = Files.list(project.path("sink/p=a"))) {
            Path part = files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .findFirst()
                    .orElseThrow();
            Files.copy(part, part.resolveSibling("part-uncommitted.parquet"));
        }
        assertThat(readRows("sink")).containsExactly("1|a", "2|b");
        assertThat(readRows("sink/p=b")).containsExactly("2");
        run("inputs.t = { path = 'sink/p=*' }", "SELECT * FROM t").exitsWith(2).says("has not committed");
        for (String path : List.of("sink", "sink/p=c")) {
            run("outputs.t = { path = '" + path + "', mode = 'append' }", "SELECT 3 AS id, 'c' AS p")
                    .exitsWith(2)
                    .says("error[unsafe-output]", "streaming query");
        }
    }

    @Test
    void aWorkbookInputNamesItsDependency() throws Exception {
        project.file("books/sales.xlsx", "PK");
        for (String path : List.of("books/sales.xlsx", "books")) {
            run("inputs.t = { path = '" + path + "' }", "SELECT * FROM t")
                    .exitsWith(2)
                    .says("error[missing-library]", "spark-excel");
        }
    }

    @Test
    @Tag("full")
    void aWorkbookInputHasTheStoredNumbersNotTheDisplayedOnes() throws Exception {
        String relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        String spreadsheet = "xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";
        String relationships = "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>";
        String relationship = "<Relationship Id='%s' Type='" + relations + "/%s' Target='%s'/>";
        String override = "<Override PartName='/xl/%s.xml'"
                + " ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml'/>";
        Map<String, String> parts = Map.of(
                "[Content_Types].xml",
                "<Types xmlns='http://schemas.openxmlformats.org/package/2006/content-types'><Default Extension='rels'"
                        + " ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
                        + override.formatted("workbook", "sheet.main") + override.formatted("sheet", "worksheet")
                        + override.formatted("styles", "styles") + "</Types>",
                "_rels/.rels",
                relationships + relationship.formatted("r1", "officeDocument", "xl/workbook.xml") + "</Relationships>",
                "xl/_rels/workbook.xml.rels",
                relationships + relationship.formatted("r1", "worksheet", "sheet.xml")
                        + relationship.formatted("r2", "styles", "styles.xml") + "</Relationships>",
                "xl/workbook.xml",
                "<workbook " + spreadsheet + " xmlns:r='" + relations
                        + "'><sheets><sheet name='s' sheetId='1' r:id='r1'/></sheets></workbook>",
                // The only style displays whole numbers.
                "xl/styles.xml",
                "<styleSheet " + spreadsheet + "><cellXfs><xf numFmtId='1'/></cellXfs></styleSheet>",
                "xl/sheet.xml",
                "<worksheet " + spreadsheet
                        + "><sheetData><row r='1'><c r='A1' t='inlineStr'><is><t>price</t></is></c></row>"
                        + IntStream.rangeClosed(2, 14)
                                .mapToObj(row -> "<row r='%d'><c r='A%1$d' s='0'><v>%s</v></c></row>"
                                        .formatted(row, row < 14 ? "1" : "1.25"))
                                .collect(Collectors.joining())
                        + "</sheetData></worksheet>");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(project.path("prices.xlsx")))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(StandardCharsets.UTF_8));
            }
        }
        assertThat(queryRows(
                        "inputs.t.path = 'prices.xlsx'\n"
                                + "dependencies.excel.maven = 'com.crealytics:spark-excel_{scala}:3.5.0_0.20.2'",
                        "SELECT sum(price) FROM t"))
                .containsExactly("13.25");
    }

    @Test
    @Tag("full")
    void historyRecordsSuccessWhenTheCommandIsKilledAfterTheCommit() throws Exception {
        pipeline("outputs.t = { path = 'killed', mode = 'append' }", "SELECT 1 AS id");
        TestProject.Started run = project.start("run");
        while (run.process().isAlive() && !Files.exists(project.path("killed"))) {
            Thread.sleep(1);
        }
        run.process().destroyForcibly();
        run.finish();
        TestProject.await("the run to end", () -> !getLastStatus().equals("running"));
        assertThat(getLastStatus()).isEqualTo("succeeded");
        assertThat(readRows("killed")).containsExactly("1");
    }
}
