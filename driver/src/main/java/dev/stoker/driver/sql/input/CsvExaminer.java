package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Checks every row of CSV against the header, and gathers what its columns hold.
 *
 * @param declared for each column its stated type, or {@code NullType}
 * @param own whether Stoker wrote the files, so that an empty row is a row of nulls
 * @param dropsTotals whether rows that are labelled as totals are left out
 */
record CsvExaminer(
        CsvDialect declaredDialect,
        CsvHeader header,
        List<DataType> declared,
        Options options,
        boolean own,
        boolean dropsTotals)
        implements Survey.Examiner<CsvExaminer.Findings> {

    /** What the rows have shown. */
    static final class Findings implements Serializable {
        private static final long serialVersionUID = 1;

        final Evidence[] evidence;
        final TextColumn[] texts;
        boolean breakInCell;
        /** Whether Spark, left to itself, would find other rows or cells. */
        boolean irregular;

        @Nullable
        Location repeatedHeader;

        /** By the URI of each file that is examined in parts. */
        final Map<URI, CsvTotals> partialTotals = new LinkedHashMap<>();

        Findings(int width) {
            evidence = Stream.generate(Evidence::new).limit(width).toArray(Evidence[]::new);
            texts = Stream.generate(TextColumn::new).limit(width).toArray(TextColumn[]::new);
        }
    }

    @Override
    public Findings blank() {
        return new Findings(declared.size());
    }

    @Override
    public boolean canSplit() {
        return declaredDialect.isUtf8()
                && header.separator().equals(header.dialect().separator());
    }

    @Override
    public void merge(Findings into, Findings from) {
        for (int column = 0; column < declared.size(); column++) {
            into.evidence[column].merge(from.evidence[column]);
            into.texts[column].merge(from.texts[column]);
        }
        into.breakInCell |= from.breakInCell;
        into.irregular |= from.irregular;
        into.repeatedHeader = into.repeatedHeader == null ? from.repeatedHeader : into.repeatedHeader;
        from.partialTotals.forEach((file, totals) -> into.partialTotals.merge(file, totals, CsvTotals::merge));
    }

    @Override
    public boolean examine(DataFile file, InputStream content, Survey.Part part, Findings findings) throws IOException {
        CsvScanner scanner = part == Survey.Part.LATER
                ? new CsvScanner(content, header.dialect(), file)
                : openScanner(content, file);
        boolean whole = part == Survey.Part.WHOLE;
        if (part != Survey.Part.LATER) {
            if (!passHeader(scanner)) {
                findings.irregular = true;
                return whole;
            }
            boolean otherSeparator =
                    !scanner.separator().equals(header.dialect().separator());
            if (otherSeparator && !whole) {
                return false;
            }
            findings.irregular |= scanner.rowLine() > 1 || otherSeparator;
        }
        Cells cells = new Cells(scanner, file, part, findings);
        while (scanner.next()) {
            if (!whole && scanner.sawBreakInCell()) {
                return false;
            }
            if (scanner.isBlank()) {
                // Spark passes over an empty line and a line of spaces, but over the latter only if no cell has a
                // break.
                boolean emptyLine = scanner.width() == 1 && scanner.end(0) == 0 && !scanner.isQuoted(0);
                findings.irregular |= own ? scanner.width() == 1 : !emptyLine;
            }
            if (isRow(scanner)) {
                cells.examineRow();
            } else {
                findings.irregular |= !scanner.isBlank();
            }
        }
        if (whole) {
            cells.totals.rejectTotals();
        } else {
            findings.partialTotals.put(file.uri(), cells.totals);
        }
        findings.breakInCell |= scanner.sawBreakInCell();
        findings.irregular |= scanner.sawIrregularity();
        return true;
    }

    /** Returns a scanner at the header of {@code file}, whose separator and title may differ from the first file's. */
    CsvScanner openScanner(InputStream content, DataFile file) throws IOException {
        CsvSample sample = new CsvSample(content, file);
        if (own || !declaredDialect.header()) {
            return sample.openScanner(header.dialect());
        }
        CsvDialect untitled = header.dialect().withLayout(header.dialect().separator(), declaredDialect.skipRows());
        if (startsWithHeader(sample, untitled)) {
            return sample.openScanner(untitled);
        }
        CsvDialect detected = CsvLayout.detectDialect(sample, declaredDialect, options);
        return sample.openScanner(Objects.requireNonNullElse(detected, untitled));
    }

    private boolean startsWithHeader(CsvSample sample, CsvDialect dialect) throws IOException {
        return sample.readRows(dialect, 1).stream()
                .anyMatch(row -> Names.lowerCase(row.cells()).equals(Names.lowerCase(header.cells())));
    }

    /** Moves to just before the first row of data. False if the file has no header. */
    boolean passHeader(CsvScanner scanner) throws IOException {
        if (!declaredDialect.header()) {
            return true;
        }
        if (!CsvHeader.nextFilled(scanner)) {
            return false;
        }
        List<String> names = CsvHeader.names(scanner);
        if (!Names.lowerCase(names).equals(Names.lowerCase(header.cells()))) {
            throw scanner.malformed(
                    scanner.rowLine(),
                    "this file has the columns " + Names.excerpt(String.join(", ", names)) + ", but "
                            + header.location().file() + " has " + Names.excerpt(String.join(", ", header.cells())),
                    "give all the files one header, or make an input of each kind and join them with UNION ALL");
        }
        return true;
    }

    boolean isRow(CsvScanner scanner) {
        return (own || !scanner.isBlank()) && !(dropsTotals && CsvTotals.hasExactLabel(scanner));
    }

    /** The examination of one file's cells. */
    private final class Cells {
        private final CsvScanner scanner;
        private final DataFile file;
        private final Survey.Part part;
        private final Findings findings;
        private final char[] nullValue = options.get("nullValue", "").toCharArray();
        private final char[] firstName = header.cells().get(0).toCharArray();
        private final boolean lenient = options.isLenient();
        private final ValueCheck check = new ValueCheck(options);
        private final boolean checksTotals = !options.get(CsvTotals.OPTION, "").equals("keep");
        private final CsvTotals totals;

        Cells(CsvScanner scanner, DataFile file, Survey.Part part, Findings findings) {
            this.scanner = scanner;
            this.file = file;
            this.part = part;
            this.findings = findings;
            this.totals = new CsvTotals(file.shown(), declared.size());
        }

        void examineRow() {
            int width = declared.size();
            if (scanner.width() != width && !lenient) {
                throw scanner.malformed(
                        scanner.rowLine(),
                        "this row has " + scanner.width() + (scanner.width() == 1 ? " cell" : " cells") + ", and the "
                                + (declaredDialect.header() ? "header" : "first row") + " on line "
                                + header.location().line() + " has " + width,
                        "mend the row, and quote any cell that holds the separator; options = { skipRows = N } skips"
                                + " a title, and mode = \"DROPMALFORMED\" drops such rows");
            }
            if (own) {
                return;
            }
            int line = part == Survey.Part.LATER ? 0 : scanner.rowLine();
            if (declaredDialect.header()
                    && is(0, firstName)
                    && CsvHeader.names(scanner).equals(header.cells())) {
                findings.repeatedHeader = new Location(file.shown(), line);
                if (width > 1) {
                    return;
                }
            }
            if (checksTotals) {
                totals.addRow(scanner, line);
            }
            for (int column = 0; column < Math.min(width, scanner.width()); column++) {
                if (scanner.start(column) < scanner.end(column) && !is(column, nullValue)) {
                    examineCell(column, line);
                }
            }
        }

        private void examineCell(int column, int line) {
            char[] text = scanner.text();
            int from = scanner.start(column);
            int to = scanner.end(column);
            DataType type = declared.get(column);
            if (!(type instanceof NullType)) {
                if (!(type instanceof StringType) && !check.accepts(type, text, from, to)) {
                    String name = header.cells().get(column);
                    throw ValueCheck.misfit(
                                    name.isEmpty() ? "#" + (column + 1) : name,
                                    type,
                                    scanner.cellText(column),
                                    new Location(file.shown(), line))
                            .exception();
                }
                return;
            }
            findings.texts[column].add(text, from, to, file, line);
            if (check.hasDateFormat() && check.isFormattedDate(scanner.cellText(column))) {
                findings.evidence[column].addDate();
            } else if (check.hasDateFormat() && Spellings.startsWithDate(text, from, to)) {
                findings.evidence[column].addText();
            } else {
                findings.evidence[column].add(text, from, to);
            }
        }

        private boolean is(int column, char[] value) {
            return Arrays.equals(scanner.text(), scanner.start(column), scanner.end(column), value, 0, value.length);
        }
    }
}
