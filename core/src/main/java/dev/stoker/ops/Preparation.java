package dev.stoker.ops;

import dev.stoker.launch.ClusterConf;
import dev.stoker.launch.Jvm;
import dev.stoker.linkage.Linked;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Plan;
import dev.stoker.plan.Planner;
import dev.stoker.project.Lock;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Environments;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the pipelines of one command from the manifest to where each is ready to run. */
final class Preparation {

    /** In the order in which they run. */
    final List<Linking> linkings = new ArrayList<>();

    private final Workspace workspace;
    private final Project project;
    private final @Nullable String runtime;
    private final Map<String, PythonSide> pythons = new HashMap<>();

    /** Plans them and fetches what they need. {@code only} narrows the choice, unless it is empty. */
    Preparation(Workspace workspace, Project project, Choices choices, @Nullable String runtime, List<String> only)
            throws IOException {
        this.workspace = workspace;
        this.project = project;
        this.runtime = runtime;
        List<Plan> plans =
                new Planner(project, choices, workspace.variables()).on(runtime).forRunning();
        Environments environments = workspace.environments();
        Lock lock = environments.lock(project);
        for (Plan plan : plans) {
            if (!only.isEmpty() && !only.contains(plan.name())) {
                continue;
            }
            Environment environment = environments.environment(
                    project,
                    lock,
                    plan.pipeline(),
                    Placement.runtimeOf(workspace, plan.pipeline(), plan.cluster(), runtime),
                    ClusterConf.platform(plan.cluster()));
            pythons.put(plan.name(), PythonSide.of(workspace, project, lock, plan, environment));
            Linking linking = new Linking(workspace, project, plan, environment);
            StokerException.throwIfAny(linking.installed.absent);
            linkings.add(linking);
        }
    }

    /** The JVM that a pipeline will most likely need, before its code has been compiled. */
    Jvm expectedJvm(Linking linking) throws IOException {
        return workspace.jvm(project, linking.plan, linking.expected(), pythons.get(linking.plan.name()));
    }

    /** Compiles and checks them all, and reports all their errors together. */
    List<Prepared> link(Linking.Compiler compiler) throws IOException {
        List<Prepared> all = new ArrayList<>();
        List<Diagnostic> errors = new ArrayList<>();
        for (Linking linking : linkings) {
            Linked linked = linking.link(compiler);
            linking.report(linked);
            errors.addAll(linking.errors(linked));
            PythonSide python = pythons.get(linking.plan.name());
            errors.addAll(python == null ? List.of() : python.errors);
            errors.addAll(Placement.problems(workspace, project, linking.plan, runtime));
            all.add(Prepared.of(workspace, project, linking.plan, linking, linked, python));
        }
        StokerException.throwIfAny(Check.distinct(errors));
        return all;
    }
}
