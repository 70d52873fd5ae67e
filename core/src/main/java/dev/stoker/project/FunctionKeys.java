package dev.stoker.project;

import dev.stoker.protocol.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What the manifest may say of functions. */
final class FunctionKeys {
    private FunctionKeys() {}

    static List<Function> functions(Section all) {
        List<Function> functions = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (String name : all.keys()) {
            Function function = all.isTable(name) ? detailed(name, all.section(name)) : plain(name, all);
            Text method = function.method();
            if (!name.matches("[A-Za-z_][A-Za-z0-9_]{0,99}")) {
                all.invalid(
                        method.location(),
                        "`" + name + "` is not a valid function name",
                        "use at most 100 letters, digits and `_`, as SQL and Python both allow");
            } else if (!names.add(name.toLowerCase(Locale.ROOT))) {
                all.invalid(method.location(), "`" + name + "` is declared twice", "SQL ignores a name's letter case");
            } else if (!method.value()
                    .matches("[\\p{javaJavaIdentifierPart}.]+#\\p{javaJavaIdentifierPart}+(\\([^()]*\\))?")) {
                all.invalid(
                        method.location(),
                        "`" + method.value() + "` does not name a method",
                        "write " + name + " = \"com.example.Class#method\"");
            }
            functions.add(function);
        }
        return List.copyOf(functions);
    }

    private static Function plain(String name, Section all) {
        Text method = all.text(name);
        return new Function(name, method == null ? new Text("a#b", all.locationOf(name)) : method, true, false);
    }

    private static Function detailed(String name, Section section) {
        Text method = section.required("method", "com.example.Class#method");
        Function function = new Function(
                name,
                method == null ? new Text("a#b", section.location()) : method,
                section.flag("deterministic", true),
                section.flag("nulls", false));
        section.rejectOtherKeys();
        return function;
    }
}
