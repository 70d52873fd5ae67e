package dev.stoker.driver.compare;

import dev.stoker.protocol.trial.Finding;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** The text of a few unmatched rows. It is cut short where the rows are, so that a huge one never reaches the driver. */
final class Examples {
    private static final int CELL = 80;
    private static final int COLUMNS = 12;

    private Examples() {}

    /** The rows are those of {@code compared}; of a wide row, the columns that differ are shown before others. */
    static List<Finding.Example> of(
            Rows before, Rows after, Unmatched unmatched, int[] compared, List<Integer> differing) {
        int[] shown = Stream.concat(differing.stream(), IntStream.of(compared).boxed())
                .distinct()
                .limit(COLUMNS)
                .mapToInt(Integer::intValue)
                .sorted()
                .toArray();
        return find(before, true, unmatched, compared, shown)
                .union(find(after, false, unmatched, compared, shown))
                .fold(Map.of(), (some, more) -> {
                    Map<String, Finding.Example> all = new HashMap<>(some);
                    all.putAll(more);
                    return all;
                })
                .values()
                .stream()
                .sorted(Comparator.comparing((Finding.Example example) -> !example.before())
                        .thenComparing(Finding.Example::row))
                .toList();
    }

    private static JavaRDD<Map<String, Finding.Example>> find(
            Rows table, boolean before, Unmatched unmatched, int[] compared, int[] shown) {
        StructType schema = table.schema();
        return table.values().mapPartitions(rows -> {
            Set<Long> wanted = new HashSet<>(unmatched.examples(before));
            Map<String, Finding.Example> found = new HashMap<>();
            Encoder[] encoders = Encoder.ofFields(schema);
            Encoding encoding = new Encoding();
            while (!wanted.isEmpty() && rows.hasNext()) {
                InternalRow row = rows.next();
                Unmatched.encode(row, encoders, compared, encoding);
                long hash = encoding.hash(0);
                if (wanted.remove(hash)) {
                    String text = text(row, schema, shown) + (shown.length < compared.length ? ", ..." : "");
                    found.put(before + " " + hash, new Finding.Example(before, text));
                }
            }
            return List.of(found).iterator();
        });
    }

    private static String text(InternalRow row, StructType schema, int[] shown) {
        StringJoiner cells = new StringJoiner(", ");
        for (int column : shown) {
            String cell = value(row, column, schema.fields()[column].dataType());
            cells.add(schema.fields()[column].name() + "="
                    + (cell.length() > CELL ? cell.substring(0, CELL) + "..." : cell));
        }
        return cells.toString().replace("\n", "\\n").replace("\t", "\\t").replaceAll("\\p{Cc}", "?");
    }

    private static String value(SpecializedGetters from, int index, DataType type) {
        if (from.isNullAt(index)) {
            return "NULL";
        } else if (type instanceof UserDefinedType<?> defined) {
            return value(from, index, defined.sqlType());
        } else if (type instanceof StructType struct) {
            InternalRow row = from.getStruct(index, struct.size());
            return "{" + items(struct.size(), item -> value(row, item, struct.fields()[item].dataType())) + "}";
        } else if (type instanceof ArrayType array) {
            ArrayData elements = from.getArray(index);
            return "[" + items(elements.numElements(), item -> value(elements, item, array.elementType())) + "]";
        } else if (type instanceof MapType map) {
            MapData entries = from.getMap(index);
            return "{"
                    + items(
                            entries.numElements(),
                            item -> value(entries.keyArray(), item, map.keyType()) + " -> "
                                    + value(entries.valueArray(), item, map.valueType()))
                    + "}";
        } else if (type instanceof StringType) {
            return "'" + from.getUTF8String(index).substring(0, CELL) + "'";
        } else if (type instanceof BinaryType) {
            byte[] bytes = from.getBinary(index);
            return "0x" + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, CELL));
        }
        return String.valueOf(CatalystTypeConverters.convertToScala(from.get(index, type), type));
    }

    private static String items(int count, Function<Integer, String> item) {
        return IntStream.range(0, Math.min(count, CELL)).boxed().map(item).collect(Collectors.joining(", "));
    }
}
