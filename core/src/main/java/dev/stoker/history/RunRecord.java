package dev.stoker.history;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of one pipeline. Secrets are masked in all of it.
 *
 * @param runTime the value of <code>{run.time}</code>
 * @param warm whether its JVM had been started by an earlier command
 * @param exitCode that of the program, once it has ended by itself
 */
public record RunRecord(
        long id,
        String pipeline,
        Status status,
        String runtime,
        @Nullable String profile,
        Instant runTime,
        Map<String, Object> params,
        Instant started,
        @Nullable Instant finished,
        boolean warm,
        @Nullable Integer exitCode,
        @Nullable String error) {}
