package dev.stoker.driver.sql.storage;

import dev.stoker.protocol.Data;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * CSV with one column, or with {@code quoteAll}, has {@code ""} for both NULL and the empty string. The schema in the
 * output's receipt records which of the two each column holds, and a column with both is refused.
 */
public final class EmptyText {
    private static final String METADATA_KEY = "stoker.emptyCell";
    private static final String EMPTY_STRING = "empty-string";
    private static final String NULL = "null";

    private EmptyText() {}

    /** Whether NULL and the empty string are written alike. {@code columnCount} excludes the partition columns. */
    public static boolean isAmbiguous(Options options, int columnCount) {
        return (columnCount == 1 || options.flag("quoteAll", false))
                && !options.has("nullValue")
                && !options.has("emptyValue");
    }

    /**
     * Scans {@code rows}, and returns their schema with the meaning of an empty cell in each string column.
     *
     * @param previous the recorded schema of the files that stay, or null
     */
    public static StructType annotateSchema(
            Data data, Dataset<Row> rows, List<String> partitionColumns, @Nullable StructType previous) {
        StructField[] fields = rows.schema().fields().clone();
        List<Integer> indexes = new ArrayList<>();
        List<Column> aggregates = new ArrayList<>();
        for (int index = 0; index < fields.length; index++) {
            if (fields[index].dataType() instanceof StringType && !partitionColumns.contains(fields[index].name())) {
                Column column = Names.column(fields[index].name());
                indexes.add(index);
                aggregates.add(functions.count(functions.when(column.isNull(), 1)));
                aggregates.add(functions.count(functions.when(column.equalTo(""), 1)));
            }
        }
        if (indexes.isEmpty()) {
            return rows.schema();
        }
        Row counts = rows.select(aggregates.toArray(Column[]::new)).first();
        for (int position = 0; position < indexes.size(); position++) {
            StructField field = fields[indexes.get(position)];
            String recorded = getMeaning(previous == null ? null : Names.field(previous, field.name()));
            boolean hasNull = counts.getLong(2 * position) > 0 || recorded.equals(NULL);
            boolean hasEmptyString = counts.getLong(2 * position + 1) > 0 || recorded.equals(EMPTY_STRING);
            if (hasNull && hasEmptyString) {
                throw DataError.OUTPUT_MISMATCH.at(
                        data,
                        "the column `" + field.name() + "` of " + data.address() + " would hold both NULL and the empty"
                                + " string, which CSV with one column or with `quoteAll` writes alike",
                        "give NULL its own text with options = { nullValue = \"NULL\" }, or select nullif("
                                + field.name() + ", '')");
            }
            fields[indexes.get(position)] = new StructField(
                    field.name(),
                    field.dataType(),
                    field.nullable(),
                    new MetadataBuilder()
                            .putString(METADATA_KEY, hasNull ? NULL : hasEmptyString ? EMPTY_STRING : "")
                            .build());
        }
        return new StructType(fields);
    }

    /** Restores the empty strings in {@code rows}, which were read from files with the recorded {@code schema}. */
    public static Dataset<Row> restoreEmptyStrings(Dataset<Row> rows, StructType schema) {
        if (Arrays.stream(schema.fields()).noneMatch(field -> getMeaning(field).equals(EMPTY_STRING))) {
            return rows;
        }
        return rows.select(Arrays.stream(rows.columns())
                .map(name -> getMeaning(Names.field(schema, name)).equals(EMPTY_STRING)
                        ? functions
                                .coalesce(Names.column(name), functions.lit(""))
                                .as(name)
                        : Names.column(name))
                .toArray(Column[]::new));
    }

    private static String getMeaning(@Nullable StructField field) {
        return field != null && field.metadata().contains(METADATA_KEY)
                ? field.metadata().getString(METADATA_KEY)
                : "";
    }
}
