package dev.stoker.ops;

import dev.stoker.project.Job;
import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.schedule.Firing;
import dev.stoker.schedule.Ledger;
import dev.stoker.schedule.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The project's jobs, and what has become of their schedules. */
public final class Jobs {
    private Jobs() {}

    /** {@code served} is whether a scheduler is at work. */
    public record Listing(List<Listed> jobs, boolean served) {}

    /**
     * One job.
     *
     * @param next null if it has no schedule
     * @param running whether anyone is running it, by hand too
     * @param firings the newest first
     */
    public record Listed(Job job, @Nullable Instant next, boolean running, List<Fired> firings) {}

    /** {@code log} has what it printed, if it was started. */
    public record Fired(Firing firing, @Nullable Path log) {}

    public static Listing list(Workspace workspace) throws IOException {
        Project project = Manifest.read(workspace.root());
        Map<String, Schedule> schedules = schedules(project);
        boolean served = Scheduling.isActive(project.root());
        Ledger ledger = Ledger.read(project.root());
        List<Listed> jobs = new ArrayList<>();
        for (Job job : project.jobs().values()) {
            boolean running = JobTurn.isTaken(project.root(), job.name());
            List<Fired> firings = new ArrayList<>();
            for (Firing firing : ledger.firings(job.name())) {
                Path log = ledger.log(job.name(), firing.due());
                boolean abandoned = firing.state() == Firing.State.RUNNING && !served && !running;
                firings.add(
                        new Fired(abandoned ? Firing.abandoned(firing.due()) : firing, Files.exists(log) ? log : null));
            }
            Schedule schedule = schedules.get(job.name());
            Instant next = schedule == null ? null : ledger.next(job.name(), schedule, workspace.now());
            jobs.add(new Listed(job, next, running, firings));
        }
        return new Listing(jobs, served);
    }

    /** It throws if any is wrong. The cron library is not loaded for a project without jobs. */
    static Map<String, Schedule> schedules(Project project) {
        List<Diagnostic> problems = new ArrayList<>();
        Map<String, Schedule> schedules = project.jobs().isEmpty() ? Map.of() : Schedule.allOf(project, problems);
        StokerException.throwIfAny(problems);
        return schedules;
    }
}
