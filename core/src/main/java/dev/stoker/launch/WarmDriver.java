package dev.stoker.launch;

import dev.stoker.protocol.DriverFolder;
import dev.stoker.store.Aside;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** What commands note about a warm driver for one another. */
public final class WarmDriver {
    private final Properties notes;

    private WarmDriver(Properties notes) {
        this.notes = notes;
    }

    WarmDriver(Jvm jvm, DriverProcess process, List<String> residents) {
        this(new Properties());
        notes.setProperty("key", jvm.key());
        notes.setProperty("code", jvm.codeKey());
        notes.setProperty("root", jvm.root().toString());
        notes.setProperty("runtime", jvm.environment().runtime().id());
        notes.setProperty("libraries", String.join("\n", jvm.libraryNames()));
        notes.setProperty("residents", String.join("\n", residents));
        notes.setProperty("pid", Long.toString(process.pid()));
        notes.setProperty("folder", process.folder().path().toString());
        notes.setProperty("started", Long.toString(System.currentTimeMillis()));
    }

    static @Nullable WarmDriver read(Path file) throws IOException {
        Properties notes = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            notes.load(in);
        } catch (NoSuchFileException _) {
            return null;
        }
        return notes.containsKey("started") ? new WarmDriver(notes) : null;
    }

    /** Notes that it serves a pipeline, and that it was used just now. */
    void use(Path file, String pipeline) throws IOException {
        if (pipelines().contains(pipeline)) {
            file.toFile().setLastModified(System.currentTimeMillis());
            return;
        }
        notes.setProperty("pipelines", (get("pipelines") + "\n" + pipeline).strip());
        Aside.create(file, aside -> {
            try (OutputStream out = Files.newOutputStream(aside)) {
                notes.store(out, null);
            }
        });
    }

    public long pid() {
        return Long.parseLong(get("pid"));
    }

    public Path root() {
        return Path.of(get("root"));
    }

    public String runtime() {
        return get("runtime");
    }

    /** Their coordinates. */
    public List<String> libraries() {
        return list("libraries");
    }

    /** Those that it has been asked to run. */
    public List<String> pipelines() {
        return list("pipelines");
    }

    public Instant started() {
        return Instant.ofEpochMilli(Long.parseLong(get("started")));
    }

    /** Whether it has loaded other code than {@code jvm} would. */
    public boolean isOutdatedBy(Jvm jvm) {
        return !get("code").equals(jvm.codeKey());
    }

    /** What it holds that {@code jvm} would not, and the reverse, in a few words. */
    public String difference(Jvm jvm) {
        String wanted = jvm.environment().runtime().id();
        if (!wanted.equals(runtime())) {
            return "it has Spark " + runtime() + ", not " + wanted;
        }
        List<String> extra = libraries().stream()
                .filter(name -> !jvm.libraryNames().contains(name))
                .toList();
        List<String> lacking = jvm.libraryNames().stream()
                .filter(name -> !libraries().contains(name))
                .toList();
        if (extra.isEmpty()) {
            return lacking.isEmpty() ? "a jar, the JDK or Stoker has changed" : "it lacks " + few(lacking);
        }
        return "it has " + few(extra) + (lacking.isEmpty() ? "" : ", not " + few(lacking));
    }

    String key() {
        return get("key");
    }

    List<String> residents() {
        return list("residents");
    }

    DriverProcess process() {
        return new DriverProcess(pid(), new DriverFolder(Path.of(get("folder"))));
    }

    private static String few(List<String> names) {
        return names.get(0) + (names.size() > 1 ? " and " + (names.size() - 1) + " more" : "");
    }

    private List<String> list(String name) {
        return get(name).isEmpty() ? List.of() : List.of(get(name).split("\n"));
    }

    private String get(String name) {
        return notes.getProperty(name, "");
    }
}
