package dev.stoker.ops;

import dev.stoker.maven.Coordinates;
import dev.stoker.plan.Plan;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.cluster.Expected;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import dev.stoker.runtime.SparkRuntime;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/** The libraries of a pipeline that Stoker does not ship: those installed by hand, and those that it could not reach. */
final class Installed {
    private static final String CLASS_PATH = "spark.driver.extraClassPath";

    /** The environment without them. */
    final Environment shipped;
    /** What the code is compiled and checked against, ahead of all else. */
    final List<String> jars;
    /** Why the pipeline cannot run on this machine. */
    final List<Diagnostic> absent = new ArrayList<>();

    /** Unvalidated entries that are not in the lock. */
    final List<Dependency> unreached = new ArrayList<>();

    Installed(Project project, Plan plan, Environment environment) {
        Text classPath = plan.conf().get(CLASS_PATH);
        jars = classPath == null ? new ArrayList<>() : jarsOn(project.root(), classPath.value());
        List<String> present = new ArrayList<>();
        for (String jar : jars) {
            present.add(Path.of(jar).getFileName().toString());
        }
        Map<String, String> locked = new HashMap<>();
        for (Lock.Root root : environment.dependencies()) {
            locked.put(root.name(), Objects.requireNonNullElse(root.library(), ""));
        }
        List<Library> libraries = new ArrayList<>(environment.libraries());
        for (Dependency dependency : project.dependenciesOf(plan.pipeline())) {
            String library = locked.get(dependency.name());
            if (dependency.manual() && !"".equals(library)) {
                Coordinates wanted = Coordinates.parse(
                        library != null ? library : environment.runtime().fill(dependency.source()));
                List<Library> own = libraries.stream()
                        .filter(each -> each.coordinates().equals(library))
                        .toList();
                libraries.removeAll(own);

                if (!present.contains(wanted.fileName())) {
                    own.forEach(each -> jars.add(each.file().toString()));
                    // A cluster's nodes are asked for it. Its driver on this machine has the copy that was fetched, if
                    // any.
                    if (plan.cluster() == null) {
                        absent.add(notInstalled(dependency, wanted, present));
                    }
                }
            } else if (library == null && dependency.type() != Dependency.Type.PYPI) {
                unreached.add(dependency);
            }
        }
        shipped =
                new Environment(environment.runtime(), environment.sparkHome(), libraries, environment.dependencies());
    }

    /** What every node of a cluster must have. */
    static List<Expected.Manual> manual(Project project, Pipeline pipeline, SparkRuntime runtime) {
        List<Expected.Manual> manual = new ArrayList<>();
        for (Dependency dependency : project.dependenciesOf(pipeline)) {
            if (dependency.manual()) {
                Coordinates wanted = Coordinates.parse(runtime.fill(dependency.source()));
                manual.add(new Expected.Manual(
                        dependency.name(), wanted.artifact(), wanted.fileName(), dependency.location()));
            }
        }
        return manual;
    }

    static Diagnostic notLocked(Dependency dependency) {
        return Diagnostic.of(
                        EditError.UNVALIDATED,
                        "`" + dependency.name() + "` is unvalidated: " + dependency.source()
                                + " has never been fetched")
                .at(dependency.location())
                .hint(
                        "run `stoker lock` where its repository can be reached; if the cluster has it, write install = \"manual\"");
    }

    private static Diagnostic notInstalled(Dependency dependency, Coordinates wanted, List<String> present) {
        Diagnostic error = Diagnostic.of(
                        EditError.NOT_INSTALLED,
                        "`" + dependency.name() + "` (" + wanted + ") must be installed by hand, and is absent here")
                .at(dependency.location());
        for (String name : present) {
            if (name.startsWith(wanted.artifact() + "-")) {
                error = error.note("another version is installed: " + name);
            }
        }
        return error.hint("put " + wanted.fileName() + " on \"" + CLASS_PATH
                + "\" in `conf`, or remove install = \"manual\" to have Stoker ship it");
    }

    /** As the JVM reads a class path: {@code folder/*} is the jars in that folder. */
    private static List<String> jarsOn(Path root, String classPath) {
        List<String> jars = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator)) {
            Path path = root.resolve(entry).normalize();
            String[] names =
                    path.endsWith("*") ? path.resolveSibling("").toFile().list() : null;
            for (String name : names == null ? List.<String>of() : new TreeSet<>(List.of(names))) {
                if (name.endsWith(".jar")) {
                    jars.add(path.resolveSibling(name).toString());
                }
            }
            if (Files.isRegularFile(path)) {
                jars.add(path.toString());
            }
        }
        return jars;
    }
}
