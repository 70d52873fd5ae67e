package dev.stoker.driver.jvm;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Private fields of the JDK and Spark. Spark's own JVM options open the packages that they are in. */
final class Internals {
    private Internals() {}

    static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T> T read(String className, String name, @Nullable Object instance) throws ReflectiveOperationException {
        return (T) field(Class.forName(className), name).get(instance);
    }
}
