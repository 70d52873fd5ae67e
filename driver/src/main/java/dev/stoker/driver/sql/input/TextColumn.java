package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.protocol.Location;
import java.io.Serializable;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/** For a column that is read as text, the first values that Spark would spoil if a query took it for something else. */
public final class TextColumn implements Serializable {
    private static final long serialVersionUID = 1;

    /** So many values show whether a column holds days. */
    private static final int SAMPLE = 1000;
    /** The sample ends early once other values outnumber days by so many. */
    private static final int CLEAR_LEAD = 100;

    /** A value, and where it stands. */
    public record Example(String value, Location location) implements Serializable {}

    private @Nullable Example notInteger;
    private @Nullable Example notNumber;
    private @Nullable Example notDate;
    private boolean zeroLed;
    private @Nullable Example otherDate;
    private @Nullable Example unsortedDate;
    private @Nullable Example separated;
    /** The first plain number, and the first that text orders wrongly against it. */
    private @Nullable Example firstNumber;

    private @Nullable Example unsortedNumber;
    private long days;
    private long others;

    /** Those of the others that are numbers, however they are spelled. */
    private long numbers;

    /** @param line 0 if it is not known */
    void add(char[] text, int start, int end, DataFile file, int line) {
        boolean sampling = days + others < SAMPLE && others < days + CLEAR_LEAD;
        if (!sampling && notNumber != null && notDate != null && (unsortedNumber != null || !isMostlyNumbers())) {
            return;
        }
        int from = start;
        int to = end;
        while (from < to && text[from] <= ' ') {
            from++;
        }
        while (from < to && text[to - 1] <= ' ') {
            to--;
        }
        if (from == to) {
            return;
        }
        boolean number = Spellings.isNumber(text, from, to);
        boolean moment = !number && Spellings.isMoment(text, from, to);
        if (sampling || (notNumber == null && !number) || (notDate == null && !moment)) {
            boolean day = moment || (!number && noteSpelling(text, from, to, file, line));
            days += day ? 1 : 0;
            others += day ? 0 : 1;
            numbers += number || (!day && Spellings.isSeparated(text, from, to)) ? 1 : 0;
        }
        if (number && unsortedNumber == null) {
            firstNumber = firstNumber == null ? example(text, from, to, file, line) : firstNumber;
            unsortedNumber =
                    sortsAsText(firstNumber.value(), text, from, to) ? null : example(text, from, to, file, line);
        }
        zeroLed |= number && text[from] == '0' && Spellings.skipDigits(text, from, to) > from + 1;
        if (notNumber == null && !number && !Spellings.isNonFinite(text, from, to)) {
            notNumber = example(text, from, to, file, line);
        }
        if (notInteger == null && !Spellings.isInteger(text, from, to)) {
            notInteger = example(text, from, to, file, line);
        }
        if (notDate == null && !moment && !Spellings.isLooseMoment(text, from, to)) {
            notDate = example(text, from, to, file, line);
        }
    }

    /** Returns whether the value, which Spark cannot convert, is a day. */
    private boolean noteSpelling(char[] text, int from, int to, DataFile file, int line) {
        if (Spellings.isOtherDate(text, from, to)) {
            if (unsortedDate == null) {
                otherDate = otherDate == null ? example(text, from, to, file, line) : otherDate;
                unsortedDate = Spellings.sortsByTime(text, from, to) ? null : example(text, from, to, file, line);
            }
            return true;
        }
        if (separated == null && Spellings.isSeparated(text, from, to)) {
            separated = example(text, from, to, file, line);
        }
        return false;
    }

    /** Whether a number has no sign or exponent, and as many digits before its point as {@code first}. */
    private static boolean sortsAsText(String first, char[] text, int from, int to) {
        int point = Spellings.skipDigits(text, from, to);
        int firstPoint = first.indexOf('.');
        return point - from == (firstPoint < 0 ? first.length() : firstPoint)
                && (point == to || (text[point] == '.' && Spellings.skipDigits(text, point + 1, to) == to));
    }

    private static Example example(char[] text, int from, int to, DataFile file, int line) {
        return new Example(new String(text, from, Math.min(to - from, 60)), new Location(file.shown(), line));
    }

    void merge(TextColumn other) {
        notInteger = notInteger == null ? other.notInteger : notInteger;
        notNumber = notNumber == null ? other.notNumber : notNumber;
        notDate = notDate == null ? other.notDate : notDate;
        if (unsortedNumber == null && firstNumber != null && other.firstNumber != null) {
            char[] text = other.firstNumber.value().toCharArray();
            unsortedNumber = sortsAsText(firstNumber.value(), text, 0, text.length) ? null : other.firstNumber;
        }
        firstNumber = firstNumber == null ? other.firstNumber : firstNumber;
        unsortedNumber = unsortedNumber == null ? other.unsortedNumber : unsortedNumber;
        zeroLed |= other.zeroLed;
        otherDate = otherDate == null ? other.otherDate : otherDate;
        unsortedDate = unsortedDate == null ? other.unsortedDate : unsortedDate;
        separated = separated == null ? other.separated : separated;
        days += other.days;
        others += other.others;
        numbers += other.numbers;
    }

    /** A value that is not of this type. */
    public @Nullable Example notOf(DataType type) {
        if (type instanceof NumericType) {
            return type instanceof IntegralType && notNumber == null ? notInteger : notNumber;
        }
        return type instanceof DatetimeType ? notDate : null;
    }

    /** A value that is of this type to people, and not to Spark. */
    public @Nullable Example spelledOtherwise(DataType type) {
        return type instanceof NumericType ? separated : type instanceof DatetimeType ? otherDate : null;
    }

    /** Whether it is a column of days, all spelled yyyy-MM-dd. */
    public boolean holdsPlainDays() {
        return days > others && otherDate == null;
    }

    /** In a column of mostly days, one that is not spelled yyyy-MM-dd; with {@code unsorted}, one that text puts out of order. */
    public @Nullable Example spelledDate(boolean unsorted) {
        return days < others ? null : unsorted ? unsortedDate : otherDate;
    }

    /** In a column of mostly numbers that are not codes such as 007, one that text puts out of numeric order. */
    public @Nullable Example findUnsortedNumber() {
        return zeroLed || !isMostlyNumbers() ? null : separated != null ? separated : unsortedNumber;
    }

    private boolean isMostlyNumbers() {
        return 2 * numbers > days + others;
    }
}
