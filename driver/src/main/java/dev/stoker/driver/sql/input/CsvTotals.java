package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows of totals in one CSV file. They are refused and not dropped, since a query may be written to select or
 * exclude them.
 */
final class CsvTotals implements Serializable {
    /** {@code keep} reads every row, and {@code drop} leaves out those that {@link #hasExactLabel}. */
    static final String OPTION = "totalRows";

    private static final long serialVersionUID = 1;
    private static final Set<String> TOTAL_WORDS =
            Set.of(("total totals subtotal subtotals sum summe gesamt gesamtsumme"
                            + " gesamtergebnis zwischensumme insgesamt totaal totale totales totalt totaux somme suma summa"
                            + " soma razem toplam celkem yhteensä итого всего 合计 总计 合計 総計 합계")
                    .split(" "));
    private static final Set<String> QUALIFIERS =
            Set.of("grand", "sub", "overall", "general", "général", "geral", "generale", "all");

    /** The low bits of each word's hash. With these, a cell that is no label costs no allocation. */
    private static final BitSet WORD_HASHES = new BitSet();

    private static final int HASH_MASK = 0xFFFF;
    private static final int MAX_LABEL_LENGTH = 60;
    private static final int LABEL_COLUMN_COUNT = 3;
    /** Each level of subtotals adds the data's sum once more. */
    private static final int MAX_LEVEL_COUNT = 4;

    static {
        TOTAL_WORDS.forEach(word -> WORD_HASHES.set(word.hashCode() & HASH_MASK));
    }

    /** A row with a word for a total in {@code text}. {@code line} is 0 if it is not known. */
    private record Label(String text, int line) implements Serializable {}

    private final String file;
    private final double[] dataSums;
    private final double[] labelledSums;
    private long dataRowCount;
    private long labelledRowCount;
    private @Nullable Label firstLabel;

    /** NaN where a cell is not a plain number. */
    private final double[] lastValues;

    private @Nullable Label lastRowLabel;
    private int lastLine;
    private boolean lastRowHasText;
    private boolean lastRowStartsEmpty;

    CsvTotals(String file, int columnCount) {
        this.file = file;
        this.dataSums = new double[columnCount];
        this.labelledSums = new double[columnCount];
        this.lastValues = new double[columnCount];
    }

    void addRow(CsvScanner row, int line) {
        int labelColumn = findLabelColumn(row);
        lastRowLabel =
                labelColumn < 0 ? null : new Label(row.cellText(labelColumn).strip(), line);
        firstLabel = firstLabel == null ? lastRowLabel : firstLabel;
        labelledRowCount += labelColumn < 0 ? 0 : 1;
        dataRowCount += labelColumn < 0 ? 1 : 0;
        lastLine = line;
        lastRowStartsEmpty = row.end(0) == 0;
        lastRowHasText = false;
        double[] sums = labelColumn < 0 ? dataSums : labelledSums;
        for (int column = 0; column < sums.length; column++) {
            boolean filled = column < row.width() && row.start(column) < row.end(column);
            double value = filled ? parseNumber(row.text(), row.start(column), row.end(column)) : Double.NaN;
            lastValues[column] = value;
            lastRowHasText |= filled && Double.isNaN(value);
            sums[column] += Double.isNaN(value) ? 0 : value;
        }
    }

    /** Adds the rows of the next part of the same file. */
    CsvTotals merge(CsvTotals next) {
        Arrays.setAll(dataSums, column -> dataSums[column] + next.dataSums[column]);
        Arrays.setAll(labelledSums, column -> labelledSums[column] + next.labelledSums[column]);
        dataRowCount += next.dataRowCount;
        labelledRowCount += next.labelledRowCount;
        firstLabel = firstLabel == null ? next.firstLabel : firstLabel;
        if (next.dataRowCount + next.labelledRowCount > 0) {
            System.arraycopy(next.lastValues, 0, lastValues, 0, lastValues.length);
            lastRowLabel = next.lastRowLabel;
            lastLine = next.lastLine;
            lastRowHasText = next.lastRowHasText;
            lastRowStartsEmpty = next.lastRowStartsEmpty;
        }
        return this;
    }

    /** Throws if the file has a row of totals. */
    void rejectTotals() {
        Label label = findLabelOfTotals();
        if (label == null && !isLastRowUnlabelledTotal()) {
            return;
        }
        String subject = label == null ? "the last row" : "the row " + Names.excerpt(label.text());
        String removal = label != null && isExactLabel(label.text())
                ? "set options = { " + OPTION + " = \"drop\" } to leave it out"
                : "remove it from the file";
        throw Diagnostic.of(
                        DataError.AMBIGUOUS_INPUT,
                        subject + " looks like a total of the other rows, which every sum would count twice")
                .at(new Location(file, label == null ? lastLine : label.line()))
                .hint(removal + "; or set options = { " + OPTION
                        + " = \"keep\" } if it is data, or the query filters it")
                .exception();
    }

    private @Nullable Label findLabelOfTotals() {
        if (firstLabel == null || dataRowCount == 0) {
            return null;
        }
        if (lastRowLabel != null) {
            // A label that recurs is a category, unless the sums say otherwise.
            boolean recurs = labelledRowCount > 1 && lastRowLabel.text().equals(firstLabel.text());
            if ((isExactLabel(lastRowLabel.text()) && !recurs && lastValues.length > 1)
                    || (dataRowCount > 1 && countLastRowSums() > 0)) {
                return lastRowLabel;
            }
        }
        boolean addsUp = IntStream.range(0, dataSums.length)
                .anyMatch(column -> IntStream.rangeClosed(1, MAX_LEVEL_COUNT)
                        .anyMatch(levelCount -> isSameSum(labelledSums[column], levelCount * dataSums[column])));
        return addsUp && labelledRowCount < dataRowCount ? firstLabel : null;
    }

    /** Without a label, one matching column could be chance. */
    private boolean isLastRowUnlabelledTotal() {
        long sumCount = countLastRowSums();
        long numberCount =
                Arrays.stream(lastValues).filter(value -> !Double.isNaN(value)).count();
        return (dataRowCount > 2 && sumCount > 0 && lastRowStartsEmpty && !lastRowHasText)
                || (dataRowCount > 3 && sumCount > 1 && sumCount == numberCount);
    }

    /** Returns the number of columns in which the last row has the sum of all the rows above it. */
    private long countLastRowSums() {
        return IntStream.range(0, dataSums.length)
                .filter(column ->
                        isSameSum(lastValues[column], dataSums[column] + labelledSums[column] - lastValues[column]))
                .count();
    }

    private static boolean isSameSum(double actual, double expected) {
        return expected != 0 && Math.abs(actual - expected) <= 1e-9 * Math.abs(expected);
    }

    /** Whether a cell of {@code row} says only that the row is a total, as {@code Grand total:} does. */
    static boolean hasExactLabel(CsvScanner row) {
        int column = findLabelColumn(row);
        return column >= 0 && isExactLabel(row.cellText(column));
    }

    private static boolean isExactLabel(String text) {
        return splitWords(text).stream().allMatch(word -> TOTAL_WORDS.contains(word) || QUALIFIERS.contains(word));
    }

    /** Returns the column, among the first filled ones, that has a word for a total; or -1. */
    private static int findLabelColumn(CsvScanner row) {
        for (int column = 0, filledCount = 0; column < row.width() && filledCount < LABEL_COLUMN_COUNT; column++) {
            int start = row.start(column);
            int end = row.end(column);
            filledCount += start < end ? 1 : 0;
            if (end - start <= MAX_LABEL_LENGTH
                    && mayHaveTotalWord(row.text(), start, end)
                    && splitWords(row.cellText(column)).stream().anyMatch(TOTAL_WORDS::contains)) {
                return column;
            }
        }
        return -1;
    }

    private static boolean mayHaveTotalWord(char[] text, int start, int end) {
        int hash = 0;
        for (int index = start; index <= end; index++) {
            if (index < end && Character.isLetter(text[index])) {
                hash = 31 * hash + Character.toLowerCase(text[index]);
            } else if (hash != 0 && WORD_HASHES.get(hash & HASH_MASK)) {
                return true;
            } else {
                hash = 0;
            }
        }
        return false;
    }

    private static List<String> splitWords(String text) {
        return Arrays.stream(text.toLowerCase(Locale.ROOT).split("\\P{L}+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** Returns the approximate value of digits with an optional sign and point, or NaN for any other text. */
    private static double parseNumber(char[] text, int start, int end) {
        double value = 0;
        double divisor = 0;
        for (int index = text[start] == '-' ? start + 1 : start; index < end; index++) {
            if (text[index] >= '0' && text[index] <= '9') {
                value = 10 * value + (text[index] - '0');
                divisor *= 10;
            } else if (text[index] == '.' && divisor == 0) {
                divisor = 1;
            } else {
                return Double.NaN;
            }
        }
        return (text[start] == '-' ? -value : value) / Math.max(1, divisor);
    }
}
