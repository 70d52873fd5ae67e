package dev.stoker.web;

import dev.stoker.ops.Pinning;
import dev.stoker.ops.Revision;
import dev.stoker.ops.Templates;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.template.Kind;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The templates of build files, and the pins. */
final class SettingsPages {
    private static final String SETTINGS = "/settings";

    private final Site site;

    SettingsPages(Site site) {
        this.site = site;
    }

    void addTo(RoutesConfig routes) {
        routes.get(SETTINGS, this::show);
        routes.post(
                SETTINGS + "/templates",
                context -> site.edit(
                        context,
                        SETTINGS,
                        Form.field(context, "state").equals("on") ? Templates::takeOver : Templates::turnOff));
        routes.get(SETTINGS + "/templates/{kind}", this::open);
        routes.post(SETTINGS + "/templates/{kind}", this::submit);
        routes.post(SETTINGS + "/pin", this::pin);
        routes.post(
                SETTINGS + "/unpin",
                context -> site.edit(
                        context, SETTINGS, workspace -> Pinning.unpin(workspace, Form.optional(context, "pipeline"))));
    }

    private void show(Context context) throws IOException {
        String revision = Revision.ofManifest(site.workspace);
        Project project = site.project();
        List<Kind> customised = Stream.of(Kind.values())
                .filter(kind -> Files.exists(kind.templateOf(project)))
                .toList();
        site.render(
                context,
                "settings",
                "project",
                project,
                "revision",
                revision,
                "customised",
                customised,
                "today",
                site.workspace.today());
    }

    private void open(Context context) throws IOException {
        Kind kind = kind(context);
        String revision = Revision.ofManifest(site.workspace);
        Project project = site.project();
        String templateRevision = Revision.of(kind.templateOf(project));
        String own = kind.ownTemplate(project);
        editor(context, own == null ? kind.defaultTemplate() : own, revision, templateRevision, List.of());
    }

    private void submit(Context context) throws IOException {
        // A browser sends every line end as CRLF.
        String text = Objects.toString(context.formParam("text"), "").replace("\r\n", "\n");
        String action = Form.field(context, "action");
        String templateRevision = Form.field(context, "templateRevision");
        Kind kind = kind(context);
        List<Diagnostic> problems = List.of();
        if (action.equals("save") || action.equals("reset")) {
            try {
                site.edit(
                        context,
                        SETTINGS + "/templates/" + kind.name().toLowerCase(Locale.ROOT),
                        workspace ->
                                Templates.save(workspace, kind, action.equals("save") ? text : null, templateRevision));
                return;
            } catch (StokerException refused) {
                problems = refused.diagnostics();
                context.status(Site.statusOf(problems));
            }
        }
        editor(context, text, Form.field(context, "revision"), templateRevision, problems);
    }

    private void editor(
            Context context, String text, String revision, String templateRevision, List<Diagnostic> refusal)
            throws IOException {
        Map<String, String> previews = Map.of();
        List<Diagnostic> problems = refusal;
        try {
            previews = refusal.isEmpty() ? Templates.preview(site.workspace, kind(context), text) : previews;
        } catch (StokerException broken) {
            problems = broken.diagnostics();
        }
        site.render(
                context,
                "template",
                "project",
                site.project(),
                "kind",
                kind(context),
                "text",
                text,
                "revision",
                revision,
                "templateRevision",
                templateRevision,
                "previews",
                previews,
                "problems",
                problems);
    }

    private static Kind kind(Context context) {
        return Form.choice(Kind.class, context.pathParam("kind"));
    }

    private void pin(Context context) throws IOException {
        String reason = Form.field(context, "reason");
        if (reason.isEmpty()) {
            throw WebError.BAD_REQUEST.of("a pin needs a reason", "say why the runtime must stay");
        }
        LocalDate until = day(Form.field(context, "until"));
        site.edit(
                context,
                SETTINGS,
                workspace -> Pinning.pin(workspace, Form.optional(context, "pipeline"), until, reason, null));
    }

    private static LocalDate day(String typed) {
        try {
            return LocalDate.parse(typed);
        } catch (DateTimeParseException wrong) {
            throw WebError.BAD_REQUEST.of("`" + typed + "` is not a year, month and day", "write it as in 2027-03-01");
        }
    }
}
