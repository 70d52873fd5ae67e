package dev.stoker.ops;

import dev.stoker.launch.Compilers;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Planner;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.Upkeep;
import dev.stoker.protocol.Text;
import dev.stoker.trial.Gain;
import dev.stoker.trial.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns on each rewrite rule with which a trial shows equal outputs and a gain that repeats. */
public final class Optimize {
    private Optimize() {}

    /**
     * What was found for one pipeline.
     *
     * @param rules all that are on afterwards
     * @param speedup of the new ones together; 1 if there are none
     * @param notes a line for each rule that was tried, or why none was
     */
    public record Result(
            String pipeline,
            List<String> rules,
            long shufflesBefore,
            long shufflesAfter,
            double speedup,
            List<String> notes) {}

    public static List<Result> perform(Workspace workspace, Choices choices, boolean dryRun) throws IOException {
        if (!dryRun) {
            Edit.requireUnlocked(workspace);
        }
        Project project = workspace.project();
        List<Result> results = new ArrayList<>();
        try (Compilers compiler = workspace.compilers()) {
            Baseline saved = new Baseline(workspace, choices, compiler::compile);
            for (Pipeline pipeline : new Planner(project, choices, workspace.variables()).chosen(true)) {
                Result result = search(workspace, saved.side(pipeline.name()), saved.side(pipeline.name()));
                if (!dryRun && result.rules.size() > pipeline.upkeep().rules().size()) {
                    Refit refit = saved.refit(pipeline.name());
                    refit.manifest.setKey(pipeline.name(), "optimize", result.rules);
                    Edit.commit(workspace, refit.manifest, refit.side().lock);
                }
                results.add(result);
            }
        }
        return results;
    }

    private static Result search(Workspace workspace, Side old, Side candidate) throws IOException {
        String name = old.plan.name();
        List<String> on = new ArrayList<>(
                old.plan.pipeline().upkeep().rules().stream().map(Text::value).toList());
        List<String> notes = new ArrayList<>();
        try (Trial trial = new Trial(workspace, old)) {
            Outcome all = trial.against(candidate, conf(Upkeep.RULES));
            Outcome.Cost before = all.before();
            if (before == null) {
                return new Result(name, on, 0, 0, 1, List.of("not tried: " + all.reason()));
            }
            List<String> fired = new ArrayList<>(Upkeep.RULES);
            fired.retainAll(trial.rulesFired());
            fired.removeAll(on);
            long shuffles = before.shuffles();
            double speedup = 1;
            for (String rule : fired) {
                List<String> more = new ArrayList<>(on);
                more.add(rule);
                Outcome outcome = fired.size() == 1 ? all : trial.against(candidate, conf(more));
                Outcome.Cost after = outcome.after();
                // A rule could break a column that the comparison has left out.
                if (outcome.kind() != Outcome.Kind.EQUAL || after == null || outcome.weakness() != null) {
                    notes.add(rule + " stays off: "
                            + (outcome.kind() == Outcome.Kind.EQUAL ? outcome.weakness() : outcome.reason()));
                    continue;
                }
                Gain gain =
                        Gain.measure(() -> trial.time(candidate, conf(on)), () -> trial.time(candidate, conf(more)));
                notes.add(rule + (gain.repeats() ? " is on: " : " stays off: ") + gain);
                if (gain.repeats()) {
                    on.add(rule);
                    shuffles = after.shuffles();
                    speedup *= gain.speedup();
                }
            }
            return new Result(
                    name,
                    on,
                    before.shuffles(),
                    shuffles,
                    speedup,
                    fired.isEmpty() ? List.of("no further rule applies") : notes);
        }
    }

    private static Map<String, String> conf(List<String> rules) {
        return Map.of(Upkeep.RULES_SETTING, String.join(",", rules));
    }
}
