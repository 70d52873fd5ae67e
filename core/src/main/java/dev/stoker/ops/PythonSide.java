package dev.stoker.ops;

import dev.stoker.hub.Packages;
import dev.stoker.maven.Platform;
import dev.stoker.plan.Plan;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.cluster.Parcel;
import dev.stoker.python.Fitness;
import dev.stoker.python.Modules;
import dev.stoker.python.PythonLocks;
import dev.stoker.python.Syntax;
import dev.stoker.python.VirtualEnvironment;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a Python pipeline has beside its jars: packages and modules, installed and checked. */
final class PythonSide {
    final List<Diagnostic> errors = new ArrayList<>();
    final List<String> path;
    final Modules modules;
    final PythonLock packages;
    final Packages hub;
    private final Plan plan;
    private final PythonLocks locks;

    @Nullable
    VirtualEnvironment installed;

    private PythonSide(
            Plan plan, List<String> path, Modules modules, PythonLocks locks, PythonLock packages, Packages hub) {
        this.locks = locks;
        this.hub = hub;
        this.plan = plan;
        this.path = new ArrayList<>(path);
        this.modules = modules;
        this.packages = packages;
    }

    /** Null for a pipeline in another language, or one whose script was not found. */
    static @Nullable PythonSide of(Workspace workspace, Project project, Lock lock, Plan plan, Environment environment)
            throws IOException {
        Pipeline pipeline = plan.pipeline();
        if (!(plan.program() instanceof Program.Python program)
                || program.modules().isEmpty()) {
            return null;
        }
        Path script = Path.of(program.script());
        List<String> path = new ArrayList<>(Modules.path(project, pipeline, script));
        Packages hub = new Packages(project, pipeline, environment);
        List<Diagnostic> clashes = hub.moduleClashes(path);
        for (Path folder : hub.pythonFolders()) {
            path.add(folder.toString());
        }
        Modules modules = new Modules(script, path);
        PythonLocks python = workspace.environments().python(project, lock);
        PythonLock packages = python.of(pipeline, environment.runtime(), lock.python());
        PythonSide side = new PythonSide(plan, path, modules, python, packages, hub);
        side.errors.addAll(clashes);
        Fitness fitness = new Fitness(project, pipeline, environment.runtime(), packages);
        for (Dependency dependency : fitness.unreached()) {
            side.errors.add(Installed.notLocked(dependency).hint("run `stoker lock` where its index can be reached"));
        }
        Map<String, Diagnostic> unfit = fitness.withSpark();
        side.errors.addAll(unfit.values());
        side.errors.addAll(withJars(fitness, project, plan, environment, modules));
        try {
            // A version that is too old for Spark may have no wheel, and take minutes not to build.
            if (unfit.isEmpty()) {
                side.installed = python.install(packages);
                side.errors.addAll(Syntax.errors(project.root(), side.installed, modules));
            }
        } catch (StokerException failure) {
            if (failure.status() == ExitStatus.OUTSIDE) {
                throw failure;
            }
            side.errors.addAll(failure.diagnostics());
        }
        return side;
    }

    private static List<Diagnostic> withJars(
            Fitness fitness, Project project, Plan plan, Environment environment, Modules modules) {
        List<String> libraries = new ArrayList<>();
        for (Library library : environment.libraries()) {
            libraries.add(library.coordinates());
        }
        boolean opaque = plan.conf().containsKey("spark.driver.extraClassPath");
        for (Dependency dependency : project.dependenciesOf(plan.pipeline())) {
            opaque |= dependency.type() == Dependency.Type.JAR;
        }
        return fitness.withJars(libraries, opaque, modules);
    }

    /**
     * A run's environment, so that the script and Spark's workers have one interpreter and one path. The caller's own
     * Python settings are left out: they often lead to another PySpark.
     */
    Map<String, String> variables(Map<String, String> others) {
        Map<String, String> variables = new HashMap<>(others);
        if (installed != null) {
            variables.put(
                    "PYSPARK_PYTHON",
                    plan.cluster() == null ? installed.python().toString() : Parcel.PYTHON);
            variables.put("PYSPARK_DRIVER_PYTHON", installed.python().toString());
            variables.put("VIRTUAL_ENV", installed.folder().toString());
        }
        List<String> folders = new ArrayList<>(path);
        if (plan.env().containsKey("PYTHONPATH")) {
            folders.add(plan.env().get("PYTHONPATH"));
        }
        variables.put("PYTHONPATH", String.join(File.pathSeparator, folders));
        variables.remove("PYTHONHOME");
        variables.put("PYTHONUNBUFFERED", "YES");
        // Python takes bytecode for current if its source has the same size and was saved in the same second.
        variables.put("PYTHONDONTWRITEBYTECODE", "1");
        return variables;
    }

    /** The folder with its packages, as the nodes of a cluster need them. */
    Path sitePackages(Platform platform) throws IOException {
        return locks.sitePackages(packages, Objects.requireNonNull(installed), platform);
    }

    /** Adds what the history keeps of it. */
    void describe(Map<String, Object> environment, List<String> libraries) {
        if (installed != null) {
            environment.put("pythonVersion", installed.version());
            libraries.addAll(installed.packages());
        }
    }
}
