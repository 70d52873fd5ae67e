package dev.stoker.schedule;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One time of a job's schedule, and what became of it.
 *
 * @param error the first line of what went wrong
 */
public record Firing(Instant due, State state, @Nullable String error) {
    /** One whose scheduler died before it ended. */
    public static Firing abandoned(Instant due) {
        return new Firing(due, State.INTERRUPTED, "the scheduler died meanwhile; `stoker runs` shows what ran");
    }

    public enum State {
        RUNNING,
        SUCCEEDED,
        FAILED,
        /** It was never started. */
        MISSED,
        /** It was started and not seen to its end, and is not started again. */
        INTERRUPTED;

        /** As it is stored and shown. */
        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
