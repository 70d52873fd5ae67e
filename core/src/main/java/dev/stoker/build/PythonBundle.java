package dev.stoker.build;

import dev.stoker.plan.Plan;
import dev.stoker.project.Language;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.python.VirtualEnvironment;
import dev.stoker.python.WheelName;
import dev.stoker.report.Reporter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** A Python pipeline's files in {@code dist/}: a wheel for pip, and a zip file, a script and a jar for spark-submit. */
public final class PythonBundle {
    /** Changes with what is put into the wheel or the zip file. */
    private static final int FORMAT = 1;

    private final Path root;
    private final Bundle bundle;
    private final PythonFiles sources;
    private final Wheel wheel;
    private final ModuleZip modules;
    private final Path wheelFile;

    /** Finds all that goes in, and writes nothing. */
    public PythonBundle(
            Project project,
            Plan plan,
            Bundle bundle,
            PythonFiles sources,
            PythonLock packages,
            VirtualEnvironment environment)
            throws IOException {
        WheelName name = WheelName.of(plan.name(), project.version());
        rejectNamesakes(project, plan.pipeline(), name, packages);
        this.root = project.root();
        this.bundle = bundle;
        this.sources = sources;
        this.wheel = new Wheel(name, packages, bundle.runtime());
        this.modules = new ModuleZip(wheel, environment);
        this.wheelFile = bundle.jar().resolveSibling(name.fileName());
        // Of two installed wheels whose script is main.py, only one keeps that name.
        wheel.add(name.name() + "_main.py", new Content.Copied(sources.script));
        for (Map.Entry<String, Path> file : sources.files.entrySet()) {
            wheel.add(file.getKey(), new Content.Copied(file.getValue()));
        }
    }

    private static void rejectNamesakes(Project project, Pipeline pipeline, WheelName name, PythonLock packages) {
        String namesake = packages.versionsOf(name.key()).isEmpty() ? null : "a package that it requires";
        for (Pipeline other : project.pipelines().values()) {
            if (other.language() == Language.PYTHON
                    && !other.name().equals(pipeline.name())
                    && WheelName.keyOf(other.name()).equals(name.key())) {
                namesake = "the wheel of `" + other.name() + "`";
            }
        }
        if (namesake != null) {
            throw Diagnostic.of(
                            BuildError.WHEEL_NAME,
                            "pip could not tell the wheel of `" + pipeline.name() + "` from " + namesake)
                    .at(pipeline.location())
                    .note("it ignores letter case, and takes `-`, `_` and `.` for the same")
                    .hint("rename the pipeline")
                    .exception();
        }
    }

    /** More can be added to it until {@link #write}. */
    public Wheel wheel() {
        return wheel;
    }

    /** Those that only a Python pipeline has, by kind. */
    public Map<String, Path> files() {
        Map<String, Path> files = new LinkedHashMap<>();
        files.put("wheel", wheelFile);
        files.put("modules", bundle.beside("zip"));
        files.put("script", bundle.beside("py"));
        return files;
    }

    /** Returns false if all were up to date. */
    public boolean write(Reporter reporter) throws IOException {
        for (Path secret : sources.secrets) {
            reporter.warn(root.relativize(secret) + " looks like a secret, so " + wheelFile.getFileName()
                    + " goes without it; list it under `files` to have spark-submit send it");
        }
        if (!modules.lacking.isEmpty()) {
            reporter.warn("spark-submit cannot send native code (" + String.join(", ", modules.lacking)
                    + "): on every node, first run `pip install " + root.relativize(wheelFile) + "`");
        }
        boolean changed = bundle.writeLibraries();
        String inputs = FORMAT + wheel.fingerprint();
        Artifact forPip = new Artifact(root, wheelFile, inputs);
        if (!forPip.isFresh()) {
            forPip.write(wheel::write);
            changed = true;
        }
        Artifact forSpark = new Artifact(root, bundle.beside("zip"), inputs + modules.fingerprint());
        if (!forSpark.isFresh()) {
            forSpark.write(modules::write);
            changed = true;
        }
        Artifact.writeText(
                bundle.beside("py"),
                ModuleZip.launcher(sources.script.getFileName().toString()));
        return changed;
    }
}
