package dev.stoker.driver.functions;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Period;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Between Spark's internal values and Java's, for generated code. What has no counterpart fails, and is never lost. */
public final class Values {
    private static final int PRECISION = 38;

    private Values() {}

    /** One element's conversion. */
    public interface Conversion extends Function<@Nullable Object, @Nullable Object> {}

    public static List<@Nullable Object> list(ArrayData array, DataType type, Conversion each) {
        List<@Nullable Object> list = new ArrayList<>(array.numElements());
        for (int index = 0; index < array.numElements(); index++) {
            list.add(each.apply(array.isNullAt(index) ? null : array.get(index, type)));
        }
        return list;
    }

    public static Object array(List<?> elements, Class<?> component) {
        Object array = Array.newInstance(component, elements.size());
        for (int index = 0; index < elements.size(); index++) {
            Array.set(array, index, elements.get(index));
        }
        return array;
    }

    public static Map<Object, Object> map(
            MapData map, DataType keyType, DataType valueType, Conversion eachKey, Conversion eachValue) {
        List<Object> keys = list(map.keyArray(), keyType, eachKey);
        List<Object> values = list(map.valueArray(), valueType, eachValue);
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int index = 0; index < keys.size(); index++) {
            entries.put(keys.get(index), values.get(index));
        }
        if (entries.size() < keys.size()) {
            throw new IllegalArgumentException("two keys of a map are the same in Java");
        }
        return entries;
    }

    public static @Nullable Object field(InternalRow row, int index, DataType type) {
        return row.isNullAt(index) ? null : row.get(index, type);
    }

    /** Decodes the bytes where they lie. Spark's own method copies them first. */
    public static String text(UTF8String text) {
        return text.getBaseObject() instanceof byte[] bytes
                ? new String(
                        bytes,
                        (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET),
                        text.numBytes(),
                        StandardCharsets.UTF_8)
                : text.toString();
    }

    public static char letter(String text) {
        if (text.length() != 1) {
            throw new IllegalArgumentException("a char takes a text of one character, not of " + text.length());
        }
        return text.charAt(0);
    }

    public static ArrayData arrayData(Iterable<?> elements, Conversion each) {
        List<@Nullable Object> converted = new ArrayList<>();
        elements.forEach(element -> converted.add(each.apply(element)));
        return new GenericArrayData(converted.toArray());
    }

    /** {@code array} is a Java array of any component. */
    public static ArrayData arrayDataOf(Object array, Conversion each) {
        @Nullable Object[] converted = new Object[Array.getLength(array)];
        for (int index = 0; index < converted.length; index++) {
            converted[index] = each.apply(Array.get(array, index));
        }
        return new GenericArrayData(converted);
    }

    public static MapData mapData(Map<?, ?> map, Conversion eachKey, Conversion eachValue) {
        ArrayData keys = arrayData(map.keySet(), eachKey);
        for (int index = 0; index < keys.numElements(); index++) {
            if (keys.isNullAt(index)) {
                throw new IllegalArgumentException("a map in SQL cannot have a null key");
            }
        }
        return new ArrayBasedMapData(keys, arrayData(map.values(), eachValue));
    }

    public static Decimal decimal(BigDecimal number, int scale) {
        Decimal decimal = Decimal.apply(number);
        if (!decimal.changePrecision(PRECISION, scale)) {
            throw new ArithmeticException("the result does not fit decimal(" + PRECISION + "," + scale + ")");
        }
        return decimal;
    }

    public static int months(Period period) {
        if (!period.equals(period.withDays(0))) {
            throw new IllegalArgumentException("a Period with days is no interval of years and months; use Duration");
        }
        return Math.toIntExact(period.toTotalMonths());
    }

    /** The same value with the fields of its structs as {@code to} has them. */
    public static @Nullable Object arrange(@Nullable Object value, DataType from, DataType to) {
        if (value instanceof ArrayData array && from instanceof ArrayType given && to instanceof ArrayType wanted) {
            return elements(array, given.elementType(), wanted.elementType());
        } else if (value instanceof MapData map && from instanceof MapType given && to instanceof MapType wanted) {
            return new ArrayBasedMapData(
                    elements(map.keyArray(), given.keyType(), wanted.keyType()),
                    elements(map.valueArray(), given.valueType(), wanted.valueType()));
        } else if (value instanceof InternalRow row
                && from instanceof StructType given
                && to instanceof StructType wanted) {
            List<@Nullable Object> fields = new ArrayList<>();
            for (StructField field : wanted.fields()) {
                int index = indexOf(given, field.name());
                DataType type = given.fields()[index].dataType();
                fields.add(arrange(field(row, index, type), type, field.dataType()));
            }
            return new GenericInternalRow(fields.toArray());
        }
        return value;
    }

    private static ArrayData elements(ArrayData array, DataType fromElement, DataType toElement) {
        return new GenericArrayData(list(array, fromElement, each -> arrange(each, fromElement, toElement))
                .toArray());
    }

    /** The field of this name, or else of this name in another case, or else -1. */
    static int indexOf(StructType type, String name) {
        int found = -1;
        StructField[] fields = type.fields();
        for (int index = 0; index < fields.length; index++) {
            if (fields[index].name().equals(name)) {
                return index;
            }
            found = found < 0 && fields[index].name().equalsIgnoreCase(name) ? index : found;
        }
        return found;
    }

    static boolean isNested(DataType type) {
        return type instanceof ArrayType || type instanceof MapType || type instanceof StructType;
    }
}
