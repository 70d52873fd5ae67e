package dev.stoker.ops;

import dev.stoker.launch.Compilers;
import dev.stoker.plan.Choices;
import dev.stoker.project.Cluster;
import dev.stoker.project.Job;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.cluster.ClusterError;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows what a run would submit. Its files are packed, and nothing is sent. */
public final class DryRun {

    private DryRun() {}

    /** By pipeline, the spark-submit command that would run it on the chosen cluster. */
    public static Map<String, String> of(Workspace workspace, Choices choices, @Nullable String runtime)
            throws IOException {
        Project project = workspace.project();
        Job job = JobChoices.named(project, choices);
        Choices chosen = job == null ? choices : choices.withJob(job);
        Cluster cluster = project.cluster(chosen.cluster());
        if (cluster == null) {
            throw Diagnostic.of(ClusterError.CLUSTER_SETUP, "a dry run shows a submission, and no cluster is named")
                    .hint("add --cluster NAME; `stoker build` prints a command for any master")
                    .exception();
        }
        Map<String, String> lines = new LinkedHashMap<>();
        try (Compilers compiler = workspace.compilers()) {
            for (Prepared each :
                    new Preparation(workspace, project, chosen, runtime, List.of()).link(compiler::compile)) {
                lines.put(each.plan().name(), new Shipping(workspace, project, each, cluster).line());
            }
        } catch (StokerException failure) {
            throw workspace.secrets(project).mask(failure);
        }
        return lines;
    }
}
