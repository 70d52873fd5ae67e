package dev.stoker.ops;

import dev.stoker.history.RunRecord;
import dev.stoker.history.Verdicts;
import dev.stoker.launch.Compilers;
import dev.stoker.plan.Choices;
import dev.stoker.project.Legacy;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import dev.stoker.trial.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes a recent upgrade back when a run has failed, if trials show that the new runtime is to blame. */
final class Fallback {
    private static final Duration SOON = Duration.ofDays(14);

    private Fallback() {}

    /** Returns whether the pipeline has gone back, and the run is safe to repeat. Its own failure is only a warning. */
    static boolean after(Workspace workspace, RunRecord failed, Choices choices) {
        try (Compilers compiler = workspace.compilers()) {
            Verdicts.Stored upgrade = recentUpgrade(workspace, failed);
            return upgrade != null
                    && tryBoth(workspace, failed, choices.locallyUnlessNamed(), upgrade, compiler::compile);
        } catch (StokerException | IOException | UncheckedIOException failure) {
            String cause = failure instanceof StokerException error
                    ? error.diagnostics().getFirst().message()
                    : failure.toString();
            workspace.reporter().warn("cannot tell whether an upgrade is to blame: " + cause);
            return false;
        }
    }

    private static Verdicts.@Nullable Stored recentUpgrade(Workspace workspace, RunRecord failed) throws IOException {
        for (Verdicts.Stored stored : Verdicts.all(workspace.root(), failed.pipeline())) {
            if (!stored.undo().isEmpty()) {
                return stored.to().equals(failed.runtime())
                                && stored.time().plus(SOON).isAfter(workspace.now())
                        ? stored
                        : null;
            }
        }
        return null;
    }

    private static boolean tryBoth(
            Workspace workspace, RunRecord failed, Choices choices, Verdicts.Stored upgrade, Linking.Compiler compiler)
            throws IOException {
        String name = failed.pipeline();
        Refit back = new Refit(workspace, name, choices, compiler);
        Side present = back.side();
        String subject = name + " failed soon after its upgrade from " + upgrade.from();
        if (present.project.pinOf(present.plan.pipeline(), workspace.today()) != null) {
            workspace.reporter().warn(subject + ", but it is pinned");
            return false;
        }
        boolean inherited = "".equals(upgrade.undo().get("runtime"))
                && present.project.runtime().value().equals(upgrade.from());
        back.manifest.setKey(name, "runtime", inherited ? null : upgrade.from());
        Object like = upgrade.undo().get(Legacy.KEY);
        back.manifest.setKey(name, Legacy.KEY, "".equals(like) ? null : like);
        Verdicts.table(upgrade.undo().get("dependencies"))
                .forEach((entry, source) -> back.put(entry, source.toString()));
        Side former = back.side();
        Outcome outcome;
        try (Trial trial = new Trial(workspace, former)) {
            outcome = trial.against(present, Map.of());
        }
        if (outcome.kind() != Outcome.Kind.FAILED) {
            String why = outcome.isSettled() ? "it does not fail again on " + upgrade.to() : outcome.reason();
            workspace.reporter().warn(subject + ", and stays on " + upgrade.to() + ": " + why);
            return false;
        } else if (workspace.policy().locked()) {
            workspace.reporter().warn(subject + ", where it succeeds; --locked forbids taking it back");
            return false;
        }
        Edit.commit(workspace, back.manifest, former.lock);
        String reason = "it went back after run " + failed.id() + ": " + outcome.reason();
        Verdicts.add(workspace.root(), name, PreviousVerdicts.createRollback(upgrade, reason, workspace.now()));
        boolean repeatable = present.isQueryOnly() && publishesAllOrNothing(present);
        workspace
                .reporter()
                .warn(name + " is back on " + upgrade.from() + ", where it succeeds; " + outcome.reason()
                        + (repeatable ? "" : "; run it again once you have seen to what the failed run left"));
        return repeatable;
    }

    /** Folders are swapped in together. A table format commits each output by itself, and a connector row by row. */
    private static boolean publishesAllOrNothing(Side side) {
        List<Data> outputs = side.plan.outputs();
        boolean tableFormats = side.linked.repaired().published().libraries().stream()
                .anyMatch(library -> library.coordinates().matches("(io\\.delta|org\\.apache\\.iceberg):.*"));
        return (outputs.size() < 2 || !tableFormats)
                && outputs.stream()
                        .allMatch(
                                output -> output.kind() == Data.Kind.PATH
                                        && String.valueOf(output.format())
                                                .matches(
                                                        "null|parquet|orc|avro|csv|tsv|json|jsonl|ndjson|xml|te?xt|delta|iceberg"));
    }
}
