package dev.stoker.build;

import dev.stoker.plan.Place;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.report.Amounts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers files that are to leave the machine: without litter, tests, data, and whatever looks like a secret. */
final class Selection {
    private static final long MOST_BYTES = 1_000_000_000;
    private static final long LARGEST_KEY = 64 * 1024;

    private static final List<String> LITTER_ENDINGS = List.of(".pyc", ".pyo", ".egg-info", ".dist-info", ".log", "~");
    private static final Set<String> LITTER =
            Set.of("__pycache__", "node_modules", "metastore_db", "spark-warehouse", "test", "tests", "conftest.py");
    /** Only at the top of a folder of imports: a package may have a part of such a name. */
    static final Set<String> BUILD_FILES = Set.of(
            "setup.py",
            "setup.cfg",
            "pyproject.toml",
            "pytest.ini",
            "requirements.txt",
            "MANIFEST.in",
            "MAVEN_COORDINATES",
            "pom.xml",
            "build",
            "dist",
            "target",
            "__init__.py");

    private static final List<String> JVM_FOLDERS = List.of("main/java", "main/scala", "main/resources");
    private static final List<String> SECRET_ENDINGS = List.of(".env", ".p12", ".pfx", ".jks", ".keystore", ".keytab");
    private static final Set<String> SECRET_NAMES = Set.of("secret", "secrets", "credentials");
    private static final List<String> KEY_ENDINGS = List.of(".pem", ".key", ".p8", ".json");

    /** By path in the archive. */
    final NavigableMap<String, Path> files = new TreeMap<>();
    /** Those that were left out because they look like secrets. */
    final Set<Path> secrets = new TreeSet<>();

    /** Folders that are gathered on their own, and so are passed over inside another. */
    final List<Path> folders = new ArrayList<>();

    /** No rule leaves these out. */
    final Set<Path> needed = new HashSet<>();

    private final Path root;
    private final String archive;
    private final Set<Path> data = new HashSet<>();
    private final List<Pattern> patterns = new ArrayList<>();
    private long bytes;

    /** {@code archive} is what messages call the result. */
    Selection(Path root, String archive, List<Data> declared) {
        this.root = root;
        this.archive = archive;
        for (Data each : declared) {
            Path local = new Place(root, each).local();
            if (local != null) {
                data.add(local);
                patterns.addAll(patternOf(each.address(), local));
            }
        }
    }

    /** For a path with globs or open placeholders, each of which stands for any part of one name. */
    private static List<Pattern> patternOf(String address, Path local) {
        String[] parts = local.toString().split("(?:[*?]|\\{[^{}]*}|\\[[^]]*])+", -1);
        // One that is open from its start says nothing of where the data is.
        return parts.length == 1 || address.startsWith("{")
                ? List.of()
                : List.of(Pattern.compile(String.join(
                        "[^/]*", Stream.of(parts).map(Pattern::quote).toList())));
    }

    /** Adds a file, or a folder's files, under {@code path}. With {@code byName}, one of {@link #folders} too. */
    void add(Path file, String path, boolean byName) throws IOException {
        add(file, path, byName, new ArrayList<>());
    }

    /** {@code above} has the real paths of the folders that lead here, since a link may lead back to one. */
    private void add(Path file, String path, boolean byName, List<Path> above) throws IOException {
        if (!needed.contains(file) && isUnwanted(file)) {
            return;
        }
        if (Files.isRegularFile(file)) {
            if (!needed.contains(file) && (hasSecretName(file) || holdsKey(file))) {
                secrets.add(file);
            } else if (files.putIfAbsent(path, file) == null) {
                count(file);
            }
        } else if (Files.isDirectory(file)
                && (byName || !folders.contains(file))
                && !above.contains(file.toRealPath())) {
            if (!needed.contains(file) && !isPackage(file) && hasSecretName(file)) {
                secrets.add(file);
                return;
            }
            above.add(file.toRealPath());
            for (String name : namesIn(file)) {
                add(file.resolve(name), path + "/" + name, byName, above);
            }
            above.removeLast();
        }
    }

    private boolean isUnwanted(Path file) {
        String name = file.getFileName().toString();
        Path folder = file.resolveSibling("");
        boolean isPipelines = root.resolve("pipelines").equals(folder.getParent());
        for (String jvm : JVM_FOLDERS) {
            if (file.endsWith(jvm) && !isPackage(folder)) {
                return true;
            }
        }
        return name.startsWith(".")
                || LITTER.contains(name)
                || endsWithAny(name, LITTER_ENDINGS)
                || (name.endsWith(".py") && (name.startsWith("test_") || name.endsWith("_test.py")))
                || (isPipelines && BUILD_FILES.contains(name) && !name.equals("__init__.py"))
                || data.contains(file)
                || (!name.matches(".*\\.(py|java|scala)")
                        && !isPackage(file)
                        && patterns.stream()
                                .anyMatch(pattern ->
                                        pattern.matcher(file.toString()).matches()))
                || file.resolve("pyvenv.cfg").toFile().exists();
    }

    private static boolean hasSecretName(Path file) {
        String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
        return !name.endsWith(".py")
                && (endsWithAny(name, SECRET_ENDINGS) || SECRET_NAMES.contains(name.split("\\.", -1)[0]));
    }

    /** A certificate and a private key have files of the same kinds. SSH's keys have no extension. */
    private static boolean holdsKey(Path file) throws IOException {
        String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
        return (endsWithAny(name, KEY_ENDINGS) || !name.contains("."))
                && Files.size(file) <= LARGEST_KEY
                && Files.readString(file, StandardCharsets.ISO_8859_1).contains("PRIVATE KEY-----");
    }

    private void count(Path file) throws IOException {
        bytes += Files.size(file);
        if (bytes > MOST_BYTES) {
            throw Diagnostic.of(
                            BuildError.WHEEL_TOO_LARGE,
                            "with this file, the " + archive + " would hold more than " + Amounts.bytes(MOST_BYTES))
                    .at(new Location(root.relativize(file).toString(), 0))
                    .hint("move large data out of the folders of code, or declare it under the pipeline's `inputs`")
                    .exception();
        }
    }

    static Set<String> namesIn(Path folder) throws IOException {
        String[] names = folder.toFile().list();
        if (names == null) {
            throw new IOException("cannot list " + folder);
        }
        return new TreeSet<>(List.of(names));
    }

    static boolean isPackage(Path folder) {
        return folder.resolve("__init__.py").toFile().exists();
    }

    private static boolean endsWithAny(String name, List<String> endings) {
        for (String ending : endings) {
            if (name.endsWith(ending)) {
                return true;
            }
        }
        return false;
    }
}
