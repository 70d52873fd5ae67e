package dev.stoker.functions;

import dev.stoker.project.Function;
import java.util.List;

/**
 * A method that a function can call.
 *
 * @param callee the Java source before the arguments' bracket
 * @param declared the method as Java shows it
 */
record Signature(Function function, String callee, String declared, List<Parameter> parameters, Mapping result) {
    record Parameter(String name, Mapping type, boolean takesNull) {}

    List<String> sqlTypes() {
        return parameters.stream().map(parameter -> parameter.type.sql()).toList();
    }

    int rank() {
        return parameters.stream().mapToInt(parameter -> parameter.type.rank()).sum();
    }

    /** As a query calls it. */
    String inSql() {
        return function.name() + "(" + String.join(", ", sqlTypes()) + ") -> " + result.sql();
    }
}
