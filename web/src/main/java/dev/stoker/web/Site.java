package dev.stoker.web;

import dev.stoker.ops.Overview;
import dev.stoker.ops.Revision;
import dev.stoker.ops.Workspace;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.report.Silence;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the pages share: the project, the templates, and the ways to answer. */
final class Site {
    private static final int MOST_MESSAGES = 50;

    final Workspace workspace;
    final Activities activities;
    private final TemplateEngine templates = TemplateEngine.createPrecompiled(ContentType.Html);
    private final Path root;
    private final String csrf;
    private final Map<String, Said> messages = new LinkedHashMap<>();

    /** An operation that changes the project. */
    interface Edit {
        void perform(Workspace workspace) throws IOException;
    }

    Site(Workspace workspace, String csrf, Activities activities) {
        this.root = workspace.root();
        this.workspace = workspace.reportingTo(new Silence());
        this.csrf = csrf;
        this.activities = activities;
    }

    Project project() throws IOException {
        return Overview.project(workspace);
    }

    /** Null while the manifest is broken, for the pages that work without it. */
    @Nullable
    Project projectIfSound() {
        try {
            return project();
        } catch (IOException | StokerException broken) {
            return null;
        }
    }

    /** Answers with a template. {@code values} are its parameters: a name, its value, the next name. */
    void render(Context context, String template, @Nullable Object... values) {
        Project project = projectIfSound();
        Said said = take(Form.query(context, "said"));
        Map<String, @Nullable Object> parameters = new HashMap<>();
        parameters.put(
                "page",
                new Page(
                        project == null ? String.valueOf(root.getFileName()) : project.name(),
                        csrf,
                        said == null ? List.of() : said.outcomes()));
        for (int index = 0; index < values.length; index += 2) {
            parameters.put(String.valueOf(values[index]), values[index + 1]);
        }
        StringOutput html = new StringOutput();
        templates.render(template + ".jte", parameters, html);
        context.contentType("text/html; charset=utf-8").result(html.toString().getBytes(StandardCharsets.UTF_8));
    }

    /** One whose edits are refused unless the manifest is as it was when the form was made. */
    Workspace against(Context context) {
        return Revision.expecting(workspace, Form.field(context, "revision"));
    }

    /** Makes an edit against the form's manifest, and leads to a page that shows what it reported. */
    void edit(Context context, String next, Edit edit) throws IOException {
        Said said = new Said();
        edit.perform(against(context).reportingTo(said));
        lead(context, next, said);
    }

    synchronized void lead(Context context, String next, Said said) {
        String key = UUID.randomUUID().toString().substring(0, 8);
        messages.put(key, said);
        if (messages.size() > MOST_MESSAGES) {
            messages.remove(messages.keySet().iterator().next());
        }
        context.redirect(next + "?said=" + key, HttpStatus.SEE_OTHER);
    }

    private synchronized @Nullable Said take(@Nullable String key) {
        return messages.remove(key);
    }

    static HttpStatus statusOf(List<Diagnostic> problems) {
        Diagnostic first = problems.get(0);
        if (first.code() == WebError.NO_PAGE
                || List.of("unknown-run", "unknown-pipeline")
                        .contains(first.code().id())) {
            return HttpStatus.NOT_FOUND;
        }
        return Revision.isStale(first) ? HttpStatus.CONFLICT : HttpStatus.UNPROCESSABLE_CONTENT;
    }

    void fail(Exception failure, Context context) {
        List<Diagnostic> problems;
        if (failure instanceof StokerException known) {
            problems = known.diagnostics();
            context.status(statusOf(problems));
        } else {
            boolean disk = failure instanceof IOException || failure instanceof UncheckedIOException;
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            Diagnostic problem =
                    Diagnostic.of(WebError.COMMAND_FAILED, disk ? failure.toString() : "this is a bug in Stoker");
            problems = List.of(
                    disk
                            ? problem.hint("check the file's permissions and the disk's free space")
                            : problem.note(trace.toString().strip()).hint("please report it, with the lines above"));
            context.status(HttpStatus.INTERNAL_SERVER_ERROR);
        }
        if (context.header("HX-Request") != null) {
            // htmx drops an answer that has a status of failure, and this one is to be seen.
            context.status(HttpStatus.OK).header("HX-Reselect", ".problem");
        }
        render(context, "error", "problems", problems);
    }
}
