package dev.stoker.runtime;

import dev.stoker.maven.Jar;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A runtime in the cache, laid out as Apache's distribution is. It appears whole, and a sound jar is never touched. */
public final class SparkHome {
    private final Cache cache;
    private final SparkRuntime runtime;
    private final Path path;

    public SparkHome(Cache cache, SparkRuntime runtime) {
        this.cache = cache;
        this.runtime = runtime;
        this.path = cache.root()
                .resolve("runtimes-v1")
                .resolve(runtime.id() + "-" + runtime.digest().substring(0, 12));
    }

    /** Asking for it counts as using it. */
    public Path path() {
        return Cache.used(path);
    }

    /** The jars that it lacks: all of them before it is installed, and afterwards any that were deleted or cut. */
    public List<Jar> missing() {
        Path folder = path.resolve("jars");
        List<Jar> missing = new ArrayList<>();
        for (Jar jar : runtime.jars()) {
            if (!Cache.isWhole(folder.resolve(jar.fileName()), jar.size())) {
                missing.add(jar);
            }
        }
        return missing;
    }

    /** Those of them that must be downloaded. The jars of a vendor's runtime are put back from where they are kept. */
    public List<Jar> toFetch() throws IOException {
        List<Jar> absent = new ArrayList<>();
        for (Jar jar : missing()) {
            if (!jar.isIn(cache)) {
                new AddedRuntimes(cache).restore(runtime.id(), jar);
            }
            if (!jar.isIn(cache)) {
                absent.add(jar);
            }
        }
        return absent;
    }

    /** Creates or mends it. The cache must hold the jars that are {@link #missing()}. */
    public void install() throws IOException {
        if (Files.isDirectory(path)) {
            for (Jar jar : missing()) {
                Aside.create(path.resolve("jars").resolve(jar.fileName()), aside -> link(jar.in(cache), aside));
            }
            return;
        }
        Path aside = Aside.name(cache.scratch(), runtime.id());
        try {
            Path jars = Files.createDirectories(aside.resolve("jars"));
            for (Jar jar : runtime.jars()) {
                link(jar.in(cache), jars.resolve(jar.fileName()));
            }
            // Spark's launcher looks in jars/ only if this file exists.
            Files.writeString(
                    aside.resolve("RELEASE"),
                    "Spark " + runtime.spark() + " built for Hadoop " + runtime.hadoop() + "\n");
            Aside.rename(aside, path);
        } catch (FileSystemException failure) {
            // Another process may have been first.
            if (!missing().isEmpty()) {
                throw failure;
            }
        } finally {
            Aside.delete(aside);
        }
    }

    static void link(Path jar, Path target) throws IOException {
        try {
            Files.createLink(target, jar);
        } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
            Files.copy(jar, target);
        }
    }
}
