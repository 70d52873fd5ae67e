package dev.stoker.protocol.placeholder;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses and formats the time that a run stands for. The zone of the machine is never used. */
public final class RunTime {
    private static final Pattern TYPED =
            Pattern.compile("(\\d{4})[-/](\\d\\d?)[-/](\\d\\d?)(?:[T ](\\d\\d?)(?::(\\d\\d)(?::(\\d\\d)(?:\\.\\d+)?)?)?"
                    + " ?(Z|UTC|([+-]\\d\\d(?::?\\d\\d)?))?)?");
    private static final String UTC_SUFFIX = ".utc";
    private static final Pattern OFFSET = Pattern.compile("\\s*([+-])\\s*(\\d{1,9})\\s*([a-z]+)\\s*");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "s", ChronoUnit.SECONDS,
            "m", ChronoUnit.MINUTES,
            "h", ChronoUnit.HOURS,
            "d", ChronoUnit.DAYS,
            "w", ChronoUnit.WEEKS,
            "mo", ChronoUnit.MONTHS,
            "y", ChronoUnit.YEARS);

    private RunTime() {}

    /** Reads the value of {@code --at}: a date, year first, with as much of a time and an offset as is wanted. */
    public static Instant parse(String typed) {
        Matcher parts = TYPED.matcher(typed.strip().toUpperCase(Locale.ROOT));
        String reason = "the year must come first";
        if (parts.matches()) {
            try {
                return LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3))
                        .atTime(LocalTime.of(number(parts, 4), number(parts, 5), number(parts, 6)))
                        .toInstant(parts.group(8) == null ? ZoneOffset.UTC : ZoneOffset.of(parts.group(8)));
            } catch (DateTimeException impossible) {
                reason = String.valueOf(impossible.getMessage());
            }
        }
        throw Diagnostic.of(PlaceholderError.INVALID_TIME, "`" + typed + "` is not a time: " + reason)
                .hint("write 2027-03-01, 2027-03-01T14:00 or 2027-03-01T14:00+02:00")
                .exception();
    }

    static boolean hasOffset(String typed) {
        Matcher parts = TYPED.matcher(typed.strip().toUpperCase(Locale.ROOT));
        return parts.matches() && parts.group(7) != null;
    }

    /**
     * Expands what follows {@code run.time} in a placeholder: {@code .utc}, offsets such as {@code -1d}, then {@code
     * :format}. Days, weeks, months and years are those of the zone's calendar.
     */
    static String format(LogicalTime logicalTime, String suffix, Location location) {
        boolean utc = suffix.startsWith(UTC_SUFFIX);
        int colon = suffix.indexOf(':');
        String offsets = suffix.substring(utc ? UTC_SUFFIX.length() : 0, colon < 0 ? suffix.length() : colon);
        String pattern = colon < 0 ? "uuuu-MM-dd'T'HH:mm:ssXXX" : suffix.substring(colon + 1);
        String problem = likelyMistake(pattern);
        try {
            ZonedDateTime time = logicalTime
                    .instant()
                    .atZone(utc ? ZoneOffset.UTC : logicalTime.getZone().normalized());
            Matcher offset = OFFSET.matcher(offsets);
            while (offset.lookingAt() && UNITS.containsKey(offset.group(3))) {
                time = time.plus(Long.parseLong(offset.group(1) + offset.group(2)), UNITS.get(offset.group(3)));
                offset.region(offset.end(), offsets.length());
            }
            if (offset.regionStart() < offsets.length()) {
                problem = "an offset is a sign, a number and one of s, m (minutes), h, d, w, mo, y";
            } else if (problem == null) {
                return DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
            }
        } catch (IllegalArgumentException | DateTimeException invalid) {
            problem = invalid.getMessage();
        }
        throw Diagnostic.of(PlaceholderError.INVALID_TIME, "cannot fill in `{run.time" + suffix + "}`: " + problem)
                .at(location)
                .hint("write it as in {run.time-1d:yyyy-MM-dd} or {run.time:yyyy-MM-dd'T'HH}")
                .exception();
    }

    /** Patterns that Java accepts and that give a plausible, wrong date. */
    private static @Nullable String likelyMistake(String pattern) {
        String letters = pattern.replaceAll("'[^']*'", "");
        if (pattern.isEmpty()) {
            return "the format is empty";
        } else if (letters.contains("%")) {
            return "the format is Java's, not strftime's";
        } else if (letters.contains("Y") && !letters.contains("w")) {
            return "`Y` is the year of the week, which differs around New Year; the year is `yyyy`";
        } else if (letters.contains("D") && letters.contains("M")) {
            return "`D` is the day of the year; the day of the month is `dd`";
        } else if (letters.contains("h") && !letters.contains("a")) {
            return "`h` counts from 1 to 12; the hour of the day is `HH`";
        } else if (letters.contains("m")
                && !letters.contains("M")
                && ((letters.contains("y") && !letters.contains("H")) || letters.matches(".*y[-/.]?m.*|.*m[-/.]y.*"))) {
            return "`m` is the minute; the month is `MM`";
        } else if (letters.contains("H:M") || letters.matches(".*d[-_ ]?H+M.*")) {
            return "`M` is the month; the minute is `mm`";
        } else if (letters.matches(".*m:?S.*")) {
            return "`S` is a fraction of a second; the second is `ss`";
        }
        return null;
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }
}
