package dev.stoker.driver.compare;

import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.Receipt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a program's CSV and JSON without guessing a type. Where the guard saw the write, its floats are floats and its
 * maps are maps. All else is compared as the text that it is.
 */
final class TextFormats {
    /** Spark reads both an empty cell and {@code ""} as null, unless null has a spelling that no cell has. */
    private static final String NO_VALUE = "\uFFFF";

    private TextFormats() {}

    static void csv(
            DataFrameReader reader, @Nullable Receipt note, Options declared, String spelling, Set<String> partitions) {
        Options options = note != null
                ? Options.of(note.options())
                : Options.of(declared.spelling())
                        .withDefault("sep", spelling.equals("tsv") ? "\t" : ",")
                        .withDefault("escape", "\"");
        reader.format(Formats.CSV)
                .options(options.without("emptyValue")
                        .withDefault("nullValue", NO_VALUE)
                        .values())
                .option("multiLine", true)
                .option("mode", "FAILFAST");
        if (note != null) {
            reader.schema(columns(note, partitions, type -> isFloat(type) ? type : DataTypes.StringType));
        }
    }

    static void json(DataFrameReader reader, @Nullable Receipt note, String sample, Set<String> partitions) {
        if (note != null) {
            reader.format(Formats.JSON)
                    .options(note.options())
                    .option("mode", "FAILFAST")
                    .schema(columns(note, partitions, TextFormats::inJson));
        } else {
            // The lines of an indented document mean nothing by themselves.
            boolean oneValueALine =
                    sample.lines().findFirst().orElse("").strip().matches("\\{.*}|\\[.*]");
            reader.format("text").option("wholetext", !oneValueALine);
        }
    }

    private static StructType columns(Receipt note, Set<String> partitions, Function<DataType, DataType> stored) {
        StructType columns = new StructType();
        for (StructField field : note.schema().fields()) {
            if (partitions.stream().noneMatch(field.name()::equalsIgnoreCase)) {
                columns = columns.add(field.name(), stored.apply(field.dataType()));
            }
        }
        return columns;
    }

    private static DataType inJson(DataType type) {
        if (type instanceof UserDefinedType<?> defined) {
            return inJson(defined.sqlType());
        } else if (type instanceof StructType struct) {
            return new StructType(Stream.of(struct.fields())
                    .map(field -> DataTypes.createStructField(field.name(), inJson(field.dataType()), true))
                    .toArray(StructField[]::new));
        } else if (type instanceof ArrayType array) {
            return DataTypes.createArrayType(inJson(array.elementType()));
        } else if (type instanceof MapType map) {
            return DataTypes.createMapType(DataTypes.StringType, inJson(map.valueType()));
        }
        return type instanceof NumericType || type instanceof BooleanType || Variants.is(type)
                ? type
                : DataTypes.StringType;
    }

    private static boolean isFloat(DataType type) {
        return type instanceof DoubleType || type instanceof FloatType;
    }
}
