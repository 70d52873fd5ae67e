package dev.stoker.driver.compare;

import dev.stoker.driver.sql.storage.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** Schemas by the names, types and order of their columns. */
final class Schemas {
    private Schemas() {}

    /** What differs about each column that does, by its name. */
    static Map<String, String> changes(StructType before, StructType after) {
        Map<String, String> old = types(before);
        Map<String, String> fresh = types(after);
        Map<String, String> changes = new LinkedHashMap<>();
        old.forEach((name, type) -> {
            if (!type.equals(fresh.get(name))) {
                changes.put(
                        name, fresh.containsKey(name) ? "was " + type + " and is now " + fresh.get(name) : "is gone");
            }
        });
        fresh.keySet().stream().filter(name -> !old.containsKey(name)).forEach(name -> changes.put(name, "is new"));
        if (changes.isEmpty()) {
            for (int index = 0; index < Math.max(before.size(), after.size()); index++) {
                if (index >= Math.min(before.size(), after.size())
                        || !text(before.fields()[index]).equals(text(after.fields()[index]))) {
                    changes.put((index < before.size() ? before : after).fields()[index].name(), "has moved");
                }
            }
        }
        return changes;
    }

    private static Map<String, String> types(StructType schema) {
        Map<String, String> types = new LinkedHashMap<>();
        Stream.of(schema.fields()).forEach(field -> types.put(field.name(), text(field.dataType())));
        return types;
    }

    private static String text(StructField field) {
        return (field.name().matches("\\w+") ? field.name() : Names.quoted(field.name())) + ":"
                + text(field.dataType());
    }

    /** Spark's own text leaves names unquoted, and in places cuts a long struct short. */
    private static String text(DataType type) {
        if (type instanceof UserDefinedType<?> defined) {
            return text(defined.sqlType());
        } else if (type instanceof StructType struct) {
            return Stream.of(struct.fields()).map(Schemas::text).collect(Collectors.joining(",", "struct<", ">"));
        } else if (type instanceof ArrayType array) {
            return "array<" + text(array.elementType()) + ">";
        } else if (type instanceof MapType map) {
            return "map<" + text(map.keyType()) + "," + text(map.valueType()) + ">";
        }
        return type.catalogString();
    }
}
