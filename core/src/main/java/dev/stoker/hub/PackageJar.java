package dev.stoker.hub;

import dev.stoker.build.Archive;
import dev.stoker.build.Content;
import dev.stoker.build.SharedFiles;
import dev.stoker.functions.Functions;
import dev.stoker.project.Function;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.report.Amounts;
import dev.stoker.resolve.Library;
import dev.stoker.store.Aside;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/** Writes and unpacks a package's jar: classes and resources as in any jar, and its own folder beside them. */
public final class PackageJar {
    static final String PYTHON = "python";

    private static final long MOST_BYTES = 1_000_000_000;
    private static final int MOST_FILES = 100_000;

    private final Map<String, Content> entries = new TreeMap<>();
    private boolean hasScala;
    private boolean callsSpark;

    /**
     * @param compiled jars, unrelocated; of two with one entry, the last counts
     * @param module the generated Python module, which the shared ones may import
     * @param work an empty folder, which must last until {@link #write}
     */
    public PackageJar(Project project, List<Path> compiled, SharedFiles files, @Nullable Path module, Path work)
            throws IOException {
        for (Path jar : compiled) {
            addCompiled(jar, files, work);
        }
        String python = SharedFiles.FOLDER + PYTHON + "/";
        files.modules().forEach((path, file) -> entries.put(python + path, new Content.Copied(file)));
        if (module != null && !files.modules().isEmpty()) {
            entries.put(python + Functions.moduleName(project) + ".py", new Content.Copied(module));
        }
        entries.put(SharedFiles.FOLDER + Project.MANIFEST, new Content.Generated(manifest(project)));
    }

    private void addCompiled(Path jar, SharedFiles files, Path work) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = entry.getName();
                boolean isClass = name.endsWith(".class");
                if (name.startsWith(SharedFiles.FOLDER) || !(isClass || files.hasResource(name))) {
                    continue;
                }
                Path copy = Aside.name(work, "entry");
                try (InputStream in = zip.getInputStream(entry)) {
                    Files.copy(in, copy);
                }
                entries.put(name, new Content.Copied(copy));
                if (isClass) {
                    String bytes = Files.readString(copy, StandardCharsets.ISO_8859_1);
                    // The name of an attribute, with its length, that scalac gives every top-level class.
                    hasScala |= bytes.contains("\1\0\10ScalaSig");
                    callsSpark |= bytes.contains("org/apache/spark/");
                }
            }
        }
    }

    /** A manifest with nothing but the functions, so that they are read and checked as a project's own are. */
    private static String manifest(Project project) throws IOException {
        StringBuilder text = new StringBuilder("[project]\n");
        text.append("name = " + JSON.std.asString(project.name()) + "\n");
        text.append("runtime = " + JSON.std.asString(project.runtime().value()) + "\n\n[functions]\n");
        for (Function function : project.functions()) {
            text.append(function.name() + " = { method = "
                    + JSON.std.asString(function.method().value()) + ", deterministic = " + function.deterministic()
                    + ", nulls = " + function.nulls() + " }\n");
        }
        return text.toString();
    }

    public List<String> names() {
        return List.copyOf(entries.keySet());
    }

    public boolean hasScala() {
        return hasScala;
    }

    public boolean callsSpark() {
        return callsSpark;
    }

    /** The same content gives the same bytes, by which a publish that is tried again knows its own jar. */
    public void write(Path target) throws IOException {
        long bytes = 0;
        for (Content content : entries.values()) {
            bytes += content instanceof Content.Copied copied ? Files.size(copied.file()) : 0;
        }
        if (bytes > MOST_BYTES || entries.size() > MOST_FILES) {
            throw tooLarge("the package")
                    .hint("move data out of the folders of code")
                    .exception();
        }
        try (Archive archive = new Archive(target)) {
            for (Map.Entry<String, Content> entry : entries.entrySet()) {
                archive.add(entry.getKey(), entry.getValue());
            }
        }
    }

    /** The package's own folder, unpacked where the project's {@code setup.py} finds it. It is made if need be. */
    static Path unpacked(Path root, Library library) throws IOException {
        Path folder = Packages.folderOf(root, library.sha256());
        try {
            if (!Files.exists(folder)) {
                StateFolder.create(root);
                Aside.create(folder, aside -> unpack(library, aside));
            }
        } catch (IOException failure) {
            // Another command may have made the same meanwhile.
            if (!Files.exists(folder)) {
                throw failure;
            }
        }
        return folder;
    }

    private static void unpack(Library library, Path folder) throws IOException {
        long room = MOST_BYTES;
        int files = 0;
        byte[] buffer = new byte[1 << 16];
        try (ZipFile zip = new ZipFile(library.file().toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = entry.getName();
                if (!name.startsWith(SharedFiles.FOLDER) || entry.isDirectory()) {
                    continue;
                }
                String inner = name.substring(SharedFiles.FOLDER.length());
                Path file = inner.contains("\0") || inner.contains("\\")
                        ? folder
                        : folder.resolve(inner).normalize();
                if (!file.startsWith(folder) || file.equals(folder)) {
                    throw invalid(library, "has an entry outside its folder: " + name)
                            .exception();
                }
                Files.createDirectories(file.getParent());
                files++;
                try (InputStream in = zip.getInputStream(entry);
                        OutputStream out = Files.newOutputStream(file)) {
                    // The sizes that an archive states need not be true.
                    for (int count = 0; count >= 0; count = in.read(buffer)) {
                        room -= count;
                        if (room < 0 || files > MOST_FILES) {
                            throw tooLarge("package `" + library.coordinates() + "`")
                                    .hint("use another version of it")
                                    .exception();
                        }
                        out.write(buffer, 0, count);
                    }
                }
            }
        }
        if (!Files.isRegularFile(folder.resolve(Project.MANIFEST))) {
            throw invalid(library, "has no list of its functions").exception();
        }
    }

    static Diagnostic invalid(Library library, String fault) {
        return Diagnostic.of(HubError.INVALID_PACKAGE, "package `" + library.coordinates() + "` " + fault)
                .hint("tell its publisher, and use another version");
    }

    private static Diagnostic tooLarge(String subject) {
        return Diagnostic.of(
                HubError.PACKAGE_TOO_LARGE,
                subject + " holds more than " + Amounts.bytes(MOST_BYTES) + " or " + MOST_FILES + " files");
    }
}
