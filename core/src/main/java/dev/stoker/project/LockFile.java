package dev.stoker.project;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.jr.ob.JSON;

/** The lock as JSON: one fact a line, in a fixed order, so that equal locks have equal bytes. */
public final class LockFile {
    private static final int VERSION = 1;
    private static final String POLICY = "repair-policy";
    private static final long MOST_BYTES = 64 << 20;
    private static final String RESTORE = "restore it from version control, or delete it and run `stoker lock`";

    private LockFile() {}

    /** The lock of the project at {@code root}, or null if it has none. */
    public static @Nullable Lock read(Path root) throws IOException {
        Path file = root.resolve(Lock.FILE);
        if (!Files.exists(file)) {
            return null;
        } else if (Files.size(file) > MOST_BYTES) {
            throw damaged("it is larger than 64 MiB", 0);
        }
        byte[] bytes = Files.readAllBytes(file);
        Object json;
        try {
            json = JSON.std.anyFrom(bytes);
        } catch (JacksonException malformed) {
            throw malformed(new String(bytes, StandardCharsets.UTF_8), malformed);
        }
        Map<?, ?> lock = object(json, "the lock");
        rejectNewer(lock, "version", VERSION);
        if (lock.containsKey(POLICY)) {
            rejectNewer(lock, POLICY, Lock.REPAIR_POLICY);
        }
        return lock(lock);
    }

    private static void rejectNewer(Map<?, ?> lock, String key, int known) {
        long version = number(lock, key);
        if (version > known) {
            throw Diagnostic.of(
                            LockError.LOCK_TOO_NEW,
                            "the lock has " + key + " " + version + ", and this Stoker reads up to " + known)
                    .at(new Location(Lock.FILE, 0))
                    .hint("upgrade Stoker")
                    .exception();
        }
    }

    private static StokerException malformed(String text, JacksonException failure) {
        List<String> lines = text.lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            if (lines.get(index).startsWith("<<<<<<<")) {
                return Diagnostic.of(LockError.LOCK_DAMAGED, "the lock has merge-conflict markers")
                        .at(new Location(Lock.FILE, index + 1))
                        .hint("take either side whole (`git checkout --ours stoker.lock`), then run `stoker lock`")
                        .exception();
            }
        }
        int line = failure.getLocation() == null ? 0 : failure.getLocation().getLineNr();
        return damaged("it is not JSON", line);
    }

    private static Lock lock(Map<?, ?> json) {
        Map<String, String> runtimes = new TreeMap<>();
        Map<?, ?> digests = object(json.get("runtimes"), "runtimes");
        for (Object id : digests.keySet()) {
            runtimes.put(id.toString(), hash(digests, id.toString()));
        }
        Map<String, Lock.Artifact> artifacts = new TreeMap<>();
        for (Map.Entry<?, ?> entry : object(json.get("artifacts"), "artifacts").entrySet()) {
            Map<?, ?> artifact = object(entry.getValue(), "an artifact");
            artifacts.put(
                    entry.getKey().toString(),
                    new Lock.Artifact(
                            hash(artifact, "sha256"), number(artifact, "size"), optional(artifact, "repository")));
        }
        List<Lock.Resolution> resolutions = new ArrayList<>();
        for (Object resolution : list(json, "resolutions")) {
            resolutions.add(resolution(object(resolution, "a resolution"), artifacts));
        }
        List<PythonLock> python = new ArrayList<>();
        for (Object packages : list(json, "python")) {
            python.add(PythonLockJson.read(object(packages, "a set of Python packages")));
        }
        return new Lock(runtimes, resolutions, artifacts, python, legacy(json));
    }

    private static Map<String, Map<String, String>> legacy(Map<?, ?> json) {
        Map<String, Map<String, String>> legacy = new TreeMap<>();
        Map<?, ?> all = json.containsKey(Legacy.KEY) ? object(json.get(Legacy.KEY), Legacy.KEY) : Map.of();
        for (Object name : all.keySet()) {
            Map<?, ?> listed = object(all.get(name), Legacy.KEY);
            Map<String, String> settings = new LinkedHashMap<>();
            for (Object key : listed.keySet()) {
                settings.put(key.toString(), text(listed, key.toString()));
            }
            legacy.put(name.toString(), settings);
        }
        return legacy;
    }

    private static Lock.Resolution resolution(Map<?, ?> json, Map<String, Lock.Artifact> artifacts) {
        Set<String> named = new HashSet<>();
        List<Lock.Root> roots = new ArrayList<>();
        for (Map.Entry<?, ?> entry :
                object(json.get("dependencies"), "dependencies").entrySet()) {
            Map<?, ?> root = object(entry.getValue(), "a dependency");
            List<Lock.Provided> provided = provided(root);
            String library = provided.isEmpty() ? text(root, "library") : null;
            if (library != null) {
                named.add(library);
            }
            roots.add(new Lock.Root(
                    entry.getKey().toString(),
                    text(root, "request"),
                    library,
                    library == null ? provided.get(0) : null,
                    packages(root)));
        }
        List<Lock.Node> libraries = new ArrayList<>();
        Map<?, ?> nodes = object(json.get("libraries"), "libraries");
        for (Map.Entry<?, ?> entry : nodes.entrySet()) {
            String coordinates = entry.getKey().toString();
            Map<?, ?> node = object(entry.getValue(), "a library");
            if (!artifacts.containsKey(coordinates) && !Boolean.FALSE.equals(node.get("jar"))) {
                throw damaged("it has no hash for `" + coordinates + "`", 0);
            }
            List<String> needs = texts(node, "needs");
            named.addAll(needs);
            libraries.add(new Lock.Node(coordinates, needs, provided(node), texts(node, "platforms")));
        }
        for (String library : named) {
            if (!nodes.containsKey(library)) {
                throw damaged("`" + library + "` is needed but not listed", 0);
            }
        }
        return new Lock.Resolution(text(json, "runtime"), texts(json, "used-by"), roots, libraries);
    }

    private static Map<String, List<String>> packages(Map<?, ?> root) {
        if (!root.containsKey("packages")) {
            return Map.of();
        }
        Map<?, ?> json = object(root.get("packages"), "packages");
        Map<String, List<String>> packages = new LinkedHashMap<>();
        for (Object coordinates : json.keySet()) {
            packages.put(coordinates.toString(), texts(json, coordinates.toString()));
        }
        return packages;
    }

    private static List<Lock.Provided> provided(Map<?, ?> json) {
        List<Lock.Provided> provided = new ArrayList<>();
        if (json.containsKey("provided")) {
            Map<?, ?> byAsked = object(json.get("provided"), "provided");
            for (Object asked : byAsked.keySet()) {
                provided.add(new Lock.Provided(asked.toString(), text(byAsked, asked.toString())));
            }
        }
        return provided;
    }

    static Map<?, ?> object(@Nullable Object value, String what) {
        if (value instanceof Map<?, ?> object) {
            return object;
        }
        throw damaged(what + " must be an object", 0);
    }

    private static List<?> list(Map<?, ?> json, String key) {
        Object value = json.get(key);
        if (value == null) {
            return List.of();
        } else if (value instanceof List<?> list) {
            return list;
        }
        throw damaged("`" + key + "` must be a list", 0);
    }

    static List<String> texts(Map<?, ?> json, String key) {
        List<String> texts = new ArrayList<>();
        for (Object each : list(json, key)) {
            texts.add(String.valueOf(each));
        }
        return texts;
    }

    static @Nullable String optional(Map<?, ?> json, String key) {
        return json.containsKey(key) ? text(json, key) : null;
    }

    static String text(Map<?, ?> json, String key) {
        if (json.get(key) instanceof String text) {
            return text;
        }
        throw damaged("`" + key + "` must be text", 0);
    }

    private static long number(Map<?, ?> json, String key) {
        if (json.get(key) instanceof Number number && number.longValue() > 0) {
            return number.longValue();
        }
        throw damaged("`" + key + "` must be a positive number", 0);
    }

    private static String hash(Map<?, ?> json, String key) {
        String hash = text(json, key);
        boolean valid = hash.length() == 64;
        for (int index = 0; valid && index < hash.length(); index++) {
            valid = "0123456789abcdef".indexOf(hash.charAt(index)) >= 0;
        }
        if (!valid) {
            throw damaged("`" + hash + "` is not a SHA-256", 0);
        }
        return hash;
    }

    static StokerException damaged(String reason, int line) {
        return Diagnostic.of(LockError.LOCK_DAMAGED, "the lock is damaged: " + reason)
                .at(new Location(Lock.FILE, line))
                .hint(RESTORE)
                .exception();
    }

    public static byte[] bytes(Lock lock) {
        Map<String, Object> artifacts = new TreeMap<>();
        lock.artifacts().forEach((coordinates, artifact) -> {
            Map<String, Object> json = new LinkedHashMap<>();
            json.put("sha256", artifact.sha256());
            json.put("size", artifact.size());
            if (artifact.repository() != null) {
                json.put("repository", artifact.repository());
            }
            artifacts.put(coordinates, json);
        });
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("version", VERSION);
        json.put("runtimes", new TreeMap<>(lock.runtimes()));
        json.put(
                "resolutions",
                lock.resolutions().stream().map(each -> json(each, lock)).toList());
        json.put("artifacts", artifacts);
        if (!lock.python().isEmpty()) {
            json.put("python", lock.python().stream().map(PythonLockJson::of).toList());
        }
        if (!lock.legacy().isEmpty()) {
            json.put(Legacy.KEY, new TreeMap<>(lock.legacy()));
        }
        DefaultIndenter lines = new DefaultIndenter("  ", "\n");
        Separators separators = Separators.createDefaultInstance()
                .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        String text = JSON.builder()
                .prettyPrinter(new DefaultPrettyPrinter(separators)
                        .withObjectIndenter(lines)
                        .withArrayIndenter(lines))
                .build()
                .asString(json);
        return (text + "\n").getBytes(StandardCharsets.UTF_8);
    }

    private static Map<String, Object> json(Lock.Resolution resolution, Lock lock) {
        Map<String, Object> roots = new LinkedHashMap<>();
        for (Lock.Root root : resolution.roots()) {
            Map<String, Object> json = new LinkedHashMap<>();
            json.put("request", root.request());
            if (root.library() != null) {
                json.put("library", root.library());
            }
            putProvided(json, root.provided() == null ? List.of() : List.of(root.provided()));
            if (!root.packages().isEmpty()) {
                json.put("packages", root.packages());
            }
            roots.put(root.name(), json);
        }
        Map<String, Object> libraries = new LinkedHashMap<>();
        for (Lock.Node node : resolution.libraries()) {
            Map<String, Object> json = new LinkedHashMap<>();
            if (!lock.artifacts().containsKey(node.coordinates())) {
                json.put("jar", false);
            }
            if (!node.platforms().isEmpty()) {
                json.put("platforms", node.platforms());
            }
            if (!node.needs().isEmpty()) {
                json.put("needs", node.needs());
            }
            putProvided(json, node.provided());
            libraries.put(node.coordinates(), json);
        }
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("runtime", resolution.runtime());
        json.put("used-by", resolution.usedBy());
        json.put("dependencies", roots);
        json.put("libraries", libraries);
        return json;
    }

    private static void putProvided(Map<String, Object> json, List<Lock.Provided> provided) {
        if (!provided.isEmpty()) {
            Map<String, String> byAsked = new LinkedHashMap<>();
            provided.forEach(each -> byAsked.put(each.asked(), each.by()));
            json.put("provided", byAsked);
        }
    }
}
