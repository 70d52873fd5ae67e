package dev.stoker.driver.sql.storage;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Undoes interrupted swaps before a program that does its own reading, and would see one half done. */
public final class Recovery {
    private static final String HADOOP = "spark.hadoop.";

    private Recovery() {}

    /** A path on an object store is recovered at the program's first access, since it may set the credentials. */
    public static void before(List<String> addresses) throws IOException, InterruptedException {
        List<Path> deferred = new ArrayList<>();
        for (String address : addresses) {
            boolean local = address.startsWith("/") || address.startsWith("file:");
            if (local ? isPattern(address) || hasWorkFolder(address) : address.matches("(?s)(hdfs|viewfs):.*")) {
                Configuration configuration = configuration();
                recoverPattern(Locations.qualified(address, configuration), configuration);
            } else if (!local && address.matches("(?s)[A-Za-z][A-Za-z0-9+.-]*://.*")) {
                deferred.add(new Path(address));
            }
        }
        FileSystemHook.register(deferred);
    }

    /** Drops the deferred paths of a run that has ended. */
    public static void clearDeferredPaths() {
        FileSystemHook.register(List.of());
    }

    /** Recovers {@code path}, which may be a glob pattern, and the directories above it. */
    public static void recoverPattern(Path path, Configuration configuration) throws IOException, InterruptedException {
        Swap.recover(path, configuration);
        FileSystem fileSystem = Locations.fileSystem(path, configuration);
        if (!isPattern(path.toString()) || fileSystem.exists(path)) {
            return;
        }
        // A directory that is in the middle of a swap matches no pattern, but its journal does.
        for (Path directory = path; isPattern(directory.toString()); directory = directory.getParent()) {
            FileStatus[] matches = fileSystem.globStatus(Swap.workFolder(directory));
            for (FileStatus work : matches == null ? new FileStatus[0] : matches) {
                recoverListed(DataFile.list(fileSystem, work.getPath()), configuration);
            }
        }
    }

    /** Recovers the directories whose journals are in {@code listing}. Returns whether there was one. */
    public static boolean recoverListed(List<DataFile> listing, Configuration configuration)
            throws IOException, InterruptedException {
        boolean changed = false;
        for (DataFile file : listing) {
            Path target = Swap.targetOf(file);
            changed |= target != null && Swap.recover(target, configuration);
        }
        return changed;
    }

    public static boolean isPattern(String path) {
        return path.matches("(?s).*[*?\\[{].*");
    }

    /** Spares nearly every local run the reading of Hadoop's configuration. */
    private static boolean hasWorkFolder(String address) throws IOException {
        Path path = Locations.real(new Path("file", null, address.replaceFirst("^file:/+", "/")));
        for (Path folder = path; folder.getParent() != null; folder = folder.getParent()) {
            File work = Locations.local(Swap.workFolder(folder));
            if (work.exists()) {
                return true;
            }
        }
        return false;
    }

    /** The program must not get a file system that was made before its own settings. */
    private static Configuration configuration() {
        Configuration configuration = new Configuration();
        for (String key : System.getProperties().stringPropertyNames()) {
            if (key.startsWith(HADOOP)) {
                configuration.set(key.substring(HADOOP.length()), System.getProperty(key));
            }
        }
        for (String scheme : List.of("file", "hdfs", "viewfs")) {
            configuration.setBoolean("fs." + scheme + ".impl.disable.cache", true);
        }
        return configuration;
    }
}
