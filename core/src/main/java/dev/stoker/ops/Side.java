package dev.stoker.ops;

import dev.stoker.launch.ClusterConf;
import dev.stoker.linkage.Linked;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Plan;
import dev.stoker.plan.Planner;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.resolve.Environment;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Sha256;
import dev.stoker.trial.Eligibility;
import dev.stoker.trial.InputStamps;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A pipeline in one environment of a trial, compiled and checked. Neither its project nor its lock need be saved. */
final class Side {
    final Project project;
    final Lock lock;
    final Plan plan;
    final SparkRuntime runtime;
    final Linked linked;

    /** Why it cannot run. */
    final List<Diagnostic> errors = new ArrayList<>();

    private final Workspace workspace;
    private final Choices choices;
    private final Linking linking;
    private final @Nullable PythonSide python;

    Side(Workspace workspace, Project project, Lock lock, String name, Choices choices, Linking.Compiler compiler)
            throws IOException {
        this.workspace = workspace;
        this.project = project;
        this.lock = lock;
        this.choices = Placement.forTrial(project, name, choices);
        Pipeline pipeline = project.pipeline(name);
        this.plan = plan(pipeline);
        this.runtime = workspace.runtimeOf(pipeline);
        Environment environment = workspace
                .environments()
                .environment(project, lock, pipeline, runtime, ClusterConf.platform(plan.cluster()));
        this.python = PythonSide.of(workspace, project, lock, plan, environment);
        this.linking = new Linking(workspace.silent(), project, plan, environment, "trial-" + runtime.id());
        this.linked = linking.link(compiler);
        linked.refusals().forEach(refusal -> errors.add(refusal.diagnostic()));
        errors.addAll(linking.errors(new Linked(linked.repaired(), linked.code(), List.of())));
        errors.addAll(linking.installed.absent);
        errors.addAll(python == null ? List.of() : python.errors);
        errors.replaceAll(workspace.secrets(project)::mask);
    }

    Plan plan(Pipeline pipeline) {
        return new Planner(project, choices, workspace.variables()).plan(pipeline);
    }

    /** {@code other} is a plan of this pipeline with other outputs. */
    Prepared job(Plan other) throws IOException {
        return Prepared.of(workspace, project, other, linking, linked, python);
    }

    /** Changes with its code, its libraries and its settings, but not with the time or the data. */
    String key() throws IOException {
        Choices timeless = choices.at(Instant.EPOCH);
        Plan fixed =
                plan.pipeline().files().stream().anyMatch(file -> file.value().contains("{"))
                        ? plan
                        : new Planner(project, timeless, workspace.variables()).plan(plan.pipeline());
        return hashJob(job(fixed));
    }

    /** Changes with what {@link #key} leaves out: the run time where it is used, the local inputs, and the JVM's environment. */
    String computeDataKey() throws IOException {
        Prepared job = job(plan);
        return Sha256.of(
                hashJob(job) + InputStamps.of(project.root(), plan) + job.jvm().key());
    }

    /** Returns why the pipeline may not be tried, or null. */
    @Nullable
    String findIneligibility() {
        return Eligibility.objection(project, plan, linking.functions());
    }

    boolean isQueryOnly() {
        return Eligibility.isQueryOnly(plan, linking.functions());
    }

    private String hashJob(Prepared job) throws IOException {
        Plan hashed = job.plan();
        String settings = (hashed.program() + "\n" + new TreeMap<>(job.conf()) + hashed.env() + hashed.inputs()
                        + hashed.outputs())
                // Other lines of the manifest come and go.
                .replaceAll("=" + Project.MANIFEST + ":\\d+", "");
        return Sha256.of(
                job.codeKey() + job.resourceKey() + workspace.secrets(project).mask(settings));
    }
}
