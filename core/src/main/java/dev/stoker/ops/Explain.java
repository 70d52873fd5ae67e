package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.shuffle.Explanation;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Explains a run from its event log. It does not read the manifest. */
public final class Explain {
    private Explain() {}

    /** {@code run} is an id, a pipeline for its last run, or null for the last of all. */
    public static Explanation run(Workspace workspace, @Nullable String run) throws IOException {
        try (History history = History.open(workspace.root(), workspace.cache())) {
            return Explanation.of(history.eventLogs(history.find(run).id()));
        }
    }
}
