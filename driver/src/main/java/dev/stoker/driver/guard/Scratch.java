package dev.stoker.driver.guard;

import dev.stoker.driver.sql.storage.Locations;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.ShutdownHookManager;

/** Where a run in a trial may write. */
final class Scratch {
    /** These make the warehouse's folder, Hive's session folders, the event log, and what a cluster is sent. */
    private static final List<String> HOUSEKEEPERS = List.of(
            "org.apache.spark.sql.internal.SharedState",
            "org.apache.hadoop.hive.ql.session.SessionState",
            "org.apache.spark.deploy.history.",
            "org.apache.spark.deploy.yarn.Client",
            "dev.stoker.driver.cluster.Mailbox");

    private final Path root;

    Scratch(String folder) throws IOException {
        this.root = Locations.real(folder.startsWith("/") ? new Path("file", null, folder) : new Path(folder));
    }

    Path root() {
        return root;
    }

    /** Whether both the name and what it links to are inside. */
    boolean holds(Path path) throws IOException {
        return path.getParent() != null
                && Locations.holds(root, Locations.real(path.getParent()))
                && Locations.holds(root, Locations.real(path));
    }

    /** Whether it is the event log, or lies in a temporary folder that Spark made and will delete. */
    static boolean isSparksOwn(Path path) {
        return "stoker".equals(path.toUri().getScheme())
                || (Locations.isLocal(path)
                        && (ShutdownHookManager.hasShutdownDeleteDir(Locations.local(path))
                                || ShutdownHookManager.hasRootAsShutdownDeleteDir(Locations.local(path))));
    }

    /** Whether this thread is doing what Spark does for every application. */
    static boolean isHousekeeping() {
        return StackWalker.getInstance()
                .walk(frames ->
                        frames.anyMatch(frame -> HOUSEKEEPERS.stream().anyMatch(frame.getClassName()::startsWith)));
    }
}
