package dev.stoker.functions;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.StringEscapeUtils;

/** The source of the class whose static methods Spark's generated code calls. Each converts, and calls the user's. */
final class Bridge {
    /** Stands for the class's name until that is known. */
    static final String SELF = "\0";

    private static final String START = """
            import dev.stoker.driver.functions.FunctionFailure;
            import dev.stoker.driver.functions.Overload;
            import dev.stoker.driver.functions.Values;
            import org.apache.spark.sql.catalyst.InternalRow;
            import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
            import org.apache.spark.sql.catalyst.util.ArrayData;
            import org.apache.spark.sql.catalyst.util.DateTimeUtils;
            import org.apache.spark.sql.catalyst.util.IntervalUtils;
            import org.apache.spark.sql.catalyst.util.MapData;
            import org.apache.spark.sql.types.DataType;
            import org.apache.spark.sql.types.DataTypes;
            import org.apache.spark.sql.types.Decimal;
            import org.apache.spark.sql.types.StructType;
            import org.apache.spark.unsafe.types.UTF8String;

            public final class %s extends dev.stoker.driver.functions.FunctionSet {
            """;

    private static final String MAPPING = """
                private static final DataType TYPE%1$s = %2$s;

                private static %3$s toJava%1$s(Object given) {
                    if (given == null) %5$s;
                    %4$s value = (%4$s) given;
                    return %6$s;
                }

                private static Object toSpark%1$s(Object given) {
                    if (given == null) return null;
                    %3$s value = (%3$s) given;
                    return %7$s;
                }

            """;

    private static final String CALL = """
                public static %s call%s(%s) {
                    try {
                        return %s;
                    } catch (Throwable failure) {
                        throw FunctionFailure.of(%s, failure);
                    }
                }

            """;

    private static final String END = """
                protected Object call(int overload, Object[] arguments) {
                    switch (overload) {
            %s            default: throw new IndexOutOfBoundsException(overload);
                    }
                }

                protected Overload[] overloads() {
                    return new Overload[] {
            %s        };
                }
            }
            """;

    private Bridge() {}

    /** The class is in no package, since only so can it call a method of a class that is in none. */
    static String source(String className, List<Mapping> mappings, List<Signature> signatures) {
        StringBuilder source = new StringBuilder(START.formatted(className));
        for (Mapping type : mappings) {
            String ifNull = type.isPrimitive()
                    ? "throw new NullPointerException(\"a null cannot be a primitive " + type.java() + "\")"
                    : "return " + type.empty();
            source.append(MAPPING.formatted(
                    type.number(),
                    type.dataType(),
                    type.java(),
                    type.internal(),
                    ifNull,
                    type.toJava(),
                    type.toSpark()));
        }
        StringBuilder cases = new StringBuilder();
        StringBuilder overloads = new StringBuilder();
        for (int number = 0; number < signatures.size(); number++) {
            Signature signature = signatures.get(number);
            List<String> declared = new ArrayList<>();
            List<String> converted = new ArrayList<>();
            List<String> unpacked = new ArrayList<>();
            List<String> described = new ArrayList<>();
            for (Signature.Parameter parameter : signature.parameters()) {
                Mapping type = parameter.type();
                String name = "argument" + declared.size();
                String internal = parameter.takesNull() ? "Object" : type.internal();
                unpacked.add("(" + internal + ") arguments[" + declared.size() + "]");
                declared.add(internal + " " + name);
                converted.add(
                        parameter.takesNull() || !Scalars.isPrimitive(internal)
                                ? "toJava" + type.number() + "(" + name + ")"
                                : type.toJava().replaceAll("\\bvalue\\b", name));
                described.add("new Overload.Parameter(" + type.type() + ", " + parameter.takesNull() + ")");
            }
            Mapping result = signature.result();
            boolean unboxed = result.isPrimitive() && result.java().equals(result.internal());
            String call = signature.callee() + "(" + String.join(", ", converted) + ")";
            String function = quoted(signature.function().name());
            source.append(CALL.formatted(
                    unboxed ? result.java() : "Object",
                    number,
                    String.join(", ", declared),
                    unboxed ? call : "toSpark" + result.number() + "(" + call + ")",
                    function));
            cases.append(
                    "            case %s: return call%s(%s);\n".formatted(number, number, String.join(", ", unpacked)));
            overloads.append("            new Overload(%s, %s, %s, %s, %s, %s, java.util.List.of(%s)),\n"
                    .formatted(
                            function,
                            number,
                            quoted(signature.inSql()),
                            signature.function().deterministic(),
                            result.type(),
                            !unboxed,
                            String.join(", ", described)));
        }
        return source.append(END.formatted(cases, overloads)).toString().replace(SELF, className);
    }

    static String quoted(String text) {
        return '"' + StringEscapeUtils.escapeJava(text) + '"';
    }
}
