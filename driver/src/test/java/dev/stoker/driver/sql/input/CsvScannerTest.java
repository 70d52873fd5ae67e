package dev.stoker.driver.sql.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.driver.sql.storage.DataFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class CsvScannerTest {
    private static List<List<String>> scan(String text, String separator) throws IOException {
        CsvScanner scanner = new CsvScanner(
                new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)),
                new CsvDialect(separator, '"', '"', CsvDialect.NONE, "UTF-8", true, 0, false, false),
                new DataFile(URI.create("file:/t.csv"), "t.csv", text.length()));
        List<List<String>> rows = new ArrayList<>();
        while (scanner.next()) {
            rows.add(scanner.cells());
        }
        return rows;
    }

    @Provide
    Arbitrary<List<List<String>>> tables() {
        return Arbitraries.strings()
                .withChars("a,|\"\\ \t\r\né")
                .ofMaxLength(6)
                .list()
                .ofMinSize(2)
                .ofMaxSize(4)
                .list()
                .ofMinSize(1)
                .ofMaxSize(5);
    }

    /** The first cell is so long that the end of the scanner's buffer falls among the others. */
    @Property(seed = "1")
    void findsTheCellsThatWereWritten(
            @ForAll("tables") List<List<String>> table, @ForAll boolean windows, @ForAll boolean bars)
            throws IOException {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("x".repeat(8170))));
        rows.addAll(table);
        String separator = bars ? "||" : ",";
        String text = rows.stream()
                .map(row -> row.stream()
                        .map(cell -> cell.matches("[^\",|\r\n]*") ? cell : '"' + cell.replace("\"", "\"\"") + '"')
                        .collect(Collectors.joining(separator)))
                .collect(Collectors.joining(windows ? "\r\n" : "\n"));
        assertThat(scan(text, separator)).isEqualTo(rows);
    }

    @Test
    void openQuoteInALargeFileDoesNotFillTheMemory() {
        assertThatThrownBy(() -> scan("a\n\"" + "x".repeat(CsvScanner.LONGEST_ROW + 1), ","))
                .hasMessageContaining("longer than")
                .hasMessageContaining("t.csv:2");
    }
}
