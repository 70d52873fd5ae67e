package dev.stoker.ops;

import dev.stoker.history.Verdicts;
import dev.stoker.launch.Compilers;
import dev.stoker.launch.Streams;
import dev.stoker.maven.Releases;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Planner;
import dev.stoker.plan.SiteConfiguration;
import dev.stoker.project.Legacy;
import dev.stoker.project.Pin;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.placeholder.Placeholders;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.trial.Outcome;
import dev.stoker.trial.Outcome.Kind;
import dev.stoker.trial.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Moves each pipeline to the newest runtime on which a trial shows the same outputs. Any other stays as it is. */
public final class Upgrade {
    private static final String THIN = "thin";
    private static final String PROVEN = "proven";

    private final Workspace workspace;
    private final Request request;
    private final Baseline saved;

    /**
     * What the user asks for.
     *
     * @param to the one runtime to try
     * @param unproven whether a pipeline that may not be tried, or writes no rows, moves on the strength of its check and its tests
     * @param unattended whether nobody will read the verdict, so that every column must be equal, on all data tried
     * @param again whether to repeat a trial whose verdict is known
     */
    public record Request(
            Choices choices,
            @Nullable String to,
            boolean dryRun,
            boolean unproven,
            boolean unattended,
            boolean again) {}

    private Upgrade(Workspace workspace, Request request, Compilers compiler) {
        this.workspace = workspace;
        this.request = request;
        this.saved = new Baseline(workspace, request.choices, compiler::compile);
    }

    public static List<Verdict> perform(Workspace workspace, Request request) throws IOException {
        if (!request.dryRun) {
            Edit.requireUnlocked(workspace);
        }
        Project project = workspace.project();
        if (request.to != null) {
            workspace.catalog().get(request.to, null);
        }
        String profile = request.choices.profile();
        if (profile != null) {
            project.profile(profile);
        }
        List<Verdict> verdicts = new ArrayList<>();
        try (Compilers compiler = workspace.compilers()) {
            Upgrade upgrade = new Upgrade(workspace, request, compiler);
            for (Pipeline pipeline : new Planner(project, request.choices, workspace.variables()).chosen(true)) {
                verdicts.add(upgrade.adjudicate(project, pipeline));
            }
        }
        return verdicts;
    }

    private Verdict adjudicate(Project project, Pipeline pipeline) throws IOException {
        SparkRuntime from = workspace.runtimeOf(pipeline);
        List<SparkRuntime> candidates = new ArrayList<>(
                request.to == null
                        ? workspace.catalog().apache()
                        : List.of(workspace.catalog().get(request.to, null)));
        // Another build of the same Spark is a candidate only by name.
        candidates.removeIf(each -> each.id().equals(from.id())
                || Releases.compare(each.spark(), from.spark()) < (request.to == null ? 1 : 0));
        Collections.reverse(candidates);
        if (request.to == null && !workspace.catalog().release(from.id(), null).isApache()) {
            return new Verdict(
                    pipeline.name(),
                    from.id(),
                    from.id(),
                    Verdict.STAY,
                    "it is on a vendor's runtime; name the next with --to",
                    Map.of(),
                    List.of());
        }
        Pin pin = project.pinOf(pipeline, workspace.today());
        if (candidates.isEmpty() || pin != null) {
            String reason = pin != null
                    ? "it is pinned until " + pin.until() + ": " + pin.reason()
                    : request.to == null ? "it is on the newest runtime" : "it is on " + from + " already";
            String to = candidates.isEmpty() ? from.id() : candidates.get(0).id();
            return new Verdict(pipeline.name(), from.id(), to, Verdict.STAY, reason, Map.of(), List.of());
        }
        String obstacle = Placement.obstacle(project, pipeline.name(), request.choices, candidates.get(0));
        String newest = candidates.get(0).id();
        candidates.removeIf(each -> Placement.obstacle(project, pipeline.name(), request.choices, each) != null);
        if (obstacle != null && candidates.isEmpty()) {
            return keep(
                    Verdict.of(pipeline.name(), from.id(), newest, Outcome.of(Kind.NOT_TRIED, obstacle)), "", Map.of());
        }
        Side old;
        try {
            old = saved.side(pipeline.name());
        } catch (StokerException broken) {
            if (broken.status() == ExitStatus.OUTSIDE) {
                throw broken;
            }
            String reason =
                    "it cannot run as it is: " + broken.diagnostics().get(0).message();
            return Verdict.of(pipeline.name(), from.id(), candidates.get(0).id(), Outcome.of(Kind.NOT_TRIED, reason));
        }
        List<Verdict> tried = new ArrayList<>();
        try (Trial trial = new Trial(workspace, old)) {
            for (SparkRuntime candidate : candidates) {
                tried.add(attempt(trial, old, candidate));
                if (!tried.getLast().verdict().equals(Verdict.STAY)) {
                    break;
                }
            }
        }
        Verdict last = tried.getLast();
        Verdict verdict = last.verdict().equals(Verdict.STAY) ? tried.get(0) : last;
        tried.remove(verdict);
        for (Verdict other : tried) {
            verdict = verdict.note("not to " + other.to() + ": " + other.reason());
        }
        return verdict;
    }

    private Verdict attempt(Trial trial, Side old, SparkRuntime runtime) throws IOException {
        String name = old.plan.name();
        String objection = trial.objection();
        if (objection != null && !request.unproven) {
            Verdict verdict = verdict(old, runtime, Outcome.of(Kind.NOT_TRIED, objection));
            return keep(
                    verdict.note("--unproven upgrades it on the strength of its check and its tests"), "", Map.of());
        }
        Refit refit = saved.refit(name);
        Map<String, Object> undo = new LinkedHashMap<>();
        for (String key : List.of("runtime", Legacy.KEY)) {
            undo.put(key, Objects.requireNonNullElse(refit.manifest.keyOf(name, key), ""));
        }
        // Set first, so that it stands above `behave-like`.
        refit.manifest.setKey(name, "runtime", old.runtime.id());
        if (old.plan.pipeline().upkeep().behaveLike() == null) {
            refit.manifest.setKey(name, Legacy.KEY, old.runtime.spark());
        }
        // `behave-like` restores Spark's former defaults, and would override the site's values, which the pipeline has
        // had.
        Legacy.settings(old.runtime.spark(), runtime.spark(), false).forEach((key, legacyValue) -> {
            Text present = old.plan.conf().get(key);
            if (present != null
                    && SiteConfiguration.isOriginOf(present)
                    && !present.value().equalsIgnoreCase(legacyValue)) {
                refit.manifest.putConf(name, key, Placeholders.literal(present.value()));
            }
        });
        Side candidate;
        try {
            candidate = refit.to(runtime);
        } catch (StokerException unfit) {
            if (unfit.status() == ExitStatus.OUTSIDE) {
                throw unfit;
            }
            String reason =
                    "on " + runtime + " it fails: " + unfit.diagnostics().get(0).message();
            return keep(verdict(old, runtime, Outcome.of(Kind.FAILED, reason)), "", Map.of());
        }
        String oldKey = old.key();
        PreviousVerdicts previous = new PreviousVerdicts(workspace.root(), old, oldKey + candidate.key());
        Verdicts.Stored known = objection != null || request.again ? null : previous.findReusable();
        Verdict verdict = objection != null
                ? withoutProof(old, candidate, objection)
                : known != null ? reuseVerdict(name, known) : tryOut(trial, old, candidate, refit, previous);
        if (!saved.fresh(name).key().equals(oldKey)) {
            verdict = verdict.but(Verdict.NOT_TRIED, "the pipeline was edited during the trial; try again");
        }
        boolean settled = verdict.verdict().equals(Verdict.STAY)
                || Boolean.TRUE.equals(verdict.details().get(PROVEN));
        String keptAs = known != null
                ? known.key()
                : previous.getKey(objection == null
                        && settled
                        && !verdict.verdict().equals(Verdict.NOT_TRIED)
                        && trial.hasKnownSources());
        if (verdict.verdict().equals(Verdict.UPGRADE)
                && request.unattended
                && verdict.details().containsKey(THIN)) {
            keep(verdict, keptAs, Map.of());
            return keep(
                    verdict.but(
                            Verdict.NOT_TRIED, verdict.details().get(THIN) + ", so a person must run `stoker upgrade`"),
                    "",
                    Map.of());
        }
        boolean moves = verdict.verdict().equals(Verdict.UPGRADE) && !request.dryRun;
        Verdict reached = verdict.with("applied", moves);
        if (!moves) {
            return keep(reached, keptAs, Map.of());
        }
        undo.put("dependencies", refit.replaced);
        // The way back is stored first, so that no crash leaves an upgrade without it.
        Edit.commit(workspace, refit.manifest, candidate.lock, () -> keep(reached, keptAs, undo));
        return reached;
    }

    private Verdict reuseVerdict(String name, Verdicts.Stored stored) {
        workspace
                .reporter()
                .status(
                        "Known",
                        "the verdict on " + name + " and Spark " + stored.to() + "; --again repeats the trial");
        return new Verdict(
                name, stored.from(), stored.to(), stored.verdict(), stored.reason(), stored.details(), List.of());
    }

    private Verdict tryOut(Trial trial, Side old, Side candidate, Refit refit, PreviousVerdicts previous)
            throws IOException {
        Outcome outcome = trial.against(candidate, Map.of());
        if (outcome.lacksRows() && request.unproven) {
            return withoutProof(old, candidate, outcome.reason());
        }
        Verdict verdict = verdict(old, candidate.runtime, outcome).with(PROVEN, outcome.kind() == Kind.EQUAL);
        for (String change : refit.changes()) {
            verdict = verdict.note(change);
        }
        String weakness = outcome.weakness();
        Object lastDifference =
                outcome.kind() == Kind.DIFFERENT ? workspace.today().toString() : previous.findLastDifference();
        if (lastDifference != null) {
            verdict = verdict.with(PreviousVerdicts.LAST_DIFFERENCE, lastDifference);
        }
        if (lastDifference != null && outcome.kind() == Kind.EQUAL) {
            weakness = "the trial of " + lastDifference + " found different outputs, on other data";
            verdict = verdict.note(weakness);
        }
        if (weakness != null) {
            verdict = verdict.with(THIN, weakness);
        }
        boolean ran = outcome.before() != null && outcome.isSettled();
        return ran && outcome.kind() != Kind.EQUAL ? suggest(trial, old, candidate, verdict) : verdict;
    }

    /** A setting that brings a fault back may restore the result, and is only ever the user's to apply. */
    private static Verdict suggest(Trial trial, Side old, Side candidate, Verdict verdict) throws IOException {
        Map<String, String> hazards = Legacy.settings(old.runtime.spark(), candidate.runtime.spark(), true);
        hazards.keySet().removeAll(candidate.plan.conf().keySet());
        if (hazards.isEmpty() || trial.against(candidate, hazards).kind() != Kind.EQUAL) {
            return verdict;
        }
        Map<String, String> needed = trial.fewestOf(hazards, candidate);
        Verdict advised = verdict.with("suggested", needed);
        for (Legacy.Change change : Legacy.between(old.runtime.spark(), candidate.runtime.spark())) {
            if (needed.containsKey(change.key())) {
                advised = advised.note(
                        "\"" + change.key() + "\" = \"" + change.value() + "\" in `conf` would restore the old result,"
                                + " which may be the wrong one. Since Spark " + change.since() + ": " + change.note());
            }
        }
        return advised;
    }

    private Verdict withoutProof(Side old, Side candidate, String objection) throws IOException {
        if (!candidate.errors.isEmpty()) {
            return verdict(
                    old, candidate.runtime, Outcome.of(Kind.FAILED, Trial.failure(candidate, candidate.errors.get(0))));
        }
        Tests.Report tests = new Tests(workspace, request.choices, List.of(), false, Streams.nowhere())
                .of(candidate.project, candidate.lock, candidate.plan.pipeline(), candidate.runtime);
        Outcome outcome = switch (tests.status()) {
            case PASSED -> Outcome.of(Kind.EQUAL, "unproven: it passes its check and its tests");
            case NO_TESTS -> Outcome.of(Kind.EQUAL, "unproven: it passes its check, and has no tests");
            default ->
                Outcome.of(
                        Kind.FAILED,
                        "its tests fail on " + candidate.runtime + "; see .stoker/tests/" + old.plan.name());
        };
        return verdict(old, candidate.runtime, outcome).with(PROVEN, false).note("not tried, since " + objection);
    }

    private static Verdict verdict(Side old, SparkRuntime runtime, Outcome outcome) {
        return Verdict.of(old.plan.name(), old.runtime.id(), runtime.id(), outcome);
    }

    private Verdict keep(Verdict verdict, String key, Map<String, Object> undo) throws IOException {
        Verdicts.add(
                workspace.root(),
                verdict.pipeline(),
                new Verdicts.Stored(
                        key,
                        verdict.from(),
                        verdict.to(),
                        verdict.verdict(),
                        verdict.reason(),
                        workspace.now(),
                        verdict.details(),
                        undo));
        return verdict;
    }
}
