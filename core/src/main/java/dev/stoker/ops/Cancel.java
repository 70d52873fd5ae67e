package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.history.RunRecord;
import dev.stoker.history.Status;
import dev.stoker.protocol.Diagnostic;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Stops a run of another process. It leaves a request for that process to find, and so can hit no other. */
public final class Cancel {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long RETRY_NANOS = 50_000_000;

    private Cancel() {}

    /** {@code run} is an id, or a pipeline for its last run. Returns it once it has ended, which may be by itself. */
    public static RunRecord perform(Workspace workspace, String run) throws IOException {
        long id;
        try (History history = History.open(workspace.root(), workspace.cache())) {
            RunRecord found = history.find(run);
            id = found.id();
            if (found.status() != Status.RUNNING) {
                throw Diagnostic.of(
                                JobError.NOT_RUNNING,
                                "run " + id + " is not running; its status is `"
                                        + found.status().id() + "`")
                        .hint("`stoker runs` shows which are")
                        .exception();
            }
            history.askToStop(id);
            long start = System.nanoTime();
            while (history.isAlive(id)) {
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw Diagnostic.of(
                                    JobError.STILL_RUNNING,
                                    "run " + id + " has not stopped within " + PATIENCE.toSeconds() + " seconds")
                            .hint("its command may be suspended; it stops when that goes on, or is killed")
                            .exception();
                }
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
        // Opening the history settles a run whose process has died meanwhile.
        return Runs.log(workspace, Long.toString(id)).run();
    }
}
