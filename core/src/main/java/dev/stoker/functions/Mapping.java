package dev.stoker.functions;

import org.jspecify.annotations.Nullable;

/**
 * A Java type and its counterpart in SQL, as pieces of Java source. In {@code toJava} and {@code toSpark} the value is
 * {@code value}, and is never null.
 *
 * @param number that of its generated constant {@code TYPE}, and of its methods {@code toJava} and {@code toSpark}
 * @param internal the class in which Spark holds a value, or its primitive
 * @param empty the Java value for SQL's null; null for a primitive, which has none
 * @param rank of overloads that are the same in SQL, the one with the lowest ranks is taken
 */
record Mapping(
        int number,
        String java,
        String sql,
        String dataType,
        String internal,
        String toJava,
        String toSpark,
        @Nullable String empty,
        int rank) {
    boolean isPrimitive() {
        return empty == null;
    }

    /** Whether it says by itself that a method expects nulls: an option, or a box where a primitive would do. */
    boolean takesNull() {
        return empty != null && (!empty.equals("null") || Scalars.isBox(java));
    }

    String type() {
        return "TYPE" + number;
    }

    String reader() {
        return Bridge.SELF + "::toJava" + number;
    }

    String writer() {
        return Bridge.SELF + "::toSpark" + number;
    }
}
