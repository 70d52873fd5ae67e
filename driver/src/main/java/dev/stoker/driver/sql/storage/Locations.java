package dev.stoker.driver.sql.storage;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Where an address really leads. */
public final class Locations {
    private Locations() {}

    /** The absolute path of an address. */
    public static Path qualified(String address, Configuration configuration) throws IOException {
        // Hadoop takes all before the first colon for a scheme, even in `out-10:30`.
        boolean uri = address.matches("(?s)[A-Za-z][A-Za-z0-9+.-]*:/.*");
        Path path = new Path(uri || address.startsWith("/") ? address : "./" + address);
        return path.getFileSystem(configuration).makeQualified(path);
    }

    /** The path without symbolic links, whether or not it exists yet. */
    public static Path real(Path path) throws IOException {
        if (!isLocal(path)) {
            return path;
        }
        java.nio.file.Path local = local(path).toPath();
        java.nio.file.Path existing = local;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        java.nio.file.Path rest = existing.relativize(local);
        if (Files.notExists(existing)) {
            // A link to an output that is not written yet, or is in the middle of a swap.
            java.nio.file.Path target = existing.resolveSibling(Files.readSymbolicLink(existing));
            return real(new Path("file", null, target.resolve(rest).toString()));
        }
        return new Path("file", null, existing.toRealPath().resolve(rest).toString());
    }

    /** The project's root. */
    public static Path project() throws IOException {
        return real(new Path("file", null, System.getProperty("user.dir")));
    }

    /** Whether {@code inner} is {@code outer} or lies under it. */
    public static boolean holds(Path outer, Path inner) {
        for (Path path = inner; path != null; path = path.getParent()) {
            if (path.equals(outer)) {
                return true;
            }
        }
        return false;
    }

    /** The way from a folder to a path that it holds. */
    public static String relative(Path folder, Path inner) {
        String rest = inner.toUri().getPath().substring(folder.toUri().getPath().length());
        return rest.startsWith("/") ? rest.substring(1) : rest;
    }

    /** Unlike Hadoop's own constructor, this takes a colon for part of a name. */
    public static Path child(Path folder, String name) {
        return name.isEmpty() ? folder : new Path(folder, new Path(null, null, "./" + name));
    }

    /** A path as messages name it: from the project's root, when it lies there. */
    public static String shown(Path path) {
        if (!isLocal(path)) {
            return path.toString();
        }
        String root = System.getProperty("user.dir") + "/";
        String text = path.toUri().getPath();
        return text.startsWith(root) ? text.substring(root.length()) : text;
    }

    /** A path's file system without its checksum layer, so that checksum files are listed and moved as any other. */
    public static FileSystem fileSystem(Path path, Configuration configuration) throws IOException {
        FileSystem fileSystem = path.getFileSystem(configuration);
        return fileSystem instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : fileSystem;
    }

    /** What a folder holds, which is nothing if it is absent. */
    static List<FileStatus> children(FileSystem fileSystem, Path folder) throws IOException {
        try {
            return List.of(fileSystem.listStatus(folder));
        } catch (FileNotFoundException absent) {
            return List.of();
        }
    }

    public static boolean isLocal(Path path) {
        return "file".equals(path.toUri().getScheme());
    }

    public static File local(Path path) {
        return new File(path.toUri().getPath());
    }
}
