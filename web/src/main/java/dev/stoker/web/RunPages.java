package dev.stoker.web;

import dev.stoker.history.RunRecord;
import dev.stoker.history.Status;
import dev.stoker.ops.Cancel;
import dev.stoker.ops.Runs;
import dev.stoker.project.Project;
import dev.stoker.runtime.Release;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The job tracker. It needs no manifest, so it works while that is broken. */
final class RunPages {
    private static final int PAGE = 50;

    private final Site site;

    RunPages(Site site) {
        this.site = site;
    }

    void addTo(RoutesConfig routes) {
        routes.get("/runs", this::list);
        routes.get("/runs/{id}", context -> {
            Runs.Log log = find(site, context);
            site.render(context, "run", "run", log.run(), "log", Logs.window(context, log.file()));
        });
        routes.get("/runs/{id}/log", context -> {
            Runs.Log log = find(site, context);
            Logs.more(context, log.file(), log.run().status() == Status.RUNNING);
        });
        routes.get("/runs/{id}/environment", this::environment);
        routes.post("/runs/{id}/cancel", this::cancel);
        routes.get("/runs/{id}/debug", this::debugForm);
        routes.post("/runs/{id}/debug", this::debug);
    }

    static Runs.Log find(Site site, Context context) throws IOException {
        String id = context.pathParam("id");
        if (!id.matches("\\d{1,18}")) {
            throw Server.missing();
        }
        return Runs.log(site.workspace, id);
    }

    private void list(Context context) throws IOException {
        String pipeline = Form.query(context, "pipeline");
        String typed = Form.query(context, "status");
        Status status = typed == null ? null : Form.choice(Status.class, typed);
        long before = Form.number(context, "before", Long.MAX_VALUE);
        List<RunRecord> runs = Runs.page(site.workspace, pipeline, status, before, PAGE + 1);
        Project project = site.projectIfSound();
        Set<String> pipelines = new LinkedHashSet<>(
                project == null ? Set.of() : project.pipelines().keySet());
        runs.forEach(run -> pipelines.add(run.pipeline()));
        if (pipeline != null) {
            pipelines.add(pipeline);
        }
        String newest = "/runs?pipeline=" + Show.url(pipeline) + "&status=" + Show.url(typed);
        site.render(
                context,
                "runs",
                "runs",
                runs.subList(0, Math.min(PAGE, runs.size())),
                "pipelines",
                pipelines,
                "pipeline",
                pipeline,
                "status",
                status,
                "here",
                before == Long.MAX_VALUE ? newest : newest + "&before=" + before,
                "newest",
                before == Long.MAX_VALUE ? null : newest,
                "older",
                runs.size() > PAGE ? newest + "&before=" + runs.get(PAGE - 1).id() : null,
                "activities",
                site.activities.all());
    }

    private void environment(Context context) throws IOException {
        RunRecord run = find(site, context).run();
        Map<String, Object> environment = Runs.environment(site.workspace, Long.toString(run.id()));
        String other = Form.query(context, "other");
        site.render(
                context,
                "environment",
                "run",
                run,
                "environment",
                environment,
                "other",
                other,
                "others",
                Runs.page(site.workspace, run.pipeline(), null, run.id(), PAGE),
                "differences",
                other == null ? null : Runs.differences(environment, Runs.environment(site.workspace, other)));
    }

    private void cancel(Context context) throws IOException {
        RunRecord run = Cancel.perform(
                site.workspace, Long.toString(find(site, context).run().id()));
        Said said = new Said();
        if (run.status() == Status.ABORTED) {
            said.status("Cancelled", "run " + run.id());
        } else {
            said.warn("run " + run.id() + " " + run.status().id() + " before it could be stopped");
        }
        site.lead(context, "/runs/" + run.id(), said);
    }

    private void debugForm(Context context) throws IOException {
        RunRecord run = find(site, context).run();
        site.render(
                context,
                "debug",
                "run",
                run,
                "lastGood",
                Runs.lastGoodRuntime(site.workspace, run),
                "runtimes",
                site.workspace.catalog().releases().stream().map(Release::id).toList());
    }

    private void debug(Context context) throws IOException {
        long id = find(site, context).run().id();
        List<String> arguments = new ArrayList<>(List.of("debug", Long.toString(id), "--examples"));
        Form.option(context, "runtime", arguments);
        if (Form.optional(context, "sideEffects") != null) {
            arguments.add("--allow-side-effects");
        }
        site.activities.start(
                context, site.workspace, Activity.Purpose.of("Debug job for run " + id, "/runs/" + id), arguments);
    }
}
