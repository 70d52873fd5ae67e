package dev.stoker.adopt;

import dev.stoker.maven.Repositories;
import dev.stoker.project.Addresses;
import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.project.ManifestEditor;
import dev.stoker.project.Project;
import dev.stoker.project.Scope;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.python.WheelName;
import dev.stoker.resolve.Naming;
import dev.stoker.runtime.SparkRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A manifest in the making: a new one, or more pipelines for one that is there. */
public final class Draft {
    /** More programs than this are a collection, which nobody means to run from end to end. */
    private static final int MOST_RUN_TOGETHER = 3;

    final Path root;
    final @Nullable Project existing;

    /** No requirement is bound to that index, which would only bypass the user's mirror of it. */
    final Predicate<String> isPublicIndex;

    final List<Part> parts = new ArrayList<>();
    final List<Dependency> forTests = new ArrayList<>();
    final Map<String, Map<String, Object>> clusters = new LinkedHashMap<>();
    final Map<String, List<String>> jobs = new LinkedHashMap<>();
    String name;

    @Nullable
    String group;

    @Nullable
    String version;

    /** Whether what all pipelines have in common becomes the project's. */
    boolean shares = true;

    private final Map<String, Text> repositories = new LinkedHashMap<>();
    private final Map<String, String> libraryNames = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Set<Omission> omissions = new LinkedHashSet<>();

    Draft(Path root, @Nullable Project existing, Predicate<String> isPublicIndex) {
        this.root = root;
        this.isPublicIndex = isPublicIndex;
        this.existing = existing;
        this.name = String.valueOf(root.getFileName());
        if (existing != null) {
            repositories.putAll(existing.indexes());
            existing.dependencies()
                    .forEach(each -> libraryNames.put(identity(each.type(), each.source()), each.name()));
            existing.pipelines().keySet().forEach(each -> taken.add(WheelName.keyOf(each)));
            existing.jobs().keySet().forEach(each -> taken.add(WheelName.keyOf(each)));
        }
    }

    /** The names of the pipelines that it adds. */
    public List<String> pipelines() {
        return written().map(part -> part.name).toList();
    }

    public List<Omission> omissions() {
        return List.copyOf(omissions);
    }

    public boolean isNew() {
        return existing == null;
    }

    void omit(Location place, String what, String remedy) {
        omissions.add(new Omission(place, what, remedy));
    }

    /** A file as the manifest names it. */
    String path(Path file) {
        String relative = root.relativize(file.normalize()).toString();
        return relative.isEmpty() ? "." : relative;
    }

    Location at(Path file, int line) {
        return new Location(file.startsWith(root) ? path(file) : file.toString(), line);
    }

    String read(Path file) throws IOException {
        return UserFiles.text(file, at(file, 0));
    }

    Part add(String wanted, Language language, String main, SparkRuntime runtime) {
        Part part = new Part(main.isEmpty() ? "" : freeName(wanted), language, main, runtime);
        parts.add(part);
        return part;
    }

    /** A valid name that no pipeline or job has, even by the looser rules for wheels. */
    String freeName(String wanted) {
        return Naming.unused(validName(wanted, "pipeline"), each -> !taken.add(WheelName.keyOf(each)));
    }

    static String validName(String wanted, String otherwise) {
        String valid = wanted.replaceAll("[^\\p{L}\\p{N}_.+-]+", "-").replaceAll("^[.+-]+|-$", "");
        return valid.isEmpty() ? otherwise : valid.substring(0, Math.min(valid.length(), 90));
    }

    /** Leaves a plain {@code stoker run} with a few pipelines at most: if there are many, those that are {@code chief}. */
    void holdBackMany(Predicate<Part> chief, Location place) {
        long count = written().count();
        if (count > MOST_RUN_TOGETHER) {
            written().filter(chief.negate()).forEach(part -> part.manual = true);
            omit(
                    place,
                    "nothing says which of the " + count + " programs belong together, so they are `manual`",
                    "run one with `stoker run NAME`, and remove `manual` from those that `stoker run` is to start");
        }
    }

    /** An entry under the name that this library has throughout the manifest. */
    Dependency library(Dependency.Type type, String source, List<String> exclude, @Nullable String repository) {
        String identity = identity(type, source);
        if (!libraryNames.containsKey(identity)) {
            String usual = Naming.usual(type, source);
            libraryNames.put(
                    identity,
                    Naming.unused(
                            libraryNames.containsValue(usual) ? usual + "-" + type.id() : usual,
                            libraryNames::containsValue));
        }
        return new Dependency(
                libraryNames.get(identity), type, source, repository, exclude, false, true, new Location("", 0));
    }

    private static String identity(Dependency.Type type, String source) {
        return type + Naming.identity(type, source) + (source.contains(";") ? source.split(";", 2)[1] : "");
    }

    /** Lists a repository without its login, and returns its id; null if it is not listed. No id means its host's name. */
    @Nullable
    String repository(@Nullable String wanted, Text address, Dependency.Type kind) {
        String bare = Credentials.without(address.value());
        if (Repositories.isCentral(bare)) {
            return null;
        } else if (!Repositories.accepts(bare)) {
            omit(
                    address.location(),
                    "a repository is left out, since its address is "
                            + (bare.startsWith("http:") ? "plain HTTP" : "not valid"),
                    "if a library is only there, list its https: address under [repositories]");
            return null;
        }
        String id = Objects.requireNonNullElseGet(
                Addresses.idOf(bare, repositories),
                () -> Naming.unused(wanted != null ? wanted : Addresses.hostName(bare), repositories::containsKey));
        repositories.putIfAbsent(id, new Text(bare, address.location()));
        if (!bare.equals(address.value().strip())) {
            String variable = "UV_INDEX_" + id.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
            omit(
                    address.location(),
                    "the login of repository `" + id + "` is left out",
                    kind == Dependency.Type.PYPI
                            ? "set " + variable + "_USERNAME and " + variable + "_PASSWORD"
                            : "put it in a <server> with <id>" + id + "</id> in ~/.m2/settings.xml");
        }
        return id;
    }

    /** Has a key of {@code conf} take its value from a secret. */
    void secretConf(Part part, String key, Location place) {
        String variable = key.replaceFirst("^spark\\.(hadoop\\.)?", "")
                .toUpperCase(Locale.ROOT)
                .replaceAll("\\W+", "_")
                .replaceFirst("^(?=\\d|$)", "_");
        part.conf.put(key, "{secrets." + variable + "}");
        part.secrets.add(variable);
        omit(place, "the value of `" + key + "` is left out, since it holds a credential", "export it as " + variable);
    }

    /** Returns the text of the manifest with all of this in it, which is known to be valid. */
    public String writeTo(ManifestEditor editor) {
        String runtime = existing != null
                ? existing.runtime().value()
                : parts.get(0).runtime.id();
        List<String> sources = common(part -> part.sources);
        List<Dependency> dependencies = common(part -> part.dependencies);
        if (existing == null) {
            Map<String, Object> header = new LinkedHashMap<>();
            header.put("name", name);
            header.put("group", Objects.requireNonNullElse(group, ""));
            header.put("version", version == null ? "" : validName(version, ""));
            header.put("runtime", runtime);
            header.put("sources", sources);
            // The user has build files already, and generated ones among them would only mislead.
            header.put("templates", false);
            put(editor, List.of("project"), header);
        }
        repositories.forEach((id, address) -> {
            if (existing == null || !existing.indexes().containsKey(id)) {
                editor.putRepository(id, address.value());
            }
        });
        dependencies.forEach(dependency -> editor.put(Scope.PROJECT, dependency));
        Set<String> listed = new HashSet<>();
        parts.forEach(part -> part.dependencies.forEach(dependency -> listed.add(dependency.name())));
        forTests.stream().filter(each -> listed.add(each.name())).forEach(each -> editor.put(Scope.DEV, each));
        for (Part part : written().toList()) {
            put(editor, List.of("pipelines", part.name), keys(part, runtime, sources));
            part.dependencies.stream()
                    .filter(dependency -> !dependencies.contains(dependency))
                    .forEach(dependency -> editor.put(Scope.of(part.name), dependency));
        }
        clusters.forEach((cluster, keys) -> put(editor, List.of("clusters", cluster), keys));
        jobs.forEach((job, pipelines) -> put(editor, List.of("jobs", job), Map.of("pipelines", pipelines)));
        editor.project();
        return editor.text();
    }

    private static Map<String, Object> keys(Part part, String runtime, List<String> shared) {
        Map<String, Object> keys = new LinkedHashMap<>();
        keys.put("language", part.language.id());
        keys.put("main", part.main);
        keys.put("runtime", part.runtime.id().equals(runtime) ? "" : part.runtime.id());
        keys.put(
                "sources",
                part.sources.stream().filter(each -> !shared.contains(each)).toList());
        keys.put("args", part.args);
        keys.put("files", List.copyOf(part.files));
        keys.put("secrets", List.copyOf(part.secrets));
        keys.put("after", List.copyOf(part.after));
        keys.put("hive", part.hive ? true : "");
        keys.put("manual", part.manual ? true : "");
        keys.put("conf", part.conf);
        keys.put("env", part.env);
        return keys;
    }

    /** An empty value is not written. */
    private static void put(ManifestEditor editor, List<String> table, Map<?, ?> keys) {
        keys.forEach((key, value) -> {
            List<String> path = new ArrayList<>(table);
            path.add(key.toString());
            if (value instanceof Map<?, ?> inner) {
                inner.forEach((name, text) -> editor.set(
                        Stream.concat(path.stream(), Stream.of(name.toString())).toList(), text));
            } else if (!value.equals("") && !value.equals(List.of())) {
                editor.set(path, value);
            }
        });
    }

    private <T> List<T> common(Function<Part, Collection<T>> property) {
        List<T> common = new ArrayList<>(shares ? property.apply(parts.get(0)) : List.of());
        parts.forEach(part -> common.retainAll(new HashSet<>(property.apply(part))));
        return common;
    }

    private Stream<Part> written() {
        return parts.stream().filter(part -> !part.main.isEmpty());
    }
}
