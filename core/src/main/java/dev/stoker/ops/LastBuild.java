package dev.stoker.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.FileStamp;
import dev.stoker.report.Reporter;
import dev.stoker.store.Aside;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Answers a build that repeats the last one, without reading the manifest or the lock, which is most of the time that such
 * a build would take. It knows nothing of what a build reads: it watches every file of the project that is not hidden, and
 * gives up on a project with many. As a {@link Reporter} it notes the build's warnings, to repeat them.
 */
final class LastBuild implements Reporter {
    private static final int MOST_FILES = 2000;
    private static final String SEPARATOR = "\0";

    private final Path root;
    private final Path file;
    private final Reporter reporter;
    private final List<String> warnings = Collections.synchronizedList(new ArrayList<>());
    /** Taken before the build, so that an edit during it shows next time. */
    private final String before;

    private int files;

    /** {@code request} is all that the command line says. */
    LastBuild(Workspace workspace, String request) throws IOException {
        root = workspace.root();
        file = StateFolder.of(root).resolve("dist/last");
        reporter = workspace.reporter();
        StringBuilder state = new StringBuilder(request + root + new TreeMap<>(workspace.variables()));
        describe(workspace.driverJar(), state);
        describe(workspace.driverJar().resolveSibling("stoker.jar"), state);
        for (String name : visibleIn(root)) {
            if (!name.equals("dist")) {
                describe(root.resolve(name), state);
            }
        }
        before = state.append(System.getProperty("java.vm.version")).toString();
    }

    /** Whether a path that the manifest gives is among the watched files. */
    static boolean watches(String typed) {
        Path path = Path.of(typed).normalize();
        return !path.isAbsolute() && !("/" + path).contains("/.") && !path.startsWith("dist");
    }

    /** Null unless the request and all the files are as they were. */
    @Nullable
    List<Build.Built> repeat() throws IOException {
        if (files > MOST_FILES || !Files.exists(file)) {
            return null;
        }
        Iterator<String> fields =
                List.of(Files.readString(file).split(SEPARATOR, -1)).iterator();
        if (!fields.next().equals(key())) {
            return null;
        }
        for (int left = Integer.parseInt(fields.next()); left > 0; left--) {
            reporter.warn(fields.next());
        }
        List<Build.Built> all = new ArrayList<>();
        while (fields.hasNext()) {
            String pipeline = fields.next();
            String submit = fields.next();
            Map<String, Path> made = new LinkedHashMap<>();
            for (int left = Integer.parseInt(fields.next()); left > 0; left--) {
                made.put(fields.next(), Path.of(fields.next()));
            }
            Build.Built built = new Build.Built(pipeline, made, submit, false);
            built.report(root, reporter);
            all.add(built);
        }
        return all;
    }

    void remember(List<Build.Built> all) throws IOException {
        List<String> fields = new ArrayList<>(List.of(key(), String.valueOf(warnings.size())));
        fields.addAll(warnings);
        for (Build.Built built : all) {
            fields.addAll(List.of(
                    built.pipeline(),
                    built.submit(),
                    String.valueOf(built.files().size())));
            for (Map.Entry<String, Path> made : built.files().entrySet()) {
                fields.addAll(List.of(made.getKey(), made.getValue().toString()));
            }
        }
        if (files <= MOST_FILES && !all.isEmpty() && !String.join("", fields).contains(SEPARATOR)) {
            Aside.write(file, String.join(SEPARATOR, fields).getBytes(UTF_8));
        }
    }

    private String key() throws IOException {
        int others = files;
        StringBuilder state = new StringBuilder(before);
        describe(root.resolve("dist"), state);
        // A key that does not cover all of dist/ must match no other.
        state.append(files > MOST_FILES ? System.nanoTime() : 0);
        files = others;
        return Sha256.of(state.toString());
    }

    /** Links are followed, as a build follows them; the limit ends a loop. */
    private void describe(Path path, StringBuilder state) throws IOException {
        if (++files > MOST_FILES) {
            return;
        }
        state.append(path).append(SEPARATOR);
        if (path.toFile().isDirectory()) {
            for (String name : visibleIn(path)) {
                describe(path.resolve(name), state);
            }
        } else {
            state.append(FileStamp.read(path));
        }
    }

    private static Iterable<String> visibleIn(Path folder) {
        TreeSet<String> visible = new TreeSet<>();
        String[] names = folder.toFile().list();
        for (String name : names == null ? new String[0] : names) {
            if (!name.startsWith(".")) {
                visible.add(name);
            }
        }
        return visible;
    }

    @Override
    public void status(String verb, String object) {
        reporter.status(verb, object);
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
        reporter.warn(message);
    }

    @Override
    public Progress progress(String label, int count, long bytes) {
        return reporter.progress(label, count, bytes);
    }
}
