package dev.stoker.compiler;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.FileStamp;
import dev.stoker.protocol.Location;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The files of a tree as they are now. Each source is read once, so what is compiled is what was fingerprinted. */
final class SourceTree {
    /** By file name, relative to the project's root. */
    final NavigableMap<String, Source> sources = new TreeMap<>();
    /** By name in the jar. The first folder that has a name wins. */
    final NavigableMap<String, Path> resources = new TreeMap<>();

    private final NavigableMap<String, String> stamps = new TreeMap<>();

    record Source(String file, String text, String digest) {
        boolean isScala() {
            return file.endsWith(".scala");
        }
    }

    SourceTree(Path root, List<String> folders) throws IOException {
        for (String name : folders) {
            Path folder = Path.of(name);
            Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new Walk(root, folder));
        }
    }

    boolean hasScala() {
        return sources.values().stream().anyMatch(Source::isScala);
    }

    /** Changes when any source file does. */
    String sourcesDigest() {
        return Digest.of(sources.values().stream()
                .map(source -> source.file() + source.digest())
                .toList()
                .toString());
    }

    /** Changes when any file does. Resources can be large, so they count by their {@link FileStamp}. */
    String fingerprint() {
        return stamps.toString();
    }

    private final class Walk extends SimpleFileVisitor<Path> {
        private final Path root;
        private final Path folder;

        Walk(Path root, Path folder) {
            this.root = root;
            this.folder = folder;
        }

        @Override
        public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
            return isHidden(inner) && !inner.equals(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
            String name = root.relativize(file).toString();
            if (!attributes.isRegularFile() || isHidden(file) || file.endsWith("module-info.java")) {
                return FileVisitResult.CONTINUE;
            }
            if (name.endsWith(".java") || name.endsWith(".scala")) {
                String text = read(file, name);
                Source source = new Source(name, text, Digest.of(text));
                sources.put(name, source);
                stamps.put(name, source.digest());
            } else {
                resources.putIfAbsent(folder.relativize(file).toString(), file);
                stamps.put(name, FileStamp.read(file));
            }
            return FileVisitResult.CONTINUE;
        }
    }

    private static boolean isHidden(Path path) {
        return path.getFileName().toString().startsWith(".");
    }

    private static String read(Path file, String name) throws IOException {
        try {
            String text = Files.readString(file);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException notUtf8) {
            throw Diagnostic.of(CompileError.COMPILE, "this source file is not UTF-8 text")
                    .at(new Location(name, 0))
                    .hint("save it as UTF-8")
                    .exception();
        }
    }
}
