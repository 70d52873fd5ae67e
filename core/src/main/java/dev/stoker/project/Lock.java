package dev.stoker.project;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code stoker.lock} holds. Libraries are named by coordinates as text; a local jar by {@code jar:} and its path.
 *
 * @param runtimes the digest of each runtime's jar list, by id
 * @param artifacts the content of every jar that a resolution names. A library without one is only a POM
 * @param legacy the settings that each {@code behave-like} stands for, under {@link Legacy#nameOf}
 */
public record Lock(
        Map<String, String> runtimes,
        List<Resolution> resolutions,
        Map<String, Artifact> artifacts,
        List<PythonLock> python,
        Map<String, Map<String, String>> legacy) {
    public static final String FILE = "stoker.lock";
    public static final String LOCAL = "jar:";
    /**
     * The rules by which conflicts are repaired. Together with the jars, which the lock pins, they fix every repair. A lock with no {@code repair-policy} has the first. A
     * Stoker with new rules must keep to the lock's until a trial has shown that the pipeline gives the same.
     */
    public static final int REPAIR_POLICY = 1;

    public static final Lock EMPTY = new Lock(Map.of(), List.of(), Map.of());

    public Lock(Map<String, String> runtimes, List<Resolution> resolutions, Map<String, Artifact> artifacts) {
        this(runtimes, resolutions, artifacts, List.of(), Map.of());
    }

    public Lock with(List<PythonLock> packages) {
        return new Lock(runtimes, resolutions, artifacts, packages, legacy);
    }

    public Lock withLegacy(Map<String, Map<String, String>> settings) {
        return new Lock(runtimes, resolutions, artifacts, python, settings);
    }

    /** A jar's content and, if it is bound to one, the id of the only repository that may serve it. */
    public record Artifact(
            String sha256, long size, @Nullable String repository) {}

    /**
     * One set of dependencies on one runtime.
     *
     * @param usedBy {@code pipeline NAME}, {@code tests of NAME}, or {@code project} while there is no pipeline
     * @param libraries in class-path order
     */
    public record Resolution(String runtime, List<String> usedBy, List<Root> roots, List<Node> libraries) {}

    /**
     * A dependency of the manifest.
     *
     * @param request all that the manifest says of it, as one line
     * @param library the library that answers it, or null if the runtime does
     * @param packages for a {@code hub} entry, each package that it leads to, with its PyPI requirements
     */
    public record Root(
            String name,
            String request,
            @Nullable String library,
            @Nullable Provided provided,
            Map<String, List<String>> packages) {
        public Root(String name, String request, @Nullable String library, @Nullable Provided provided) {
            this(name, request, library, provided, Map.of());
        }
    }

    /**
     * A library that is not the runtime's.
     *
     * @param needs its direct dependencies among the libraries, on any platform
     * @param provided its direct dependencies that the runtime answers
     * @param platforms the only platforms that use it; empty for all
     */
    public record Node(String coordinates, List<String> needs, List<Provided> provided, List<String> platforms) {}

    /** A request that the runtime's jar {@code by} answers, whatever version was {@code asked} for. */
    public record Provided(String asked, String by) {}
}
