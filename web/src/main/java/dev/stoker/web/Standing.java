package dev.stoker.web;

import dev.stoker.project.Pin;
import dev.stoker.project.Pipeline;
import dev.stoker.runtime.Release;
import dev.stoker.trial.Verdict;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a pipeline stands among the runtimes.
 *
 * @param newer the releases that it could move to, the newest first
 * @param verdicts the newest first
 */
public record Standing(Pipeline pipeline, @Nullable Pin pin, List<Release> newer, List<Tried> verdicts) {
    /** Its rows are there only if this server has started the trial. */
    public record Tried(Verdict verdict, Instant time) {}

    /** Whether a new trial would show the rows that this one found. */
    public boolean mayShowRows(Verdict verdict) {
        return pin == null
                && verdict.examples().isEmpty()
                && verdict.verdict().equals(Verdict.STAY)
                // A candidate that failed has no cost, and wrote nothing to compare.
                && verdict.details().containsKey("after")
                && verdict.from().equals(pipeline.runtime().value());
    }
}
