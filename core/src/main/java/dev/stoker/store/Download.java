package dev.stoker.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A whole file in the cache's scratch folder. Closing it deletes it, unless it was renamed into place. */
public record Download(Path file, long size, String sha256) implements AutoCloseable {
    /** The hash that Maven repositories publish. */
    public String sha1() throws IOException {
        return Sha256.hash(Sha256.digest("SHA-1"), file);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(file);
    }
}
