package dev.stoker.driver.sql;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** Prints a result in the layout of Spark's {@code show}, with every row and every character. */
final class ResultTable {
    /** So many rows are fetched at once and lined up. A longer result is streamed a partition at a time. */
    private static final int SHORT_RESULT = 10_000;

    private static final int WIDEST_COLUMN = 120;

    private ResultTable() {}

    static void print(Dataset<Row> result, PrintStream out) {
        StructField[] fields = result.schema().fields();
        if (fields.length == 0) {
            return;
        }
        // Two columns of a result may have one name.
        Dataset<Row> texts = result.toDF(IntStream.range(0, fields.length)
                        .mapToObj(index -> "c" + index)
                        .toArray(String[]::new))
                .select(IntStream.range(0, fields.length)
                        .mapToObj(index -> fields[index].dataType() instanceof BinaryType
                                ? functions.hex(functions.col("c" + index))
                                : functions.col("c" + index).cast(DataTypes.StringType))
                        .toArray(Column[]::new));
        List<Row> first = texts.takeAsList(SHORT_RESULT + 1);
        if (result.queryExecution().analyzed() instanceof ExplainCommand) {
            out.println(first.get(0).getString(0));
            return;
        }
        List<String> names =
                Arrays.stream(fields).map(field -> escaped(field.name())).toList();
        int[] widths = names.stream().mapToInt(ResultTable::width).toArray();
        for (Row row : first) {
            List<String> cells = cells(row);
            Arrays.setAll(
                    widths, column -> Math.max(widths[column], Math.min(WIDEST_COLUMN, width(cells.get(column)))));
        }
        String rule = Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("+", "+", "+\n"));
        StringBuilder text = new StringBuilder(rule);
        line(names, widths, text);
        text.append(rule);
        for (Iterator<Row> rows = first.size() > SHORT_RESULT ? texts.toLocalIterator() : first.iterator();
                rows.hasNext(); ) {
            line(cells(rows.next()), widths, text);
            if (text.length() > 1 << 16) {
                out.print(text);
                text.setLength(0);
            }
        }
        out.print(text.append(rule));
        out.flush();
    }

    private static List<String> cells(Row row) {
        return IntStream.range(0, row.length())
                .mapToObj(column -> row.isNullAt(column) ? "NULL" : escaped(row.getString(column)))
                .toList();
    }

    private static void line(List<String> cells, int[] widths, StringBuilder text) {
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            text.append('|').append(cell).append(" ".repeat(Math.max(0, widths[column] - width(cell))));
        }
        text.append("|\n");
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }

    /** A value can neither break its row nor command the terminal. */
    private static String escaped(String value) {
        StringBuilder text = new StringBuilder(value.length());
        for (int index = 0; index < value.length(); index++) {
            char character = value.charAt(index);
            switch (character) {
                case '\n' -> text.append("\\n");
                case '\r' -> text.append("\\r");
                case '\t' -> text.append("\\t");
                default -> {
                    if (Character.isISOControl(character)) {
                        text.append(String.format("\\u%04x", (int) character));
                    } else {
                        text.append(character);
                    }
                }
            }
        }
        return text.toString();
    }
}
