package dev.stoker.ops;

import dev.stoker.history.Verdicts;
import dev.stoker.launch.ClassArchive;
import dev.stoker.launch.LaunchError;
import dev.stoker.plan.Place;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.cluster.ClusterError;
import dev.stoker.protocol.trial.Compared;
import dev.stoker.protocol.trial.Finding;
import dev.stoker.protocol.trial.Findings;
import dev.stoker.protocol.trial.GuardReport;
import dev.stoker.store.Aside;
import dev.stoker.trial.InputStamps;
import dev.stoker.trial.Minimum;
import dev.stoker.trial.Outcome;
import dev.stoker.trial.Outcome.Kind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one pipeline as it is and in other environments, and compares the outputs. An upgrade, an update, the search for
 * legacy settings and a debug job are all this. The old side runs once, however many candidates there are.
 */
final class Trial implements Closeable {
    private static final String FIRED = "stoker-rule: ";

    private final Workspace workspace;
    private final Side old;
    private final Rehearsed.Mode mode;
    private @Nullable Trial fromEmptyOutputs;
    private @Nullable Spaces scratch;
    private Map<String, String> inputs = Map.of();
    private @Nullable Rehearsed before;
    private @Nullable Rehearsed again;

    /** How often the pipeline has run. */
    int runs;

    Trial(Workspace workspace, Side old) {
        this(workspace, old, Rehearsed.Mode.GUARDED);
    }

    private Trial(Workspace workspace, Side old, Rehearsed.Mode mode) {
        this.mode = mode;
        this.workspace = workspace;
        this.old = old;
    }

    /** Why there can be no trial, or null. */
    @Nullable
    String objection() {
        for (Text secret : old.plan.pipeline().secrets()) {
            if (workspace.variables().getOrDefault(secret.value(), "").isEmpty()) {
                return "it needs the secret " + secret.value() + ", and that environment variable is not set";
            }
        }
        return old.findIneligibility();
    }

    /** {@code conf} is added to the candidate's own. */
    Outcome against(Side candidate, Map<String, String> conf) throws IOException {
        String objection = objection();
        objection = objection != null ? objection : Placement.objection(old);
        objection = objection != null ? objection : Placement.objection(candidate);
        if (objection != null) {
            return Outcome.of(Kind.NOT_TRIED, objection);
        } else if (!old.errors.isEmpty()) {
            return Outcome.of(Kind.BASELINE_FAILED, failure(old, old.errors.get(0)));
        } else if (!candidate.errors.isEmpty()) {
            return Outcome.of(Kind.FAILED, failure(candidate, candidate.errors.get(0)));
        }
        Rehearsed before = runBaseline();
        Spaces scratch = Objects.requireNonNull(this.scratch);
        String doubt = doubt(before);
        if (doubt != null || before.failure() != null) {
            return before.failure() == null || doubt != null
                    ? Outcome.of(Kind.NOT_TRIED, String.valueOf(doubt))
                    : Outcome.of(Kind.BASELINE_FAILED, failure(old, before.failure()));
        }
        Rehearsed after = run(candidate, scratch, conf);
        Outcome outcome;
        try {
            outcome = judge(before, after, candidate, scratch);
            String changed = changedInput(before, after);
            if (changed != null) {
                return Outcome.of(Kind.NOT_TRIED, changed + " changed during the trial; try again");
            }
        } finally {
            Aside.delete(after.folder());
        }
        return outcome.kind() == Kind.EQUAL && !before.initialState().isEmpty()
                ? confirmFromEmptyOutputs(outcome, candidate, conf)
                : outcome;
    }

    /**
     * The copies may hold today's rows already, which would hide those that the candidate fails to write. A program
     * that cannot start from empty outputs keeps {@code equal}.
     */
    private Outcome confirmFromEmptyOutputs(Outcome equal, Side candidate, Map<String, String> conf)
            throws IOException {
        if (fromEmptyOutputs == null) {
            fromEmptyOutputs = new Trial(workspace, old, Rehearsed.Mode.FROM_EMPTY_OUTPUTS);
        }
        runs -= fromEmptyOutputs.runs;
        Outcome outcome = fromEmptyOutputs.against(candidate, conf);
        runs += fromEmptyOutputs.runs;
        return outcome.isSettled() && outcome.kind() != Kind.EQUAL
                ? new Outcome(
                        outcome.kind(),
                        "from empty outputs, " + outcome.reason(),
                        outcome.findings(),
                        outcome.before(),
                        outcome.after())
                : equal;
    }

    /** Runs the old side, unless it has run. */
    Rehearsed runBaseline() throws IOException {
        if (before == null) {
            scratch = scratch != null ? scratch : new Spaces(workspace, old);
            inputs = InputStamps.of(old.project.root(), old.plan);
            before = run(old, scratch, Map.of());
        }
        return before;
    }

    /** Whether {@link Side#computeDataKey} covers all that the old side has read. A program can read anything unseen. */
    boolean hasKnownSources() {
        if (before == null || old.plan.cluster() != null || !old.isQueryOnly()) {
            return false;
        }
        List<String> sources = before.guard().sources().stream()
                .filter(uri -> !isTemporary(uri))
                .toList();
        return InputStamps.covers(old.project.root(), old.plan, sources);
    }

    /** Returns a file that the old side has read and that was modified after {@code time}, or null. */
    @Nullable
    String findInputModifiedAfter(Instant time) throws IOException {
        for (Map.Entry<String, String> file : runBaseline().guard().read().entrySet()) {
            if (!isTemporary(file.getKey())
                    && GuardReport.parseModificationTime(file.getValue()).isAfter(time)) {
                return file.getKey();
            }
        }
        return null;
    }

    /**
     * The fewest of these settings with which the candidate gives the same, as it does with all of them. A run that
     * settles nothing counts against its settings, so the answer is never too small.
     */
    Map<String, String> fewestOf(Map<String, String> settings, Side candidate) throws IOException {
        List<String> keys = Minimum.of(
                List.copyOf(settings.keySet()),
                some -> !some.isEmpty()
                        && against(candidate, only(settings, some)).kind() == Kind.EQUAL);
        return only(settings, keys);
    }

    /** How long a further run takes, in milliseconds; -1 if it fails. Call after {@link #against} has run the pipeline. */
    long time(Side side, Map<String, String> conf) throws IOException {
        Rehearsed run = run(side, Objects.requireNonNull(scratch), conf);
        Aside.delete(run.folder());
        return run.failure() == null ? run.cost().millis() : -1;
    }

    /** The rewrite rules that changed a query in the last run of a candidate. */
    List<String> rulesFired() throws IOException {
        try (Stream<String> lines = Files.lines(logOf("after"), StandardCharsets.ISO_8859_1)) {
            return lines.filter(line -> line.contains(FIRED))
                    .map(line ->
                            line.substring(line.indexOf(FIRED) + FIRED.length()).strip())
                    .distinct()
                    .toList();
        }
    }

    private Path logOf(String run) {
        return Verdicts.folder(old.project.root(), old.plan.name())
                .resolve(run + (mode == Rehearsed.Mode.FROM_EMPTY_OUTPUTS ? "-from-empty" : "") + ".log");
    }

    private static Map<String, String> only(Map<String, String> settings, List<String> keys) {
        Map<String, String> some = new LinkedHashMap<>(settings);
        some.keySet().retainAll(keys);
        return some;
    }

    private Outcome judge(Rehearsed first, Rehearsed after, Side candidate, Spaces space) throws IOException {
        String doubt = doubt(after);
        if (doubt != null) {
            return Outcome.of(Kind.NOT_TRIED, doubt);
        } else if (after.failure() != null) {
            return new Outcome(Kind.FAILED, failure(candidate, after.failure()), List.of(), first.cost(), null);
        }
        List<Finding> findings = new ArrayList<>();
        Diagnostic failure = compare(first, after, candidate, findings);
        if (failure == null
                && again == null
                && findings.stream().anyMatch(each -> each.kind() == Finding.Kind.VALUES)) {
            again = run(old, space, Map.of());
            if (again.failure() != null || doubt(again) != null) {
                again = null;
                return Outcome.of(Kind.NOT_TRIED, "a second run on " + old.runtime + " did not end as the first did");
            }
            failure = compare(first, after, candidate, findings);
        }
        if (failure != null) {
            return Outcome.of(Kind.NOT_TRIED, "the comparison fails: " + failure.message());
        }
        // A difference in one output settles it, whatever cannot be said of another.
        for (Finding.Kind kind :
                List.of(Finding.Kind.SCHEMA, Finding.Kind.VALUES, Finding.Kind.UNPROVEN, Finding.Kind.EMPTY)) {
            for (Finding finding : findings) {
                if (finding.kind() == kind) {
                    Kind result = kind == Finding.Kind.SCHEMA || kind == Finding.Kind.VALUES
                            ? Kind.DIFFERENT
                            : Kind.NOT_TRIED;
                    return new Outcome(
                            result,
                            "output `" + finding.output() + "`: " + finding.reason(),
                            findings,
                            first.cost(),
                            after.cost());
                }
            }
        }
        long rows = findings.stream().mapToLong(Finding::rowsAfter).sum();
        String reason = rows == 1 ? "its one row is equal" : "all " + rows + " rows are equal";
        return new Outcome(Kind.EQUAL, reason, findings, first.cost(), after.cost());
    }

    /** In the candidate's runtime, since a newer Spark or connector reads what an older one wrote. */
    private @Nullable Diagnostic compare(Rehearsed first, Rehearsed after, Side candidate, List<Finding> findings)
            throws IOException {
        List<Compared> outputs = new ArrayList<>();
        for (int index = 0; index < first.outputs().size(); index++) {
            outputs.add(new Compared(
                    first.outputs().get(index),
                    after.outputs().get(index),
                    again == null ? null : again.outputs().get(index)));
        }
        Path answer = after.folder().resolve("findings");
        Diagnostic failure = Rehearsed.perform(
                stage(candidate, "comparison"),
                after.job(),
                after.job()
                        .work(
                                workspace,
                                candidate.project,
                                new Program.Compare(outputs, answer.toString()),
                                after.job().conf(),
                                null));
        findings.clear();
        findings.addAll(failure == null ? Findings.read(answer) : List.of());
        return failure;
    }

    private Rehearsed run(Side side, Spaces space, Map<String, String> conf) throws IOException {
        workspace
                .reporter()
                .status(
                        "Trying",
                        side.plan.name() + " on Spark " + side.runtime
                                + (conf.isEmpty()
                                        ? ""
                                        : " with "
                                                + (conf.size() == 1
                                                        ? conf.entrySet()
                                                                .iterator()
                                                                .next()
                                                        : conf.size() + " settings")));
        runs++;
        Rehearsed run = Rehearsed.of(stage(side, side == old ? "before" : "after"), side, space, conf, mode);
        new ClassArchive(workspace.cache(), run.job().jvm()).makeInBackground();
        return run;
    }

    private Rehearsed.Stage stage(Side side, String log) {
        String name = side.plan.name();

        return new Rehearsed.Stage(workspace, side.project, side == old ? name : name + "@candidate", logOf(log));
    }

    /** Why a run says nothing of its environment, whether or not it failed. */
    private @Nullable String doubt(Rehearsed run) {
        Diagnostic failure = run.failure();
        if (!run.guard().stopped().isEmpty()) {
            String stopped = run.guard().stopped().getFirst();
            return "it tried " + stopped + ", which was stopped; "
                    + (stopped.endsWith(GuardReport.SIDE_EFFECT)
                            ? "set trial = true if the pipeline changes nothing but its `outputs`"
                            : "write only to {outputs.NAME}");
        } else if (failure != null) {
            boolean outside = failure.code().status() == ExitStatus.OUTSIDE
                    || failure.code() == LaunchError.DRIVER_DIED
                    || ClusterError.isAbout(failure)
                    || failure.toString().matches("(?s).*(No space left on device|Disk quota exceeded).*");
            return outside ? "the run was cut short: " + failure.message() : null;
        } else if (!run.guard().active()) {
            return "the write guard did not report in, so the run may not have gone through Spark";
        }
        for (Data output : run.outputs()) {
            // On a cluster's storage, it is the comparison that finds an output missing.
            Path local = new Place(old.project.root(), output).local();
            if (old.plan.cluster() == null && local != null && !Files.exists(local)) {
                return "it did not write its output `" + output.name() + "`";
            }
        }
        return null;
    }

    private boolean isTemporary(String uri) {
        return uri.contains("/.stoker/")
                || Objects.requireNonNull(scratch).holds(uri)
                || uri.matches(".*/spark-[0-9a-f-]{36}/.*");
    }

    private @Nullable String changedInput(Rehearsed first, Rehearsed after) throws IOException {
        Map<String, String> now = InputStamps.of(old.project.root(), old.plan);
        for (Data input : old.plan.inputs()) {
            if (!Objects.equals(now.get(input.name()), inputs.get(input.name()))) {
                return "input `" + input.name() + "`";
            }
        }
        for (Rehearsed other : again == null ? List.of(after) : List.of(after, again)) {
            if (!other.initialState().equals(first.initialState())) {
                return "a real output";
            }
            for (Map.Entry<String, String> file : other.guard().read().entrySet()) {
                // Another Spark may read other files, but the same one reads a new file only if there is one.
                String stamp = first.guard().read().get(file.getKey());
                if (!isTemporary(file.getKey())
                        && (stamp == null ? other.equals(again) : !stamp.equals(file.getValue()))) {
                    return file.getKey();
                }
            }
        }
        return null;
    }

    static String failure(Side side, Diagnostic error) {
        return "on " + side.runtime + " it fails: " + error.message().replaceAll("\\s*\\n\\s*", " ")
                + (error.location() == null ? "" : " (" + error.location() + ")");
    }

    @Override
    public void close() throws IOException {
        try (Spaces _ = scratch) {
            if (fromEmptyOutputs != null) {
                fromEmptyOutputs.close();
            }
        }
    }
}
