package dev.stoker.python;

import dev.stoker.project.Dependency;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.runtime.SparkRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the locked packages that will not work with a pipeline's Spark or its jars. */
public final class Fitness {
    /** Wheels that call private methods of a jar of the same release. */
    private static final List<Pair> PAIRS = List.of(
            new Pair("delta-spark", "delta", List.of("io.delta:delta-spark_", "io.delta:delta-core_")),
            new Pair("apache-sedona", "sedona", List.of("org.apache.sedona:sedona-spark-")),
            new Pair("spark-nlp", "sparknlp", List.of("com.johnsnowlabs.nlp:spark-nlp")));

    private final Pipeline pipeline;
    private final Wish wish;
    private final PythonLock lock;

    /** {@code jars} are the beginnings of coordinates. */
    private record Pair(String wheel, String module, List<String> jars) {}

    public Fitness(Project project, Pipeline pipeline, SparkRuntime runtime, PythonLock lock) {
        this.pipeline = pipeline;
        this.wish = Wish.of(project, Brought.NOTHING, pipeline, runtime);
        this.lock = lock;
    }

    /** The pipeline's unvalidated requirements that the lock has had to leave out. */
    public List<Dependency> unreached() {
        List<Dependency> unreached = new ArrayList<>(wish.dependencies());
        unreached.removeAll(wish.within(List.of(lock)).dependencies());
        return unreached;
    }

    /** By the name of the package. */
    public Map<String, Diagnostic> withSpark() {
        Map<String, Diagnostic> errors = new TreeMap<>();
        for (Support support : Support.of(wish.runtime())) {
            for (String version : lockedUnlessAccepted(support.name())) {
                if (!support.allows(version)) {
                    errors.put(
                            support.name(),
                            Diagnostic.of(
                                            PythonError.PACKAGE_VERSION,
                                            "Spark " + wish.runtime().id() + " cannot use " + support.name() + " "
                                                    + version)
                                    .at(locationOf(support.name()))
                                    .note("it needs " + support.required())
                                    .hint("allow such a version; or, if Spark never touches " + support.name() + " in `"
                                            + pipeline.name() + "`, add accept = [\"" + support.name() + "\"] to it"));
                    break;
                }
            }
        }
        return errors;
    }

    /**
     * Wheels whose jar is absent or of another release.
     *
     * @param libraries the coordinates of the pipeline's jars
     * @param opaque whether it also has jars whose versions are not known
     */
    public List<Diagnostic> withJars(List<String> libraries, boolean opaque, Modules modules) {
        List<Diagnostic> errors = new ArrayList<>();
        for (Pair pair : PAIRS) {
            for (String version : lockedUnlessAccepted(pair.wheel())) {
                String jar = jarOf(pair, libraries);
                String wheel = "the wheel " + pair.wheel() + " " + version;
                String other = jar == null ? version : jar.split(":", -1)[2];
                if (jar == null && !opaque && modules.imports(pair.module())) {
                    errors.add(Diagnostic.of(PythonError.WHEEL_AND_JAR, wheel + " needs its jar, and there is none")
                            .at(locationOf(pair.wheel()))
                            .hint("add version " + version + " of "
                                    + pair.jars().get(0).replaceFirst("[-_]$", "") + " with `stoker add`"));
                    break;
                } else if (Support.compare(version, other) != 0) {
                    errors.add(Diagnostic.of(PythonError.WHEEL_AND_JAR, wheel + " does not match the jar " + jar)
                            .at(locationOf(pair.wheel()))
                            .note("the two are halves of one release")
                            .hint("write pypi = \"" + pair.wheel() + "==" + other + "\", or change the jar's version"));
                    break;
                }
            }
        }
        return errors;
    }

    private static @Nullable String jarOf(Pair pair, List<String> libraries) {
        for (String library : libraries) {
            for (String start : pair.jars()) {
                if (library.startsWith(start)) {
                    return library;
                }
            }
        }
        return null;
    }

    private List<String> lockedUnlessAccepted(String name) {
        for (Text accepted : pipeline.accept()) {
            if (accepted.value().equals(name)) {
                return List.of();
            }
        }
        return lock.versionsOf(name);
    }

    private Location locationOf(String name) {
        Dependency asking = wish.asking(name);
        return asking == null ? pipeline.location() : asking.location();
    }
}
