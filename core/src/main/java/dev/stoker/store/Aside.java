package dev.stoker.store;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** Writes under another name, then renames into place: a reader finds the old content or the new, never a part. */
public final class Aside {
    private Aside() {}

    /** Creates a file or a folder at a path where there is nothing yet. */
    public interface Writer {
        void write(Path aside) throws IOException;
    }

    /** Replaces a file. The bytes reach the disk before the name does. */
    public static void write(Path target, byte[] bytes) throws IOException {
        create(target, aside -> {
            try (FileOutputStream out = new FileOutputStream(aside.toFile())) {
                out.write(bytes);
                out.getFD().sync();
            }
        });
    }

    /** Replaces a file, or creates a folder, with its parents. If {@code writer} fails, nothing has changed. */
    public static void create(Path target, Writer writer) throws IOException {
        Path aside = name(parentOf(target), target.getFileName().toString());
        try {
            writer.write(aside);
            rename(aside, target);
        } finally {
            delete(aside);
        }
    }

    /** A new hidden name in {@code folder}. */
    public static Path name(Path folder, String purpose) {
        long unique = ThreadLocalRandom.current().nextLong() ^ System.nanoTime();
        return folder.resolve("." + purpose + "." + Long.toHexString(unique) + ".part");
    }

    public static void rename(Path aside, Path target) throws IOException {
        parentOf(target);
        Files.move(aside, target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Deletes a file or a whole folder, if it is there. Links are not followed. */
    public static void delete(Path path) throws IOException {
        if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            Files.deleteIfExists(path);
            return;
        }
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }

    private static Path parentOf(Path target) throws IOException {
        Path parent = Objects.requireNonNull(target.toAbsolutePath().getParent());
        return Files.isDirectory(parent) ? parent : Files.createDirectories(parent);
    }
}
