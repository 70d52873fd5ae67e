package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.protocol.Data;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What has stood at one place in JSON documents. */
final class JsonShape implements Serializable {
    private static final long serialVersionUID = 1;

    final Evidence scalars = new Evidence();
    final TextColumn text = new TextColumn();
    /** In the order in which they first appear. */
    final Map<String, JsonShape> fields = new LinkedHashMap<>();

    @Nullable
    JsonShape element;

    boolean object;
    /** Whether a declared number or truth value stands in quotes, where Spark would not take it. */
    boolean quoted;

    JsonShape element() {
        if (element == null) {
            element = new JsonShape();
        }
        return element;
    }

    JsonShape field(String name) {
        return fields.computeIfAbsent(name, key -> new JsonShape());
    }

    void merge(JsonShape other) {
        scalars.merge(other.scalars);
        text.merge(other.text);
        object |= other.object;
        quoted |= other.quoted;
        other.fields.forEach((name, shape) -> field(name).merge(shape));
        if (other.element != null) {
            element().merge(other.element);
        }
    }

    /** Values of several kinds are read as text, as in Spark. */
    DataType type(Data data, String place) {
        if (scalars.isEmpty() && element == null && !fields.isEmpty()) {
            if (!SQLConf.get().caseSensitiveAnalysis()) {
                keys(data);
            }
            List<StructField> members = new ArrayList<>();
            fields.forEach((name, shape) ->
                    members.add(DataTypes.createStructField(name, shape.type(data, place + "." + name), true)));
            return DataTypes.createStructType(members);
        }
        if (scalars.isEmpty() && element != null && !object) {
            return DataTypes.createArrayType(element.type(data, place));
        }
        DataType type = element == null && !object ? scalars.typeOfValues() : DataTypes.StringType;
        if (type instanceof StringType && exceedsDouble()) {
            // Spark 3 turns a number into text by way of a double.
            throw DataError.AMBIGUOUS_INPUT.at(
                    data,
                    "no type holds every value of `" + place + "` in " + data.address() + " without altering a number",
                    "quote its numbers in the file, or declare it in `schema`: DOUBLE accepts the rounding");
        }
        return type;
    }

    /** The type under which Spark finds all that is declared: it matches keys letter for letter. The input casts back. */
    DataType typeFor(DataType stated, Data data) {
        if (stated instanceof StructType struct) {
            Map<String, String> keys = keys(data);
            List<StructField> members = new ArrayList<>();
            for (StructField member : struct.fields()) {
                String key = keys.get(member.name().toLowerCase(Locale.ROOT));
                members.add(
                        key == null
                                ? member
                                : DataTypes.createStructField(key, field(key).typeFor(member.dataType(), data), true));
            }
            return DataTypes.createStructType(members);
        } else if (stated instanceof ArrayType array && element != null) {
            return DataTypes.createArrayType(element.typeFor(array.elementType(), data));
        } else if (stated instanceof MapType map && element != null) {
            return DataTypes.createMapType(map.keyType(), element.typeFor(map.valueType(), data));
        }
        return quoted ? DataTypes.StringType : stated;
    }

    /** Its keys by their lower case. Refuses two that differ in nothing else. */
    Map<String, String> keys(Data data) {
        Map<String, String> keys = new HashMap<>();
        for (String key : fields.keySet()) {
            String other = keys.put(key.toLowerCase(Locale.ROOT), key);
            if (other != null) {
                throw DataError.AMBIGUOUS_INPUT.at(
                        data,
                        data.address() + " has the keys " + Names.excerpt(other) + " and " + Names.excerpt(key)
                                + ", which SQL cannot tell apart",
                        "spell the key one way in the file");
            }
        }
        return keys;
    }

    /** Finds the places that are text when this one, at {@code path}, is read as {@code type}. */
    void findTexts(DataType type, List<String> path, Map<List<String>, TextColumn> texts) {
        if (type instanceof StringType) {
            texts.put(path, text);
        } else if (type instanceof ArrayType array) {
            element().findTexts(array.elementType(), path, texts);
        } else if (type instanceof StructType struct) {
            for (StructField member : struct.fields()) {
                List<String> within =
                        Stream.concat(path.stream(), Stream.of(member.name())).toList();
                field(member.name()).findTexts(member.dataType(), within, texts);
            }
        }
    }

    private boolean exceedsDouble() {
        return scalars.exceedsDouble()
                || (element != null && element.exceedsDouble())
                || fields.values().stream().anyMatch(JsonShape::exceedsDouble);
    }
}
