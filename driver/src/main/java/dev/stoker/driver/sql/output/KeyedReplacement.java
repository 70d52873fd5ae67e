package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Replaces, in one MERGE, exactly the rows of a table that have the key values of the new rows. A dynamic overwrite
 * would replace whole physical partitions, and under {@code months(day)} those hold other days too.
 */
final class KeyedReplacement {
    /** A key column with more distinct values is not used to prune the table's files. */
    private static final int MAX_PRUNING_VALUES = 200;

    private KeyedReplacement() {}

    /** @param rows materialized, with the table's columns */
    static void merge(SparkSession spark, String table, Dataset<Row> rows, List<String> keyColumns) {
        String view = "stoker_" + UUID.randomUUID().toString().replace("-", "");
        String isKey = view + "_is_key";
        Dataset<Row> keys = rows.select(keyColumns.stream().map(Names::column).toArray(Column[]::new))
                .distinct();
        // One source row for each key deletes the old rows. The others match nothing, and are inserted.
        rows.withColumn(isKey, functions.lit(false))
                .unionByName(keys.withColumn(isKey, functions.lit(true)), true)
                .createOrReplaceTempView(view);
        List<String> conditions = new ArrayList<>(List.of("source." + isKey));
        for (String key : keyColumns) {
            conditions.add("target." + Names.quoted(key) + " <=> source." + Names.quoted(key));
            String filter = createPruningFilter(keys, key);
            if (filter != null) {
                conditions.add(filter);
            }
        }
        List<String> columns = Stream.of(rows.columns()).map(Names::quoted).toList();
        try {
            spark.sql("MERGE INTO " + table + " AS target USING " + view + " AS source ON "
                    + String.join(" AND ", conditions)
                    + " WHEN MATCHED THEN DELETE WHEN NOT MATCHED AND NOT source." + isKey + " THEN INSERT ("
                    + String.join(", ", columns) + ") VALUES ("
                    + columns.stream().map(column -> "source." + column).collect(Collectors.joining(", ")) + ")");
        } finally {
            spark.catalog().dropTempView(view);
        }
    }

    /** Returns a predicate on the table that is true for all values of {@code key}, or null. */
    private static @Nullable String createPruningFilter(Dataset<Row> keys, String key) {
        DataType type = keys.schema().apply(key).dataType();
        String column = Names.quoted(key);
        // Each value becomes a number or hexadecimal digits, so it needs no quoting and no time zone.
        String encoding;
        String decoding;
        if (type instanceof IntegralType) {
            encoding = column;
            decoding = "CAST(%s AS " + type.sql() + ")";
        } else if (type instanceof DateType) {
            encoding = "unix_date(" + column + ")";
            decoding = "date_from_unix_date(%s)";
        } else if (type instanceof TimestampType) {
            encoding = "unix_micros(" + column + ")";
            decoding = "timestamp_micros(%s)";
        } else if (type instanceof StringType) {
            encoding = "hex(" + column + ")";
            decoding = "CAST(X'%s' AS STRING)";
        } else {
            return null;
        }
        List<Row> values = keys.selectExpr(encoding).distinct().takeAsList(MAX_PRUNING_VALUES + 1);
        if (values.isEmpty()
                || values.size() > MAX_PRUNING_VALUES
                || values.stream().anyMatch(row -> row.isNullAt(0))) {
            return null;
        }
        return values.stream()
                .map(row -> decoding.replace("%s", row.get(0).toString()))
                .collect(Collectors.joining(", ", "target." + column + " IN (", ")"));
    }
}
