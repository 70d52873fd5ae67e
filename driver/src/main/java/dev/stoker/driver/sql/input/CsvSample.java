package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.protocol.StokerException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The start of a CSV file, which can be scanned in several dialects before the file is read in one. */
final class CsvSample {
    private static final int MAX_BYTES = 1 << 20;

    /**
     * A row that is not blank, without spaces around its cells.
     *
     * @param spaced whether a space follows each separator that precedes unquoted text
     */
    record Row(List<String> cells, int line, boolean followsBlankRow, boolean spaced) {
        int countFilledCells() {
            return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
        }
    }

    final DataFile file;
    private final byte[] prefix;
    private final InputStream remainder;

    CsvSample(InputStream content, DataFile file) throws IOException {
        this.file = file;
        this.prefix = content.readNBytes(MAX_BYTES);
        this.remainder = content;
    }

    /** Returns up to {@code maxCount} rows, and ends with one empty cell for a row that is malformed in {@code dialect}. */
    List<Row> readRows(CsvDialect dialect, int maxCount) throws IOException {
        CsvScanner scanner = new CsvScanner(new ByteArrayInputStream(prefix), dialect, file);
        List<Row> rows = new ArrayList<>();
        try {
            scanner.skipPreamble();
            for (boolean afterBlank = false; rows.size() < maxCount && scanner.next(); afterBlank = scanner.isBlank()) {
                if (!scanner.isBlank()) {
                    rows.add(new Row(CsvHeader.names(scanner), scanner.rowLine(), afterBlank, isSpaced(scanner)));
                }
            }
        } catch (StokerException malformed) {
            // If this dialect is chosen, the scan of the whole file reports the row.
            rows.add(new Row(List.of(""), scanner.rowLine(), false, false));
            return rows;
        }
        boolean lastRowTruncated = prefix.length == MAX_BYTES && rows.size() < maxCount && rows.size() > 1;
        return lastRowTruncated ? rows.subList(0, rows.size() - 1) : rows;
    }

    private static boolean isSpaced(CsvScanner row) {
        return IntStream.range(1, row.width())
                .filter(cell -> !row.isQuoted(cell) && row.start(cell) < row.end(cell))
                .mapToObj(cell -> row.text()[row.start(cell)] == ' ')
                .reduce(Boolean::logicalAnd)
                .orElse(false);
    }

    /** Returns a scanner of the whole file that has passed the preamble. It can be called once. */
    CsvScanner openScanner(CsvDialect dialect) throws IOException {
        InputStream content = new ByteArrayInputStream(prefix);
        CsvScanner scanner = new CsvScanner(
                prefix.length < MAX_BYTES ? content : new SequenceInputStream(content, remainder), dialect, file);
        scanner.skipPreamble();
        return scanner;
    }
}
