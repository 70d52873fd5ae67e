package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.history.RunRecord;
import dev.stoker.project.Job;
import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import dev.stoker.protocol.Text;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A project as its manifest and its history have it. Nothing is resolved or written. */
public final class Overview {
    private Overview() {}

    public static Project project(Workspace workspace) throws IOException {
        return Manifest.read(workspace.root());
    }

    /** By pipeline, for those that have run. */
    public static Map<String, RunRecord> lastRuns(Workspace workspace, Project project) throws IOException {
        Map<String, RunRecord> last = new LinkedHashMap<>();
        if (History.exists(project.root())) {
            try (History history = History.open(project.root(), workspace.cache())) {
                for (String name : project.pipelines().keySet()) {
                    history.list(name, 1).forEach(run -> last.put(name, run));
                }
            }
        }
        return last;
    }

    /** The parameters that a pipeline or a job declares, or with null all pipelines, each with its value as written. */
    public static Map<String, String> parameters(Project project, @Nullable String target) {
        Job job = project.jobs().get(target);
        Collection<String> names = job != null
                ? job.pipelines()
                : target != null ? List.of(target) : project.pipelines().keySet();
        Map<String, Text> declared = new LinkedHashMap<>(project.settings().params());
        names.forEach(name -> declared.putAll(project.pipeline(name).settings().params()));
        declared.putAll(job == null ? Map.of() : job.params());
        Map<String, String> values = new LinkedHashMap<>();
        declared.forEach((name, text) -> values.put(name, text.value()));
        return values;
    }
}
