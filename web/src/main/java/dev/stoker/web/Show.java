package dev.stoker.web;

import dev.stoker.history.RunRecord;
import dev.stoker.history.Verdicts;
import dev.stoker.project.Dependency;
import dev.stoker.report.Amounts;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values as the templates print them. */
public final class Show {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);
    private static final DateTimeFormatter ZONED =
            DateTimeFormatter.ofPattern("EEE yyyy-MM-dd HH:mm VV", Locale.ENGLISH);

    private Show() {}

    public static String time(Instant instant) {
        return TIME.format(instant.atZone(ZoneId.systemDefault()));
    }

    public static String time(Instant instant, ZoneId zone) {
        return ZONED.format(instant.atZone(zone));
    }

    public static String took(RunRecord run) {
        return Amounts.time(Duration.between(run.started(), Objects.requireNonNullElse(run.finished(), Instant.now())));
    }

    public static String millis(long millis) {
        return Amounts.time(Duration.ofMillis(millis));
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String skew(double skew) {
        return String.format(Locale.ROOT, "%.1f×", skew);
    }

    /** As one segment of a path, or one value of a query. */
    public static String url(@Nullable String text) {
        return URLEncoder.encode(Objects.toString(text, ""), StandardCharsets.UTF_8)
                .replace("+", "%20");
    }

    /** Its start, if it is too long. */
    public static String brief(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
    }

    /** Split at backticks: messages put code between them, so every second part is code. */
    public static List<String> parts(String message) {
        return List.of(message.split("`", -1));
    }

    public static String type(Dependency.Type type) {
        return switch (type) {
            case HUB -> "Package Hub";
            case MAVEN -> "Maven";
            case PYPI -> "PyPI";
            case JAR -> "Local jar";
        };
    }

    /** The class of the badge for a status or a verdict. */
    public static String tone(String word) {
        return switch (word) {
            case "succeeded", "finished", "upgrade", "installed" -> "good";
            case "failed", "runtime-to-blame", "expired" -> "bad";
            case "running" -> "live";
            case "stay", "aborted", "stopped", "unvalidated" -> "warn";
            default -> "plain";
        };
    }

    /** The tables in a list of a command's JSON. */
    public static List<Map<String, Object>> tables(@Nullable Object json) {
        return json instanceof List<?> list ? list.stream().map(Verdicts::table).toList() : List.of();
    }

    public static List<String> texts(@Nullable Object json) {
        return json instanceof List<?> list ? list.stream().map(String::valueOf).toList() : List.of();
    }
}
