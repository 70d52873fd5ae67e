package dev.stoker.schedule;

import dev.stoker.project.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What the scheduler has others do. */
public interface Work {
    Task run(Job job, Instant due, Path log) throws IOException;

    /** Looks for new runtimes; or null, if that is not allowed. */
    @Nullable
    Task update() throws IOException;

    /** Tries the job's pipelines on newer runtimes, as of a run that succeeded; or null, if that is not allowed. */
    @Nullable
    Task upgrade(Job job, Instant due) throws IOException;

    /** Whether anyone at all is running the job. */
    boolean isRunning(Job job) throws IOException;

    /** Something that has been started. */
    interface Task {
        /** Null until it has ended. */
        @Nullable
        End end() throws IOException;

        /** Asks it to stop, and does not wait for that. */
        void stop() throws IOException;
    }

    /** {@code error} is null for a success. */
    record End(Firing.State state, @Nullable String error) {}
}
