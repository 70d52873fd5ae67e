package dev.stoker.adopt;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds and reads the user's files, within limits. */
final class UserFiles {
    static final int MOST_BYTES = 16 << 20;
    private static final int MOST_FILES = 1_000_000;
    private static final Set<String> NOT_SOURCES =
            Set.of("__pycache__", "node_modules", "site-packages", "metastore_db", "spark-warehouse");
    private static final Set<String> OUTPUT = Set.of("build", "dist", "target");

    private UserFiles() {}

    static String text(Path file, Location place) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return text(in, place);
        }
    }

    /** UTF-8, or the UTF-16 that PowerShell writes, with {@code \n} for every line end. */
    static String text(InputStream in, Location place) throws IOException {
        byte[] bytes = in.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw unreadable("this is larger than 16 MiB", place)
                    .hint("name a build file or a script, not data")
                    .exception();
        }
        boolean wide = bytes.length > 1 && bytes[0] + bytes[1] == -3 && bytes[0] < 0 && bytes[1] < 0;
        return new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8)
                .replace("\uFEFF", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    static Diagnostic unreadable(String fact, Location place) {
        return Diagnostic.of(ImportError.UNREADABLE_IMPORT, fact).at(place);
    }

    /** The files with such an ending, in order, but for hidden ones, virtual environments and the output of builds. */
    static List<Path> under(Path top, String... endings) throws IOException {
        Set<Path> found = new TreeSet<>();
        if (!Files.isDirectory(top)) {
            return List.of();
        }
        Files.walkFileTree(top.resolve("."), new SimpleFileVisitor<>() {
            private int seen;

            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                String name = folder.getFileName().toString();
                boolean foreign = (name.startsWith(".") && !name.equals("."))
                        || NOT_SOURCES.contains(name)
                        || (OUTPUT.contains(name) && folder.normalize().equals(top.resolve(name)))
                        || Files.exists(folder.resolve("pyvenv.cfg"))
                        || Files.exists(folder.resolve("conda-meta"));
                return foreign ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (++seen > MOST_FILES) {
                    throw unreadable("this folder holds more than a million files", new Location(top.toString(), 0))
                            .hint("import the folder that holds the code")
                            .exception();
                }
                String name = file.getFileName().toString();
                if (!name.startsWith(".") && Stream.of(endings).anyMatch(name::endsWith) && Files.isRegularFile(file)) {
                    found.add(file.normalize());
                }
                return FileVisitResult.CONTINUE;
            }

            /* A folder that cannot be listed, such as a container's volume, holds no code that could be run. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
                return FileVisitResult.CONTINUE;
            }
        });
        return List.copyOf(found);
    }

    /** A file's name without its last extension. */
    static String stem(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("\\.\\w+$", "");
    }
}
