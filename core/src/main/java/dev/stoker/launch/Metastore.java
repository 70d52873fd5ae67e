package dev.stoker.launch;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Lease;
import dev.stoker.report.Reporter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Hive metastore in a project's {@code metastore_db}. It is a Derby database, which one JVM holds until it exits. */
public final class Metastore {
    private Metastore() {}

    public static boolean isEmbedded(Map<String, String> conf) {
        return "hive".equals(conf.get("spark.sql.catalogImplementation"))
                && !conf.containsKey("spark.hadoop.hive.metastore.uris")
                && !conf.containsKey("spark.hive.metastore.uris");
    }

    /** Waits until no other run uses it. Null for a run that does not use it. */
    public static @Nullable Lease acquire(Path root, Map<String, String> conf, Reporter reporter) throws IOException {
        if (!isEmbedded(conf)) {
            return null;
        }
        Path file = StateFolder.create(root).resolve("metastore.lease");
        return Lease.acquire(file, () -> reporter.status("Waiting", "for another run to release the metastore"));
    }
}
