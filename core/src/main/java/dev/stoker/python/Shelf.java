package dev.stoker.python;

import dev.stoker.protocol.Lease;
import dev.stoker.report.Reporter;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Python's folder of the cache. Each thing in it appears whole, and is made by one process while the others wait. */
record Shelf(Cache cache, Reporter reporter) {
    Path path(String name) {
        return cache.entry("python-v1", name);
    }

    /** Makes the folder {@code name}, unless it has the file {@code proof}. */
    void ensure(String name, String proof, Aside.Writer writer) throws IOException {
        Path target = path(name);
        if (Files.exists(target.resolve(proof))) {
            return;
        }
        Files.createDirectories(path(""));
        Lease turn = Lease.acquire(
                path(name + ".lease"), () -> reporter.status("Waiting", "for another command to install " + name));
        Path work = path(name + ".work");
        try (turn) {
            if (Files.exists(target.resolve(proof))) {
                return;
            }
            // A command that was killed may have left a gigabyte here.
            Aside.delete(work);
            try {
                Path aside = Aside.name(Files.createDirectories(work), name);
                writer.write(aside);
                Aside.delete(target);
                Aside.rename(aside, target);
            } finally {
                Aside.delete(work);
            }
        }
    }
}
