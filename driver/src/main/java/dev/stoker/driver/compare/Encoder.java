package dev.stoker.driver.compare;

import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;

/** Encodes the values of one type, so that no two different values, or rows of them, have the same encoding. */
interface Encoder {
    void putPresent(SpecializedGetters from, int index, Encoding to);

    default void put(SpecializedGetters from, int index, Encoding to) {
        if (from.isNullAt(index)) {
            to.putByte(0);
        } else {
            to.putByte(1);
            putPresent(from, index, to);
        }
    }

    static Encoder[] ofFields(StructType struct) {
        return Stream.of(struct.fields()).map(field -> of(field.dataType())).toArray(Encoder[]::new);
    }

    private static Encoder of(DataType type) {
        if (type instanceof UserDefinedType<?> defined) {
            return of(defined.sqlType());
        } else if (type instanceof StructType struct) {
            return struct(ofFields(struct));
        } else if (type instanceof ArrayType array) {
            return array(of(array.elementType()));
        } else if (type instanceof MapType map) {
            return map(of(map.keyType()), of(map.valueType()));
        } else if (type instanceof DoubleType) {
            return (from, index, to) -> to.putFloat(from.getDouble(index), false);
        } else if (type instanceof FloatType) {
            return (from, index, to) -> to.putFloat(from.getFloat(index), true);
        } else if (type instanceof StringType) {
            return (from, index, to) -> to.putText(from.getUTF8String(index));
        } else if (type instanceof LongType || type instanceof TimestampType || type instanceof TimestampNTZType) {
            return (from, index, to) -> to.putLong(from.getLong(index));
        } else if (type instanceof IntegerType || type instanceof DateType) {
            return (from, index, to) -> to.putLong(from.getInt(index));
        } else if (type instanceof DecimalType decimal && decimal.precision() <= Decimal.MAX_LONG_DIGITS()) {
            return (from, index, to) -> to.putLong(
                    from.getDecimal(index, decimal.precision(), decimal.scale()).toUnscaledLong());
        } else if (Variants.is(type)) {
            return (from, index, to) -> Variants.put(from.get(index, type), to);
        }
        return stored(type);
    }

    private static Encoder struct(Encoder[] fields) {
        return (from, index, to) -> {
            InternalRow row = from.getStruct(index, fields.length);
            for (int field = 0; field < fields.length; field++) {
                fields[field].put(row, field, to);
            }
        };
    }

    private static Encoder array(Encoder element) {
        return (from, index, to) -> {
            ArrayData array = from.getArray(index);
            to.putLong(array.numElements());
            for (int position = 0; position < array.numElements(); position++) {
                element.put(array, position, to);
            }
        };
    }

    private static Encoder map(Encoder key, Encoder value) {
        return (from, index, to) -> {
            MapData map = from.getMap(index);
            Encoding[] entries = new Encoding[map.numElements()];
            for (int position = 0; position < entries.length; position++) {
                entries[position] = new Encoding();
                key.put(map.keyArray(), position, entries[position]);
                value.put(map.valueArray(), position, entries[position]);
            }
            Arrays.sort(entries);
            to.putLong(entries.length);
            for (Encoding entry : entries) {
                to.putAll(entry);
            }
        };
    }

    /** Any other single value, as Spark itself stores it. That covers the types of releases to come. */
    private static Encoder stored(DataType type) {
        UnsafeProjection projection = UnsafeProjection.create(new DataType[] {type});
        GenericInternalRow row = new GenericInternalRow(1);
        return (from, index, to) -> {
            row.update(0, from.get(index, type));
            to.putBytes(projection.apply(row).getBytes());
        };
    }
}
