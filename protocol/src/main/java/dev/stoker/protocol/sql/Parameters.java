package dev.stoker.protocol.sql;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The text that stands for each <code>${x}</code> and {@code :x}. A problem is noted, and scanning goes on. */
final class Parameters {
    /** Stands for the quote around text that is in none. */
    static final char UNQUOTED = 0;

    private static final List<String> NAMESPACES = List.of("hivevar:", "hiveconf:", "sparkconf:", "spark:");
    private static final List<String> UNSAFE_UNQUOTED = List.of("'", "\"", "`", "\\", ";", "--", "/*", "*/");

    private final Map<String, String> params;
    private final Map<String, String> setByScript = new HashMap<>();
    private final Set<String> reported = new HashSet<>();
    private final List<Diagnostic> problems;

    Parameters(Map<String, String> params, List<Diagnostic> problems) {
        this.params = params;
        this.problems = problems;
    }

    /** Notes a {@code SET name = value}, which defines <code>${name}</code> as it does in {@code spark-sql}. */
    void set(String name, String value) {
        setByScript.put(withoutNamespace(name), value.replace('\n', ' '));
    }

    /** The text for <code>${reference}</code> inside {@code quote}. */
    String substitute(String reference, char quote, Location location) {
        String name = withoutNamespace(reference.strip());
        String own = setByScript.get(name);
        if (own != null && quote == UNQUOTED) {
            // It was scanned where it was set, so its quotes are closed.
            return own;
        }
        String value = own != null ? own : params.get(name);
        if (value == null) {
            return undefined("${" + reference + "}", name, location);
        }
        List<String> unsafe = quote == UNQUOTED ? UNSAFE_UNQUOTED : List.of(String.valueOf(quote), "\\", ";");
        for (String part : unsafe) {
            if (value.contains(part)) {
                return unsafe(name, part, location);
            }
        }
        return value.contains("\n") || value.contains("\r") ? unsafe(name, "a line break", location) : value;
    }

    /**
     * The literal for {@code :name}. Spark's own markers would not do: Spark 3 allows none in a view.
     *
     * @param count whether the grammar wants a number here, as after {@code LIMIT}
     */
    String bind(String name, boolean count, Location location) {
        String value = params.get(name);
        if (value == null) {
            return undefined(":" + name, name, location);
        }
        boolean digits = !value.isEmpty();
        for (int index = 0; index < value.length(); index++) {
            char character = value.charAt(index);
            if (character == '\'' || character == '\\' || character < ' ') {
                // What an escape means depends on the session's settings. Hexadecimal has one meaning.
                return "CAST(X'" + HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8)) + "' AS STRING)";
            }
            digits &= character >= '0' && character <= '9';
        }
        return count && digits ? value : "'" + value + "'";
    }

    private String undefined(String written, String name, Location location) {
        if (reported.add(written)) {
            Diagnostic problem = Diagnostic.of(ScriptError.UNDEFINED_PARAMETER, "`" + written + "` has no value")
                    .at(location)
                    .hint("add `" + name + "` to [params] in stoker.toml, or pass --param " + name + "=VALUE");
            problems.add(
                    params.isEmpty()
                            ? problem
                            : problem.note("the parameters are " + String.join(", ", new TreeSet<>(params.keySet()))));
        }
        return "NULL";
    }

    private String unsafe(String name, String part, Location location) {
        if (reported.add(name)) {
            problems.add(Diagnostic.of(
                            ScriptError.UNSAFE_PARAMETER,
                            "the value of `${" + name + "}` could end a quote or a statement: it holds " + part)
                    .at(location)
                    .hint("write :" + name + " without quotes around it, which takes any value as text"));
        }
        return "NULL";
    }

    private static String withoutNamespace(String name) {
        for (String namespace : NAMESPACES) {
            if (name.startsWith(namespace)) {
                return name.substring(namespace.length());
            }
        }
        return name;
    }
}
