package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.history.Observation;
import dev.stoker.history.RunRecord;
import dev.stoker.history.Status;
import dev.stoker.history.Verdicts;
import dev.stoker.launch.Compilers;
import dev.stoker.plan.Choices;
import dev.stoker.project.Cluster;
import dev.stoker.project.Settings;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Secrets;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.cluster.ClusterError;
import dev.stoker.protocol.placeholder.LogicalTime;
import dev.stoker.protocol.placeholder.Placeholders;
import dev.stoker.trial.Outcome;
import dev.stoker.trial.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Repeats a run on another runtime, into scratch space, to tell whether its own runtime is to blame. */
public final class Debug {
    public static final String TO_BLAME = "runtime-to-blame";
    public static final String NOT_TO_BLAME = "runtime-not-to-blame";
    public static final String UNKNOWN = "unknown";

    private static final String CODE = "code";
    private static final String RESOURCES = "resources";
    private static final String TIMEZONE = "timezone";

    /** The exception or step that failed, and Spark's error class; not the values and paths that follow. */
    private static final Pattern ERROR_KIND = Pattern.compile("[^:]*(: \\[[A-Z_.]+])?");

    private static final String TYPED = "commandLine";

    private Debug() {}

    /** Adds to a run's environment what it takes to repeat the run. */
    static void addTraces(Map<String, Object> environment, Prepared job, Choices choices, Secrets secrets)
            throws IOException {
        environment.put(CODE, job.codeKey());
        String resourceKey = job.resourceKey();
        if (!resourceKey.isEmpty()) {
            environment.put(RESOURCES, resourceKey);
        }
        if (choices.time().explicitZone() != null) {
            environment.put(TIMEZONE, choices.time().getZone().getId());
        }
        Settings typed = choices.overrides();
        if (!typed.conf().isEmpty() || !typed.env().isEmpty()) {
            environment.put(TYPED, Map.of("conf", masked(typed.conf(), secrets), "env", masked(typed.env(), secrets)));
        }
    }

    private static Map<String, String> masked(Map<String, Text> texts, Secrets secrets) {
        Map<String, String> values = new LinkedHashMap<>();
        texts.forEach((name, text) -> values.put(name, text.value()));
        return Prepared.masked(values, secrets);
    }

    /** The verdict is from the other runtime to the run's. {@code runtime} is by default that of the last success. */
    public static Verdict perform(Workspace workspace, String id, @Nullable String runtime, boolean sideEffects)
            throws IOException {
        RunRecord run;
        Map<String, Object> recorded;
        String other;
        try (History history = History.open(workspace.root(), workspace.cache())) {
            run = history.find(id);
            recorded = history.environment(run.id());
            other = runtime != null ? runtime : lastSuccess(history, run);
        }
        if (workspace.catalog().get(other, null).id().equals(run.runtime())) {
            throw Diagnostic.of(
                            TrialError.NO_OTHER_RUNTIME,
                            "run " + run.id() + " was on " + other + " itself, so there is nothing to compare")
                    .hint("name another runtime with --runtime")
                    .exception();
        }
        workspace.project();
        Choices choices = new Choices(
                List.of(run.pipeline()),
                run.profile(),
                String.valueOf(recorded.getOrDefault(Observation.CLUSTER, Cluster.LOCAL)),
                overrides(run, recorded),
                LogicalTime.parse(run.runTime().toString(), String.valueOf(recorded.getOrDefault(TIMEZONE, "UTC"))));
        try (Compilers compiler = workspace.compilers()) {
            Side same = new Refit(workspace, run.pipeline(), choices, compiler::compile)
                    .to(workspace.catalog().get(run.runtime(), null));
            requireSameCode(same, run, recorded);
            String objection = same.findIneligibility();
            if (!sideEffects
                    && (objection != null || !same.plan.pipeline().secrets().isEmpty())) {
                throw Diagnostic.of(
                                TrialError.SIDE_EFFECTS,
                                "run " + run.id() + " is not safe to repeat: "
                                        + Objects.requireNonNullElse(objection, "it used secrets"))
                        .hint("--allow-side-effects repeats it all the same, with secrets read afresh")
                        .exception();
            }
            Side elsewhere = new Refit(workspace, run.pipeline(), choices, compiler::compile)
                    .to(workspace.catalog().get(other, null));
            Path logs = workspace.root().relativize(Verdicts.folder(workspace.root(), run.pipeline()));
            Verdict verdict =
                    objection == null ? onBoth(workspace, run, same, elsewhere) : once(workspace, run, elsewhere);
            return verdict.with("run", Long.toString(run.id())).note("the logs are in " + logs);
        }
    }

    private static String lastSuccess(History history, RunRecord run) throws IOException {
        RunRecord other = history.lastSuccessElsewhere(run.pipeline(), run.runtime());
        if (other != null) {
            return other.runtime();
        }
        throw Diagnostic.of(
                        TrialError.NO_OTHER_RUNTIME,
                        "`" + run.pipeline() + "` has never succeeded on another runtime than " + run.runtime())
                .hint("name one with --runtime")
                .exception();
    }

    /** A value that the history has masked comes from the manifest again. */
    private static Settings overrides(RunRecord run, Map<String, Object> recorded) {
        Map<String, Object> typed = Verdicts.table(recorded.get(TYPED));
        Map<String, Object> params = new LinkedHashMap<>(run.params());
        params.replaceAll((name, filled) -> Placeholders.literal(filled.toString()));
        return new Settings(
                texts(Verdicts.table(typed.get("conf"))), texts(params), texts(Verdicts.table(typed.get("env"))));
    }

    private static Map<String, Text> texts(Map<String, Object> values) {
        Map<String, Text> texts = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            if (!value.toString().contains(Secrets.MASK)) {
                texts.put(name, new Text(value.toString(), new Location("the run's " + name, 0)));
            }
        });
        return texts;
    }

    private static void requireSameCode(Side same, RunRecord run, Map<String, Object> recorded) throws IOException {
        Prepared job = same.job(same.plan);
        Object code = recorded.get(CODE);
        Object resources = recorded.get(RESOURCES);
        if ((code != null && !code.equals(job.codeKey()))
                || (resources != null && !resources.equals(job.resourceKey()))) {
            throw Diagnostic.of(
                            TrialError.CODE_CHANGED,
                            "the code or the libraries of `" + run.pipeline() + "` have changed since run " + run.id())
                    .hint("check out what it ran, or run the pipeline again and debug that run")
                    .exception();
        }
    }

    private static Verdict onBoth(Workspace workspace, RunRecord run, Side same, Side elsewhere) throws IOException {
        boolean failed = run.status() == Status.FAILED;
        Outcome outcome;
        String modifiedInput;
        try (Trial trial = new Trial(workspace, elsewhere)) {
            outcome = trial.against(same, Map.of());
            boolean bothSucceeded = outcome.kind() == Outcome.Kind.EQUAL || outcome.kind() == Outcome.Kind.DIFFERENT;
            modifiedInput = failed && bothSucceeded ? trial.findInputModifiedAfter(run.started()) : null;
        }
        Verdict verdict = Verdict.of(run.pipeline(), elsewhere.runtime.id(), run.runtime(), outcome);
        if (modifiedInput != null) {
            return verdict.but(
                    UNKNOWN, "the pipeline now succeeds on both, but " + modifiedInput + " has changed since the run");
        }
        return switch (outcome.kind()) {
            case FAILED -> verdict.but(TO_BLAME, "it succeeds on " + elsewhere.runtime + ", and " + outcome.reason());
            case DIFFERENT ->
                verdict.but(
                        failed ? NOT_TO_BLAME : TO_BLAME,
                        (failed ? "it now succeeds on both, but " : "") + outcome.reason());
            case EQUAL ->
                verdict.but(NOT_TO_BLAME, "it " + (failed ? "now " : "") + "succeeds on both, and " + outcome.reason());
            case BASELINE_FAILED -> {
                if (!failed || !elsewhere.errors.isEmpty()) {
                    yield verdict.but(UNKNOWN, outcome.reason());
                }
                yield reproducesFailure(workspace, run, same)
                        ? verdict.but(NOT_TO_BLAME, outcome.reason())
                        : verdict.but(
                                UNKNOWN,
                                "the run's own error does not recur on " + run.runtime() + ", and " + outcome.reason());
            }
            case NOT_TRIED -> verdict.but(UNKNOWN, outcome.reason());
        };
    }

    /** Inputs and outputs may have changed since the run, so that both runtimes now fail for another reason. */
    private static boolean reproducesFailure(Workspace workspace, RunRecord run, Side same) throws IOException {
        try (Trial trial = new Trial(workspace, same)) {
            Diagnostic failure = same.errors.isEmpty() ? trial.runBaseline().failure() : same.errors.getFirst();
            return failure != null
                    && (run.error() == null || getErrorKind(failure.message()).equals(getErrorKind(run.error())));
        }
    }

    private static String getErrorKind(String message) {
        Matcher kind = ERROR_KIND.matcher(message);
        return kind.lookingAt() ? kind.group() : message;
    }

    /** What has side effects is run no more often than was asked, and nothing stops them. */
    private static Verdict once(Workspace workspace, RunRecord run, Side elsewhere) throws IOException {
        String objection = Placement.objection(elsewhere);
        if (objection != null) {
            return new Verdict(
                    run.pipeline(), elsewhere.runtime.id(), run.runtime(), UNKNOWN, objection, Map.of(), List.of());
        }
        Diagnostic failure = elsewhere.errors.isEmpty() ? null : elsewhere.errors.get(0);
        if (failure == null) {
            workspace
                    .reporter()
                    .status("Trying", run.pipeline() + " on Spark " + elsewhere.runtime + ", with its side effects");
            Path log = Verdicts.folder(workspace.root(), run.pipeline()).resolve("before.log");
            try (Spaces spaces = new Spaces(workspace, elsewhere)) {
                failure = Rehearsed.of(
                                new Rehearsed.Stage(workspace, elsewhere.project, run.pipeline() + "@candidate", log),
                                elsewhere,
                                spaces,
                                Map.of(),
                                Rehearsed.Mode.UNGUARDED)
                        .failure();
            }
        }
        boolean telling = run.status() == Status.FAILED
                && elsewhere.errors.isEmpty()
                && (failure == null
                        || !(ClusterError.isAbout(failure) || failure.code().status() == ExitStatus.OUTSIDE));
        return new Verdict(
                run.pipeline(),
                elsewhere.runtime.id(),
                run.runtime(),
                !telling ? UNKNOWN : failure == null ? TO_BLAME : NOT_TO_BLAME,
                failure == null
                        ? "it succeeds on " + elsewhere.runtime + "; it was not run again on " + run.runtime()
                        : Trial.failure(elsewhere, failure),
                Map.of(),
                List.of());
    }
}
