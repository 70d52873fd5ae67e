package dev.stoker.report;

import java.time.Duration;

/** Numbers as people read them. {@code String.format} would cost a short command a tenth of its time. */
public final class Amounts {
    private static final String PREFIXES = "kMGT";

    private Amounts() {}

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    public static String time(Duration duration) {
        if (duration.toMinutes() == 0) {
            return tenths(duration.toMillis(), 1000) + "s";
        }
        return duration.toHours() == 0
                ? duration.toMinutes() + "m " + duration.toSecondsPart() + "s"
                : duration.toHours() + "h " + duration.toMinutesPart() + "m";
    }

    public static String bytes(long bytes) {
        long unit = 1000;
        int prefix = 0;
        for (; prefix < PREFIXES.length() - 1 && bytes / unit >= 1000; prefix++) {
            unit *= 1000;
        }
        return tenths(bytes, unit) + " " + PREFIXES.charAt(prefix) + "B";
    }

    private static String tenths(long amount, long unit) {
        long tenths = (amount * 10 + unit / 2) / unit;
        return tenths / 10 + "." + tenths % 10;
    }
}
