package dev.stoker.ops;

import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.FileStamp;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.StokerException;
import dev.stoker.report.Amounts;
import dev.stoker.report.Reporter;
import dev.stoker.schedule.Ledger;
import dev.stoker.schedule.Schedule;
import dev.stoker.schedule.Scheduler;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs a project's jobs on their schedules, in a thread of its own, until it is closed. */
public final class Scheduling implements Closeable {
    private static final long TICK_NANOS = 250_000_000;

    private final Workspace workspace;
    private final Reporter reporter;
    private final Path root;
    private final Scheduler scheduler;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean closed;

    private @Nullable Lease lease;
    private @Nullable Clock clock;
    private String stamp = "";
    private @Nullable Project project;
    private Map<String, Schedule> schedules = Map.of();
    private String trouble = "";

    private Scheduling(Workspace workspace, List<String> stoker, @Nullable String profile) {
        this.workspace = workspace;
        this.reporter = workspace.reporter();
        this.root = workspace.root();
        this.scheduler = new Scheduler(root, new ScheduledWork(workspace, stoker, profile), reporter);
    }

    /** {@code stoker} is as in {@link Child#start}. {@code profile} replaces those of the jobs, unless it is null. */
    public static Scheduling start(Workspace workspace, List<String> stoker, @Nullable String profile)
            throws IOException {
        // What would stop it for good is reported now.
        workspace.now();
        Ledger.read(workspace.root());
        if (profile != null) {
            Manifest.read(workspace.root()).profile(profile);
        }
        Scheduling scheduling = new Scheduling(workspace, stoker, profile);
        new Thread(scheduling::serve, "stoker-scheduler").start();
        return scheduling;
    }

    /** Whether a scheduler is at work on the project. */
    static boolean isActive(Path root) throws IOException {
        return Lease.isHeld(leaseOf(root));
    }

    /** Returns once it has been closed. It throws if a bug has ended it. */
    public void await() {
        ended.join();
    }

    /** Stops the jobs that it has started, and waits until they are recorded. */
    @Override
    public void close() {
        closed = true;
        ended.exceptionally(bug -> true).join();
    }

    private void serve() {
        try {
            while (!closed) {
                attempt();
                LockSupport.parkNanos(TICK_NANOS);
            }
            if (lease != null) {
                finish(lease);
            }
            ended.complete(true);
        } catch (IOException | RuntimeException | Error bug) {
            ended.completeExceptionally(bug);
        }
    }

    private void finish(Lease held) throws IOException {
        try (held) {
            scheduler.stop();
            project = null;
            long start = System.nanoTime();
            while (!scheduler.isIdle()
                    && Duration.ofNanos(System.nanoTime() - start).toSeconds() < Child.STOPPING_SECONDS + 5) {
                LockSupport.parkNanos(TICK_NANOS);
                scheduler.tick(now(), null, Map.of());
            }
        }
    }

    /** A full disk may pass, so it is reported once and the scheduler goes on. */
    private void attempt() {
        String problem = "";
        try {
            if (lease == null) {
                Files.createDirectories(StateFolder.create(root).resolve("schedule"));
                lease = Lease.tryAcquire(leaseOf(root));
            }
            if (lease == null) {
                problem = "another `stoker serve` runs this project's jobs; this one takes over when that ends";
            } else {
                reread();
                scheduler.tick(now(), project, schedules);
            }
        } catch (IOException | StokerException failure) {
            problem = "the scheduler is held up: " + failure.getMessage();
        }
        if (!problem.isEmpty() && !problem.equals(trouble)) {
            reporter.warn(problem);
        }
        trouble = problem;
    }

    private void reread() throws IOException {
        String current = FileStamp.read(root.resolve(Project.MANIFEST));
        if (current.equals(stamp)) {
            return;
        }
        project = null;
        List<Diagnostic> problems = new ArrayList<>();
        try {
            Project read = Manifest.read(root);
            schedules = Schedule.allOf(read, problems);
            project = read;
            problems.forEach(problem -> reporter.warn("a job waits until its schedule is mended\n" + problem));
            reporter.status("Scheduling", Amounts.count(schedules.size(), "job"));
            schedules.forEach((job, schedule) -> reporter.status("Next", job + " at " + schedule.next(now())));
        } catch (StokerException broken) {
            reporter.warn("no job starts until the manifest is mended\n" + broken.getMessage());
        }
        stamp = current;
    }

    /** With {@code STOKER_NOW}, the clock starts there when it is first read. */
    private Instant now() {
        if (clock == null) {
            clock = workspace.variables().getOrDefault("STOKER_NOW", "").isEmpty()
                    ? Clock.systemUTC()
                    : Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), workspace.now()));
        }
        return clock.instant();
    }

    private static Path leaseOf(Path root) {
        return StateFolder.of(root).resolve("schedule").resolve("scheduler.lease");
    }
}
