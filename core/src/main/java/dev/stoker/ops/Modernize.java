package dev.stoker.ops;

import dev.stoker.launch.Compilers;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Planner;
import dev.stoker.project.Legacy;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.trial.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Replaces a pipeline's {@code behave-like} by the few settings that it needs on its present data. */
public final class Modernize {
    private Modernize() {}

    /**
     * What was found for one pipeline.
     *
     * @param done whether {@code configs} can stand for {@code behave-like}
     * @param runs how often the pipeline ran
     */
    public record Result(String pipeline, boolean done, Map<String, String> configs, String reason, int runs) {}

    public static List<Result> perform(Workspace workspace, Choices choices, boolean dryRun) throws IOException {
        if (!dryRun) {
            Edit.requireUnlocked(workspace);
        }
        Project project = workspace.project();
        List<Result> results = new ArrayList<>();
        try (Compilers compiler = workspace.compilers()) {
            for (Pipeline pipeline : new Planner(project, choices, workspace.variables()).chosen(true)) {
                results.add(
                        pipeline.upkeep().behaveLike() == null
                                ? new Result(pipeline.name(), false, Map.of(), "it has no `behave-like`", 0)
                                : modernize(
                                        workspace,
                                        new Refit(workspace, pipeline.name(), choices, compiler::compile),
                                        dryRun));
            }
        }
        return results;
    }

    private static Result modernize(Workspace workspace, Refit refit, boolean dryRun) throws IOException {
        Side old = refit.side();
        String name = old.plan.name();
        Map<String, String> legacy = new LinkedHashMap<>();
        old.plan.conf().forEach((key, text) -> {
            if (text.location().file().equals(Legacy.KEY)) {
                legacy.put(key, text.value());
            }
        });
        refit.manifest.setKey(name, Legacy.KEY, null);
        Side bare = refit.side();
        Map<String, String> needed = Map.of();
        int runs;
        try (Trial trial = new Trial(workspace, old)) {
            Outcome outcome = legacy.isEmpty() ? null : trial.against(bare, Map.of());
            if (outcome != null && outcome.isSettled() && outcome.kind() != Outcome.Kind.EQUAL) {
                needed = trial.fewestOf(legacy, bare);
                // Unless some could go, no run has shown that these give the same as they do under `behave-like`.
                outcome = needed.equals(legacy) ? trial.against(bare, needed) : null;
            }
            runs = trial.runs;
            if (outcome != null && outcome.kind() != Outcome.Kind.EQUAL) {
                return new Result(name, false, Map.of(), outcome.reason(), runs);
            }
        }
        needed.forEach((key, value) -> refit.manifest.putConf(name, key, value));
        if (!dryRun) {
            Edit.commit(workspace, refit.manifest, refit.side().lock);
        }
        return new Result(
                name, true, needed, "it needs " + needed.size() + " of " + legacy.size() + " legacy settings", runs);
    }
}
