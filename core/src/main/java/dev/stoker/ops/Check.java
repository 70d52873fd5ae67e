package dev.stoker.ops;

import dev.stoker.launch.ClusterConf;
import dev.stoker.launch.Compilers;
import dev.stoker.linkage.Linked;
import dev.stoker.linkage.Refusal;
import dev.stoker.linkage.Repair;
import dev.stoker.maven.Platform;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Plan;
import dev.stoker.plan.Planner;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Environments;
import dev.stoker.runtime.Jdk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds all that would stop pipelines before their first line runs, without starting Spark. */
public final class Check {
    private final Workspace workspace;
    private final Project project;
    private final Choices choices;
    private final Platform platform;

    /** What was found for one pipeline. */
    public record Report(String pipeline, List<Diagnostic> errors, List<Repair> repairs) {}

    /** {@code linked} is there if there are no errors. {@code unreached} is as in {@link Installed}. */
    record Checked(
            Report report,
            Plan plan,
            @Nullable Linked linked,
            @Nullable PythonSide python,
            List<Dependency> unreached) {}

    Check(Workspace workspace, Project project, Choices choices, Platform platform) {
        this.workspace = workspace;
        this.project = project;
        this.choices = choices;
        this.platform = platform;
    }

    /** The named pipelines, or all. */
    public static List<Report> of(Workspace workspace, Choices choices) throws IOException {
        List<Report> reports = new ArrayList<>();
        Project project = workspace.project();
        Jobs.schedules(project);
        Platform platform = ClusterConf.platform(project.cluster(choices.cluster()));
        for (Checked checked : new Check(workspace, project, choices, platform).perform()) {
            Report report = checked.report();
            List<Diagnostic> errors = new ArrayList<>(report.errors());
            try {
                Jdk.forRuntime(workspace.runtimeOf(checked.plan().pipeline()), workspace.variables());
            } catch (StokerException absent) {
                errors.addAll(absent.diagnostics());
            }
            Diagnostic budget = Budget.ofLastRun(workspace, checked.plan().pipeline());
            errors.addAll(budget == null ? List.of() : List.of(budget));
            reports.add(new Report(report.pipeline(), errors, report.repairs()));
        }
        Notices.show(workspace, project, choices.pipelines());
        return reports;
    }

    List<Checked> perform() throws IOException {
        Planner planner = new Planner(project, choices, workspace.variables());
        List<Pipeline> pipelines = planner.chosen(true);
        if (choices.profile() != null) {
            project.profile(choices.profile());
        }
        if (pipelines.isEmpty()) {
            workspace.reporter().warn("the project has no pipelines");
        }
        Environments environments = workspace.environments();
        Lock lock = environments.lock(project);
        List<Checked> all = new ArrayList<>();
        try (Compilers compiler = workspace.compilers()) {
            for (Pipeline pipeline : pipelines) {
                Environment environment = environments.environment(
                        project,
                        lock,
                        pipeline,
                        Placement.runtimeOf(workspace, pipeline, project.cluster(choices.cluster()), null),
                        platform);
                workspace.reporter().status("Checking", pipeline.name());
                all.add(check(pipeline, planner, lock, environment, compiler));
            }
        }
        return all;
    }

    private Checked check(Pipeline pipeline, Planner planner, Lock lock, Environment environment, Compilers compiler)
            throws IOException {
        List<Diagnostic> errors = new ArrayList<>();
        Plan plan;
        try {
            plan = planner.plan(pipeline);
            errors.addAll(Placement.problems(workspace, project, plan, null));
        } catch (StokerException wrong) {
            errors.addAll(wrong.diagnostics());
            plan = bare(pipeline);
        }
        Linked linked = null;
        PythonSide python = null;
        List<Dependency> unreached = List.of();
        try {
            python = PythonSide.of(workspace, project, lock, plan, environment);
            errors.addAll(python == null ? List.of() : python.errors);
            String purpose = platform == Platform.current() ? "" : platform.id();
            Linking linking = new Linking(workspace, project, plan, environment, purpose);
            unreached = linking.installed.unreached;
            linked = linking.link(compiler::compile);
            if (linked.code().isEmpty() && !linked.refusals().isEmpty() && !linking.base.hasFlaws()) {
                // A run does not wait for this after a typing mistake; a check reports everything.
                List<Refusal> refusals = new ArrayList<>(linked.refusals());
                refusals.addAll(linking.sources.isEmpty() ? List.of() : linking.checkLibraries());
                linked = new Linked(linked.repaired(), List.of(), refusals);
            }
            linking.report(linked);
            errors.addAll(linking.errors(linked));
        } catch (StokerException wrong) {
            if (wrong.status() == ExitStatus.OUTSIDE) {
                throw wrong;
            }
            errors.addAll(wrong.diagnostics());
        }
        errors.replaceAll(workspace.secrets(project)::mask);
        List<Repair> repairs = linked == null ? List.of() : linked.repaired().repairs();
        return new Checked(
                new Report(pipeline.name(), errors, repairs),
                plan,
                errors.isEmpty() ? linked : null,
                python,
                unreached);
    }

    /** Enough of a plan to go on with the code and the libraries of a pipeline whose settings are wrong. */
    private Plan bare(Pipeline pipeline) {
        String main = pipeline.main().value();
        Program program = switch (pipeline.language()) {
            case SQL -> new Program.Sql(main, "", List.of(), List.of(), Map.of());
            case PYTHON -> new Program.Python(main, List.of(), List.of(), List.of());
            default ->
                new Program.Main(main, List.of(), List.of(), pipeline.main().location());
        };
        return Plan.ofProgram(pipeline, choices.time().instant(), program);
    }

    /** A mistake in what pipelines share is found once for each of them. */
    public static List<Diagnostic> distinct(List<Diagnostic> errors) {
        Map<String, Diagnostic> byText = new LinkedHashMap<>();
        for (Diagnostic error : errors) {
            byText.putIfAbsent(error.toString(), error);
        }
        return List.copyOf(byText.values());
    }

    /** Repairs as {@code check --json} and a run's environment show them. */
    public static List<Map<String, String>> json(List<Repair> repairs) {
        List<Map<String, String>> all = new ArrayList<>();
        for (Repair repair : repairs) {
            Map<String, String> fields = new LinkedHashMap<>();
            fields.put("artifact", repair.artifact());
            fields.put("kind", repair.kind().id());
            fields.put("reason", repair.reason());
            all.add(fields);
        }
        return all;
    }
}
