package dev.stoker.project;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One entry of the lock's {@code python} list. */
final class PythonLockJson {
    private static final Pattern HASH = Pattern.compile("[a-z0-9]+:[0-9a-f]+");

    private PythonLockJson() {}

    static PythonLock read(Map<?, ?> json) {
        Map<String, String> requests = new TreeMap<>();
        Map<?, ?> dependencies = LockFile.object(json.get("dependencies"), "dependencies");
        for (Object name : dependencies.keySet()) {
            requests.put(name.toString(), LockFile.text(dependencies, name.toString()));
        }
        List<PythonLock.Pin> pins = new ArrayList<>();
        for (Map.Entry<?, ?> entry :
                LockFile.object(json.get("packages"), "packages").entrySet()) {
            pins.add(pin(entry.getKey().toString(), LockFile.object(entry.getValue(), "a package")));
        }
        String oldest = LockFile.text(json, "oldest-python");
        PythonLock lock =
                new PythonLock(LockFile.text(json, "runtime"), LockFile.texts(json, "used-by"), oldest, requests, pins);
        if (!oldest.matches("3\\.\\d\\d?") || lock.versionsOf("pyspark").size() != 1) {
            throw LockFile.damaged("a set of Python packages needs a Python version and one PySpark", 0);
        }
        return lock;
    }

    /** It becomes a line of a requirements file, where other text could be an option. */
    private static PythonLock.Pin pin(String key, Map<?, ?> json) {
        String markers = Objects.requireNonNullElse(LockFile.optional(json, "markers"), "");
        Requirement exact = Requirement.read(markers.isEmpty() ? key : key + ";" + markers);
        List<String> hashes = LockFile.texts(json, "hashes");
        boolean valid = !hashes.isEmpty();
        for (String hash : hashes) {
            valid &= HASH.matcher(hash).matches();
        }
        if (exact == null || !exact.isExact() || !valid) {
            throw LockFile.damaged("`" + key + "` is not a package's version with its hashes", 0);
        }
        return new PythonLock.Pin(
                exact.name(), exact.versions().substring(2), markers, LockFile.optional(json, "repository"), hashes);
    }

    static Map<String, Object> of(PythonLock lock) {
        Map<String, Object> packages = new LinkedHashMap<>();
        for (PythonLock.Pin pin : lock.pins()) {
            Map<String, Object> json = new LinkedHashMap<>();
            if (!pin.markers().isEmpty()) {
                json.put("markers", pin.markers());
            }
            if (pin.repository() != null) {
                json.put("repository", pin.repository());
            }
            json.put("hashes", pin.hashes());
            packages.put(pin.toString(), json);
        }
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("runtime", lock.runtime());
        json.put("used-by", lock.usedBy());
        json.put("oldest-python", lock.oldestPython());
        json.put("dependencies", new TreeMap<>(lock.requests()));
        json.put("packages", packages);
        return json;
    }
}
