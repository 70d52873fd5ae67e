package dev.stoker.driver.sql.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** Detects the logs that decide which files of a directory hold its rows. */
public final class TableLogs {
    /** The log of a Structured Streaming file sink. Its files have an ordinary format. */
    public static final String STREAMING_LOG = "_spark_metadata";

    static final String HIVE_ACID_FORMAT = "Hive ACID";

    /** The path of a file of a Hive ACID table. Its log is in the metastore. */
    private static final Pattern HIVE_ACID =
            Pattern.compile("/(?:base_\\d{7,}|(?:delete_)?delta_\\d{7,}_\\d{7,}(?:_\\d+)?)(?:_v\\d+)?"
                    + "/(?:bucket_\\d+|\\d{6}_\\d+|_orc_acid_version)[^/]*$");

    private static final List<Layout> LAYOUTS = List.of(
            new Layout(Formats.DELTA, "_delta_log", null),
            new Layout("hudi", ".hoodie", null),
            new Layout(Formats.ICEBERG, "metadata", "(v\\d+|\\d+-[0-9a-f-]{36})(\\.gz)?\\.metadata\\.json(\\.gz)?"),
            new Layout("paimon", "schema", "schema-\\d+"),
            new Layout("lance", "_versions", "\\d+\\.manifest"));

    /** @param filePattern a file that {@code directory} must hold, or null if its name is proof enough */
    private record Layout(
            String format, String directory, @Nullable String filePattern) {
        boolean isLogFile(String name) {
            return filePattern == null || name.matches(filePattern);
        }
    }

    /** A table that a listing reaches into. */
    record Table(String format, Path root) {}

    private TableLogs() {}

    /** Returns the format whose log is in {@code directory}, or null. */
    static @Nullable String findFormat(FileSystem fileSystem, Path directory) throws IOException {
        try {
            for (Layout layout : LAYOUTS) {
                Path log = new Path(directory, layout.directory());
                if (layout.filePattern() == null ? fileSystem.exists(log) : hasLogFile(fileSystem, log, layout)) {
                    return layout.format();
                }
            }
            return null;
        } catch (AccessDeniedException | AccessControlException unreadableAncestor) {
            return null;
        }
    }

    private static boolean hasLogFile(FileSystem fileSystem, Path log, Layout layout) throws IOException {
        for (FileStatus file : Locations.children(fileSystem, log)) {
            if (layout.isLogFile(file.getPath().getName())) {
                return true;
            }
        }
        return false;
    }

    /** Returns the table that {@code file} proves to exist, or null. */
    static @Nullable Table findTable(DataFile file) {
        String directory = "/" + file.folder();
        for (Layout layout : LAYOUTS) {
            if (directory.endsWith("/" + layout.directory()) && layout.isLogFile(file.baseName())) {
                return new Table(layout.format(), file.path().getParent().getParent());
            }
        }
        String path = file.uri().getPath();
        Matcher acid = HIVE_ACID.matcher(path);
        return acid.find() ? new Table(HIVE_ACID_FORMAT, file.path().getParent().getParent()) : null;
    }

    /** Returns the directory of the streaming sink that is or contains {@code path}, or null. */
    public static @Nullable Path findStreamingSink(FileSystem fileSystem, Path path) throws IOException {
        for (Path directory = path; directory.getParent() != null; directory = directory.getParent()) {
            try {
                if (fileSystem.exists(new Path(directory, STREAMING_LOG))) {
                    return directory;
                }
            } catch (AccessDeniedException | AccessControlException unreadableAncestor) {
                return null;
            }
        }
        return null;
    }

    /** Returns the directories of the streaming sinks whose logs are in {@code listing}. */
    public static List<Path> findStreamingSinks(List<DataFile> listing) {
        return listing.stream()
                .filter(file -> ("/" + file.folder()).endsWith("/" + STREAMING_LOG))
                .map(file -> file.path().getParent().getParent())
                .distinct()
                .toList();
    }
}
