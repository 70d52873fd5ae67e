package dev.stoker.web;

import dev.stoker.history.Verdicts;
import dev.stoker.ops.News;
import dev.stoker.ops.Revision;
import dev.stoker.ops.Runtimes;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.trial.Verdict;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The releases, what is said of them, and the verdicts of upgrades. */
final class RuntimePages {
    private static final String RUNTIMES = "/runtimes";

    private final Site site;

    RuntimePages(Site site) {
        this.site = site;
    }

    void addTo(RoutesConfig routes) {
        routes.get(RUNTIMES, this::show);
        routes.post(
                RUNTIMES + "/update",
                context -> site.activities.start(
                        context,
                        site.workspace,
                        Activity.Purpose.of("Look for new releases", RUNTIMES),
                        List.of("runtime", "update")));
        routes.post(RUNTIMES + "/upgrade", this::upgrade);
    }

    private void show(Context context) throws IOException {
        String revision = Revision.ofManifest(site.workspace);
        Project project = site.project();
        Said prompts = new Said();
        News.prompts(site.workspace.reportingTo(prompts), project);
        Said announcements = new Said();
        News.announcements(site.workspace.reportingTo(announcements), project);
        List<Standing> standings = new ArrayList<>();
        for (Pipeline pipeline : project.pipelines().values()) {
            List<Standing.Tried> verdicts = new ArrayList<>();
            for (Verdicts.Stored stored : Verdicts.all(project.root(), pipeline.name())) {
                verdicts.add(new Standing.Tried(withRows(pipeline.name(), stored), stored.time()));
            }
            standings.add(new Standing(
                    pipeline,
                    project.pinOf(pipeline, site.workspace.today()),
                    News.newerThan(site.workspace, pipeline),
                    verdicts));
        }
        site.render(
                context,
                "runtimes",
                "releases",
                Runtimes.list(site.workspace),
                "prompts",
                prompts.lines(),
                "announcements",
                announcements.lines(),
                "standings",
                standings,
                "revision",
                revision);
    }

    /** The rows are those of the last trial in this server's memory that came to the same verdict. */
    private Verdict withRows(String pipeline, Verdicts.Stored stored) {
        List<String> rows = site.activities.all().stream()
                .flatMap(activity -> activity.verdicts().stream())
                .filter(seen -> List.of(seen.pipeline(), seen.from(), seen.to(), seen.verdict(), seen.reason())
                        .equals(List.of(pipeline, stored.from(), stored.to(), stored.verdict(), stored.reason())))
                .map(Verdict::examples)
                .findFirst()
                .orElse(List.of());
        return new Verdict(
                pipeline, stored.from(), stored.to(), stored.verdict(), stored.reason(), stored.details(), rows);
    }

    private void upgrade(Context context) throws IOException {
        String pipeline =
                site.project().pipeline(Form.field(context, "pipeline")).name();
        boolean applies = Form.field(context, "action").equals("upgrade");
        List<String> arguments = new ArrayList<>(List.of("upgrade", "--examples"));
        Form.option(context, "to", arguments);
        if (applies) {
            // From here on the command itself refuses to save over a manifest that changes during its trial.
            Revision.requireExpected(site.against(context));
        } else {
            arguments.add("--dry-run");
        }
        arguments.addAll(List.of("--", pipeline));
        String title = (applies ? "Upgrade " : "Try an upgrade of ") + pipeline;
        site.activities.start(context, site.workspace, Activity.Purpose.of(title, RUNTIMES), arguments);
    }
}
