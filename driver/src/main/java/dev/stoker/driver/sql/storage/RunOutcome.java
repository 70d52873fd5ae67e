package dev.stoker.driver.sql.storage;

import dev.stoker.protocol.Lease;
import dev.stoker.protocol.RunDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Decides between a run's commit and its abort, and records a success in the run's directory. An abort that arrives
 * during publication waits for the commit or the rollback, so the run's status agrees with its outputs.
 */
public final class RunOutcome implements Closeable {
    private static final long CANCEL_INTERVAL_MILLIS = 200;

    private static volatile @Nullable RunOutcome current;

    private final @Nullable RunDirectory directory;
    private final @Nullable Lease lease;
    private @Nullable Path pendingMarker;
    private @Nullable Runnable cancellation;
    private boolean publishing;
    private boolean aborted;
    private boolean succeeded;

    private RunOutcome(@Nullable RunDirectory directory, @Nullable Lease lease) {
        this.directory = directory;
        this.lease = lease;
    }

    /** Starts the current run. {@code directory} is null if the run has no entry in the history. */
    public static RunOutcome begin(@Nullable String directory) throws IOException {
        RunDirectory run = directory == null ? null : new RunDirectory(Path.of(directory));
        RunOutcome outcome = new RunOutcome(run, run == null ? null : Lease.acquire(run.driverLease(), () -> {}));
        current = outcome;
        return outcome;
    }

    /** The current run's. A built jar and a driver on a cluster get one that records nothing. */
    public static RunOutcome getCurrent() {
        RunOutcome outcome = current;
        return outcome == null ? new RunOutcome(null, null) : outcome;
    }

    public @Nullable RunDirectory getDirectory() {
        return directory;
    }

    /** From now until {@link #endPublication}, {@link #abort} waits. */
    public synchronized void beginPublication() throws InterruptedException {
        if (aborted) {
            throw new InterruptedException("the run was aborted before its outputs were published");
        }
        publishing = true;
    }

    public synchronized void endPublication() {
        publishing = false;
        notifyAll();
    }

    /** Sets the action with which {@link #abort} makes the current write fail; null lets each step finish. */
    public synchronized void setCancellation(@Nullable Runnable cancellation) {
        this.cancellation = cancellation;
    }

    /** Creates the file that {@link #recordSuccess} atomically renames. A swap is not committed while it exists. */
    public synchronized @Nullable Path createPendingMarker() throws IOException {
        if (directory != null) {
            pendingMarker = Files.createFile(directory.path().resolve("pending-" + UUID.randomUUID()));
        }
        return pendingMarker;
    }

    public synchronized void recordSuccess() throws IOException {
        if (succeeded || directory == null) {
            succeeded = true;
        } else if (pendingMarker == null) {
            Files.write(directory.successMarker(), new byte[0]);
            succeeded = true;
        } else {
            Files.move(pendingMarker, directory.successMarker(), StandardCopyOption.ATOMIC_MOVE);
            succeeded = true;
            // The replaced files are deleted next, so a power failure must not bring the pending marker back.
            try (FileChannel channel = FileChannel.open(directory.path())) {
                channel.force(true);
            }
        }
    }

    public synchronized boolean hasSucceeded() {
        return succeeded;
    }

    /** Forbids a publication that has not begun, and waits for the end of one that has. */
    public synchronized void abort() throws InterruptedException {
        aborted = true;
        while (publishing) {
            if (cancellation != null) {
                cancellation.run();
            }
            wait(CANCEL_INTERVAL_MILLIS);
        }
    }

    /** Tells the history that the outcome is final. */
    @Override
    public synchronized void close() throws IOException {
        aborted = true;
        if (lease != null) {
            lease.close();
        }
    }
}
