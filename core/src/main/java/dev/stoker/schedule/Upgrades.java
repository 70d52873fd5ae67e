package dev.stoker.schedule;

import dev.stoker.project.Job;
import dev.stoker.project.Project;
import dev.stoker.report.Reporter;
import dev.stoker.schedule.Firing.State;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Looks for runtimes and tries them, one thing at a time, in the time that the jobs leave. */
final class Upgrades {
    private final Work work;
    private final Reporter reporter;
    private Work.@Nullable Task task;

    /** The job whose pipelines the task tries; null if it looks for runtimes. */
    private @Nullable String subject;

    private boolean stopping;

    Upgrades(Work work, Reporter reporter) {
        this.work = work;
        this.reporter = reporter;
    }

    /** {@code idle} is the project if no job runs or is due, and otherwise null. Returns whether jobs may start. */
    boolean tick(Ledger ledger, Instant now, @Nullable Project idle) throws IOException {
        Work.End end = task == null ? null : task.end();
        if (end != null) {
            record(ledger, now, end);
        }
        if (idle == null || !idle.autoUpgrade()) {
            stop();
        } else if (task == null) {
            start(ledger, now, idle);
        }
        return task == null;
    }

    void stop() throws IOException {
        if (task != null && !stopping) {
            reporter.status("Stopping", what() + "; it is tried again later");
            task.stop();
            stopping = true;
        }
    }

    boolean isIdle() {
        return task == null;
    }

    private void start(Ledger ledger, Instant now, Project project) throws IOException {
        subject = null;
        task = isSameDay(ledger.updated, now) ? null : work.update();
        for (Job job : project.jobs().values()) {
            Track track = ledger.tracks.get(job.name());
            if (task == null
                    && track != null
                    && track.proven
                    && !track.schedule.isEmpty()
                    && !isSameDay(track.upgraded, now)) {
                subject = job.name();
                task = work.upgrade(job, ledger.firings(job.name()).get(0).due());
            }
        }
        if (task != null) {
            reporter.status("Starting", what());
        }
    }

    /** One that failed counts as the day's too, so that a repository that is down is not asked without end. */
    private void record(Ledger ledger, Instant now, Work.End end) throws IOException {
        if (!stopping || end.state() == State.SUCCEEDED) {
            if (subject == null) {
                ledger.updated = now;
            } else {
                Track track = ledger.tracks.getOrDefault(subject, new Track());
                track.upgraded = now;
                track.proven = false;
            }
            ledger.write();
            if (end.state() == State.SUCCEEDED) {
                reporter.status("Finished", what());
            } else {
                reporter.warn(what() + " failed, and waits for another day: " + end.error());
            }
        }
        task = null;
        stopping = false;
    }

    private String what() {
        return subject == null ? "the search for new runtimes" : "the upgrade of job `" + subject + "`";
    }

    private static boolean isSameDay(@Nullable Instant then, Instant now) {
        return then != null && then.truncatedTo(ChronoUnit.DAYS).equals(now.truncatedTo(ChronoUnit.DAYS));
    }
}
