package dev.stoker.driver.sql.input;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** What the values of a column have looked like, and so the type that alters none of them. */
final class Evidence implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int LONG_DIGITS = 18;
    private static final int DOUBLE_DIGITS = 15;
    private static final int DECIMAL_DIGITS = 38;
    /** Fractions of uneven length beyond this many places were printed from doubles. */
    private static final int FIXED_PLACES = 9;

    private static final int TEXT = 1;
    private static final int BOOLEAN = 1 << 1;
    private static final int DATE = 1 << 2;
    private static final int NUMBER = 1 << 3;
    private static final int KINDS = TEXT | BOOLEAN | DATE | NUMBER;
    private static final int BEYOND_LONG = 1 << 4;
    private static final int BEYOND_DOUBLE = 1 << 5;
    private static final int EXPONENT = 1 << 6;
    private static final int NOT_A_NUMBER = 1 << 7;
    /** A fraction such as 1.10, which may be meant to differ from 1.1. */
    private static final int PADDED = 1 << 8;
    /** A fraction such as 0.125, whose point cannot mark thousands. */
    private static final int BELOW_ONE = 1 << 9;

    private int seen;
    private int wholeDigits;
    private int fewestPlaces = Integer.MAX_VALUE;
    private int mostPlaces;

    void add(String value) {
        add(value.toCharArray(), 0, value.length());
    }

    /** Adds a value that is not null. */
    void add(char[] text, int from, int to) {
        if ((seen & TEXT) != 0 || addNumber(text, from, to, false)) {
            return;
        }
        if (to - from == Spellings.DATE_LENGTH && Spellings.startsWithDate(text, from, to)) {
            // Parquet and ORC readers disagree about the calendar of earlier days, and Spark refuses to write them.
            seen |= Spellings.number(text, from, 4) > 1582 ? DATE : TEXT;
            return;
        }
        seen |= switch (new String(text, from, to - from)) {
            case "true", "false" -> BOOLEAN;
            case "NaN" -> NUMBER | NOT_A_NUMBER;
            default -> TEXT;
        };
    }

    void addDate() {
        seen |= DATE;
    }

    void addText() {
        seen |= TEXT;
    }

    void addBoolean() {
        seen |= BOOLEAN;
    }

    /**
     * Adds the value if it is plainly a number.
     *
     * @param certain whether the format says that it is one, so that {@code 1e5} is no product code
     */
    boolean addNumber(char[] text, int from, int to, boolean certain) {
        int start = from < to && text[from] == '-' ? from + 1 : from;
        int point = Spellings.skipDigits(text, start, to);
        int end = point < to && text[point] == '.' ? Spellings.skipDigits(text, point + 1, to) : point;
        int whole = point - start;
        int places = Math.max(0, end - point - 1);
        if (whole + places == 0 || end == point + 1 || (whole > 1 && text[start] == '0')) {
            return false;
        }
        if (end < to) {
            int digits = end + 1 < to && (text[end + 1] == '-' || text[end + 1] == '+') ? end + 2 : end + 1;
            if ((text[end] != 'e' && text[end] != 'E')
                    || digits == to
                    || to - digits > 3
                    || Spellings.skipDigits(text, digits, to) < to
                    || (!certain && (whole != 1 || (places == 0 && digits == end + 1)))) {
                return false;
            }
            seen |= EXPONENT;
        } else if (places > 1 && text[end - 1] == '0') {
            seen |= PADDED;
        }
        if (whole + places > 2 * DECIMAL_DIGITS) {
            seen |= BEYOND_DOUBLE | BEYOND_LONG;
        } else if (end < to || whole + places > DOUBLE_DIGITS) {
            BigDecimal value = new BigDecimal(text, from, to - from);
            whole = value.precision() - value.scale();
            places = Math.max(0, value.scale());
            if (whole > LONG_DIGITS && value.toBigInteger().bitLength() >= Long.SIZE) {
                seen |= BEYOND_LONG;
            }
            if ((seen & BEYOND_DOUBLE) == 0 && !fitsDouble(value)) {
                seen |= BEYOND_DOUBLE;
            }
        }
        seen |= NUMBER;
        wholeDigits = Math.max(wholeDigits, whole);
        if (places > 0) {
            seen |= start == point || text[start] == '0' ? BELOW_ONE : 0;
            fewestPlaces = Math.min(fewestPlaces, places);
            mostPlaces = Math.max(mostPlaces, places);
        }
        return true;
    }

    private static boolean fitsDouble(BigDecimal value) {
        double nearest = value.doubleValue();
        return Double.isFinite(nearest)
                && (BigDecimal.valueOf(nearest).compareTo(value) == 0
                        || new BigDecimal(nearest)
                                        .round(new MathContext(Math.min(17, value.precision()), RoundingMode.HALF_EVEN))
                                        .compareTo(value)
                                == 0);
    }

    void merge(Evidence other) {
        seen |= other.seen;
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        fewestPlaces = Math.min(fewestPlaces, other.fewestPlaces);
        mostPlaces = Math.max(mostPlaces, other.mostPlaces);
    }

    boolean isEmpty() {
        return seen == 0;
    }

    /** Whether every value is also a whole number with a point as its thousands mark, as {@code 1.234} is. */
    boolean mayHaveThousandsMarks() {
        return (seen & ~PADDED) == NUMBER && fewestPlaces == 3 && mostPlaces == 3 && wholeDigits <= 3;
    }

    /** Whether some number would lose digits on its way through a double. */
    boolean exceedsDouble() {
        return (seen & BEYOND_DOUBLE) != 0 && (mostPlaces > 0 || (seen & EXPONENT) != 0);
    }

    /** The type for values from text, where {@code 1.10} beside {@code 1.2} may be two versions. */
    DataType type() {
        return (seen & PADDED) != 0 && fewestPlaces < mostPlaces ? DataTypes.StringType : typeOfValues();
    }

    /** The type for values whose spelling means nothing. */
    DataType typeOfValues() {
        return switch (seen & KINDS) {
            case BOOLEAN -> DataTypes.BooleanType;
            case DATE -> DataTypes.DateType;
            case NUMBER -> numberType();
            default -> DataTypes.StringType;
        };
    }

    private DataType numberType() {
        boolean floating = (seen & (EXPONENT | NOT_A_NUMBER)) != 0;
        if (!floating && mostPlaces == 0 && (seen & BEYOND_LONG) == 0) {
            return DataTypes.LongType;
        }
        int digits = wholeDigits + mostPlaces;
        boolean fixed = digits <= DECIMAL_DIGITS && (seen & NOT_A_NUMBER) == 0;
        if ((seen & BEYOND_DOUBLE) == 0
                && (floating
                        || (mostPlaces > 0 && !fixed)
                        || (mostPlaces > FIXED_PLACES && fewestPlaces < mostPlaces))) {
            return DataTypes.DoubleType;
        }
        return fixed
                ? DataTypes.createDecimalType(digits <= LONG_DIGITS ? LONG_DIGITS : DECIMAL_DIGITS, mostPlaces)
                : DataTypes.StringType;
    }
}
