package dev.stoker.protocol.placeholder;

import dev.stoker.protocol.Diagnostic;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The time that a run stands for, with the zone in which its placeholders are expanded.
 *
 * @param explicitZone null until a command or a job names one, which means UTC
 * @param wallClock whether the time was typed without an offset, so that it is a time of day in the zone
 */
public record LogicalTime(Instant instant, @Nullable ZoneId explicitZone, boolean wallClock) {
    public static LogicalTime of(Instant instant) {
        return new LogicalTime(instant, null, false);
    }

    /** Parses the values of {@code --at}, which defaults to now, and {@code --timezone}. */
    public static LogicalTime parse(@Nullable String time, @Nullable String zone) {
        LogicalTime parsed = time == null
                ? of(Instant.now().truncatedTo(ChronoUnit.SECONDS))
                : new LogicalTime(RunTime.parse(time), null, !RunTime.hasOffset(time));
        return zone == null ? parsed : parsed.withDefaultZone(parseZone(zone));
    }

    /** Returns the zone with the id {@code name} in any letter case, or null if there is none. */
    public static @Nullable ZoneId findZone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            return ZoneId.getAvailableZoneIds().stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .map(ZoneId::of)
                    .orElse(null);
        }
    }

    public ZoneId getZone() {
        return explicitZone == null ? ZoneOffset.UTC : explicitZone;
    }

    /** Returns this time in {@code zone}, unless it has an explicit zone already. */
    public LogicalTime withDefaultZone(ZoneId zone) {
        if (explicitZone != null) {
            return this;
        }
        Instant resolved = wallClock
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC).atZone(zone).toInstant()
                : instant;
        return new LogicalTime(resolved, zone, false);
    }

    public LogicalTime withInstant(Instant other) {
        return new LogicalTime(other, explicitZone, false);
    }

    private static ZoneId parseZone(String name) {
        ZoneId zone = findZone(name);
        if (zone == null) {
            throw Diagnostic.of(PlaceholderError.INVALID_TIME, "`" + name + "` is not a time zone")
                    .hint("name a region, as in --timezone Europe/Berlin, or write --timezone UTC")
                    .exception();
        }
        return zone;
    }
}
