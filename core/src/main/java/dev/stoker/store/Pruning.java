package dev.stoker.store;

import dev.stoker.protocol.Lease;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Measures the cache, and deletes from it what has not been used for a while. A command holds a lease while it lasts, and
 * nothing that has been used since the oldest of those began is deleted.
 */
public final class Pruning {

    /** The end of a hint, for a failure that a damaged file in the cache could cause. */
    public static final String MEND = "`stoker cache prune --all` mends a damaged cache";

    /** An entry's time of use is renewed no more often. */
    static final Duration PRECISION = Duration.ofMinutes(1);

    private static final String COMMANDS = "commands";
    private static final String TURN = "prune.lease";

    /**
     * A folder of the cache.
     *
     * @param timed whether each entry has its time of use. The others are small, and go only when all does
     */
    private record Kind(String name, String folder, boolean timed) {}

    /** Runtimes come first, since they share their files with jars. */
    private static final List<Kind> KINDS = List.of(
            new Kind("runtimes", "runtimes-v1", true),
            new Kind("libraries", "jars-v1", true),
            new Kind("repaired libraries", "linkage-v2/jars", true),
            new Kind("python", "python-v1", true),
            new Kind("class archives", "archives-v1", true),
            new Kind("cluster parcels", "parcels-v1", true),
            new Kind("checks", "linkage-v2/repairs", false),
            new Kind("checks", "linkage-v2/indexes", false),
            new Kind("checks", "linkage-v2/alternatives", false),
            new Kind("checks", "linkage-v2/jdks", false),
            new Kind("POMs", "repositories-v1", false),
            new Kind("hub packages", "packages-v1", false),
            new Kind("checks", "stamps-v1", false),
            new Kind("tools", "sqlite-v1", false),
            new Kind("tools", "maven-v1", false),
            new Kind("tools", "test-tools-v1", false));

    private final Cache cache;
    private final Set<Object> counted = new HashSet<>();

    /** So many entries, whose files take so many bytes. A file with two names counts once. */
    public record Amount(long entries, long bytes) {
        public Amount plus(Amount other) {
            return new Amount(entries + other.entries, bytes + other.bytes);
        }
    }

    private Pruning(Cache cache) {
        this.cache = cache;
    }

    /** Keeps what this command uses from being pruned, until it is closed. Null if the cache cannot be written. */
    public static @Nullable Closeable use(Cache cache) {
        try {
            Path folder = cache.root().resolve(COMMANDS);
            Path file = Aside.name(Files.isDirectory(folder) ? folder : Files.createDirectories(folder), "command");
            Lease lease = Lease.acquire(file, () -> {});
            if (Lease.isHeld(cache.root().resolve(TURN))) {
                Lease.acquire(cache.root().resolve(TURN), () -> {}).close();
            }
            return () -> {
                lease.close();
                Files.deleteIfExists(file);
            };
        } catch (IOException readOnly) {
            return null;
        }
    }

    /** By kind. */
    public static Map<String, Amount> measure(Cache cache) throws IOException {
        Pruning pruning = new Pruning(cache);
        Map<String, Amount> amounts = new LinkedHashMap<>();
        for (Kind kind : KINDS) {
            amounts.merge(kind.name, pruning.amountOf(pruning.entries(kind)), Amount::plus);
        }
        return amounts;
    }

    /** Deletes what has been unused for so long, or with {@code dryRun} only counts it. Zero means all that is not in use. */
    public static Amount prune(Cache cache, Duration unused, boolean dryRun) throws IOException {
        Pruning pruning = new Pruning(cache);
        Path bin = Files.createDirectory(Aside.name(cache.scratch(), "pruned"));
        try {
            // Commands wait for as long as the renames take, and not for the deleting.
            Lease turn = Lease.acquire(cache.root().resolve(TURN), () -> {});
            List<Path> doomed;
            try (turn) {
                doomed = pruning.unused(unused);
                for (int index = 0; index < doomed.size() && !dryRun; index++) {
                    doomed.set(index, Files.move(doomed.get(index), bin.resolve(Integer.toString(index))));
                }
            }
            pruning.counted.clear();
            return pruning.amountOf(doomed);
        } finally {
            Aside.delete(bin);
        }
    }

    private List<Path> unused(Duration unused) throws IOException {
        long oldestCommand = oldestCommand();
        long limit = Math.min(System.currentTimeMillis() - unused.toMillis(), oldestCommand - 2 * PRECISION.toMillis());
        boolean everything = unused.isZero() && oldestCommand == Long.MAX_VALUE;
        List<Path> doomed = new ArrayList<>();
        for (Kind kind : KINDS) {
            for (Path entry : entries(kind)) {
                boolean old = everything || (kind.timed && entry.toFile().lastModified() < limit);
                if (old && !isBeingMade(entry) && !(kind.folder.equals("jars-v1") && isOfKeptRuntime(entry))) {
                    doomed.add(entry);
                } else if (kind.folder.equals("runtimes-v1")) {
                    amountOf(List.of(entry));
                }
            }
        }
        return doomed;
    }

    /** A process of its own, which is no command, makes a class archive. */
    private static boolean isBeingMade(Path entry) throws IOException {
        return entry.toString().endsWith(".work")
                && Lease.isHeld(Path.of(entry.toString().replaceFirst("work$", "lock")));
    }

    private boolean isOfKeptRuntime(Path entry) throws IOException {
        for (Path file : children(entry)) {
            if (counted.contains(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey())) {
                return true;
            }
        }
        return false;
    }

    /** When the oldest command that still runs began, or else the end of time. */
    private long oldestCommand() throws IOException {
        long oldest = Long.MAX_VALUE;
        for (Path file : children(cache.root().resolve(COMMANDS))) {
            long began = file.toFile().lastModified();
            if (Lease.isHeld(file)) {
                oldest = began == 0 ? oldest : Math.min(oldest, began);
            } else if (began < System.currentTimeMillis() - PRECISION.toMillis()) {
                Files.deleteIfExists(file);
            }
        }
        return oldest;
    }

    /** Lock files stay, since two processes must never lock two files of one name. */
    private List<Path> entries(Kind kind) {
        return children(cache.root().resolve(kind.folder)).stream()
                .filter(entry ->
                        !entry.toString().endsWith("lease") && !entry.toString().endsWith(".lock"))
                .toList();
    }

    private static List<Path> children(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? List.of() : Stream.of(names).map(folder::resolve).toList();
    }

    private Amount amountOf(List<Path> entries) throws IOException {
        long[] bytes = {0};
        for (Path entry : entries) {
            Files.walkFileTree(entry, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    bytes[0] += counted.add(attributes.fileKey()) ? attributes.size() : 0;
                    return FileVisitResult.CONTINUE;
                }

                /* Another command may be renaming it. */
                @Override
                public FileVisitResult visitFileFailed(Path file, IOException gone) {
                    return FileVisitResult.CONTINUE;
                }
            });
        }
        return new Amount(entries.size(), bytes[0]);
    }
}
