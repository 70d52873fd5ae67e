package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Keeps partition values and directory names one to one. Without that, replacing one partition deletes another. */
final class PartitionValues {
    /** The name under which a NULL is stored. */
    static final String NULL_NAME = "__HIVE_DEFAULT_PARTITION__";

    private PartitionValues() {}

    /** Adds a check that each partition value reads back from its directory name, which is in {@code timeZone}. */
    static Dataset<Row> rejectAmbiguous(Dataset<Row> rows, List<String> partitionColumns, String timeZone) {
        Dataset<Row> checked = rows;
        for (String name : partitionColumns) {
            StructField field = Objects.requireNonNull(Names.field(rows.schema(), name));
            Column column = Names.column(field.name());
            String subject = "is partitioned by `" + name + "`, and ";
            if (field.dataType() instanceof TimestampType) {
                checked = ValueChecks.reject(
                        checked,
                        functions
                                .to_utc_timestamp(functions.from_utc_timestamp(column, timeZone), timeZone)
                                .notEqual(column),
                        subject + "two instants in the time zone " + timeZone + " share the partition of",
                        column,
                        "partition by a value that is the same in every zone, such as unix_seconds(" + name
                                + "), or write a new output with conf.\"spark.sql.session.timeZone\" = \"UTC\"");
            } else if (TypeFamily.of(field.dataType()) == TypeFamily.TEXT || field.dataType() instanceof BinaryType) {
                Column text = column.cast(DataTypes.StringType);
                checked = ValueChecks.reject(
                        checked,
                        text.isin("", NULL_NAME),
                        subject + "NULL shares its partition with the value",
                        column,
                        "select nullif(" + name + ", '') to store it as NULL, or replace it with another value");
                checked = ValueChecks.reject(
                        checked,
                        text.endsWith("._COPYING_").or(text.rlike("\\x{FFFD}")),
                        subject + "Spark cannot read back a directory for the value",
                        column,
                        "partition by an encoding of the value, such as hex(" + name + ")");
            }
        }
        return checked;
    }

    static boolean hasTimestampColumn(StructType schema, List<String> partitionColumns) {
        return partitionColumns.stream()
                .map(name -> Names.field(schema, name))
                .anyMatch(field -> field != null && field.dataType() instanceof TimestampType);
    }

    /** Returns a key that is equal for all spellings of one partition, such as {@code hour=07} and {@code HOUR=7}. */
    static List<String> createKey(Map<String, ? extends @Nullable String> values, StructType schema) {
        List<String> key = new ArrayList<>();
        for (StructField field : schema.fields()) {
            values.forEach((name, value) -> {
                if (name.equalsIgnoreCase(field.name())) {
                    key.add(value == null ? NULL_NAME : normalize(value, field.dataType()));
                }
            });
        }
        return key;
    }

    private static String normalize(String value, DataType type) {
        if (value.equals(NULL_NAME)) {
            return value;
        }
        try {
            return switch (TypeFamily.of(type)) {
                case NUMBER ->
                    new BigDecimal(value.strip()).stripTrailingZeros().toString();
                case BOOLEAN -> value.toLowerCase(Locale.ROOT);
                case DATETIME ->
                    value.replace('T', ' ')
                            .replaceFirst("(\\.\\d*?)0+$", "$1")
                            .replaceFirst("\\.$", "")
                            .replaceAll("(?<=[-: ])0(?=\\d)", "")
                            .replaceFirst(" 0:0(:0)?$", "");
                default -> value;
            };
        } catch (NumberFormatException notFinite) {
            return value;
        }
    }
}
