package dev.stoker.driver.sql.storage;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.jspecify.annotations.Nullable;

/**
 * A file that a listing found.
 *
 * @param name its path from the listed folder, with {@code /} between the parts
 */
public record DataFile(URI uri, String name, long size) implements Serializable {
    /** Every file at or under {@code root}, hidden ones too, in the order of their names. */
    public static List<DataFile> list(FileSystem fileSystem, Path root) throws IOException {
        List<DataFile> files = new ArrayList<>();
        if (Locations.isLocal(root)) {
            // Hadoop's recursive listing starts a process for each local file, to learn its owner.
            walk(fileSystem, root, root, files);
        } else if (fileSystem.exists(root)) {
            for (RemoteIterator<LocatedFileStatus> all = fileSystem.listFiles(root, true); all.hasNext(); ) {
                files.add(of(all.next(), root));
            }
        }
        files.sort(Comparator.comparing(DataFile::name));
        return List.copyOf(files);
    }

    private static void walk(FileSystem fileSystem, Path folder, Path root, List<DataFile> files) throws IOException {
        for (FileStatus child : Locations.children(fileSystem, folder)) {
            if (child.isDirectory()) {
                walk(fileSystem, child.getPath(), root, files);
            } else {
                files.add(of(child, root));
            }
        }
    }

    private static DataFile of(FileStatus status, Path root) {
        String name = Locations.relative(root, status.getPath());
        return new DataFile(
                status.getPath().toUri(), name.isEmpty() ? status.getPath().getName() : name, status.getLen());
    }

    public Path path() {
        return new Path(uri);
    }

    /** The part of the name before its last slash. */
    public String folder() {
        return name.substring(0, Math.max(0, name.lastIndexOf('/')));
    }

    public String baseName() {
        return name.substring(name.lastIndexOf('/') + 1);
    }

    /** Whether Spark passes over this file when it reads the folder. */
    public boolean isHidden() {
        for (String part : name.split("/")) {
            if (part.startsWith(".") || (part.startsWith("_") && !part.contains("=")) || part.endsWith("._COPYING_")) {
                return true;
            }
        }
        return false;
    }

    /** The values in the names of its folders, as in {@code day=2027-01-01}. */
    public Map<String, @Nullable String> partitions() {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (String part : folder().split("/")) {
            int equals = part.indexOf('=');
            if (equals > 0) {
                String value = part.substring(equals + 1);
                values.put(
                        ExternalCatalogUtils.unescapePathName(part.substring(0, equals)),
                        value.equals("__HIVE_DEFAULT_PARTITION__")
                                ? null
                                : ExternalCatalogUtils.unescapePathName(value));
            }
        }
        return values;
    }

    /** The file as messages name it. */
    public String shown() {
        return Locations.shown(path());
    }
}
