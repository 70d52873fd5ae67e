package dev.stoker.maven;

import dev.stoker.store.Cache;
import java.nio.file.Path;

/** A jar of a repository, pinned to its content. */
public record Jar(Coordinates coordinates, long size, String sha256) {
    public String fileName() {
        return coordinates.fileName();
    }

    /** Where the cache keeps it. */
    public Path in(Cache cache) {
        return cache.jar(sha256, fileName());
    }

    public boolean isIn(Cache cache) {
        return Cache.isWhole(in(cache), size);
    }
}
