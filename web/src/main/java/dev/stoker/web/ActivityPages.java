package dev.stoker.web;

import dev.stoker.history.RunRecord;
import dev.stoker.ops.Runs;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Follows a command that a page has started, which may fail before it has a run. */
final class ActivityPages {
    private static final int MOST_RUNS = 200;

    private final Site site;

    ActivityPages(Site site) {
        this.site = site;
    }

    void addTo(RoutesConfig routes) {
        routes.get("/activities/{id}", this::show);
        routes.get("/activities/{id}/log", context -> {
            Activity activity = find(context);
            Logs.more(context, activity.log, activity.isRunning());
        });
        routes.post("/activities/{id}/stop", context -> {
            Activity activity = find(context);
            activity.child.stop();
            context.redirect("/activities/" + activity.id(), HttpStatus.SEE_OTHER);
        });
    }

    private void show(Context context) throws IOException {
        Activity activity = find(context);
        boolean running = activity.isRunning();
        site.render(
                context,
                "activity",
                "activity",
                activity,
                "running",
                running,
                "runs",
                runs(activity, running),
                "log",
                Logs.window(context, activity.log));
    }

    /** A command names its runs only when it ends. Until then they are the new runs of its pipelines. */
    private List<RunRecord> runs(Activity activity, boolean running) throws IOException {
        Activity.Purpose purpose = activity.purpose();
        if (purpose.pipelines().isEmpty()) {
            return List.of();
        } else if (running) {
            return Runs.list(site.workspace, null, MOST_RUNS).stream()
                    .filter(run ->
                            run.id() > purpose.lastRun() && purpose.pipelines().contains(run.pipeline()))
                    .toList();
        }
        List<RunRecord> runs = new ArrayList<>();
        for (Map<String, Object> run : Show.tables(activity.answer())) {
            runs.add(0, Runs.log(site.workspace, String.valueOf(run.get("id"))).run());
        }
        return runs;
    }

    private Activity find(Context context) {
        return site.activities.all().stream()
                .filter(activity -> Long.toString(activity.id()).equals(context.pathParam("id")))
                .findFirst()
                .orElseThrow(() -> WebError.NO_PAGE.of(
                        "this server knows of no such command", "the job tracker has the runs that it made"));
    }
}
