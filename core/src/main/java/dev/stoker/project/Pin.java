package dev.stoker.project;

import dev.stoker.protocol.Location;
import java.time.LocalDate;

/**
 * A hold on upgrades: the pipeline, or the whole project, stays on the runtime that the manifest names.
 *
 * @param until the last day on which it holds, in UTC
 */
public record Pin(LocalDate until, String reason, Location location) {
    public static final int MOST_DAYS = 90;

    public boolean holdsOn(LocalDate day) {
        return !day.isAfter(until);
    }
}
