package dev.stoker.cli;

import dev.stoker.ops.Jobs;
import dev.stoker.project.Job;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.schedule.Firing;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@code jobs}. */
final class JobsCommand {
    private static final int SHOWN = 5;

    static final Command JOBS = new Command(
            "jobs", "", "List the jobs, with their next times and recent firings", List.of(), JobsCommand::jobs);

    private JobsCommand() {}

    private static ExitStatus jobs(Invocation invocation) throws IOException {
        Jobs.Listing listing = Jobs.list(invocation.workspace());
        List<Jobs.Listed> jobs = listing.jobs();
        if (jobs.isEmpty() && !invocation.wantsJson()) {
            invocation.shell().status("None", "so far; a [jobs.NAME] table in the manifest makes one");
            return ExitStatus.DONE;
        }
        invocation.answer(
                jobs.stream().map(JobsCommand::json).toList(),
                String.join("\n\n", jobs.stream().map(JobsCommand::text).toList()));
        if (!listing.served() && jobs.stream().anyMatch(job -> job.next() != null)) {
            invocation.shell().warn("no scheduler is running; start one with `stoker serve`");
        }
        return ExitStatus.DONE;
    }

    static Map<String, Object> json(Jobs.Listed listed) {
        Job job = listed.job();
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", job.name());
        fields.put("pipelines", job.pipelines());
        fields.put("schedule", job.schedule() == null ? null : job.schedule().value());
        fields.put("timezone", job.zone().getId());
        fields.put("cluster", job.cluster());
        fields.put("profile", job.profile());
        fields.put("next", Objects.toString(listed.next(), null));
        fields.put("running", listed.running());
        List<Map<String, Object>> firings = new ArrayList<>();
        for (Jobs.Fired fired : listed.firings()) {
            Map<String, Object> firing = new LinkedHashMap<>();
            firing.put("due", fired.firing().due().toString());
            firing.put("state", fired.firing().state().id());
            firing.put("error", fired.firing().error());
            firing.put("log", Objects.toString(fired.log(), null));
            firings.add(firing);
        }
        fields.put("firings", firings);
        return fields;
    }

    private static String text(Jobs.Listed listed) {
        Job job = listed.job();
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("  pipelines", String.join(", ", job.pipelines())));
        rows.add(List.of(
                "  schedule", job.schedule() == null ? "none" : job.schedule().value() + " (" + job.zone() + ")"));
        if (listed.next() != null) {
            rows.add(List.of("  next", time(listed.next(), job)));
        }
        for (Jobs.Fired fired : listed.firings().stream().limit(SHOWN).toList()) {
            Firing firing = fired.firing();
            rows.add(List.of(
                    "  " + firing.state().id(), time(firing.due(), job) + "  " + Objects.toString(firing.error(), "")));
        }
        return job.name() + (listed.running() ? " (running)\n" : "\n") + Table.of(rows);
    }

    /** In the job's zone, and as {@code --at} takes it. */
    private static String time(Instant instant, Job job) {
        return instant.atZone(job.zone()).toOffsetDateTime().toString();
    }
}
