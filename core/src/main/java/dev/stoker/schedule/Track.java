package dev.stoker.schedule;

import dev.stoker.schedule.Firing.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One job's part of the ledger, and the rules by which its next firing is chosen. */
final class Track {
    private static final int MOST_CAUGHT_UP = 1000;
    private static final int MOST_FIRINGS = 100;
    private static final int MOST_SPANS = 1000;
    private static final int MOST_LISTED_AS_MISSED = 20;

    /** In the order in which they were recorded. */
    final List<Firing> firings = new ArrayList<>();

    /** What has been started. It reaches much further back than the firings, for a clock that is set back. */
    final List<Span> started = new ArrayList<>();

    /** Empty while the job has none. */
    String schedule = "";

    /** When the job got that schedule. */
    Instant since = Instant.EPOCH;

    /** Every time up to this one has been dealt with. */
    Instant cursor = Instant.EPOCH;

    /** Whether the last firing succeeded, and no upgrade has been tried since. */
    boolean proven;

    @Nullable
    Instant upgraded;

    /** Every time of the schedule from the first to the last. */
    record Span(Instant first, Instant last) {}

    /** Starts afresh under a new schedule, and follows a clock that was set back. Returns whether anything changed. */
    boolean follow(Schedule current, Instant now, Consumer<String> warn) {
        if (!schedule.equals(current.toString())) {
            schedule = current.toString();
            since = now;
            started.clear();
            firings.stream()
                    .filter(firing -> firing.state() != State.MISSED)
                    .forEach(firing -> started.add(new Span(firing.due(), firing.due())));
        } else if (!now.isBefore(cursor)) {
            return false;
        } else if (hasStarted(cursor)) {
            warn.accept("the clock is back before its run of " + cursor + "; no time that has run is run again");
        }
        cursor = now;
        return true;
    }

    boolean isDue(Schedule current, Instant now) {
        return !current.next(cursor).isAfter(now);
    }

    /** For a job that {@link #isDue}: records the firing to start, and returns its time; or null if that has run. */
    @Nullable
    Instant fire(Schedule current, boolean catchUp, Instant now, Consumer<String> warn) {
        List<Instant> times = current.last(catchUp ? MOST_CAUGHT_UP : MOST_LISTED_AS_MISSED + 1, cursor, now);
        int chosen = times.size() - 1;
        while (catchUp && chosen > 0 && times.get(chosen - 1).isAfter(since)) {
            chosen--;
        }
        miss(current, times.subList(Math.max(0, chosen - MOST_LISTED_AS_MISSED), chosen + 1), warn);
        Instant due = times.get(chosen);
        cursor = due;
        if (hasStarted(due)) {
            warn.accept(due + " is not run again: it ran before the clock was set back");
            return null;
        }
        Span latest = started.isEmpty() ? null : started.getLast();
        if (latest != null && current.next(latest.last).equals(due)) {
            started.set(started.size() - 1, new Span(latest.first, due));
        } else {
            started.add(new Span(due, due));
        }
        started.subList(0, Math.max(0, started.size() - MOST_SPANS)).clear();
        put(new Firing(due, State.RUNNING, null));
        return due;
    }

    /** Records as missed all from the cursor to before the last of {@code times}. One entry stands for any before them. */
    private void miss(Schedule current, List<Instant> times, Consumer<String> warn) {
        List<Firing> missed = new ArrayList<>();
        Instant first = next(current, cursor);
        if (first.isBefore(times.get(0))) {
            missed.add(new Firing(first, State.MISSED, "and every later time before " + times.get(0)));
        }
        for (Instant time : times.subList(0, times.size() - 1)) {
            if (!hasStarted(time)) {
                missed.add(new Firing(time, State.MISSED, null));
            }
        }
        missed.forEach(this::put);
        if (!missed.isEmpty()) {
            warn.accept("missed " + missed.get(0).due()
                    + (missed.size() == 1 && missed.get(0).error() == null
                            ? ""
                            : " and every later time before " + times.getLast()));
        }
    }

    /** Replaces any of the same time. */
    void put(Firing firing) {
        firings.removeIf(other -> other.due().equals(firing.due()));
        firings.add(firing);
        firings.subList(0, Math.max(0, firings.size() - MOST_FIRINGS)).clear();
        proven = firing.state() == State.SUCCEEDED;
    }

    /** The last one, if it is recorded as running. */
    @Nullable
    Instant running() {
        Firing last = firings.isEmpty() ? null : firings.getLast();
        return last != null && last.state() == State.RUNNING ? last.due() : null;
    }

    /** The first time after {@code now} that has not run. */
    Instant next(Schedule current, Instant now) {
        Instant next = current.next(now);
        for (Span span :
                started.stream().sorted(Comparator.comparing(Span::first)).toList()) {
            if (!next.isBefore(span.first) && !next.isAfter(span.last)) {
                next = current.next(span.last);
            }
        }
        return next;
    }

    private boolean hasStarted(Instant time) {
        return started.stream().anyMatch(span -> !time.isBefore(span.first) && !time.isAfter(span.last));
    }
}
