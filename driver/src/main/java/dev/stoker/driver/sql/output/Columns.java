package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Fits the rows of a run to the columns that an output already has. */
final class Columns {
    private Columns() {}

    /** The output's {@code partition-by}, spelled as the rows spell it. */
    static List<String> partitions(Data data, Dataset<Row> rows) {
        List<String> names = new ArrayList<>();
        for (String name : data.partitionBy()) {
            StructField field = Names.field(rows.schema(), name);
            if (field == null) {
                throw DataError.OUTPUT_MISMATCH.at(
                        data,
                        "`" + data.name() + "` is partitioned by `" + name + "`, which its rows do not have",
                        "select that column too; the rows have " + Names.excerpt(String.join(", ", rows.columns())));
            }
            names.add(field.name());
        }
        return names;
    }

    static void requirePartitions(Data data, List<String> existing) {
        if (!Names.lowerCase(existing).equals(Names.lowerCase(data.partitionBy()))) {
            throw mismatch(
                    data,
                    "is partitioned by " + existing + ", not by " + data.partitionBy(),
                    "make `partition-by` the same");
        }
    }

    /** A table knows its partitions, so an append need not repeat them. To erase them all must be said in full. */
    static void requireTablePartitions(Data data, List<String> existing) {
        if (data.mode() != Data.Mode.APPEND || !data.partitionBy().isEmpty()) {
            requirePartitions(data, existing);
        }
    }

    /** Refuses rows that lack a column of the output, or have a further one. */
    private static void requireNames(Data data, StructType rows, StructType existing, boolean mayGrow) {
        for (String name : existing.fieldNames()) {
            if (Names.field(rows, name) == null) {
                throw mismatch(
                        data,
                        "has the column `" + name + "`, which the new rows lack",
                        "select it too, as NULL if need be");
            }
        }
        for (String name : rows.fieldNames()) {
            if (!mayGrow && Names.field(existing, name) == null) {
                throw mismatch(data, "has no column `" + name + "`", "leave it out");
            }
        }
    }

    /** The rows with the output's order, spelling and types, so that old and new files can be read together. */
    static Dataset<Row> conform(Data data, Dataset<Row> rows, StructType existing, boolean mayGrow) {
        requireNames(data, rows.schema(), existing, mayGrow);
        List<Column> columns = new ArrayList<>();
        for (StructField old : existing.fields()) {
            StructField fresh = Objects.requireNonNull(Names.field(rows.schema(), old.name()));
            Column column = Names.column(fresh.name());
            if (!fresh.dataType().catalogString().equals(old.dataType().catalogString())) {
                if (!widens(fresh.dataType(), old.dataType())) {
                    throw mismatch(
                            data,
                            "holds `" + old.name() + "` as " + old.dataType().sql() + ", and the new rows have it as "
                                    + fresh.dataType().sql(),
                            "fix its type with CAST or an input's `schema`");
                }
                column = column.cast(old.dataType());
            }
            columns.add(column.as(old.name()));
        }
        Arrays.stream(rows.columns())
                .filter(name -> Names.field(existing, name) == null)
                .map(Names::column)
                .forEach(columns::add);
        return rows.select(columns.toArray(Column[]::new));
    }

    /** Spark also counts it as widening when a BIGINT is rounded to a double or read as a timestamp, or a struct is matched by position. */
    private static boolean widens(DataType from, DataType to) {
        return from instanceof NullType
                || (Cast.canUpCast(from, to)
                        && TypeFamily.areRelated(from, to)
                        && to instanceof AtomicType
                        && !(to instanceof FloatType)
                        && !(to instanceof DoubleType && from instanceof LongType));
    }

    static StokerException mismatch(Data data, String fact, String hint) {
        return DataError.OUTPUT_MISMATCH.at(
                data, data.address() + " " + fact, hint + "; or remove the old output, to start it anew");
    }
}
