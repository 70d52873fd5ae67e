package dev.stoker.testing;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.maven.Repositories;
import dev.stoker.project.Project;
import dev.stoker.protocol.Lease;
import dev.stoker.report.Reporter;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Finds Maven: the user's own, or else Apache's distribution in the cache. */
public final class MavenHome {
    private static final Jar DISTRIBUTION = new Jar(
            new Coordinates("org.apache.maven", "apache-maven", "3.9.16", "bin"),
            9278065,
            "80ffca22aed9e8b9713a232f3394fd81d7f20322df75efdb2b047dbd3e3a23bb");

    private MavenHome() {}

    /** The path of {@code mvn}, which is fetched if need be. */
    public static Path command(Project project, Cache cache, boolean offline, Reporter reporter) throws IOException {
        Path own = cache.onPath("mvn");
        if (own != null) {
            return own;
        }
        String version = DISTRIBUTION.coordinates().version();
        Path home = Files.createDirectories(cache.root().resolve("maven-v1")).resolve(version);
        Path command = home.resolve("bin/mvn");
        Lease turn = Lease.acquire(
                home.resolveSibling("lease"), () -> reporter.status("Waiting", "for another command to fetch Maven"));
        try (turn) {
            if (!Files.exists(command)) {
                reporter.status("Fetching", "Maven " + version);
                Path archive = new Repositories(cache, project.repositories(), offline)
                        .fetch(DISTRIBUTION, "tar.gz", null, bytes -> {});
                Aside.delete(home);
                Aside.create(home, aside -> unpack(archive, aside));
                Files.delete(archive);
            }
        }
        return command;
    }

    private static void unpack(Path archive, Path home) throws IOException {
        try (TarArchiveInputStream tar =
                new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(archive)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                // All is inside one folder that is named after the release.
                Path file = home.resolve(entry.getName().replaceFirst("^[^/]*/", ""))
                        .normalize();
                if (!entry.isDirectory() && file.startsWith(home)) {
                    Files.createDirectories(file.getParent());
                    Files.copy(tar, file);
                    file.toFile().setExecutable((entry.getMode() & 0100) != 0, false);
                }
            }
        }
    }
}
