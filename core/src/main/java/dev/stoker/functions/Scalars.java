package dev.stoker.functions;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The types that have no parts. */
final class Scalars {
    /** By the name that Java and Scala both give a primitive, but for its letter case. */
    private static final Map<String, String> BOXES = Map.of(
            "boolean", "java.lang.Boolean",
            "byte", "java.lang.Byte",
            "short", "java.lang.Short",
            "int", "java.lang.Integer",
            "long", "java.lang.Long",
            "float", "java.lang.Float",
            "double", "java.lang.Double",
            "char", "java.lang.Character");

    private static final Map<String, Mapping> ALL = new HashMap<>();
    private static final String DECIMAL = "DataTypes.createDecimalType(38, ";

    static {
        primitive("boolean", "boolean", "Boolean");
        primitive("byte", "tinyint", "Byte");
        primitive("short", "smallint", "Short");
        primitive("int", "int", "Integer");
        primitive("long", "bigint", "Long");
        primitive("float", "float", "Float");
        primitive("double", "double", "Double");
        text("java.lang.String", "Values.text(value)", "value", 0);
        text("java.lang.CharSequence", "Values.text(value)", "value.toString()", 1);
        text("char", "Values.letter(value.toString())", "String.valueOf(value)", 2);
        text("java.lang.Character", "Values.letter(value.toString())", "String.valueOf(value)", 3);
        // Spark may use the array again, and a method may change or keep it.
        add("byte[]", "binary", "DataTypes.BinaryType", "byte[]", "value.clone()", "value.clone()", 0);
        decimal("java.math.BigDecimal", 18, "value.toJavaBigDecimal()", "value");
        decimal("scala.math.BigDecimal", 18, "value.toBigDecimal()", "value.bigDecimal()");
        decimal("java.math.BigInteger", 0, "value.toJavaBigInteger()", "new java.math.BigDecimal(value)");
        add(
                "java.time.LocalDate",
                "date",
                "DataTypes.DateType",
                "int",
                "java.time.LocalDate.ofEpochDay(value)",
                "Math.toIntExact(value.toEpochDay())",
                0);
        instant("java.time.Instant", "", "", 0);
        instant("java.time.OffsetDateTime", ".atOffset(java.time.ZoneOffset.UTC)", ".toInstant()", 1);
        instant("java.time.ZonedDateTime", ".atZone(java.time.ZoneOffset.UTC)", ".toInstant()", 2);
        add(
                "java.time.LocalDateTime",
                "timestamp_ntz",
                "DataTypes.TimestampNTZType",
                "long",
                "DateTimeUtils.microsToLocalDateTime(value)",
                "DateTimeUtils.localDateTimeToMicros(value)",
                0);
        add(
                "java.time.Duration",
                "interval day to second",
                "DataTypes.createDayTimeIntervalType()",
                "long",
                "IntervalUtils.microsToDuration(value)",
                "IntervalUtils.durationToMicros(value)",
                0);
        add(
                "java.time.Period",
                "interval year to month",
                "DataTypes.createYearMonthIntervalType()",
                "int",
                "java.time.Period.ofMonths(value).normalized()",
                "Values.months(value)",
                0);
    }

    private Scalars() {}

    /** Its number is yet to be given. */
    static @Nullable Mapping of(String java) {
        return ALL.get(java);
    }

    static Mapping ofEnum(String java) {
        return new Mapping(
                0,
                java,
                "string",
                "DataTypes.StringType",
                "UTF8String",
                java + ".valueOf(value.toString())",
                "UTF8String.fromString(value.name())",
                "null",
                4);
    }

    static boolean isBox(String java) {
        return BOXES.containsValue(java);
    }

    static boolean isPrimitive(String java) {
        return BOXES.containsKey(java);
    }

    private static void primitive(String name, String sql, String spark) {
        add(name, sql, "DataTypes." + spark + "Type", name, "value", "value", 0);
        add("java.lang." + spark, sql, "DataTypes." + spark + "Type", name, "value", "value", 1);
    }

    private static void text(String java, String toJava, String asString, int rank) {
        add(
                java,
                "string",
                "DataTypes.StringType",
                "UTF8String",
                toJava,
                "UTF8String.fromString(" + asString + ")",
                rank);
    }

    private static void decimal(String java, int scale, String toJava, String asJava) {
        add(
                java,
                "decimal(38," + scale + ")",
                DECIMAL + scale + ")",
                "Decimal",
                toJava,
                "Values.decimal(" + asJava + ", " + scale + ")",
                0);
    }

    private static void instant(String java, String fromInstant, String toInstant, int rank) {
        add(
                java,
                "timestamp",
                "DataTypes.TimestampType",
                "long",
                "DateTimeUtils.microsToInstant(value)" + fromInstant,
                "DateTimeUtils.instantToMicros(value" + toInstant + ")",
                rank);
    }

    private static void add(
            String java, String sql, String type, String internal, String toJava, String toSpark, int rank) {
        ALL.put(
                java,
                new Mapping(0, java, sql, type, internal, toJava, toSpark, isPrimitive(java) ? null : "null", rank));
    }
}
