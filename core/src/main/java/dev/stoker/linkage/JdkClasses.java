package dev.stoker.linkage;

import dev.stoker.runtime.Jdk;
import dev.stoker.store.Cache;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The classes of the JDK that runs Spark, which is seldom Stoker's own. Opening its image takes longer than checking an
 * edit, so what has been read from it is kept in the cache.
 */
final class JdkClasses implements Closeable {
    private final Jdk jdk;
    private final Path copies;
    private @Nullable Lines modules;
    private @Nullable FileSystem image;

    JdkClasses(Jdk jdk, Cache cache) {
        this.jdk = jdk;
        this.copies = Stored.in(cache, "jdks");
    }

    boolean hasPackage(String folder) {
        return !modules().get(folder).isEmpty();
    }

    /** A class of one of its packages, or null if it has no such class. */
    byte @Nullable [] read(String name) {
        Path copy = copyOf(name + Names.CLASS);
        try {
            if (Stored.exists(copy)) {
                return Files.readAllBytes(copy);
            }
            Path file = image().getPath(
                            "/modules", modules().get(Names.folderOf(name)).getFirst(), name + Names.CLASS);
            if (!Files.exists(file)) {
                return null;
            }
            byte[] bytes = Files.readAllBytes(file);
            if (Files.isWritable(copies)) {
                Stored.write(copy, bytes);
            }
            return bytes;
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** The module of each package. */
    private synchronized Lines modules() {
        try {
            if (modules == null) {
                Path copy = copyOf("packages");
                modules = Stored.exists(copy) ? Lines.read(copy) : listPackages(copy);
            }
            return modules;
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private Lines listPackages(Path copy) throws IOException {
        List<String> lines = new ArrayList<>();
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(image().getPath("/modules"))) {
            for (Path folder : folders) {
                ModuleDescriptor module =
                        ModuleDescriptor.read(ByteBuffer.wrap(Files.readAllBytes(folder.resolve("module-info.class"))));
                for (String name : module.packages()) {
                    lines.add(name.replace('.', '/') + '\t' + module.name());
                }
            }
        }
        Lines listed = Lines.EMPTY.with(lines);
        if (copies.toFile().mkdirs() || Files.isWritable(copies)) {
            listed.write(copy);
        }
        return listed;
    }

    private Path copyOf(String name) {
        return copies.resolve(Stored.key(jdk + " " + name));
    }

    private synchronized FileSystem image() throws IOException {
        if (image == null) {
            image = FileSystems.newFileSystem(
                    URI.create("jrt:/"), Map.of("java.home", jdk.home().toString()));
        }
        return image;
    }

    @Override
    public synchronized void close() throws IOException {
        if (image != null) {
            image.close();
        }
    }
}
