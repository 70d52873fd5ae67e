package dev.stoker.linkage;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.resolve.ResolveError;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Jars in class-path order. An index says which have a package or a service file, so few are ever opened. */
final class Jars implements Closeable {
    private static final int MOST_ENTRY_BYTES = 64 << 20;

    private final List<Path> files;
    private final Lines index;
    private final Runtime.Version java;
    private final Map<String, List<Path>> holders = new ConcurrentHashMap<>();
    private final Map<Path, JarFile> opened = new ConcurrentHashMap<>();

    private Jars(List<Path> files, Lines index, int java) {
        this.files = files;
        this.java = Runtime.Version.parse(Integer.toString(java));
        this.index = index;
    }

    /** For a few small jars, whose index is not worth keeping. */
    static Jars of(List<Path> files, int java) throws IOException {
        List<String> lines = new ArrayList<>();
        for (int number = 0; number < files.size(); number++) {
            lines.addAll(index(files.get(number), number));
        }
        return new Jars(files, Lines.EMPTY.with(lines), java);
    }

    /** The index is made if {@code indexFile} does not exist yet. */
    static Jars indexed(List<Path> files, Path indexFile, int java) throws IOException {
        if (Stored.exists(indexFile)) {
            return new Jars(files, Lines.read(indexFile), java);
        }
        List<String> lines = new ArrayList<>();
        Parallel.over(files, number -> index(files.get(number), number)).forEach(lines::addAll);
        Lines index = Lines.EMPTY.with(lines);
        index.write(indexFile);
        return new Jars(files, index, java);
    }

    private static List<String> index(Path file, int number) throws IOException {
        Set<String> keys = new HashSet<>();
        try (ZipFile zip = new ZipFile(file.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = entry.getName();
                String type = Names.classOf(name);
                if (type != null) {
                    keys.add(Names.folderOf(type));
                } else if (name.startsWith(Names.SERVICES) && !entry.isDirectory()) {
                    keys.add(name);
                }
            }
        }
        List<String> lines = new ArrayList<>();
        for (String key : keys) {
            lines.add(key + '\t' + number);
            if (key.startsWith(Names.SERVICES)) {
                lines.add(Names.SERVICES + '\t' + key.substring(Names.SERVICES.length()));
            }
        }
        return lines;
    }

    List<Path> files() {
        return files;
    }

    /** The interfaces, with dots, for which some jar has a service file. */
    List<String> services() {
        return index.get(Names.SERVICES);
    }

    /** The jars that have classes in a package, or that have a service file. */
    List<Path> holding(String folderOrService) {
        List<Path> known = holders.get(folderOrService);
        if (known != null) {
            return known;
        }
        List<Integer> numbers = new ArrayList<>();
        for (String number : index.get(folderOrService)) {
            numbers.add(Integer.valueOf(number));
        }
        Collections.sort(numbers);
        List<Path> found = new ArrayList<>();
        for (int number : numbers) {
            found.add(files.get(number));
        }
        holders.put(folderOrService, found);
        return found;
    }

    /** The first jar that has a class. */
    @Nullable
    Path find(String className) {
        for (Path file : holding(Names.folderOf(className))) {
            if (open(file).getEntry(className + Names.CLASS) != null) {
                return file;
            }
        }
        return null;
    }

    /** An entry as Spark's Java sees it, which in a Multi-Release jar depends on its version. */
    byte[] read(Path file, String name) {
        JarFile jar = open(file);
        try {
            return read(jar, jar.getEntry(name));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** A jar's files. Of two with one name, which shaded jars have, it is the one that a class loader gets. */
    static Collection<ZipEntry> filesOf(ZipFile zip) {
        Map<String, ZipEntry> files = new LinkedHashMap<>();
        for (ZipEntry entry : Collections.list(zip.entries())) {
            if (!entry.isDirectory() && files.put(entry.getName(), entry) != null) {
                files.put(entry.getName(), zip.getEntry(entry.getName()));
            }
        }
        return files.values();
    }

    static byte[] read(ZipFile zip, ZipEntry entry) throws IOException {
        if (entry.getSize() > MOST_ENTRY_BYTES) {
            throw Diagnostic.of(
                            ResolveError.INVALID_JAR,
                            entry.getName() + " in " + zip.getName() + " expands to more than 64 MiB")
                    .hint("no class is that large: use another jar, or `exclude` this one")
                    .exception();
        }
        try (InputStream in = zip.getInputStream(entry)) {
            byte[] bytes = new byte[(int) entry.getSize()];
            in.readNBytes(bytes, 0, bytes.length);
            return bytes;
        }
    }

    JarFile open(Path file) {
        JarFile known = opened.get(file);
        return known != null ? known : openOnce(file);
    }

    private synchronized JarFile openOnce(Path file) {
        try {
            JarFile jar = opened.get(file);
            if (jar == null) {
                jar = new JarFile(file.toFile(), false, ZipFile.OPEN_READ, java);
                opened.put(file, jar);
            }
            return jar;
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    @Override
    public void close() throws IOException {
        for (JarFile jar : opened.values()) {
            jar.close();
        }
        opened.clear();
    }
}
