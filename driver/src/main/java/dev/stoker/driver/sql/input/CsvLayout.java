package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.input.CsvSample.Row;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table that is evident in a CSV file: its separator, any space after that, and the title lines above its header.
 *
 * @param columnCount at least 2, since a single column is evidence of nothing
 * @param regular whether every sampled row has that many cells; otherwise most have
 */
record CsvLayout(CsvDialect dialect, int columnCount, boolean regular) {
    private static final int SAMPLE_ROW_COUNT = 60;
    private static final int MAX_TITLE_ROW_COUNT = 15;
    private static final Pattern MISSING_VALUE = Pattern.compile("(?i)|-|\\?|#?n/?a|nan|null|none|\\\\N");

    /**
     * Fills in the separator and the title lines of {@code declared}, where {@code options} leave them open.
     *
     * @return null if no table is evident
     */
    static @Nullable CsvDialect detectDialect(CsvSample sample, CsvDialect declared, Options options)
            throws IOException {
        List<String> separators = new ArrayList<>(List.of(declared.separator()));
        if (!options.has("sep")) {
            CsvHeader.SEPARATORS.forEach(separator -> separators.add(separator.toString()));
        }
        List<CsvLayout> layouts = new ArrayList<>();
        List<Row> declaredRows = sample.readRows(declared, SAMPLE_ROW_COUNT);
        for (String separator : separators) {
            CsvDialect dialect = declared.withLayout(separator, declared.skipRows());
            boolean isDeclared = dialect.equals(declared);
            List<Row> rows = isDeclared ? declaredRows : sample.readRows(dialect, SAMPLE_ROW_COUNT);
            // A `sep=` line gives the same rows for every separator.
            if (!isDeclared && rows.equals(declaredRows)) {
                continue;
            }
            if (!options.has("ignoreLeadingWhiteSpace")
                    && 2 * rows.stream().filter(Row::spaced).count() > rows.size()) {
                dialect = dialect.withTrimmedStart();
                rows = sample.readRows(dialect, SAMPLE_ROW_COUNT);
            }
            CsvLayout layout = findTable(rows, dialect, declared.header() && !options.has("skipRows"));
            if (layout != null) {
                layouts.add(layout);
            }
        }
        if (layouts.stream().anyMatch(CsvLayout::regular)) {
            layouts.removeIf(layout -> !layout.regular());
        }
        if (layouts.isEmpty()) {
            return null;
        }
        CsvLayout first = layouts.get(0);
        CsvLayout rival = layouts.stream()
                .skip(1)
                .max(Comparator.comparingInt(CsvLayout::columnCount))
                .orElse(null);
        if (rival != null && rival.columnCount >= first.columnCount) {
            throw CsvHeader.otherSeparator(
                    rival.dialect.separator().charAt(0),
                    new Location(sample.file.shown(), rival.dialect.skipRows() + 1),
                    first.dialect.separator());
        }
        return first.dialect;
    }

    private static @Nullable CsvLayout findTable(List<Row> rows, CsvDialect dialect, boolean detectsTitle) {
        if (rows.isEmpty()) {
            return null;
        }
        int headerIndex = detectsTitle ? findHeaderIndex(rows) : 0;
        List<Row> table = rows.subList(headerIndex, rows.size());
        int columnCount = table.get(0).cells().size();
        long fittingCount =
                table.stream().filter(row -> row.cells().size() == columnCount).count();
        if (columnCount < 2 || 2 * fittingCount <= table.size()) {
            return null;
        }
        int skipRows = headerIndex == 0 ? dialect.skipRows() : table.get(0).line() - 1;
        return new CsvLayout(
                dialect.withLayout(dialect.separator(), skipRows), columnCount, fittingCount == table.size());
    }

    /** Returns the index of the first row that fills the table's width, if the rows above it are evidently a title. */
    private static int findHeaderIndex(List<Row> rows) {
        int widest = rows.stream().mapToInt(Row::countFilledCells).max().orElseThrow();
        int index = 0;
        while (countNames(rows.get(index)) < widest) {
            index++;
        }
        Row header = rows.get(index);
        if (index == 0 || index > MAX_TITLE_ROW_COUNT || !looksLikeHeader(header)) {
            return 0;
        }
        List<Row> title = rows.subList(0, index);
        boolean namesValues = hasValueColumn(header, rows.subList(index + 1, rows.size()));
        if (title.stream().allMatch(row -> row.countFilledCells() == 1)) {
            // A spreadsheet pads a title with separators. Without that, `name` over `Smith, John` is one column.
            boolean padded = title.get(0).cells().size() == header.cells().size();
            return namesValues || padded || header.followsBlankRow() ? index : 0;
        }
        // Rows of several cells, such as `Period,2027`, could also be a header and data that lack a column.
        boolean labelled = title.stream().noneMatch(row -> isValue(row.cells().get(0)));
        boolean groupNames = title.stream()
                .allMatch(row -> row.cells().size() == header.cells().size() && 2 * row.countFilledCells() <= widest);
        return labelled && namesValues && (header.followsBlankRow() || groupNames) ? index : 0;
    }

    /** The first name can be empty, as it is above the index of a data frame. */
    private static int countNames(Row row) {
        boolean unnamedIndex = row.cells().get(0).isEmpty()
                && row.cells().size() > 1
                && !row.cells().get(1).isEmpty();
        return row.countFilledCells() + (unnamedIndex ? 1 : 0);
    }

    /** Whether the filled cells are distinct, and none is a number, a date or a boolean. */
    private static boolean looksLikeHeader(Row row) {
        List<String> names =
                row.cells().stream().filter(cell -> !cell.isEmpty()).toList();
        return Set.copyOf(Names.lowerCase(names)).size() == names.size()
                && names.stream().noneMatch(CsvLayout::isValue);
    }

    /** Whether some column has only numbers, dates or booleans under its name. */
    private static boolean hasValueColumn(Row header, List<Row> rows) {
        List<List<String>> cells = rows.stream().map(Row::cells).toList();
        return IntStream.range(0, header.cells().size()).anyMatch(column -> hasOnlyValues(cells, column));
    }

    /** Whether the first of {@code rows} has only units, such as {@code EUR} or {@code kg}, above columns of values. */
    static boolean startsWithUnits(List<List<String>> rows) {
        List<String> first = rows.isEmpty() ? List.of() : rows.get(0);
        boolean hasUnit = false;
        for (int column = 0; column < first.size(); column++) {
            String cell = first.get(column).strip();
            if (!cell.isEmpty() && (isValue(cell) || !hasOnlyValues(rows.subList(1, rows.size()), column))) {
                return false;
            }
            hasUnit |= !MISSING_VALUE.matcher(cell).matches();
        }
        return hasUnit && first.size() > 1;
    }

    private static boolean hasOnlyValues(List<List<String>> rows, int column) {
        List<String> cells = rows.stream()
                .filter(row -> column < row.size())
                .map(row -> row.get(column).strip())
                .filter(cell -> !cell.isEmpty())
                .toList();
        return !cells.isEmpty() && cells.stream().allMatch(CsvLayout::isValue);
    }

    private static boolean isValue(String cell) {
        char[] text = cell.toCharArray();
        return Spellings.isNumber(text, 0, text.length)
                || Spellings.isSeparated(text, 0, text.length)
                || Spellings.startsWithDate(text, 0, text.length)
                || Spellings.isOtherDate(text, 0, text.length)
                || cell.equalsIgnoreCase("true")
                || cell.equalsIgnoreCase("false");
    }
}
