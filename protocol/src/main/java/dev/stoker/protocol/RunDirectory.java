package dev.stoker.protocol;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The files in {@code .stoker/runs/<id>} through which a driver reports a run's outcome. They reach the history even if
 * the command or the driver is killed before the last message.
 */
public record RunDirectory(Path path) {
    /** The key of a run's {@code conf} that holds this directory. The program does not see it. */
    public static final String CONF_KEY = "stoker.run.directory";

    /** The driver holds this lease for as long as the run can still succeed. */
    public Path driverLease() {
        return path.resolve("driver");
    }

    /** The driver holds this lease for as long as the program can still write, which may outlast its command. */
    public Path programLease() {
        return path.resolve("program");
    }

    /** Exists once the program has returned with status 0, or its outputs are committed. */
    public Path successMarker() {
        return path.resolve("succeeded");
    }

    /** The project's directory of writes to tables that are not yet committed or rolled back. */
    public Path pendingWrites() {
        return path.resolve("../../pending-writes").normalize();
    }

    public boolean isDriverActive() throws IOException {
        return Lease.isHeld(driverLease());
    }

    public boolean hasSucceeded() {
        return Files.exists(successMarker());
    }
}
