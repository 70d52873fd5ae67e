package dev.stoker.driver.sql;

import dev.stoker.driver.rules.Catalyst;
import dev.stoker.driver.sql.storage.Names;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;
import scala.Option;

/**
 * A conversion of text to a number or a time that fails where Spark, without ANSI mode, would return null. It is
 * {@code coalesce(conversion, rejectValue(text))}, so a value that converts costs nothing more.
 */
public final class CheckedConversion {
    private CheckedConversion() {}

    /** Whether {@code expression} converts text to a number or a time, and returns null for text that it cannot parse. */
    static boolean isLenient(Expression expression) {
        boolean lenient = switch (Catalyst.kind(expression)) {
            case "Cast" -> !((Cast) expression).ansiEnabled();
            case "ParseToDate", "ParseToTimestamp", "UnixTimestamp", "ToUnixTimestamp" ->
                !SQLConf.get().ansiEnabled() && !expression.prettyName().startsWith("try_");
            default -> false;
        };
        if (!lenient || !expression.deterministic()) {
            return false;
        }
        DataType source = Catalyst.children(expression).get(0).dataType();
        DataType target = expression.dataType();
        if (source instanceof ArrayType sourceArray && target instanceof ArrayType targetArray) {
            source = sourceArray.elementType();
            target = targetArray.elementType();
        }
        return source instanceof StringType && (target instanceof NumericType || target instanceof DatetimeType);
    }

    /** Whether the query's text has this conversion, as opposed to Spark's type coercion adding it. */
    static boolean isExplicit(Expression conversion) {
        return !(conversion instanceof Cast)
                || conversion.getTagValue(Cast.USER_SPECIFIED_CAST()).isDefined();
    }

    /** Whether {@link #create} returned {@code expression}. */
    static boolean isChecked(Expression expression) {
        List<Expression> choices = expression instanceof Coalesce ? Catalyst.children(expression) : List.of();
        return choices.size() == 2
                && choices.get(1) instanceof Cast cast
                && cast.child() instanceof StaticInvoke call
                && call.staticObject() == CheckedConversion.class;
    }

    /** @param column names the input column that the text comes from, for the error message */
    static Expression create(Expression conversion, boolean explicit, String column) {
        Expression text = Catalyst.children(conversion).get(0);
        DataType type = conversion.dataType();
        if (type instanceof ArrayType) {
            return createCast(text, type, EvalMode.ANSI());
        }
        Expression rejection = Catalyst.create(
                StaticInvoke.class,
                CheckedConversion.class,
                DataTypes.StringType,
                "rejectValue",
                List.of(
                        text,
                        Literal.create(explicit, DataTypes.BooleanType),
                        Literal.create(column, DataTypes.StringType),
                        Literal.create(type.sql(), DataTypes.StringType)),
                List.of(),
                true,
                true,
                true);
        // Spark's implicit cast would read 1.5 as 1, to compare it with an integer.
        Expression attempt = explicit ? conversion : createCast(text, type, EvalMode.TRY());
        return Catalyst.create(Coalesce.class, List.of(attempt, createCast(rejection, type, EvalMode.TRY())));
    }

    private static Expression createCast(Expression value, DataType type, Enumeration.Value mode) {
        return new Cast(value, type, Option.apply(SQLConf.get().sessionLocalTimeZone()), mode);
    }

    /**
     * Spark's generated code calls this with text that did not convert. It returns null for blank text, and in an explicit
     * conversion also for a marker without a digit, such as {@code N/A}.
     *
     * @throws IllegalArgumentException for any other text
     */
    public static @Nullable UTF8String rejectValue(
            UTF8String text, boolean explicit, UTF8String column, UTF8String type) {
        String value = text.toString();
        if (value.isBlank() || (explicit && value.chars().noneMatch(Character::isDigit))) {
            return null;
        }
        throw new IllegalArgumentException("text from column " + column + " is used as " + type + ", which would lose "
                + Names.excerpt(value) + "; clean the text, declare the column in `schema`, or use try_cast if null is"
                + " meant");
    }
}
