package dev.stoker.ops;

import dev.stoker.history.Verdicts;
import dev.stoker.launch.Compilers;
import dev.stoker.plan.Choices;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import dev.stoker.shuffle.PlanTree;
import dev.stoker.store.Json;
import dev.stoker.trial.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.jr.ob.JSON;

/** Asks Spark how it would run a SQL pipeline. Its inputs are opened for their schemas, and nothing is written. */
public final class ExplainPlan {
    private ExplainPlan() {}

    /** The plan of the statement at {@code line}. */
    public record Query(String line, PlanTree tree) {}

    public static List<Query> of(Workspace workspace, String pipeline, Choices choices) throws IOException {
        Project project = workspace.project();
        Side side;
        try (Compilers compiler = workspace.compilers()) {
            side = new Side(
                    workspace,
                    project,
                    workspace.environments().lock(project),
                    pipeline,
                    choices.locallyUnlessNamed(),
                    compiler::compile);
        }
        if (!(side.plan.program() instanceof Program.Sql sql)) {
            throw Diagnostic.of(
                            TrialError.NOT_SQL,
                            "`" + pipeline + "` is a program, whose queries are known only as it runs")
                    .hint("run it, then `stoker explain " + pipeline + "`")
                    .exception();
        }
        StokerException.throwIfAny(side.errors);
        try (Scratch scratch = new Scratch(project.root())) {
            Path answer = scratch.next().resolve("plans");
            Path log = Verdicts.folder(project.root(), pipeline).resolve("plan.log");
            Prepared job = side.job(side.plan);
            Diagnostic failure = Rehearsed.perform(
                    new Rehearsed.Stage(workspace, project, pipeline, log),
                    job,
                    job.work(workspace, project, new Program.Planned(sql, answer.toString()), job.conf(), null));
            if (failure != null) {
                throw failure.exception();
            }
            List<Query> queries = new ArrayList<>();
            for (Object each : Json.list(Files.readAllBytes(answer))) {
                Map<String, Object> fields = Verdicts.table(each);
                queries.add(new Query(
                        String.valueOf(fields.get("line")), PlanTree.of(JSON.std.asString(fields.get("plan")))));
            }
            return queries;
        }
    }
}
