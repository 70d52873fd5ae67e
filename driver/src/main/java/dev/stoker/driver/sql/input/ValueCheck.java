package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import java.math.BigInteger;
import java.nio.CharBuffer;
import java.text.DecimalFormatSymbols;
import java.text.Format;
import java.text.ParsePosition;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Whether values are of their declared types. Spark would read {@code 1,5} as the decimal 15, and would not look at a
 * column that the query does not use.
 */
final class ValueCheck {
    private static final Pattern GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}(,\\d{3}){1,12}(\\.\\d*)?");
    private static final Pattern MIDNIGHT = Pattern.compile("[T ]00:00(:00(\\.0+)?)?");

    private final Options options;
    private final boolean lenient;
    private final boolean hasLocale;
    private final @Nullable Format dateFormat;
    /** A number in which the mark between thousands stands where only a decimal mark can. */
    private final Pattern misgrouped;

    ValueCheck(Options options) {
        Locale locale = Locale.forLanguageTag(options.get("locale", "en-US"));
        this.options = options;
        this.lenient = options.isLenient();
        this.hasLocale = options.has("locale");
        this.dateFormat = options.has("dateFormat")
                ? new DateTimeFormatterBuilder()
                        .parseCaseInsensitive()
                        .appendPattern(options.get("dateFormat", ""))
                        .toFormatter(locale)
                        .toFormat()
                : null;
        String mark = hasLocale ? "" + DecimalFormatSymbols.getInstance(locale).getGroupingSeparator() : ",";
        this.misgrouped = Pattern.compile(
                "[-+]?(?:0M\\d+|[\\dM]*M(?:\\d{1,2}|\\d{4,}))(?:(?!M)[.,]\\d*)?".replace("M", "\\Q" + mark + "\\E"));
    }

    boolean hasDateFormat() {
        return dateFormat != null;
    }

    /** Whether the value is a day as {@code dateFormat} spells them. */
    boolean isFormattedDate(String value) {
        ParsePosition position = new ParsePosition(0);
        return dateFormat != null
                && dateFormat.parseObject(value, position) != null
                && position.getIndex() == value.length();
    }

    /** Where the user has Spark drop what does not fit, only a value that it would misread is refused. */
    boolean accepts(DataType type, char[] text, int from, int to) {
        if (type instanceof DecimalType && (lenient || hasLocale)) {
            return !misgrouped.matcher(CharBuffer.wrap(text, from, to - from)).matches();
        }
        return lenient || fits(type, text, from, to);
    }

    private boolean fits(DataType type, char[] text, int from, int to) {
        if (type instanceof IntegralType) {
            int bits = Byte.SIZE * type.defaultSize();
            // Three digits take up ten bits at most.
            return Spellings.isInteger(text, from, to)
                    && ((to - from) * 10 < (bits - 1) * 3
                            || (to - from < 100
                                    && new BigInteger(new String(text, from, to - from)).bitLength() < bits));
        }
        if (type instanceof DecimalType decimal) {
            return Spellings.isNumber(text, from, to)
                    ? Spellings.wholeDigits(text, from, to) <= decimal.precision() - decimal.scale()
                    : GROUPED.matcher(CharBuffer.wrap(text, from, to - from)).matches();
        }
        if (type instanceof FractionalType) {
            return Spellings.isNumber(text, from, to)
                    || Spellings.isNonFinite(text, from, to)
                    || List.of(
                                    options.get("nanValue", "NaN"),
                                    options.get("positiveInf", "Inf"),
                                    options.get("negativeInf", "-Inf"))
                            .contains(new String(text, from, to - from));
        }
        if (type instanceof BooleanType) {
            String value = new String(text, from, to - from);
            return value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false");
        }
        if (type instanceof DateType && dateFormat != null) {
            return isFormattedDate(new String(text, from, to - from));
        }
        String format = formatOption(type);
        int time = from + Spellings.DATE_LENGTH;
        return format == null
                || (Spellings.startsWithDate(text, from, to)
                        && (!(type instanceof DateType)
                                || time == to
                                || MIDNIGHT.matcher(CharBuffer.wrap(text, time, to - time))
                                        .matches()))
                || options.has(format);
    }

    /** The error for a value that is not accepted. */
    static Diagnostic misfit(String column, DataType type, String value, Location location) {
        String format = formatOption(type);
        return Diagnostic.of(
                        DataError.MALFORMED_INPUT,
                        "column `" + column + "` is declared " + type.sql() + ", and holds " + Names.excerpt(value))
                .at(location)
                .hint(
                        format != null
                                ? "state its spelling, as in options = { " + format + " = \"dd/MM/yyyy"
                                        + (type instanceof DateType ? "" : " HH:mm") + "\" }"
                                : value.contains(",")
                                        ? "for a decimal comma, declare a DECIMAL and set options = { locale = \"de-DE\" }"
                                        : "mend the value, the `schema` or the option `locale`; if it stands for no value in CSV, set options = { nullValue = \"...\" }");
    }

    private static @Nullable String formatOption(DataType type) {
        if (type instanceof DateType) {
            return "dateFormat";
        }
        return type instanceof TimestampType
                ? "timestampFormat"
                : type instanceof TimestampNTZType ? "timestampNTZFormat" : null;
    }
}
