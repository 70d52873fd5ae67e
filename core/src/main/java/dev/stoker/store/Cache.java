package dev.stoker.store;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The folder of downloads. Several processes may use it at once: a file in its place is always whole. */
public final class Cache {
    /** Longer than the tick of any file system's clock. */
    private static final Duration SETTLED = Duration.ofSeconds(2);

    private final Path root;
    private final Map<String, String> environment;

    private Cache(Path root, Map<String, String> environment) {
        this.root = root.toAbsolutePath().normalize();
        this.environment = environment;
    }

    /** {@code $STOKER_CACHE_DIR}, or else a folder in the platform's user cache folder. */
    public static Cache locate(Map<String, String> environment) {
        Path chosen = path(environment, "STOKER_CACHE_DIR");
        return new Cache(chosen != null ? chosen : userCaches(environment).resolve("stoker"), environment);
    }

    private static Path userCaches(Map<String, String> environment) {
        String system = System.getProperty("os.name");
        if (system.startsWith("Mac")) {
            return userHome(environment).resolve("Library/Caches");
        }
        Path named = path(environment, system.startsWith("Windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
        return named != null && named.isAbsolute()
                ? named
                : userHome(environment).resolve(".cache");
    }

    private static Path userHome(Map<String, String> environment) {
        Path home = path(environment, "HOME");
        return home != null ? home : Path.of(System.getProperty("user.home"));
    }

    private static @Nullable Path path(Map<String, String> environment, String variable) {
        String value = environment.get(variable);
        return value == null || value.isEmpty() ? null : Path.of(value);
    }

    public Path root() {
        return root;
    }

    /** The home of the user whose cache this is. */
    public Path userHome() {
        return userHome(environment);
    }

    /** The variables that it was located by. */
    public Map<String, String> environment() {
        return environment;
    }

    /** The program of this name on the {@code PATH} of those variables, or null. A relative folder does not count. */
    public @Nullable Path onPath(String name) {
        return onPath(name, environment);
    }

    public static @Nullable Path onPath(String name, Map<String, String> environment) {
        for (String folder : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            Path file = Path.of(folder, name);
            if (file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file)) {
                return file;
            }
        }
        return null;
    }

    /** Where the jar with this content and name is, once it has been added. */
    public Path jar(String sha256, String fileName) {
        return entry("jars-v1", sha256).resolve(fileName);
    }

    /** The place of one thing among those of its kind, which now counts as used, so that a {@link Pruning} spares it. */
    public Path entry(String kind, String name) {
        return used(root.resolve(kind).resolve(name));
    }

    /** A cache that cannot be written cannot be pruned either. */
    public static Path used(Path entry) {
        File file = entry.toFile();
        long last = file.lastModified();
        long now = System.currentTimeMillis();
        if (last > 0 && last < now - Pruning.PRECISION.toMillis()) {
            file.setLastModified(now);
        }
        return entry;
    }

    /** That jar as a class path needs it: a copy, if Java would refuse the headers of the original. */
    public Path usableJar(String sha256, String fileName) {
        Path jar = jar(sha256, fileName);
        return mended(jar).toFile().exists() ? mended(jar) : jar;
    }

    private static Path mended(Path jar) {
        return jar.resolveSibling("mended").resolve(jar.getFileName());
    }

    /** Whether {@code file} is there and has this size. It is not read. */
    public static boolean isWhole(Path file, long size) {
        // File.length is 0 for a missing file, and no jar is empty.
        return size > 0 && file.toFile().length() == size;
    }

    /** Renames a verified file into place. A jar that is there already stays untouched, since a JVM may be using it. */
    public Path add(Download download, String fileName) throws IOException {
        Path jar = jar(download.sha256(), fileName);
        if (!isWhole(jar, download.size())) {
            if (!Archives.opens(download.file()) && Archives.isJar(download.file())) {
                Archives.mend(download.file(), mended(jar));
            }
            Aside.rename(download.file(), jar);
        }
        return jar;
    }

    /** Where a small file of a repository, such as a POM, is kept. */
    public Path copyOf(Remote remote, String path) {
        return root.resolve("repositories-v1")
                .resolve(Sha256.of(remote.base().toString()).substring(0, 16))
                .resolve(path);
    }

    /** The folder for work in progress. It is on the same file system as the rest. */
    public Path scratch() throws IOException {
        return Files.createDirectories(root.resolve("scratch"));
    }

    /** The content of a jar that was copied in. */
    public record Copy(String sha256, long size) {}

    /**
     * Copies a jar of the user's into the cache, unless that was done since it last changed.
     *
     * @throws ZipException if it is not a jar
     */
    public Copy addCopy(Path file) throws IOException {
        String name = file.getFileName().toString();
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        // A reproducible build can give a new jar the size and modification time of the old one, but not its ctime.
        Object changed = file.getFileSystem().supportedFileAttributeViews().contains("unix")
                ? Files.getAttribute(file, "unix:ctime")
                : attributes.lastModifiedTime();
        Instant changedAt = ((FileTime) changed).toInstant();
        String state =
                file + " " + attributes.fileKey() + " " + attributes.size() + " " + changedAt.toEpochMilli() + " ";
        Path stamp = root.resolve("stamps-v1")
                .resolve(Integer.toHexString(file.toString().hashCode()));
        String stamped = Files.exists(stamp) ? Files.readString(stamp) : "";
        if (stamped.startsWith(state)) {
            Copy known = new Copy(stamped.substring(state.length()), attributes.size());
            if (isWhole(jar(known.sha256(), name), known.size())) {
                return known;
            }
        }
        boolean settled = changedAt.plus(SETTLED).isBefore(Instant.now());
        Path copy = Aside.name(scratch(), name);
        try {
            Files.copy(file, copy);
            if (!Archives.isJar(copy)) {
                throw new ZipException("not a zip archive");
            }
            Download download = new Download(copy, Files.size(copy), Sha256.of(copy));
            add(download, name);
            if (settled) {
                Aside.write(stamp, (state + download.sha256()).getBytes(StandardCharsets.UTF_8));
            }
            return new Copy(download.sha256(), download.size());
        } finally {
            Files.deleteIfExists(copy);
        }
    }
}
