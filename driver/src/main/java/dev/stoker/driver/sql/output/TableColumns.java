package dev.stoker.driver.sql.output;

import static org.apache.spark.sql.functions.lit;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;
import org.jspecify.annotations.Nullable;

/**
 * Converts rows to the declared columns of a table, by name at every level. Unrelated types are refused before the
 * write, and a value that the conversion would change fails it.
 */
final class TableColumns {
    private final Data data;
    private final boolean mayAddColumns;
    private final Map<List<String>, DataType> addedColumns = new LinkedHashMap<>();

    TableColumns(Data data, boolean mayAddColumns) {
        this.data = data;
        this.mayAddColumns = mayAddColumns;
    }

    /** The columns and nested fields that {@link #fit} found only in the rows, by their paths. */
    Map<List<String>, DataType> getAddedColumns() {
        return addedColumns;
    }

    Dataset<Row> fit(Dataset<Row> rows, StructType tableSchema) {
        StructType declared = CharVarcharUtils.getRawSchema(tableSchema);
        validate(rows.schema(), declared, List.of());
        Dataset<Row> checked = rows;
        List<Column> columns = new ArrayList<>();
        for (StructField target : declared.fields()) {
            StructField source = getField(rows.schema(), target);
            Column column = Names.column(source.name());
            checked = rejectChangedValues(checked, source, target.dataType());
            columns.add(convert(column, source.dataType(), target.dataType()).as(target.name()));
        }
        listExtraFields(rows.schema(), declared).forEach(field -> columns.add(Names.column(field.name())));
        return checked.select(columns.toArray(Column[]::new));
    }

    /** Adds a check that every value of {@code source} survives its conversion to {@code type}. */
    static Dataset<Row> rejectChangedValues(Dataset<Row> rows, StructField source, DataType type) {
        Column column = Names.column(source.name());
        Column changed = buildChangeTest(column, source.dataType(), type);
        return changed == null
                ? rows
                : ValueChecks.reject(
                        rows,
                        changed,
                        "holds `" + source.name() + "` as " + type.sql() + ", which cannot store the value",
                        column,
                        "round, shorten or CAST the value in the query, or widen the column with ALTER TABLE");
    }

    private void validate(DataType from, DataType to, List<String> path) {
        if (from instanceof StructType source && to instanceof StructType target) {
            for (StructField field : target.fields()) {
                StructField match = Names.field(source, field.name());
                if (match == null) {
                    throw createMismatch(
                            "has the column `" + String.join(".", append(path, field.name()))
                                    + "`, which the new rows lack",
                            "select it too, as NULL if need be, or drop it with ALTER TABLE");
                }
                validate(match.dataType(), field.dataType(), append(path, field.name()));
            }
            for (StructField field : listExtraFields(source, target)) {
                if (!mayAddColumns) {
                    throw createMismatch(
                            "has no column `" + String.join(".", append(path, field.name())) + "`",
                            "leave it out, or add it with ALTER TABLE");
                }
                addedColumns.put(append(path, field.name()), field.dataType());
            }
        } else if (from instanceof ArrayType source && to instanceof ArrayType target) {
            validate(source.elementType(), target.elementType(), append(path, "element"));
        } else if (from instanceof MapType source && to instanceof MapType target) {
            validate(source.keyType(), target.keyType(), append(path, "key"));
            validate(source.valueType(), target.valueType(), append(path, "value"));
        } else if (!TypeFamily.areRelated(from, to)) {
            throw createMismatch(
                    "holds `" + String.join(".", path) + "` as " + to.sql() + ", and the new rows have it as "
                            + from.sql(),
                    "convert it in the query, with CAST or a function");
        }
    }

    private static Column convert(Column value, DataType from, DataType to) {
        if (from.catalogString().equals(to.catalogString())) {
            return value;
        } else if (from instanceof StructType source && to instanceof StructType target) {
            List<Column> fields = new ArrayList<>();
            for (StructField field : target.fields()) {
                StructField match = getField(source, field);
                fields.add(convert(value.getField(match.name()), match.dataType(), field.dataType())
                        .as(field.name()));
            }
            listExtraFields(source, target)
                    .forEach(field -> fields.add(value.getField(field.name()).as(field.name())));
            return functions.when(value.isNotNull(), functions.struct(fields.toArray(Column[]::new)));
        } else if (from instanceof ArrayType source && to instanceof ArrayType target) {
            return functions.transform(value, element -> convert(element, source.elementType(), target.elementType()));
        } else if (from instanceof MapType source && to instanceof MapType target) {
            return functions.transform_values(
                    functions.transform_keys(value, (key, item) -> convert(key, source.keyType(), target.keyType())),
                    (key, item) -> convert(item, source.valueType(), target.valueType()));
        } else if (to instanceof CharType type) {
            return functions.rpad(value.cast(DataTypes.StringType), type.length(), " ");
        } else if (to instanceof VarcharType type) {
            return functions.substring(value.cast(DataTypes.StringType), 1, type.length());
        }
        return value.cast(CharVarcharUtils.replaceCharVarcharWithString(to).asNullable());
    }

    /** Returns a test for the values that {@link #convert} would change, or null if it changes none. */
    private static @Nullable Column buildChangeTest(Column value, DataType from, DataType to) {
        if (from instanceof NullType || from.catalogString().equals(to.catalogString())) {
            return null;
        } else if (from instanceof StructType source && to instanceof StructType target) {
            return joinTests(Stream.of(target.fields()).map(field -> {
                StructField match = getField(source, field);
                return buildChangeTest(value.getField(match.name()), match.dataType(), field.dataType());
            }));
        } else if (from instanceof ArrayType source && to instanceof ArrayType target) {
            return buildElementTest(value, source.elementType(), target.elementType());
        } else if (from instanceof MapType source && to instanceof MapType target) {
            return joinTests(Stream.of(
                    buildElementTest(functions.map_keys(value), source.keyType(), target.keyType()),
                    buildElementTest(functions.map_values(value), source.valueType(), target.valueType())));
        } else if (to instanceof CharType type) {
            return functions.length(functions.rtrim(value)).gt(type.length());
        } else if (to instanceof VarcharType type) {
            return functions.length(functions.rtrim(value)).gt(type.length());
        }
        Column converted = value.cast(to);
        if (from instanceof FractionalType && (to instanceof FloatType || to instanceof DoubleType)) {
            // These columns are approximate by declaration, so only an overflow changes a value.
            return functions
                    .abs(converted)
                    .equalTo(Double.POSITIVE_INFINITY)
                    .and(functions.abs(value.cast(DataTypes.DoubleType)).notEqual(Double.POSITIVE_INFINITY));
        }
        boolean exact = TypeFamily.of(to) == TypeFamily.TEXT
                || (Cast.canUpCast(from, to)
                        && (to instanceof DecimalType || !(to instanceof FractionalType))
                        && TypeFamily.of(to) != TypeFamily.DATETIME);
        return exact ? null : functions.not(converted.cast(from).eqNullSafe(value));
    }

    private static @Nullable Column buildElementTest(Column array, DataType from, DataType to) {
        return buildChangeTest(lit(null), from, to) == null
                ? null
                : functions.exists(array, element -> Objects.requireNonNull(buildChangeTest(element, from, to)));
    }

    private static @Nullable Column joinTests(Stream<@Nullable Column> tests) {
        return tests.filter(Objects::nonNull).reduce(Column::or).orElse(null);
    }

    private static StructField getField(StructType source, StructField target) {
        return Objects.requireNonNull(Names.field(source, target.name()));
    }

    private static List<StructField> listExtraFields(StructType source, StructType target) {
        return Stream.of(source.fields())
                .filter(field -> Names.field(target, field.name()) == null)
                .toList();
    }

    private static List<String> append(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }

    private StokerException createMismatch(String fact, String hint) {
        return DataError.OUTPUT_MISMATCH.at(data, data.address() + " " + fact, hint);
    }
}
