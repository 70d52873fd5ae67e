package dev.stoker.web;

import dev.stoker.history.RunRecord;
import dev.stoker.ops.Explain;
import dev.stoker.ops.Runs;
import dev.stoker.ops.Trend;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.shuffle.Explanation;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a run shuffled, and how that has moved over a pipeline's runs. */
final class ShufflePages {
    private final Site site;

    ShufflePages(Site site) {
        this.site = site;
    }

    void addTo(RoutesConfig routes) {
        routes.get("/shuffles", this::trend);
        routes.get("/runs/{id}/shuffles", this::run);
    }

    private void trend(Context context) throws IOException {
        Project project = site.projectIfSound();
        Set<String> pipelines = new LinkedHashSet<>(
                project == null ? Set.of() : project.pipelines().keySet());
        String pipeline = Form.query(context, "pipeline");
        if (pipeline == null) {
            pipeline = Runs.list(site.workspace, null, 1).stream()
                    .map(RunRecord::pipeline)
                    .findFirst()
                    .orElse(null);
        }
        List<Trend.Point> points = List.of();
        if (pipeline != null) {
            pipelines.add(pipeline);
            points = Trend.of(site.workspace, pipeline);
        }
        site.render(context, "trend", "pipelines", pipelines, "pipeline", pipeline, "points", points);
    }

    private void run(Context context) throws IOException {
        RunRecord run = RunPages.find(site, context).run();
        StageGraph graph = null;
        List<Diagnostic> problems = List.of();
        try {
            graph = new StageGraph(explain(run));
        } catch (StokerException noLog) {
            problems = noLog.diagnostics();
        }
        site.render(context, "shuffles", "run", run, "graph", graph, "problems", problems);
    }

    /** One at a time, since a large log takes much of the heap. */
    private synchronized Explanation explain(RunRecord run) throws IOException {
        return Explain.run(site.workspace, Long.toString(run.id()));
    }
}
