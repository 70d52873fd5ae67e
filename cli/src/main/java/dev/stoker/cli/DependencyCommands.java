package dev.stoker.cli;

import dev.stoker.ops.Add;
import dev.stoker.ops.Change;
import dev.stoker.ops.Dependencies;
import dev.stoker.ops.Trees;
import dev.stoker.project.Dependency;
import dev.stoker.project.Scope;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.trial.Reports;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The commands that edit and show dependencies. */
final class DependencyCommands {
    private static final Option PIPELINE = Command.value("pipeline", "P", "That pipeline's scope, not the project's");
    private static final Option DEV = Command.flag("dev", "The scope of tests, [dev-dependencies]");
    private static final Option PROJECT = Command.flag("project", "The project's scope alone");
    private static final Option NAME = Command.value("name", "NAME", "The entry's name; otherwise the artifact's");
    private static final Option REPOSITORY =
            Command.value("repository", "R", "The only repository that may serve it: an id, or an address");
    private static final Option EXCLUDE =
            Command.value("exclude", "GROUP:ARTIFACT", "Leave this out of its dependencies; can be repeated");
    private static final Option CLASSIFIER = Command.value("classifier", "C", "The jar's classifier");
    private static final Option MANUAL =
            Command.flag("manual", "It is installed by hand where the pipeline runs, and never shipped");
    private static final Option FORCE =
            Command.flag("force", "Save it, marked as unvalidated, even if it cannot be fetched");
    private static final Option FROM =
            Command.value("from", "SCOPE", "Where it is, if the name is at several scopes: project, dev or a pipeline");
    private static final Option DRY_RUN = Command.flag("dry-run", "Show what would change");

    private static final Option TRY =
            Command.flag("try", "Save it only if a trial shows the same outputs for every pipeline that it concerns");

    static final List<Command> ALL = List.of(
            new Command(
                    "add",
                    "SPEC",
                    "Add or change a dependency: group:artifact[:version[:classifier]], a PyPI requirement, hub:group:name[:version], a jar's path, or an entry's name",
                    List.of(PIPELINE, DEV, NAME, REPOSITORY, EXCLUDE, CLASSIFIER, MANUAL, FORCE),
                    DependencyCommands::add),
            new Command("remove", "NAME", "Remove a dependency", List.of(PIPELINE, DEV), DependencyCommands::remove),
            new Command(
                    "move",
                    "NAME",
                    "Move a dependency to another scope: the project's, unless one is named",
                    List.of(PIPELINE, DEV, FROM),
                    DependencyCommands::move),
            new Command(
                    "update",
                    "[NAME]",
                    "Move dependencies to the newest stable versions that fit the runtime",
                    List.of(
                            PIPELINE,
                            DEV,
                            PROJECT,
                            DRY_RUN,
                            TRY,
                            TrialCommands.ROWS,
                            Invocation.CLUSTER,
                            Invocation.PARAM,
                            Invocation.AT,
                            Invocation.TIMEZONE),
                    DependencyCommands::update),
            new Command(
                    "deps",
                    "[PIPELINE]",
                    "List the dependencies, with the updates that fit the runtime",
                    List.of(PIPELINE),
                    DependencyCommands::deps),
            new Command(
                    "tree",
                    "[PIPELINE...]",
                    "Show the resolved libraries, with what is provided, excluded and relocated",
                    List.of(PIPELINE),
                    DependencyCommands::tree),
            new Command(
                    "why",
                    "ARTIFACT [PIPELINE...]",
                    "Show who needs a library",
                    List.of(PIPELINE),
                    DependencyCommands::why));

    private DependencyCommands() {}

    private static @Nullable Scope namedScope(Invocation invocation) {
        String pipeline = invocation.value(PIPELINE);
        if (pipeline != null && invocation.has(DEV)) {
            throw Invocation.usage("[dev-dependencies] are the whole project's", "leave out --pipeline or --dev");
        }
        if (invocation.has(PROJECT)) {
            if (pipeline != null || invocation.has(DEV)) {
                throw Invocation.usage("--project names another scope", "leave out --project, or --pipeline and --dev");
            }
            return Scope.PROJECT;
        }
        return pipeline != null ? Scope.of(pipeline) : invocation.has(DEV) ? Scope.DEV : null;
    }

    private static Scope scope(Invocation invocation) {
        return Objects.requireNonNullElse(namedScope(invocation), Scope.PROJECT);
    }

    /** The operands from {@code first} on, and those named by {@code --pipeline}. */
    private static List<String> pipelines(Invocation invocation, int first) {
        List<String> names = new ArrayList<>(
                invocation.operands().subList(first, invocation.operands().size()));
        names.addAll(invocation.values(PIPELINE));
        return names;
    }

    private static ExitStatus add(Invocation invocation) throws IOException {
        Dependency added = Add.perform(
                invocation.workspace(),
                new Add.Request(
                        invocation.operands().get(0),
                        scope(invocation),
                        invocation.value(NAME),
                        invocation.value(REPOSITORY),
                        invocation.values(EXCLUDE),
                        invocation.value(CLASSIFIER),
                        invocation.has(MANUAL),
                        invocation.has(FORCE)));
        return invocation.done(json(scope(invocation), added));
    }

    private static ExitStatus remove(Invocation invocation) throws IOException {
        Change.remove(invocation.workspace(), invocation.operands().get(0), scope(invocation));
        return invocation.done();
    }

    private static ExitStatus move(Invocation invocation) throws IOException {
        String from = invocation.value(FROM);
        Scope origin = from == null
                ? null
                : Map.of("project", Scope.PROJECT, "dev", Scope.DEV).getOrDefault(from, Scope.of(from));
        Change.move(invocation.workspace(), invocation.operands().get(0), origin, scope(invocation));
        return invocation.done();
    }

    private static ExitStatus update(Invocation invocation) throws IOException {
        Change.Updated result = Change.update(
                invocation.workspace(),
                invocation.operand(0),
                namedScope(invocation),
                invocation.has(DRY_RUN),
                invocation.has(TRY) ? invocation.choices() : null);
        List<Change.Update> updates = result.updates();
        for (Change.Update update : updates) {
            invocation
                    .shell()
                    .status(
                            result.saved() ? "Updated" : invocation.has(DRY_RUN) ? "Would update" : "Held back",
                            update.library() + " " + update.from() + " -> " + update.to());
        }
        if (updates.isEmpty()) {
            invocation.shell().status("Finished", "no newer version fits the runtime");
        }
        if (invocation.has(TRY)) {
            invocation.answer(
                    Map.of(
                            "updates",
                            updates,
                            "saved",
                            result.saved(),
                            "verdicts",
                            result.verdicts().stream()
                                    .map(each -> each.json(invocation.has(TrialCommands.ROWS)))
                                    .toList()),
                    Reports.text(result.verdicts()));
            return ExitStatus.DONE;
        }
        return invocation.done(updates);
    }

    private static ExitStatus deps(Invocation invocation) throws IOException {
        List<String> named = pipelines(invocation, 0);
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("NAME", "SCOPE", "TYPE", "LIBRARY", "VERSION", ""));
        List<Map<String, Object>> documents = new ArrayList<>();
        for (Dependencies.Listed listed :
                Dependencies.list(invocation.workspace(), named.isEmpty() ? null : named.get(0))) {
            Dependency dependency = listed.dependency();
            List<String> labels = new ArrayList<>();
            if (listed.update() != null) {
                labels.add("Update: " + listed.update());
            }
            if (dependency.manual()) {
                labels.add("manual install");
            }
            if (!dependency.validated()) {
                labels.add("unvalidated");
            }
            String library = dependency.source().replaceFirst("^([^:]+:[^:]+):[^:]+", "$1");
            rows.add(List.of(
                    dependency.name(),
                    listed.scope().toString(),
                    dependency.type().id(),
                    library,
                    listed.version(),
                    String.join(", ", labels)));
            Map<String, Object> fields = json(listed.scope(), dependency);
            fields.put("version", listed.version());
            fields.put("update", listed.update());
            documents.add(fields);
        }
        invocation.answer(documents, documents.isEmpty() ? "No dependencies; `stoker add` adds one." : Table.of(rows));
        return ExitStatus.DONE;
    }

    private static Map<String, Object> json(Scope scope, Dependency dependency) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", dependency.name());
        fields.put("scope", scope.kind());
        fields.put("pipeline", scope.pipeline());
        fields.put("type", dependency.type().id());
        fields.put("source", dependency.source());
        fields.put("repository", dependency.repository());
        fields.put("exclude", dependency.exclude());
        fields.put("manual", dependency.manual());
        fields.put("validated", dependency.validated());
        return fields;
    }

    private static ExitStatus tree(Invocation invocation) throws IOException {
        return show(Trees.down(invocation.workspace(), pipelines(invocation, 0)), invocation);
    }

    private static ExitStatus why(Invocation invocation) throws IOException {
        return show(
                Trees.up(invocation.workspace(), invocation.operands().get(0), pipelines(invocation, 1)), invocation);
    }

    private static ExitStatus show(List<Trees.Node> trees, Invocation invocation) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Trees.Node tree : trees) {
            draw(tree, "", "", text.append('\n'));
        }
        invocation.answer(trees, text.toString().strip());
        return ExitStatus.DONE;
    }

    private static void draw(Trees.Node node, String branch, String indent, StringBuilder text) {
        text.append(branch).append(node.label());
        text.append(node.notes().isEmpty() ? "" : "  " + String.join("; ", node.notes()))
                .append('\n');
        for (int index = 0; index < node.children().size(); index++) {
            boolean last = index == node.children().size() - 1;
            draw(
                    node.children().get(index),
                    indent + (last ? "└── " : "├── "),
                    indent + (last ? "    " : "│   "),
                    text);
        }
    }
}
