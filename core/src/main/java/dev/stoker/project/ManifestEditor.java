package dev.stoker.project;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tomlj.MutableTomlTable;
import org.tomlj.TomlComment;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlWriteOptions;

/** Changes to a manifest's text. Comments, order, spacing and line ends stay as the user wrote them. */
public final class ManifestEditor {
    private final Path root;
    private final String original;
    private final TomlParseResult toml;

    public ManifestEditor(Path root) throws IOException {
        this(root, Manifest.text(root));
    }

    /** For a manifest that is not in a file yet. */
    public ManifestEditor(Path root, String original) {
        this.root = root;
        this.original = original;
        this.toml = Manifest.toml(original);
    }

    /** Adds the entry, or changes those keys of it that differ. */
    public void put(Scope scope, Dependency dependency) {
        MutableTomlTable all = toml.getOrCreateTable(scope.path());
        List<String> name = List.of(dependency.name());
        MutableTomlTable present = all.getTable(name);
        MutableTomlTable entry = present == null ? MutableTomlTable.createInline() : present;
        for (Dependency.Type type : Dependency.Type.values()) {
            set(entry, type.id(), type == dependency.type() ? dependency.source() : null);
        }
        set(entry, "repository", dependency.repository());
        if (!dependency.exclude().equals(entry.getArrayOrEmpty("exclude").toList())) {
            set(entry, "exclude", dependency.exclude().isEmpty() ? null : dependency.exclude());
        }
        set(entry, "install", dependency.manual() ? "manual" : null);
        set(entry, "validated", dependency.validated() ? null : false);
        if (present == null) {
            all.set(name, entry);
        }
    }

    /** A comment above the entry stays, since it may head those below it too. */
    public void remove(Scope scope, String name) {
        MutableTomlTable all = toml.getOrCreateTable(scope.path());
        TomlComment above = all.comment(List.of(name), TomlComment.Placement.ABOVE);
        if (above != null) {
            all.insertCommentBefore(List.of(name), above.text().lines().toList());
        }
        all.remove(List.of(name));
    }

    /** The entry's comments go with it. */
    public void move(Dependency dependency, Scope from, Scope to) {
        List<TomlComment> comments = toml.comments(pathOf(from, dependency));
        toml.remove(pathOf(from, dependency));
        put(to, dependency);
        comments.forEach(comment -> toml.setComment(pathOf(to, dependency), comment));
    }

    public void set(List<String> path, Object value) {
        toml.set(path, value);
    }

    public void putRepository(String id, String address) {
        toml.set(List.of("repositories", id), address);
    }

    /** Sets one of a pipeline's keys, or with null removes it. */
    public void setKey(String pipeline, String key, @Nullable Object value) {
        set(toml.getOrCreateTable(List.of("pipelines", pipeline)), key, value);
    }

    /** The text that a pipeline's key has, if the manifest has it. */
    public @Nullable String keyOf(String pipeline, String key) {
        return toml.getString(List.of("pipelines", pipeline, key));
    }

    public void putConf(String pipeline, String key, String value) {
        MutableTomlTable table = toml.getOrCreateTable(List.of("pipelines", pipeline));
        MutableTomlTable present = table.getTable(List.of("conf"));
        MutableTomlTable conf = present == null ? MutableTomlTable.createInline() : present;
        conf.set(List.of(key), value);
        if (present == null) {
            table.set(List.of("conf"), conf);
        }
    }

    /** Holds a pipeline at a runtime, or with null the project. */
    public void pin(@Nullable String pipeline, String runtime, LocalDate until, String reason) {
        MutableTomlTable owner = ownerOfPin(pipeline);
        set(owner, "runtime", runtime);
        MutableTomlTable present = owner.getTable("pin");
        MutableTomlTable pin = present == null ? MutableTomlTable.createInline() : present;
        set(pin, "until", until);
        set(pin, "reason", reason);
        if (present == null) {
            owner.set("pin", pin);
        }
    }

    public void unpin(@Nullable String pipeline) {
        ownerOfPin(pipeline).remove("pin");
    }

    private MutableTomlTable ownerOfPin(@Nullable String pipeline) {
        return toml.getOrCreateTable(pipeline == null ? List.of("project") : List.of("pipelines", pipeline));
    }

    /** Takes back {@code templates = false}. */
    public void switchTemplatesOn() {
        if (toml.contains("project.templates")) {
            toml.set("project.templates", true);
        }
    }

    public void switchTemplatesOff() {
        toml.set("project.templates", false);
    }

    /** The project as it now stands. */
    public Project project() {
        return Manifest.parse(root, text());
    }

    /** An entry stays on one line however long it is, since TOML 1.0, which most tools read, allows no other. */
    public String text() {
        return (original.startsWith("\uFEFF") ? "\uFEFF" : "")
                + toml.toToml(TomlWriteOptions.defaults().withMaxLineWidth(Integer.MAX_VALUE));
    }

    /** Whether someone else has saved the file since it was read. */
    public boolean isOutOfDate() throws IOException {
        return !Manifest.text(root).equals(original);
    }

    private static List<String> pathOf(Scope scope, Dependency dependency) {
        List<String> path = new ArrayList<>(scope.path());
        path.add(dependency.name());
        return path;
    }

    private static void set(MutableTomlTable entry, String key, @Nullable Object value) {
        if (value == null) {
            entry.remove(key);
        } else if (!value.equals(entry.get(key))) {
            entry.set(key, value);
        }
    }
}
