package dev.stoker.project;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One set of PyPI requirements on one runtime, resolved for every platform.
 *
 * @param usedBy as in {@link Lock.Resolution}
 * @param oldestPython the oldest that the runtime and the requirements all allow
 * @param requests by name, all that the manifest says of each dependency
 * @param pins in the order of their names, PySpark among them
 */
public record PythonLock(
        String runtime, List<String> usedBy, String oldestPython, Map<String, String> requests, List<Pin> pins) {
    /**
     * One version of a package. A package may have several, for different Pythons or platforms.
     *
     * @param markers where it is installed; empty for everywhere
     * @param repository the id of the only index that may serve it
     * @param hashes of all its files, each as {@code sha256:...}
     */
    public record Pin(
            String name,
            String version,
            String markers,
            @Nullable String repository,
            List<String> hashes) {
        @Override
        public String toString() {
            return name + "==" + version;
        }
    }

    /** The locked versions of the package with this {@link Requirement#key}. */
    public List<String> versionsOf(String name) {
        List<String> versions = new ArrayList<>();
        for (Pin pin : pins) {
            if (pin.name().equals(name)) {
                versions.add(pin.version());
            }
        }
        return versions;
    }
}
