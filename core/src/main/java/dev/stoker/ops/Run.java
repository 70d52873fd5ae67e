package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.history.RunRecord;
import dev.stoker.history.Status;
import dev.stoker.launch.ClassArchive;
import dev.stoker.launch.Drivers;
import dev.stoker.launch.Jvm;
import dev.stoker.launch.Metastore;
import dev.stoker.launch.Session;
import dev.stoker.launch.Streams;
import dev.stoker.launch.Transcript;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Plan;
import dev.stoker.project.Job;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.RunDirectory;
import dev.stoker.protocol.Secrets;
import dev.stoker.protocol.StokerException;
import dev.stoker.report.Reporter;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs pipelines, or a job. All of them are planned, compiled and checked before the first one starts. */
public final class Run {
    private final Workspace workspace;
    private final Reporter reporter;
    private final @Nullable String runtime;
    private final boolean cold;
    private final Streams streams;

    private volatile boolean cancelled;
    private final Set<Running> running = ConcurrentHashMap.newKeySet();
    private Choices choices;
    private @Nullable Job named;

    /** The driver that has compiled, which is the first pipeline's. */
    private @Nullable Session spare;

    /** {@code runtime} replaces the manifest's for this command; {@code cold} gives each pipeline a new JVM. */
    public Run(Workspace workspace, Choices choices, @Nullable String runtime, boolean cold, Streams streams) {
        this.workspace = workspace;
        this.reporter = workspace.reporter();
        this.choices = choices;
        this.runtime = runtime;
        this.cold = cold;
        this.streams = streams;
    }

    /** How one pipeline ended. {@code run} is null if it could not start. */
    public record Ended(String pipeline, @Nullable RunRecord run, List<Diagnostic> errors) {}

    /** {@code skipped} has, for each pipeline that was skipped, those whose failure is the cause. */
    public record Result(List<Ended> ended, Map<String, Set<String>> skipped) {}

    public Result perform() throws IOException {
        History.preload(workspace.cache());
        Project project = workspace.project();
        named = JobChoices.named(project, choices);
        if (named == null) {
            return withFallback(project);
        }
        choices = choices.withJob(named);
        Lease turn = JobTurn.acquire(project.root(), named.name(), reporter);
        try (turn) {
            // The wait may have been long.
            return withFallback(workspace.project());
        }
    }

    private Result withFallback(Project project) throws IOException {
        Result result = perform(project, List.of());
        List<String> again = new ArrayList<>();
        for (Ended end : result.ended) {
            RunRecord run = end.run;
            if (run != null
                    && run.status() == Status.FAILED
                    && runtime == null
                    && !cancelled
                    && Fallback.after(workspace, run, choices)) {
                again.add(end.pipeline);
            }
        }
        if (again.isEmpty()) {
            return result;
        }
        Map<String, Set<String>> skipped = new LinkedHashMap<>();
        result.skipped.forEach((pipeline, causes) -> {
            if (again.containsAll(causes)) {
                again.add(pipeline);
            } else {
                skipped.put(pipeline, causes);
            }
        });
        Result repeated = perform(workspace.project(), again);
        List<Ended> all = new ArrayList<>(result.ended);
        all.addAll(repeated.ended);
        skipped.putAll(repeated.skipped);
        return new Result(all, skipped);
    }

    /** {@code only} narrows the choice, unless it is empty. */
    private Result perform(Project project, List<String> only) throws IOException {
        try {
            Preparation prepared = new Preparation(workspace, project, choices, runtime, only);
            if (prepared.linkings.isEmpty()) {
                reporter.warn(
                        project.pipelines().isEmpty()
                                ? "the project has no pipelines"
                                : "every pipeline is manual: name one to run it");
                return new Result(List.of(), Map.of());
            }
            Notices.show(workspace, project, only.isEmpty() || named != null ? choices.pipelines() : only);
            Drivers drivers = workspace.drivers();
            List<Prepared> jobs = link(prepared, drivers);
            try (History history = History.open(project.root(), workspace.cache())) {
                Result result = runAll(project, jobs, drivers, history);
                Retention.apply(workspace, project, history);
                return result;
            }
        } catch (StokerException failure) {
            throw workspace.secrets(project).mask(failure);
        } finally {
            if (spare != null) {
                spare.close();
                spare = null;
            }
        }
    }

    /** Stops the pipelines that are running, and starts no other. Returns whether {@link #perform} has one to record. */
    public boolean cancel() {
        cancelled = true;
        List<Running> all = List.copyOf(running);
        all.forEach(Running::cancel);
        return !all.isEmpty();
    }

    /** For the runs that {@link #cancel} has not stopped. */
    public void kill() {
        running.forEach(Running::kill);
    }

    /** The first pipeline's driver compiles for all, since its compiler is warm or is about to be needed again. */
    private List<Prepared> link(Preparation prepared, Drivers drivers) throws IOException {
        Linking first = prepared.linkings.get(0);
        Map<String, String> conf = Prepared.conf(first.plan, first.base);
        Jvm expected = prepared.expectedJvm(first);
        Linking.Compiler compiler = (request, _) -> {
            if (spare == null) {
                spare = open(first.plan, conf, expected, drivers);
            }
            return spare.compile(request);
        };
        List<Prepared> jobs = prepared.link(compiler);
        // The code may turn out to need other repairs than it did last time.
        if (spare != null && !jobs.get(0).jvm().key().equals(expected.key())) {
            spare.close();
            spare = null;
        }
        return jobs;
    }

    private Session open(Plan plan, Map<String, String> conf, Jvm jvm, Drivers drivers) throws IOException {
        boolean isolated = cold || Prepared.needsOwnJvm(plan, conf);
        return isolated ? drivers.cold(jvm) : drivers.warm(jvm, plan.name());
    }

    private Result runAll(Project project, List<Prepared> jobs, Drivers drivers, History history) throws IOException {
        Batch.Runner runner = job -> {
            Lease metastore = Metastore.acquire(job.jvm().root(), job.conf(), reporter);
            try (metastore) {
                return runOne(
                        project,
                        job,
                        job.plan().name().equals(jobs.get(0).plan().name()),
                        drivers,
                        history);
            } catch (StokerException failure) {
                throw workspace.secrets(project).mask(failure);
            }
        };
        Result result = new Batch(jobs, runner, () -> cancelled).perform(workspace.root(), named);
        for (Prepared job : jobs) {
            new ClassArchive(workspace.cache(), job.jvm()).makeInBackground();
        }
        return result;
    }

    private Ended runOne(Project project, Prepared job, boolean first, Drivers drivers, History history)
            throws IOException {
        Secrets secrets = workspace.secrets(project);
        Session session = first && spare != null ? spare : open(job.plan(), job.conf(), job.jvm(), drivers);
        if (first) {
            spare = null;
        }
        Running handle = new Running(session);
        running.add(handle);
        History.Start start = job.start(secrets, new Provenance(project, runtime != null, workspace.today()));
        Debug.addTraces(start.environment(), job, choices, secrets);
        if (named != null) {
            start.environment().put("job", named.name());
        }
        try (handle;
                History.Entry entry = history.begin(start);
                Transcript transcript = new Transcript(history.log(entry.id()), streams, secrets)) {
            handle.watch(entry);
            Claim claim = Claim.acquire(
                    job.jvm().root(), job.plan(), entry.id(), reporter, () -> cancelled || handle.isCancelled());

            Message answer;
            try (claim) {
                Session.Work work = withRunDirectory(
                        job.work(workspace, project, job.plan().program(), job.conf(), history.eventLogs(entry.id())),
                        history.getRunDirectory(entry.id()));
                if (!cancelled && !handle.isCancelled()) {
                    reporter.status(
                            "Running",
                            job.plan().name() + " on Spark "
                                    + job.jvm().environment().runtime().id()
                                    + (job.plan().cluster() == null
                                            ? ""
                                            : ", on cluster "
                                                    + job.plan().cluster().name()));
                }
                answer = attempt(handle, session, work, transcript);
                if (answer instanceof Message.Declined declined) {
                    reporter.status("Starting", "a new JVM, since " + secrets.mask(declined.reason()));
                    session.close();
                    session = drivers.cold(job.jvm());
                    answer = attempt(handle, session, work, transcript);
                }
            }
            Message.Finished end = (Message.Finished) answer;
            if (end.exitCode() != 0 && history.getRunDirectory(entry.id()).hasSucceeded()) {
                reporter.warn("the driver of run " + entry.id() + " stopped after the run had succeeded");
                end = new Message.Finished(0, false, List.of(), null);
            }
            List<Diagnostic> errors = end.errors().stream().map(secrets::mask).toList();
            for (Diagnostic error : errors) {
                transcript.note(error.toString());
            }
            Status status = end.aborted() ? Status.ABORTED : end.exitCode() == 0 ? Status.SUCCEEDED : Status.FAILED;
            RunRecord run = entry.finish(
                    status,
                    session.kind() == Session.Kind.WARM,
                    end.aborted() || end.exitCode() < 0 ? null : end.exitCode(),
                    errors.isEmpty() ? null : errors.get(0).message());
            transcript.close();
            Summary summary = new Summary(reporter, secrets);
            summary.ofEnd(run, session.kind(), end, transcript.lost());
            summary.ofEvents(run, job, history);
            return new Ended(run.pipeline(), run, errors);
        } finally {
            running.remove(handle);
            session.close();
        }
    }

    private static Session.Work withRunDirectory(Session.Work work, RunDirectory directory) {
        Map<String, String> conf = new LinkedHashMap<>(work.conf());
        conf.put(RunDirectory.CONF_KEY, directory.path().toAbsolutePath().toString());
        return new Session.Work(work.program(), work.code(), work.sourceFolders(), conf, work.secrets());
    }

    /** A job reads no input, since its pipelines could not share it. */
    private Message attempt(Running handle, Session session, Session.Work work, Transcript transcript)
            throws IOException {
        handle.use(session);
        return cancelled || handle.isCancelled()
                ? new Message.Finished(-1, true, List.of(), null)
                : session.run(work, transcript, named == null ? streams.input() : InputStream.nullInputStream());
    }
}
