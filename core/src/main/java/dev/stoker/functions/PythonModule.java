package dev.stoker.functions;

import dev.stoker.store.Resource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The source of the module that gives Python the functions, on columns. */
final class PythonModule {
    /** Python's keywords, and the names that the module has for itself. */
    private static final Set<String> RESERVED =
            Set.of(("False None True and as assert async await break class continue def del"
                            + " elif else except finally for from global if import in is lambda nonlocal not or pass raise return"
                            + " try while with yield register Argument Column SparkSession annotations")
                    .split(" "));

    private PythonModule() {}

    static String source(String className, List<Signature> signatures) {
        Map<String, List<Signature>> byName = new LinkedHashMap<>();
        signatures.forEach(each -> byName.computeIfAbsent(each.function().name(), name -> new ArrayList<>())
                .add(each));
        StringBuilder source =
                new StringBuilder(Resource.text(PythonModule.class, "module.py").replace("BRIDGE_CLASS", className));
        byName.forEach((name, overloads) -> source.append(function(name, overloads)));
        return source.toString();
    }

    private static String function(String name, List<Signature> overloads) {
        Map<Integer, List<String>> byCount = new TreeMap<>();
        overloads.forEach(each -> byCount.putIfAbsent(each.parameters().size(), parameters(each)));
        StringBuilder source = new StringBuilder();
        List<String> parameters = byCount.values().iterator().next();
        if (byCount.size() > 1) {
            for (List<String> names : byCount.values()) {
                source.append("\n\n@_typing.overload\n" + head(name, names, !names.isEmpty()) + " ...\n");
            }
            parameters = List.of("*arguments");
        }
        List<String> described = new ArrayList<>();
        for (Signature each : overloads) {
            described.add("`" + each.inSql().replaceAll("[\"\\\\]", "_") + "`");
        }
        List<String> passed = new ArrayList<>(List.of('"' + name + '"'));
        passed.addAll(parameters);
        return source + "\n\n" + head(name, parameters, false) + "\n    \"\"\"" + String.join("\n\n    ", described)
                + (described.size() > 1 ? "\n    " : "") + "\"\"\"\n    return _call(" + String.join(", ", passed)
                + ")\n";
    }

    private static String head(String name, List<String> parameters, boolean positional) {
        List<String> typed =
                parameters.stream().map(each -> each + ": Argument").toList();
        return "def " + identifier(name) + "(" + String.join(", ", typed) + (positional ? ", /" : "") + ") -> Column:";
    }

    private static List<String> parameters(Signature signature) {
        List<String> names = new ArrayList<>();
        for (Signature.Parameter parameter : signature.parameters()) {
            String name = identifier(parameter.name().replaceAll("\\W", "_"));
            names.add(names.contains(name) ? name + names.size() : name);
        }
        return names;
    }

    private static String identifier(String name) {
        return RESERVED.contains(name) || name.startsWith("_") ? name + "_" : name;
    }
}
