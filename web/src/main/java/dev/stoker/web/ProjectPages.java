package dev.stoker.web;

import dev.stoker.history.RunRecord;
import dev.stoker.ops.Flow;
import dev.stoker.ops.Jobs;
import dev.stoker.ops.News;
import dev.stoker.ops.Overview;
import dev.stoker.ops.Runs;
import dev.stoker.project.Job;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The project, each pipeline, and the form that runs them. */
final class ProjectPages {
    private static final String PARAMETER = "param.";
    private static final int RECENT = 10;

    private final Site site;

    ProjectPages(Site site) {
        this.site = site;
    }

    void addTo(RoutesConfig routes) {
        routes.get("/", this::project);
        routes.get("/pipelines/{name}", this::pipeline);
        routes.get("/run", this::form);
        routes.post("/run", this::run);
    }

    private void project(Context context) throws IOException {
        Project project = site.project();
        Map<String, RunRecord> last = Overview.lastRuns(site.workspace, project);
        List<Jobs.Listed> jobs = List.of();
        List<Diagnostic> problems = List.of();
        try {
            jobs = Jobs.list(site.workspace).jobs();
        } catch (StokerException wrongSchedule) {
            problems = wrongSchedule.diagnostics();
        }
        Said prompts = new Said();
        News.prompts(site.workspace.reportingTo(prompts), project);
        site.render(
                context,
                "project",
                "project",
                project,
                "last",
                last,
                "flow",
                FlowGraph.of(Flow.of(site.workspace, project), project, last),
                "jobs",
                jobs,
                "problems",
                problems,
                "prompts",
                prompts.lines(),
                "today",
                site.workspace.today());
    }

    private void pipeline(Context context) throws IOException {
        Project project = site.project();
        Pipeline pipeline = project.pipeline(context.pathParam("name"));
        site.render(
                context,
                "pipeline",
                "pipeline",
                pipeline,
                "pin",
                project.pinOf(pipeline, site.workspace.today()),
                "runs",
                Runs.list(site.workspace, pipeline.name(), RECENT));
    }

    private void form(Context context) throws IOException {
        Project project = site.project();
        String target = Form.query(context, "target");
        site.render(
                context,
                "launch",
                "project",
                project,
                "target",
                target,
                "parameters",
                Overview.parameters(project, target));
    }

    private void run(Context context) throws IOException {
        Project project = site.project();
        String target = Form.optional(context, "target");
        List<String> arguments = new ArrayList<>(List.of("run"));
        context.formParamMap().forEach((name, values) -> {
            if (name.startsWith(PARAMETER) && !values.get(0).isEmpty()) {
                arguments.add("--param=" + name.substring(PARAMETER.length()) + "=" + values.get(0));
            }
        });
        Form.field(context, "params")
                .lines()
                .filter(line -> !line.isBlank())
                .forEach(line -> arguments.add("--param=" + line.strip()));
        for (String option : List.of("profile", "cluster", "at")) {
            Form.option(context, option, arguments);
        }
        List<String> pipelines = List.copyOf(project.pipelines().keySet());
        if (target != null) {
            Job job = project.jobs().get(target);
            pipelines = job != null
                    ? job.pipelines()
                    : List.of(project.pipeline(target).name());
            arguments.addAll(List.of("--", target));
        }
        long lastRun = Runs.list(site.workspace, null, 1).stream()
                .mapToLong(RunRecord::id)
                .sum();
        String title = "Run " + Objects.requireNonNullElse(target, "all pipelines");
        site.activities.start(context, site.workspace, new Activity.Purpose(title, "/", pipelines, lastRun), arguments);
    }
}
