package dev.stoker.web;

import dev.stoker.ops.Add;
import dev.stoker.ops.Change;
import dev.stoker.ops.Revision;
import dev.stoker.ops.WarmDrivers;
import dev.stoker.ops.Workspace;
import dev.stoker.plan.Choices;
import dev.stoker.project.Dependency;
import dev.stoker.project.Project;
import dev.stoker.project.Scope;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The dependencies: their list, their tree, and the forms that change them. */
final class DependencyPages {
    private static final String LIST = "/dependencies";

    private final Site site;

    /** One for all requests, since it remembers its answers while the project is unchanged. */
    private @Nullable WarmDrivers drivers;

    DependencyPages(Site site) {
        this.site = site;
    }

    void addTo(RoutesConfig routes) {
        routes.get(LIST, context -> list(context, false));
        routes.get(LIST + "/updates", context -> list(context, true));
        routes.get(LIST + "/tree", this::tree);
        routes.get(LIST + "/new", this::add);
        routes.get(LIST + "/edit", this::edit);
        routes.post(LIST + "/save", this::save);
        routes.post(
                LIST + "/delete",
                context -> site.edit(
                        context,
                        LIST,
                        workspace -> Change.remove(
                                workspace, Form.field(context, "name"), Entry.scope(Form.field(context, "scope")))));
        routes.post(LIST + "/update", this::update);
        routes.post(
                "/driver/restart",
                context -> site.activities.start(
                        context,
                        site.workspace,
                        Activity.Purpose.of("Restart the driver", LIST),
                        List.of("driver", "restart")));
    }

    /** Looking for updates takes the network, so the page comes first and then asks for itself with them. */
    private void list(Context context, boolean withUpdates) throws IOException {
        String revision = Revision.ofManifest(site.workspace);
        Project project = site.workspace.project();
        String pipeline = Form.query(context, "pipeline");
        Set<Dependency> reaching =
                pipeline == null ? null : Set.copyOf(project.dependenciesOf(project.pipeline(pipeline)));
        Activities.Answer found = withUpdates ? updates(pipeline) : null;
        List<DependencyRow> rows = DependencyRow.allOf(project, found == null ? null : found.json()).stream()
                .filter(row -> reaching == null || reaching.contains(row.dependency()))
                .toList();
        site.render(
                context,
                "dependencies",
                "project",
                project,
                "pipeline",
                pipeline,
                "rows",
                rows,
                "revision",
                revision,
                "warnings",
                found == null ? null : found.warnings(),
                "drivers",
                withUpdates ? List.of() : outdatedDrivers());
    }

    /** A failure here must leave the list, from which its cause may be mended. */
    private Activities.Answer updates(@Nullable String pipeline) throws IOException {
        try {
            return site.activities.ask(site.workspace, command("deps", pipeline));
        } catch (StokerException failure) {
            return new Activities.Answer(
                    null,
                    List.of("cannot look for updates: "
                            + failure.diagnostics().get(0).message()));
        }
    }

    private synchronized List<WarmDrivers.Status> outdatedDrivers() throws IOException {
        if (drivers == null) {
            Choices usual = Choices.ofDefaults(site.workspace.now());
            drivers = new WarmDrivers(site.workspace, usual);
        }
        return drivers.status(false).stream()
                .filter(status -> status.difference() != null)
                .toList();
    }

    private void tree(Context context) throws IOException {
        Activities.Answer trees = site.activities.ask(site.workspace, command("tree", Form.query(context, "pipeline")));
        site.render(context, "trees", "trees", Show.tables(trees.json()));
    }

    private static List<String> command(String name, @Nullable String pipeline) {
        return pipeline == null ? List.of(name) : List.of(name, "--pipeline=" + pipeline);
    }

    private void add(Context context) throws IOException {
        String revision = Revision.ofManifest(site.workspace);
        String pipeline = Form.query(context, "pipeline");
        Scope scope = pipeline == null ? Scope.PROJECT : Scope.of(pipeline);
        form(context, Entry.blank(scope, Dependency.Type.MAVEN), revision, List.of());
    }

    private void edit(Context context) throws IOException {
        String revision = Revision.ofManifest(site.workspace);
        Scope scope = Entry.scope(Objects.toString(Form.query(context, "scope"), ""));
        Dependency dependency = site.project().scopes().getOrDefault(scope, List.of()).stream()
                .filter(each -> each.name().equals(Form.query(context, "name")))
                .findFirst()
                .orElseThrow(
                        () -> WebError.NO_PAGE.of("the manifest has no such dependency", "it may have been removed"));
        form(context, Entry.of(scope, dependency), revision, List.of());
    }

    private void save(Context context) throws IOException {
        Entry entry = Entry.of(context);
        try {
            site.edit(context, LIST, workspace -> entry.save(workspace, Form.optional(context, "force") != null));
        } catch (StokerException refused) {
            context.status(Site.statusOf(refused.diagnostics()));
            form(context, entry, Form.field(context, "revision"), refused.diagnostics());
        }
    }

    private void form(Context context, Entry entry, String revision, List<Diagnostic> problems) throws IOException {
        boolean forcible = !problems.isEmpty() && Add.mayBeForced(problems.get(0));
        site.render(
                context,
                "dependency",
                "project",
                site.project(),
                "entry",
                entry,
                "revision",
                revision,
                "problems",
                problems.stream().map(DependencyPages::inTheFormsWords).toList(),
                "forcible",
                forcible);
    }

    private static Diagnostic inTheFormsWords(Diagnostic problem) {
        String hint = problem.hint();
        return hint == null
                ? problem
                : problem.hint(hint.replaceAll("\\s+", " ")
                        .replace("--force saves it anyway", "Save anyway keeps it")
                        .replace("--force", "Save anyway"));
    }

    private void update(Context context) throws IOException {
        Workspace workspace = site.against(context);
        // The command checks again once it has its turn.
        Revision.requireExpected(workspace);
        String name = Form.field(context, "name");
        Scope scope = Entry.scope(Form.field(context, "scope"));
        List<String> arguments = new ArrayList<>(command("update", scope.pipeline()));
        arguments.addAll(scope.equals(Scope.DEV) ? List.of("--dev") : List.of());
        arguments.addAll(scope.equals(Scope.PROJECT) ? List.of("--project") : List.of());
        if (Form.optional(context, "try") != null) {
            arguments.addAll(List.of("--try", "--examples", "--", name));
            site.activities.start(
                    context, workspace, Activity.Purpose.of("Try the update of " + name, LIST), arguments);
            return;
        }
        arguments.addAll(List.of("--", name));
        Activities.Answer answer = site.activities.ask(workspace, arguments);
        Said said = new Said();
        for (Map<String, Object> update : Show.tables(answer.json())) {
            said.status("Updated", update.get("library") + " from " + update.get("from") + " to " + update.get("to"));
        }
        if (said.lines().isEmpty()) {
            said.status("Unchanged", "since no newer version fits the runtime");
        }
        answer.warnings().forEach(said::warn);
        site.lead(context, LIST, said);
    }
}
