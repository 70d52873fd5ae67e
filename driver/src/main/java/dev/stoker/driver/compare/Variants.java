package dev.stoker.driver.compare;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;

/** Spark 4's VARIANT, whose bytes differ for equal values. Spark 3, which the driver compiles against, lacks it. */
final class Variants {
    private Variants() {}

    static boolean is(DataType type) {
        return type.typeName().equals("variant");
    }

    static void put(Object stored, Encoding to) {
        try {
            walk(
                    Class.forName("org.apache.spark.types.variant.Variant")
                            .getConstructor(byte[].class, byte[].class)
                            .newInstance(get(stored, "getValue"), get(stored, "getMetadata")),
                    to);
        } catch (ReflectiveOperationException unknown) {
            throw new LinkageError("this Spark stores a variant in a way that Stoker does not know", unknown);
        }
    }

    private static void walk(Object variant, Encoding to) throws ReflectiveOperationException {
        String kind = get(variant, "getType").toString();
        to.putText(UTF8String.fromString(kind));
        switch (kind) {
            case "OBJECT" -> {
                Map<String, Object> fields = new TreeMap<>();
                for (int index = (int) get(variant, "objectSize") - 1; index >= 0; index--) {
                    Object field = at(variant, "getFieldAtIndex", index);
                    fields.put(
                            (String) field.getClass().getField("key").get(field),
                            field.getClass().getField("value").get(field));
                }
                to.putLong(fields.size());
                for (Map.Entry<String, Object> field : fields.entrySet()) {
                    to.putText(UTF8String.fromString(field.getKey()));
                    walk(field.getValue(), to);
                }
            }
            case "ARRAY" -> {
                int size = (int) get(variant, "arraySize");
                to.putLong(size);
                for (int index = 0; index < size; index++) {
                    walk(at(variant, "getElementAtIndex", index), to);
                }
            }
            case "DOUBLE" -> to.putFloat((double) get(variant, "getDouble"), false);
            case "FLOAT" -> to.putFloat((float) get(variant, "getFloat"), true);
            default ->
                to.putText(UTF8String.fromString((String)
                        variant.getClass().getMethod("toJson", ZoneId.class).invoke(variant, ZoneOffset.UTC)));
        }
    }

    private static Object get(Object owner, String method) throws ReflectiveOperationException {
        return owner.getClass().getMethod(method).invoke(owner);
    }

    private static Object at(Object owner, String method, int index) throws ReflectiveOperationException {
        return owner.getClass().getMethod(method, int.class).invoke(owner, index);
    }
}
