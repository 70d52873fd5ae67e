package dev.stoker.compiler;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.StokerException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Compiles source trees into jars, and no more of them than it must. Its compilers stay warm between calls. */
public final class TreeCompiler implements Closeable {
    /** Part of every jar's name, so that a change to what is written makes older jars unused. */
    private static final int FORMAT = 1;

    private static final int JARS_KEPT = 3;
    /** A jar is left this long for the command that asked for it to open it. */
    private static final Duration GRACE = Duration.ofDays(1);

    private static final int MOST_JARS = 30;

    /** The one unit of a tree that has Scala. No source file has this name. */
    private static final String WHOLE = "*";

    private final Map<List<String>, Scalac> scalacs = new HashMap<>();
    private @Nullable Javac javac;

    public Message.Compiled compile(Message.Compile request) {
        List<Message.Jar> jars = new ArrayList<>();
        try {
            String basis = basisOf(request, Runtime.version().feature());
            for (Message.Tree tree : request.trees()) {
                Message.Jar jar = jar(request, tree, basis, jars);
                jars.add(jar);
                basis = TreeJar.signatures(Path.of(jar.path()));
            }
            return new Message.Compiled(jars, List.of());
        } catch (StokerException errors) {
            return new Message.Compiled(List.of(), errors.diagnostics());
        } catch (IOException failure) {
            Diagnostic error = Diagnostic.of(CompileError.BUILD_FILES, "cannot compile: " + failure)
                    .hint("check that the sources can be read, and that .stoker/build can be written or is deleted");
            return new Message.Compiled(List.of(), List.of(error));
        }
    }

    /** The answer that a compiler on that release of Java would give, if it would have nothing to do. */
    public static Message.@Nullable Compiled known(Message.Compile request, int java) {
        List<Message.Jar> jars = new ArrayList<>();
        try {
            String basis = basisOf(request, java);
            for (Message.Tree tree : request.trees()) {
                SourceTree files = new SourceTree(Path.of(request.root()), tree.folders());
                Path jar = jarOf(tree, basis, files);
                if (!reuse(jar)) {
                    return null;
                }
                jars.add(new Message.Jar(tree.name(), jar.toString(), 0, files.sources.size()));
                basis = TreeJar.signatures(jar);
            }
            return new Message.Compiled(jars, List.of());
        } catch (StokerException | IOException forTheCompilerToReport) {
            return null;
        }
    }

    private static String basisOf(Message.Compile request, int java) {
        return Digest.of(FORMAT + " " + java + request.classPath());
    }

    private static Path jarOf(Message.Tree tree, String basis, SourceTree files) throws IOException {
        return Path.of(tree.output(), Digest.of(basis + files.fingerprint()) + ".jar");
    }

    private static boolean reuse(Path jar) throws IOException {
        return jar.toFile().setLastModified(System.currentTimeMillis()) && isWhole(jar);
    }

    @Override
    public void close() throws IOException {
        if (javac != null) {
            javac.close();
        }
        for (Scalac scalac : scalacs.values()) {
            scalac.close();
        }
    }

    private Message.Jar jar(Message.Compile request, Message.Tree tree, String basis, List<Message.Jar> upstream)
            throws IOException {
        SourceTree files = new SourceTree(Path.of(request.root()), tree.folders());
        Path jar = jarOf(tree, basis, files);
        if (reuse(jar)) {
            return new Message.Jar(tree.name(), jar.toString(), 0, files.sources.size());
        }
        List<File> older = newestFirst(Path.of(tree.output()));
        NavigableMap<String, Unit> before = reusable(older, basis);
        Map<String, byte[]> upstreamClasses = new HashMap<>();
        for (Message.Jar other : upstream) {
            TreeJar.read(Path.of(other.path()))
                    .units()
                    .values()
                    .forEach(unit -> upstreamClasses.putAll(unit.classes()));
        }
        NavigableMap<String, Unit> units = before;
        int compiled = 0;
        if (files.hasScala()) {
            Unit whole = before.get(WHOLE);
            if (whole == null || !whole.source().equals(files.sourcesDigest())) {
                units = new TreeMap<>(Map.of(WHOLE, withScala(files, request.classPath(), upstream, upstreamClasses)));
                compiled = files.sources.size();
            }
        } else if (files.sources.isEmpty()) {
            units = new TreeMap<>();
        } else {
            Increment increment = new Increment(files, before, upstreamClasses, request.classPath(), javac());
            units = increment.run();
            compiled = increment.compiled();
        }
        new TreeJar(basis, units).write(jar, files.resources);
        prune(older, jar);
        return new Message.Jar(tree.name(), jar.toString(), compiled, files.sources.size());
    }

    /** All at once: with implicits, a Scala file can depend on one whose names it never mentions. */
    private Unit withScala(
            SourceTree files, List<String> classPath, List<Message.Jar> upstream, Map<String, byte[]> upstreamClasses)
            throws IOException {
        List<String> ownJars = Scalac.jarsIn(classPath);
        Scalac scalac = scalacs.get(ownJars);
        if (scalac == null) {
            scalac = new Scalac(ownJars);
            scalacs.put(ownJars, scalac);
        }
        List<String> path = new ArrayList<>(classPath);
        upstream.forEach(jar -> path.add(0, jar.path()));
        Map<String, byte[]> classes = scalac.compile(files.sources.values(), path);
        List<SourceTree.Source> java = files.sources.values().stream()
                .filter(source -> !source.isScala())
                .toList();
        if (!java.isEmpty()) {
            Map<String, byte[]> visible = new HashMap<>(upstreamClasses);
            visible.putAll(classes);
            javac().compile(java, classPath, visible).values().forEach(unit -> classes.putAll(unit.classes()));
        }
        return new Unit(files.sourcesDigest(), files.sourcesDigest(), classes);
    }

    private Javac javac() {
        if (javac == null) {
            javac = new Javac();
        }
        return javac;
    }

    private static NavigableMap<String, Unit> reusable(List<File> older, String basis) throws IOException {
        for (File file : older.subList(0, Math.min(older.size(), JARS_KEPT))) {
            if (isWhole(file.toPath())) {
                TreeJar previous = TreeJar.read(file.toPath());
                if (previous.basis().equals(basis)) {
                    return previous.units();
                }
            }
        }
        return new TreeMap<>();
    }

    /** False for a jar that a power cut or a full disk has left short. */
    private static boolean isWhole(Path jar) throws IOException {
        try {
            return jar.toString().endsWith(".jar") && TreeJar.signatures(jar) != null;
        } catch (ZipException damaged) {
            return false;
        }
    }

    private static List<File> newestFirst(Path folder) {
        File[] files = Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]);
        Map<File, Long> times = new HashMap<>();
        for (File file : files) {
            times.put(file, file.lastModified());
        }
        Arrays.sort(
                files,
                Comparator.comparing((File file) -> times.getOrDefault(file, 0L))
                        .reversed());
        return List.of(files);
    }

    private static void prune(List<File> older, Path current) throws IOException {
        for (int index = JARS_KEPT; index < older.size(); index++) {
            File file = older.get(index);
            boolean old = file.lastModified() < System.currentTimeMillis() - GRACE.toMillis();
            if ((old || index >= MOST_JARS) && !file.toPath().equals(current)) {
                Files.deleteIfExists(file.toPath());
            }
        }
    }
}
