package dev.stoker.linkage;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * One thing that would not link.
 *
 * @param name by which the user can accept it
 * @param jar the jar at fault
 * @param caller its class that would fail, or empty if the whole jar is wrong
 * @param fact what is said of that class or jar
 * @param other the jar that disappoints it, if there is one
 * @param entry where the way to it starts
 */
record Finding(
        LinkError code,
        String name,
        Path jar,
        String caller,
        String fact,
        @Nullable Path other,
        String entry) {

    /** As in {@code com.example.Parser#parse}. */
    static String nameOf(String owner, String selector) {
        return Names.shown(owner) + (selector.isEmpty() ? "" : "#" + memberName(selector));
    }

    /** As in {@code Node com.example.Parser.parse(String)}. */
    static String show(String owner, String selector) {
        int open = selector.indexOf('(');
        if (open < 0) {
            return Names.shown(owner) + (selector.isEmpty() ? "" : "." + memberName(selector));
        }
        List<String> parameters = new ArrayList<>();
        for (Type type : Type.getArgumentTypes(selector.substring(open))) {
            parameters.add(simpleName(type));
        }
        String list = "(" + String.join(", ", parameters) + ")";
        return selector.startsWith("<init>")
                ? "new " + Names.shown(owner) + list
                : simpleName(Type.getReturnType(selector.substring(open))) + " " + Names.shown(owner) + "."
                        + memberName(selector) + list;
    }

    static String memberName(String selector) {
        return selector.substring(0, Math.max(selector.indexOf('('), selector.indexOf(':')));
    }

    private static String simpleName(Type type) {
        return type.getClassName().substring(type.getClassName().lastIndexOf('.') + 1);
    }
}
