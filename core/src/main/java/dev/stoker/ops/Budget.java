package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.history.RunRecord;
import dev.stoker.history.Status;
import dev.stoker.project.Pipeline;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.report.Amounts;
import dev.stoker.shuffle.EventTotals;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** {@code max-shuffles}: a run over it only says so, and {@code check} then fails. */
final class Budget {
    /** How far back a success is looked for. */
    private static final int MOST_RUNS = 1000;

    private Budget() {}

    /** Null if the pipeline has no budget, or the run kept to it. */
    static @Nullable Diagnostic of(Pipeline pipeline, History history, long run) throws IOException {
        Text most = pipeline.upkeep().maxShuffles();
        if (most == null) {
            return null;
        }
        String[] logs = history.eventLogs(run).toFile().list();
        if (logs == null || logs.length == 0) {
            return Diagnostic.of(
                            TrialError.TOO_MANY_SHUFFLES,
                            "run " + run + " left no event log in which to count its shuffles")
                    .at(most.location())
                    .hint("remove the spark.eventLog settings from `conf`, or max-shuffles");
        }
        long shuffles = EventTotals.of(history.eventLogs(run)).shuffles();
        if (shuffles <= Long.parseLong(most.value())) {
            return null;
        }
        return Diagnostic.of(
                        TrialError.TOO_MANY_SHUFFLES,
                        "run " + run + " of `" + pipeline.name() + "` had " + Amounts.count(shuffles, "shuffle")
                                + ", and max-shuffles is " + most.value())
                .at(most.location())
                .hint("`stoker explain " + run
                        + "` shows each at its line; remove one and run again, or raise the budget");
    }

    /** The same for the pipeline's last run that succeeded. */
    static @Nullable Diagnostic ofLastRun(Workspace workspace, Pipeline pipeline) throws IOException {
        if (pipeline.upkeep().maxShuffles() == null || !History.exists(workspace.root())) {
            return null;
        }
        try (History history = History.open(workspace.root(), workspace.cache())) {
            for (RunRecord run : history.list(pipeline.name(), MOST_RUNS)) {
                if (run.status() == Status.SUCCEEDED) {
                    return of(pipeline, history, run.id());
                }
            }
        }
        return null;
    }
}
