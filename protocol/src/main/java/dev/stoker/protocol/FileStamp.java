package dev.stoker.protocol;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Identifies the content of a file without reading it. Size and mtime are not enough, since reproducible archives give
 * every version of a file the same mtime. No program can set the ctime.
 */
public final class FileStamp {
    private FileStamp() {}

    /** Returns a token without whitespace that changes whenever {@code file} is written, replaced or deleted. */
    public static String read(Path file) throws IOException {
        if (!Files.exists(file)) {
            return "absent";
        }
        String names = file.getFileSystem().supportedFileAttributeViews().contains("unix")
                ? "unix:size,lastModifiedTime,ctime,ino"
                : "size,lastModifiedTime,creationTime";
        Map<String, Object> attributes = new TreeMap<>(Files.readAttributes(file, names));
        StringBuilder stamp = new StringBuilder();
        for (Object value : attributes.values()) {
            stamp.append('@').append(value instanceof FileTime time ? time.to(TimeUnit.NANOSECONDS) : value);
        }
        return stamp.toString();
    }
}
