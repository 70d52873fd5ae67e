package dev.stoker.python;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * An interpreter with a lock's packages, in the cache.
 *
 * @param version Python's, in full
 * @param packages those of the lock that this Python and platform need, each as {@code name==version}
 */
public record VirtualEnvironment(Path folder, String version, List<String> packages) {
    public Path python() {
        return folder.resolve("bin/python");
    }

    /** As in {@code 3.11}. */
    public String minorVersion() {
        return "3." + Support.minor(version);
    }

    /** The folder that has PySpark, which environments share. */
    public Path pyspark() throws IOException {
        return Path.of(Files.readString(sitePackages().resolve("pyspark.pth")).strip());
    }

    public Path sitePackages() {
        return folder.resolve("lib/python" + minorVersion() + "/site-packages");
    }
}
