package dev.stoker.driver.sql.input;

import java.nio.CharBuffer;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.util.DateTimeUtils$;
import org.apache.spark.unsafe.types.UTF8String;

/** How numbers and dates are spelled. A survey asks about every cell, so the common answers allocate nothing. */
final class Spellings {
    static final int DATE_LENGTH = "2027-01-31".length();

    private static final Pattern SEPARATED = Pattern.compile(
            "[-+]?(\\p{Sc}\\h?-?)?([1-9]\\d{0,2}([,.'\\h]\\d{3}){1,12}|[1-9]\\d*|0)([.,]\\d+)?(\\h?[\\p{Sc}%])?");

    private static final String MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\\.?";
    private static final String TIME = "([ T,]+\\d{1,2}:\\d\\d.*)?";

    /** With dots a year has four digits, so that a version is not taken for a day. */
    private static final Pattern OTHER_DATE = Pattern.compile(
            "(\\d\\d?[-./]\\d\\d?[-./][12]\\d{3}|\\d\\d?/\\d\\d?/\\d\\d|[12]\\d{3}[./]\\d\\d?[./]\\d\\d?"
                    + "|\\d\\d?[ -]" + MONTH + "[ ,-]+\\d{2,4}|" + MONTH + " \\d\\d?,? \\d{4})" + TIME);

    private static final Pattern YEAR_FIRST = Pattern.compile("\\d{4}[./]\\d\\d[./]\\d\\d( \\d\\d:[\\d:.]+)?");

    private Spellings() {}

    /** Whether the text is a day in another spelling than yyyy-MM-dd. */
    static boolean isOtherDate(char[] text, int from, int to) {
        return OTHER_DATE.matcher(CharBuffer.wrap(text, from, to - from)).matches();
    }

    /** Whether such days are in the order of time when they are in that of text. */
    static boolean sortsByTime(char[] text, int from, int to) {
        return YEAR_FIRST.matcher(CharBuffer.wrap(text, from, to - from)).matches();
    }

    static int skipDigits(char[] text, int from, int to) {
        int index = from;
        while (index < to && text[index] >= '0' && text[index] <= '9') {
            index++;
        }
        return index;
    }

    /** The number that so many digits make, or -1 if they are not all digits. */
    static int number(char[] text, int from, int digits) {
        if (skipDigits(text, from, from + digits) < from + digits) {
            return -1;
        }
        int value = 0;
        for (int index = from; index < from + digits; index++) {
            value = value * 10 + text[index] - '0';
        }
        return value;
    }

    /** Whether the text starts with a real day as yyyy-MM-dd, and has at most a time after it. */
    static boolean startsWithDate(char[] text, int from, int to) {
        int end = from + DATE_LENGTH;
        if (to < end
                || text[from + 4] != '-'
                || text[from + 7] != '-'
                || (to > end && text[end] != ' ' && text[end] != 'T')) {
            return false;
        }
        int year = number(text, from, 4);
        int month = number(text, from + 5, 2);
        int day = number(text, from + 8, 2);
        return year >= 0
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
    }

    /** Whether the text is a day, with or without a 24-hour time and an offset. */
    static boolean isMoment(char[] text, int from, int to) {
        for (int index = from + DATE_LENGTH; index < to; index++) {
            if ((text[index] < '0' || text[index] > '9') && " :.+-TZUC".indexOf(text[index]) < 0) {
                return false;
            }
        }
        return startsWithDate(text, from, to);
    }

    /** Whether Spark reads it as a day or a time though it is no {@link #isMoment moment}, as it does 2027-1-5. */
    static boolean isLooseMoment(char[] text, int from, int to) {
        return to - from > 5
                && number(text, from, 4) >= 0
                && text[from + 4] == '-'
                && DateTimeUtils$.MODULE$
                        .stringToTimestamp(UTF8String.fromString(new String(text, from, to - from)), ZoneOffset.UTC)
                        .isDefined();
    }

    /** Whether it is one of the doubles that have no digits, and that Spark's JSON has in quotes. */
    static boolean isNonFinite(char[] text, int from, int to) {
        return List.of("NaN", "Infinity", "-Infinity").contains(new String(text, from, to - from));
    }

    static boolean isInteger(char[] text, int from, int to) {
        int start = skipSign(text, from, to);
        return start < to && skipDigits(text, start, to) == to;
    }

    static boolean isNumber(char[] text, int from, int to) {
        int start = skipSign(text, from, to);
        int point = skipDigits(text, start, to);
        int end = point < to && text[point] == '.' ? skipDigits(text, point + 1, to) : point;
        return (point > start || end > point + 1)
                && (end == to || ((text[end] == 'e' || text[end] == 'E') && isInteger(text, end + 1, to)));
    }

    private static int skipSign(char[] text, int from, int to) {
        return from < to && (text[from] == '-' || text[from] == '+') ? from + 1 : from;
    }

    /** Whether the text is a number as people write them, such as 1,234.50, 1,5 or $5. */
    static boolean isSeparated(char[] text, int from, int to) {
        return SEPARATED.matcher(CharBuffer.wrap(text, from, to - from)).matches();
    }

    /** Those of a number before its point, without leading zeros. */
    static int wholeDigits(char[] text, int from, int to) {
        int start = skipSign(text, from, to);
        while (start < to && text[start] == '0') {
            start++;
        }
        return skipDigits(text, start, to) - start;
    }
}
