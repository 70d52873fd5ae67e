package dev.stoker.driver.cluster;

import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Takes the event log of a run with secrets to the user's own folder by way of this machine, where it is masked. Spark's
 * redaction misses a secret that is part of a query.
 */
public final class Detour {

    private static final String FOLDER = "spark.eventLog.dir";

    private final String destination;
    private final Path folder;

    private Detour(String destination, Path folder) {
        this.destination = destination;
        this.folder = folder;
    }

    /** Changes the system properties that Spark is about to read. Null if there is no need. */
    public static @Nullable Detour begin(List<String> secrets) throws IOException {
        String destination = System.getProperty(FOLDER, "stoker:");
        if (destination.startsWith("stoker:") || secrets.stream().allMatch(String::isBlank)) {
            return null;
        }
        Path folder = Files.createTempDirectory("stoker-events-");
        System.setProperty(FOLDER, "stoker://" + folder.toUri().getRawPath());
        System.setProperty("spark.hadoop.fs.stoker.impl", "dev.stoker.driver.EventLogFiles");
        System.setProperty("spark.eventLog.compress", "false");
        return new Detour(destination, folder);
    }

    /** Call once Spark has stopped. */
    public void end() {
        System.setProperty(FOLDER, destination);
        try (Stream<Path> logs = Files.list(folder)) {
            Configuration hadoop = Staging.hadoop(Map.of());
            org.apache.hadoop.fs.Path target = Locations.qualified(destination, hadoop);
            for (Path log : logs.toList()) {
                FileUtil.copy(
                        log.toFile(),
                        Locations.fileSystem(target, hadoop),
                        Locations.child(target, log.getFileName().toString()),
                        true,
                        hadoop);
            }
            FileUtil.fullyDelete(folder.toFile());
        } catch (IOException failure) {
            Notice.show("Failed", "to put the event log in " + destination + "; it is in " + folder + ": " + failure);
        }
    }
}
