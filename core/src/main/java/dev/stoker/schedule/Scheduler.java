package dev.stoker.schedule;

import dev.stoker.project.Job;
import dev.stoker.project.Project;
import dev.stoker.report.Reporter;
import dev.stoker.schedule.Firing.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts what is due at each moment that it is shown. There must be one for a project, used by one thread. */
public final class Scheduler {
    private final Path root;
    private final Work work;
    private final Reporter reporter;
    private final Upgrades upgrades;
    private final Map<String, Work.Task> running = new HashMap<>();

    /** Null after a failure, when it may be ahead of its file. */
    private @Nullable Ledger kept;

    public Scheduler(Path root, Work work, Reporter reporter) {
        this.root = root;
        this.work = work;
        this.reporter = reporter;
        this.upgrades = new Upgrades(work, reporter);
    }

    /**
     * Records what has ended, and starts what is due. Times that pass while there is no {@code project}, or while a
     * job's schedule is not among the {@code schedules}, are dealt with once it is back.
     */
    public void tick(Instant now, @Nullable Project project, Map<String, Schedule> schedules) throws IOException {
        Ledger ledger = kept != null ? kept : Ledger.read(root);
        kept = null;
        collect(ledger);
        boolean busy = project == null || follow(ledger, now, project, schedules);
        boolean clear = upgrades.tick(ledger, now, busy ? null : project);
        if (project != null && clear) {
            for (Job job : project.jobs().values()) {
                Schedule schedule = schedules.get(job.name());
                if (schedule != null && !running.containsKey(job.name()) && !work.isRunning(job)) {
                    fire(ledger, now, job, schedule);
                }
            }
        }
        kept = ledger;
    }

    /** Asks all that it has started to stop. Ticks without a project then record it, until it {@link #isIdle}. */
    public void stop() throws IOException {
        for (Work.Task task : running.values()) {
            task.stop();
        }
        upgrades.stop();
    }

    public boolean isIdle() {
        return running.isEmpty() && upgrades.isIdle();
    }

    private void collect(Ledger ledger) throws IOException {
        for (String job : List.copyOf(running.keySet())) {
            // The ledger may have been deleted under a job that runs.
            if (ledger.tracks.getOrDefault(job, new Track()).running() == null) {
                running.remove(job);
            }
        }
        for (Map.Entry<String, Track> entry : ledger.tracks.entrySet()) {
            String job = entry.getKey();
            Instant due = entry.getValue().running();
            if (due == null) {
                continue;
            }
            Work.Task task = running.get(job);
            Work.End end = task == null ? null : task.end();
            if (task == null) {
                record(ledger, job, entry.getValue(), Firing.abandoned(due));
            } else if (end != null) {
                record(ledger, job, entry.getValue(), new Firing(due, end.state(), end.error()));
            }
        }
    }

    private void record(Ledger ledger, String job, Track track, Firing firing) throws IOException {
        track.put(firing);
        ledger.write();
        running.remove(job);
        if (firing.state() == State.SUCCEEDED) {
            reporter.status("Finished", job + " for " + firing.due());
        } else {
            reporter.warn("job `" + job + "` for " + firing.due()
                    + (firing.state() == State.FAILED ? " failed: " : " was interrupted: ") + firing.error()
                    + "; its output is in " + root.relativize(ledger.log(job, firing.due())));
        }
        deleteOldLogs(ledger, job, track);
    }

    /** Brings the ledger into line with the manifest and the clock. Returns whether any job runs or is due. */
    private boolean follow(Ledger ledger, Instant now, Project project, Map<String, Schedule> schedules)
            throws IOException {
        boolean changed = false;
        boolean busy = !running.isEmpty();
        for (Map.Entry<String, Track> entry : ledger.tracks.entrySet()) {
            Job job = project.jobs().get(entry.getKey());
            if ((job == null || job.schedule() == null)
                    && !entry.getValue().schedule.isEmpty()) {
                entry.getValue().schedule = "";
                changed = true;
            }
        }
        for (Job job : project.jobs().values()) {
            Schedule schedule = schedules.get(job.name());
            if (schedule != null) {
                Track track = ledger.tracks.computeIfAbsent(job.name(), name -> new Track());
                changed |= track.follow(schedule, now, warnings(job));
                busy |= track.isDue(schedule, now);
            }
            busy = busy || work.isRunning(job);
        }
        if (changed) {
            ledger.write();
        }
        return busy;
    }

    private void fire(Ledger ledger, Instant now, Job job, Schedule schedule) throws IOException {
        Track track = Objects.requireNonNull(ledger.tracks.get(job.name()));
        if (!track.isDue(schedule, now)) {
            return;
        }
        Instant due = track.fire(schedule, job.catchUp(), now, warnings(job));
        // First on the disk: a crash may then lose a start, and says so, but can never repeat one.
        ledger.write();
        if (due != null) {
            reporter.status("Starting", job.name() + " for " + due);
            try {
                running.put(job.name(), work.run(job, due, ledger.log(job.name(), due)));
            } catch (IOException failure) {
                record(ledger, job.name(), track, new Firing(due, State.FAILED, failure.getMessage()));
            }
        }
    }

    private Consumer<String> warnings(Job job) {
        return message -> reporter.warn("job `" + job.name() + "`: " + message);
    }

    private static void deleteOldLogs(Ledger ledger, String job, Track track) throws IOException {
        if (!Files.isDirectory(ledger.logs(job))) {
            return;
        }
        List<Path> wanted = track.firings.stream()
                .map(firing -> ledger.log(job, firing.due()))
                .toList();
        try (Stream<Path> logs = Files.list(ledger.logs(job))) {
            for (Path log : logs.filter(each -> !wanted.contains(each)).toList()) {
                Files.deleteIfExists(log);
            }
        }
    }
}
