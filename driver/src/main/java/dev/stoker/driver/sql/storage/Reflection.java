package dev.stoker.driver.sql.storage;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls methods that the driver cannot link against: a library's, or those whose signature depends on Scala's version. */
public final class Reflection {
    private Reflection() {}

    /** Loads a class of the run's libraries. */
    public static Class<?> loadClass(String name) throws ClassNotFoundException {
        return Class.forName(name, true, Thread.currentThread().getContextClassLoader());
    }

    /** As {@link #invokeNullable}, for a method that returns a value. */
    public static Object invoke(Object target, String name, Object... arguments) throws Exception {
        return Objects.requireNonNull(invokeNullable(target, name, arguments), name);
    }

    /** Calls the method {@code name} of {@code target}, or a static method if {@code target} is a class. */
    public static @Nullable Object invokeNullable(Object target, String name, Object... arguments) throws Exception {
        Class<?> type = target instanceof Class<?> owner ? owner : target.getClass();
        Method method = findMethod(type.getMethods(), name, arguments);
        method = method != null ? method : findMethod(type.getDeclaredMethods(), name, arguments);
        if (method == null) {
            throw new NoSuchMethodException(type.getName() + "." + name);
        }
        method.setAccessible(true);
        try {
            return method.invoke(Modifier.isStatic(method.getModifiers()) ? null : target, arguments);
        } catch (InvocationTargetException wrapper) {
            if (wrapper.getCause() instanceof Error error) {
                throw error;
            }
            throw wrapper.getCause() instanceof Exception cause ? cause : wrapper;
        }
    }

    private static @Nullable Method findMethod(Method[] methods, String name, Object[] arguments) {
        for (Method method : methods) {
            boolean matches = method.getName().equals(name) && method.getParameterCount() == arguments.length;
            for (int index = 0; matches && index < arguments.length; index++) {
                Class<?> parameter = method.getParameterTypes()[index];
                matches = parameter.isPrimitive() || parameter.isInstance(arguments[index]);
            }
            if (matches) {
                return method;
            }
        }
        return null;
    }
}
