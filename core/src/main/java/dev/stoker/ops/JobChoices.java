package dev.stoker.ops;

import dev.stoker.plan.Choices;
import dev.stoker.project.Job;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.report.Spelling;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What it means to name a job in a command. */
final class JobChoices {
    private JobChoices() {}

    /** The job that the command names, or null if it names pipelines. */
    static @Nullable Job named(Project project, Choices asked) {
        for (String name : asked.pipelines()) {
            Job job = project.jobs().get(name);
            if (job != null && asked.pipelines().size() > 1) {
                throw Diagnostic.of(JobError.USAGE, "`" + name + "` is a job, which cannot run beside other names")
                        .hint("write `stoker run " + name + "`, or name pipelines only")
                        .exception();
            } else if (job != null) {
                return job;
            } else if (!project.jobs().isEmpty() && !project.pipelines().containsKey(name)) {
                List<String> known = new ArrayList<>(project.pipelines().keySet());
                known.addAll(project.jobs().keySet());
                throw Diagnostic.of(JobError.UNKNOWN_PIPELINE, "there is no pipeline or job `" + name + "`")
                        .hint(Spelling.hint(name, known, "pipelines and jobs"))
                        .exception();
            }
        }
        return null;
    }
}
