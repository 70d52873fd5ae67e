package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/**
 * The first row of an input's first file, and the signs that it is not what it seems.
 *
 * @param cells the names without spaces around them; with no header, as many blanks as the row has cells
 * @param separator that of the file, which a {@code sep=} line can give
 * @param dialect the declared one, with the separator and the title lines that are evident in the file
 */
record CsvHeader(List<String> cells, String separator, CsvDialect dialect, Location location) implements Serializable {
    static final List<Character> SEPARATORS = List.of(';', '\t', '|');
    private static final int SAMPLE_ROWS = 20;

    /** Null if no file has a row. */
    static @Nullable CsvHeader of(Source source, CsvDialect declared) throws IOException {
        CompressionCodecFactory codecs = new CompressionCodecFactory(source.hadoop());
        for (DataFile file : source.files()) {
            try (InputStream content = Survey.open(file, source.hadoop(), codecs)) {
                CsvSample sample = new CsvSample(content, file);
                CsvDialect detected = source.own() ? null : CsvLayout.detectDialect(sample, declared, source.options());
                CsvDialect dialect = Objects.requireNonNullElse(detected, declared);
                CsvScanner scanner = sample.openScanner(dialect);
                if (nextFilled(scanner)) {
                    List<String> cells = names(scanner);
                    Location location = new Location(file.shown(), scanner.rowLine());
                    CsvHeader header = new CsvHeader(cells, scanner.separator(), dialect, location);
                    if (!source.own()) {
                        header.rejectMisreading(scanner, source.options(), detected != null);
                    }
                    return dialect.header()
                            ? header
                            : new CsvHeader(
                                    Collections.nCopies(cells.size(), ""), scanner.separator(), dialect, location);
                }
            }
        }
        return null;
    }

    static boolean nextFilled(CsvScanner scanner) throws IOException {
        while (scanner.next()) {
            if (!scanner.isBlank()) {
                return true;
            }
        }
        return false;
    }

    static List<String> names(CsvScanner scanner) {
        return scanner.cells().stream().map(String::strip).toList();
    }

    private void rejectMisreading(CsvScanner scanner, Options options, boolean evidentLayout) throws IOException {
        List<List<String>> sample = new ArrayList<>();
        List<Integer> lines = new ArrayList<>();
        boolean separatorInDoubt =
                !evidentLayout && !options.has("sep") && !scanner.sawIrregularity() && !scanner.isQuoted(0);
        if (separatorInDoubt) {
            for (char other : SEPARATORS) {
                if (count(other, cells) >= cells.size()) {
                    throw otherSeparator(other, location, separator);
                }
            }
        }
        if (!dialect.header()) {
            return;
        }
        while (sample.size() < SAMPLE_ROWS && nextFilled(scanner)) {
            sample.add(scanner.cells());
            lines.add(scanner.rowLine());
        }
        rejectTitle(sample, lines, separatorInDoubt, options.isLenient());
        if (!options.has("header") && !options.isLenient() && CsvLayout.startsWithUnits(sample)) {
            throw Diagnostic.of(DataError.AMBIGUOUS_INPUT, "the row under the header looks like a row of units")
                    .at(new Location(location.file(), lines.get(0)))
                    .hint("name the columns in `schema` with options = { header = false, skipRows = " + lines.get(0)
                            + " }; or set header = true, if the row is data")
                    .exception();
        }
        Set<String> seen = new HashSet<>();
        Evidence evidence = new Evidence();
        boolean values = true;
        for (String name : cells) {
            char[] text = name.toCharArray();
            values &= evidence.addNumber(text, 0, text.length, true) || Spellings.startsWithDate(text, 0, text.length);
            if (!name.isEmpty() && !seen.add(name.toLowerCase(Locale.ROOT))) {
                throw ambiguous(
                        "the header names " + Names.excerpt(name) + " twice",
                        "rename one, or name the columns in `schema` with options = { header = false, skipRows = "
                                + location.line() + " }");
            }
        }
        if (values && !options.has("header")) {
            throw ambiguous(
                    "the first row holds values, not the names of columns",
                    "set options = { header = false }; or header = true, if these are the names");
        }
    }

    /** A title is narrower than the table under it: it has fewer cells, or empty ones to make up the number. */
    private void rejectTitle(
            List<List<String>> sample, List<Integer> lines, boolean separatorInDoubt, boolean lenient) {
        if (sample.isEmpty()) {
            return;
        }
        long widest = sample.stream().mapToLong(CsvHeader::filled).max().orElseThrow();
        long named = filled(cells) + (cells.get(0).isEmpty() && filled(cells) > 0 ? 1 : 0);
        boolean allWider = sample.get(sample.size() - 1).size() > cells.size();
        if (named < widest && !lenient && (named == 1 || (allWider && widest > named + 1))) {
            int row = 0;
            while (filled(sample.get(row)) < widest) {
                row++;
            }
            throw title(lines.get(row) - 1, "");
        }
        for (char other :
                separatorInDoubt && cells.size() == 1 && sample.size() > 1 ? SEPARATORS : List.<Character>of()) {
            long last = count(other, sample.get(sample.size() - 1));
            List<Long> counts = sample.stream().map(row -> count(other, row)).toList();
            int first = counts.indexOf(last);
            if (last > 0
                    && first < sample.size() - 1
                    && counts.stream().skip(first).allMatch(count -> count == last)) {
                throw title(lines.get(first) - 1, ", sep = " + written(other));
            }
        }
    }

    private StokerException title(int skipRows, String more) {
        return ambiguous(
                Names.excerpt(cells.get(0)) + " looks like a title above the header: the rows under it have more cells",
                "remove the title, or set options = { skipRows = " + skipRows + more + " }; if it is the header, "
                        + (more.isEmpty()
                                ? "name every column, and quote the cells that hold " + written(separator.charAt(0))
                                : "set sep = \",\""));
    }

    static StokerException otherSeparator(char other, Location location, String current) {
        String kind = other == ';' ? "semicolons" : other == '\t' ? "tabs" : "bars";
        return Diagnostic.of(DataError.AMBIGUOUS_INPUT, "this file seems to be separated by " + kind)
                .at(location)
                .hint("set options = { sep = " + written(other) + " } on the input; or sep = "
                        + written(current.charAt(0)) + ", if it is not")
                .exception();
    }

    StokerException ambiguous(String message, String hint) {
        return Diagnostic.of(DataError.AMBIGUOUS_INPUT, message)
                .at(location)
                .hint(hint)
                .exception();
    }

    private static String written(char separator) {
        return separator == '\t' ? "\"\\t\"" : "\"" + separator + "\"";
    }

    private static long count(char character, List<String> row) {
        return row.stream()
                .flatMapToInt(String::chars)
                .filter(next -> next == character)
                .count();
    }

    private static long filled(List<String> row) {
        return row.stream().filter(cell -> !cell.isBlank()).count();
    }
}
