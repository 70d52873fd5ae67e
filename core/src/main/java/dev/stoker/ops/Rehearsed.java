package dev.stoker.ops;

import dev.stoker.launch.Drivers;
import dev.stoker.launch.Metastore;
import dev.stoker.launch.Session;
import dev.stoker.launch.Streams;
import dev.stoker.launch.Transcript;
import dev.stoker.plan.Place;
import dev.stoker.plan.Planner;
import dev.stoker.project.Language;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Secrets;
import dev.stoker.protocol.placeholder.Placeholders;
import dev.stoker.protocol.trial.GuardReport;
import dev.stoker.shuffle.EventTotals;
import dev.stoker.store.Sha256;
import dev.stoker.trial.Outcome;
import dev.stoker.trial.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A run whose outputs went to scratch space. It is not part of the history.
 *
 * @param failure null if it succeeded
 * @param initialState changes with the real outputs whose copies it started from; empty if it started from none
 */
record Rehearsed(
        Prepared job,
        Path folder,
        @Nullable Diagnostic failure,
        GuardReport guard,
        Outcome.Cost cost,
        String initialState) {
    /** Where and how a side runs. {@code driver} is the name under which its warm driver is kept. */
    record Stage(Workspace workspace, Project project, String driver, Path log) {}

    /** How a side runs. Only {@link #FROM_EMPTY_OUTPUTS} starts a program without copies of its present outputs. */
    enum Mode {
        GUARDED,
        FROM_EMPTY_OUTPUTS,
        UNGUARDED
    }

    /** {@code conf} is added to the side's own. */
    static Rehearsed of(Stage stage, Side side, Spaces spaces, Map<String, String> conf, Mode mode) throws IOException {
        boolean guarded = mode != Mode.UNGUARDED;
        Path folder = spaces.next();
        String space = spaces.dataOf(folder);
        Pipeline pipeline = side.plan.pipeline();
        boolean isSql = pipeline.language() == Language.SQL;
        List<Data> declared = side.plan.outputs();
        if (declared.isEmpty() && isSql && guarded) {
            // What it would print is its result.
            declared = List.of(new Data(
                    "result",
                    Data.Kind.TABLE,
                    "",
                    null,
                    Map.of(),
                    null,
                    List.of(),
                    Data.Mode.REPLACE,
                    pipeline.location()));
        }
        List<Data> outputs = new ArrayList<>();
        List<Data> copied = new ArrayList<>();
        List<String> copyTargets = new ArrayList<>();
        for (Data output : declared) {
            if (!guarded && output.kind() == Data.Kind.TABLE) {
                // The user has allowed side effects, and code that fills a table by name would fail on a path.
                outputs.add(output.expand(Placeholders::literal));
                continue;
            }
            Data moved = Scratch.redirect(output, space, outputs.size(), isSql);
            if (side.plan.cluster() == null) {
                Files.createDirectories(Path.of(moved.address()).resolveSibling(""));
            }
            outputs.add(moved.expand(Placeholders::literal));
            // Stoker writes a SQL pipeline's outputs itself, so its rows do not depend on what they hold.
            Path local = new Place(stage.project.root(), output).local();
            if (!isSql && mode != Mode.FROM_EMPTY_OUTPUTS && (local == null || Files.exists(local))) {
                copied.add(local == null ? output : output.at("file:" + local));
                copyTargets.add(moved.address().startsWith("/") ? "file:" + moved.address() : moved.address());
            }
        }
        Prepared job = side.job(side.plan(pipeline.writing(outputs)));
        Path events = Files.createDirectory(folder.resolve("events"));
        Map<String, String> all = new TreeMap<>(job.conf());
        all.putAll(conf);
        // The history server's folder is no place for a trial's logs.
        all.keySet().removeIf(key -> key.startsWith("spark.eventLog."));
        if (guarded) {
            all.put(GuardReport.SCRATCH, space);
            all.put(GuardReport.FILE, folder.resolve("guard").toString());
            if (pipeline.upkeep().trial() == null) {
                all.put(GuardReport.QUERIES_ONLY, "true");
            }
        }
        Path initialState = Files.createFile(folder.resolve("initial-state"));
        Diagnostic failure = copied.isEmpty()
                ? null
                : copyOutputs(stage, job, new Program.CopyOutputs(copied, copyTargets, initialState.toString()));

        long start = System.nanoTime();
        if (failure == null) {
            failure = perform(
                    stage,
                    job,
                    job.work(stage.workspace, stage.project, job.plan().program(), all, events));
        }
        long millis = (System.nanoTime() - start) / 1_000_000;
        EventTotals totals = EventTotals.of(events);
        return new Rehearsed(
                job,
                folder,
                failure,
                GuardReport.read(folder.resolve("guard")),
                new Outcome.Cost(millis, totals.shuffles(), totals.shuffleBytes()),
                Files.size(initialState) == 0 ? "" : Sha256.of(initialState));
    }

    /** The copy is made on this machine, also for a cluster. Returns its failure, or null. */
    private static @Nullable Diagnostic copyOutputs(Stage stage, Prepared job, Program.CopyOutputs program)
            throws IOException {
        List<String> secrets = Planner.secretValues(stage.project, stage.workspace.variables());
        Diagnostic failure = perform(stage, job, new Session.Work(program, List.of(), List.of(), job.conf(), secrets));
        return failure == null
                ? null
                : Diagnostic.of(
                        TrialError.TRIAL_STOPPED,
                        "cannot start from a copy of the present outputs: " + failure.message());
    }

    /** Runs any program in a job's JVM, with its output going to the log alone. Returns its failure, masked. */
    static @Nullable Diagnostic perform(Stage stage, Prepared job, Session.Work work) throws IOException {
        Workspace workspace = stage.workspace;
        Secrets secrets = new Secrets(work.secrets());
        Map<String, String> conf = work.conf();
        Streams nowhere = Streams.nowhere();
        Drivers drivers = workspace.silent().drivers();
        Files.createDirectories(stage.log.getParent());
        Lease metastore = Metastore.acquire(job.jvm().root(), conf, workspace.reporter());
        try (metastore;
                Transcript transcript = new Transcript(stage.log, nowhere, secrets)) {
            boolean isolated = Prepared.needsOwnJvm(job.plan(), conf);
            Message answer;
            try (Session session = isolated ? drivers.cold(job.jvm()) : drivers.warm(job.jvm(), stage.driver)) {
                answer = session.run(work, transcript, nowhere.input());
            }
            if (answer instanceof Message.Declined) {
                try (Session session = drivers.cold(job.jvm())) {
                    answer = session.run(work, transcript, nowhere.input());
                }
            }
            Message.Finished end = (Message.Finished) answer;
            for (Diagnostic error : end.errors()) {
                transcript.note(error.toString());
            }
            if (end.exitCode() == 0 && !end.aborted()) {
                return null;
            }
            return end.errors().isEmpty()
                    ? Diagnostic.of(TrialError.TRIAL_STOPPED, "the run was stopped")
                    : secrets.mask(end.errors().get(0));
        }
    }

    List<Data> outputs() {
        return job.plan().outputs();
    }
}
