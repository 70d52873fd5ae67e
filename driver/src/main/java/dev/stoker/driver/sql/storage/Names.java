package dev.stoker.driver.sql.storage;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchDatabaseException;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The names of views, tables and columns. */
public final class Names {
    private static final Pattern PART = Pattern.compile("`((?:[^`]|``)*+)`|[^.`\\s]+");

    private Names() {}

    public static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static String quoted(List<String> parts) {
        return parts.stream().map(Names::quoted).collect(Collectors.joining("."));
    }

    /** Returns a SQL string literal for {@code text}. */
    public static String quoteLiteral(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    /** The column of exactly this name, though it may hold dots or spaces. */
    public static Column column(String name) {
        return functions.col(quoted(name));
    }

    /** The parts of a dotted name, without their quotes. */
    public static List<String> parts(String name) {
        return PART.matcher(name)
                .results()
                .map(part ->
                        part.group(1) == null ? part.group() : part.group(1).replace("``", "`"))
                .toList();
    }

    public static boolean isTable(SparkSession spark, String name) {
        try {
            return spark.catalog().tableExists(name);
        } catch (Exception failure) {
            // Spark 3.4 throws this, undeclared, when the database is missing too.
            if (failure instanceof NoSuchDatabaseException) {
                return false;
            }
            throw failure;
        }
    }

    /** The field of this name in any letter case, as Spark finds columns. */
    public static @Nullable StructField field(StructType schema, String name) {
        for (StructField field : schema.fields()) {
            if (field.name().equalsIgnoreCase(name)) {
                return field;
            }
        }
        return null;
    }

    public static List<String> lowerCase(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    /** Text from a user's file, short and on one line, for a message. */
    public static String excerpt(String text) {
        String line = text.length() > 200 ? text.substring(0, 200) + "..." : text;
        return "`" + line.replace("\t", "\\t").replace("\n", "\\n").replaceAll("\\p{Cc}", "?") + "`";
    }
}
