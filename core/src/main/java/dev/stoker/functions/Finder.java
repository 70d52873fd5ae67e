package dev.stoker.functions;

import dev.stoker.linkage.ScalaMethods.Declared;
import dev.stoker.project.Function;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.report.Spelling;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the methods that a function names. It loads classes, and runs none of their code. */
final class Finder {
    private final ClassLoader loader;
    private final Types types;

    Finder(ClassLoader loader, Types types) {
        this.loader = loader;
        this.types = types;
    }

    /** At least one; no two take the same SQL types. */
    List<Signature> find(Function function) throws IOException {
        try {
            return distinct(function, supported(function));
        } catch (LinkageError | TypeNotPresentException unloadable) {
            throw problem(FunctionError.MISSING_METHOD, function, "its class cannot be loaded: " + unloadable)
                    .hint(
                            "add the library that the class needs, or call the method from one in functions/src/main/java")
                    .exception();
        }
    }

    private List<Signature> supported(Function function) throws IOException {
        String[] parts = function.method().value().split("[#()]", -1);
        // A Scala object's methods are those of its one instance.
        Class<?> object = load(parts[0].endsWith("$") ? parts[0] : parts[0] + "$");
        Class<?> owner = object != null ? object : load(parts[0]);
        if (owner == null) {
            throw problem(FunctionError.MISSING_METHOD, function, "there is no class `" + parts[0] + "`")
                    .hint("put it in functions/src/main/java or src/main/scala there, or `stoker add` its library")
                    .exception();
        }
        String callee = (object != null ? object.getName() + ".MODULE$" : owner.getCanonicalName()) + "." + parts[1];
        List<Signature> found = new ArrayList<>();
        Diagnostic unsupported =
                problem(FunctionError.UNSUPPORTED_TYPE, function, "SQL cannot call `" + parts[1] + "`");
        for (Method method : named(function, owner, object != null, parts)) {
            try {
                found.add(signature(function, callee, method));
            } catch (Types.Unsupported type) {
                unsupported = unsupported.note(shown(method) + ": " + type.getMessage());
            }
        }
        if (found.isEmpty()) {
            throw unsupported
                    .hint(
                            "use primitives, String, byte[], BigDecimal, java.time, lists, maps, options, records or case classes")
                    .exception();
        }
        return found;
    }

    /** A nested class may be written with a dot. */
    private @Nullable Class<?> load(String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException absent) {
            int dot = name.lastIndexOf('.');
            return dot < 0 ? null : load(name.substring(0, dot) + "$" + name.substring(dot + 1));
        }
    }

    private static List<Method> named(Function function, Class<?> owner, boolean isObject, String[] parts) {
        List<Method> callable = Arrays.stream(owner.getMethods())
                .filter(method -> !method.isSynthetic() && method.getDeclaringClass() != Object.class)
                .filter(method -> isObject || Modifier.isStatic(method.getModifiers()))
                .sorted(Comparator.comparing(Method::toString))
                .toList();
        List<Method> named = callable.stream()
                .filter(method -> method.getName().equals(parts[1]))
                .toList();
        boolean hidden = Arrays.stream(owner.getDeclaredMethods())
                .anyMatch(method -> method.getName().equals(parts[1]));
        if (!Modifier.isPublic(owner.getModifiers()) || (named.isEmpty() && hidden)) {
            throw problem(
                            FunctionError.MISSING_METHOD,
                            function,
                            "`" + parts[0] + "#" + parts[1] + "` cannot be called from outside")
                    .hint("make the class public and the method public static; in Scala, put it in an object")
                    .exception();
        } else if (named.isEmpty()) {
            TreeSet<String> names =
                    new TreeSet<>(callable.stream().map(Method::getName).toList());
            throw problem(FunctionError.MISSING_METHOD, function, "`" + parts[0] + "` has no method `" + parts[1] + "`")
                    .hint(Spelling.hint(parts[1], names, "methods"))
                    .exception();
        }
        List<Method> chosen = named.stream()
                .filter(method ->
                        parts.length < 3 || plain(shown(method)).equals(plain(parts[1] + "(" + parts[2] + ")")))
                .toList();
        if (chosen.isEmpty()) {
            throw problem(FunctionError.MISSING_METHOD, function, "no `" + parts[1] + "` takes (" + parts[2] + ")")
                    .hint("write one of: "
                            + String.join(
                                    "; ", named.stream().map(Finder::shown).toList()))
                    .exception();
        }
        return chosen;
    }

    private static String plain(String signature) {
        return signature.replace("...", "[]").replaceAll("\\s|<.*?>+|(\\w+[.$])+", "");
    }

    private static String shown(Method method) {
        List<String> names = Arrays.stream(method.getParameterTypes())
                .map(Class::getSimpleName)
                .toList();
        return method.getName() + "(" + String.join(", ", names) + ")";
    }

    private Signature signature(Function function, String callee, Method method) throws Types.Unsupported, IOException {
        ClassFile file = new ClassFile(method);
        List<Declared> scala = file.scalaTypes();
        List<Signature.Parameter> parameters = new ArrayList<>();
        for (var parameter : method.getParameters()) {
            int index = parameters.size();
            Mapping type =
                    types.of(parameter.getParameterizedType(), scala.isEmpty() ? Declared.UNKNOWN : scala.get(index));
            boolean takesNull =
                    type.takesNull() || (!type.isPrimitive() && (function.nulls() || file.isNullable(index)));
            parameters.add(new Signature.Parameter(file.names().get(index), type, takesNull));
        }
        Mapping result = types.of(
                method.getGenericReturnType(), scala.isEmpty() ? Declared.UNKNOWN : scala.get(parameters.size()));
        return new Signature(function, callee, shown(method), parameters, result);
    }

    private static List<Signature> distinct(Function function, List<Signature> all) {
        Map<String, Signature> byTypes = new LinkedHashMap<>();
        for (Signature signature :
                all.stream().sorted(Comparator.comparingInt(Signature::rank)).toList()) {
            Signature other =
                    byTypes.putIfAbsent(signature.sqlTypes().toString().toLowerCase(Locale.ROOT), signature);
            if (other != null && other.rank() == signature.rank()) {
                String owner = function.method().value().split("#")[0];
                throw problem(FunctionError.AMBIGUOUS_METHOD, function, "two overloads are the same in SQL")
                        .note(other.declared() + " is " + other.inSql())
                        .note(signature.declared() + " is " + signature.inSql())
                        .hint("name one, as in \"" + owner + "#" + other.declared() + "\"")
                        .exception();
            }
        }
        return List.copyOf(byTypes.values());
    }

    private static Diagnostic problem(FunctionError code, Function function, String fact) {
        return Diagnostic.of(code, "function `" + function.name() + "`: " + fact)
                .at(function.method().location());
    }
}
