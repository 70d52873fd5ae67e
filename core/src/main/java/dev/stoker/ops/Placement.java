package dev.stoker.ops;

import dev.stoker.launch.ClusterConf;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Plan;
import dev.stoker.project.Cluster;
import dev.stoker.project.Job;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.cluster.ClusterError;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a pipeline runs and is tried, and on which runtimes its clusters let it. */
final class Placement {

    private Placement() {}

    /** {@code flag} is the command's {@code --runtime}. A cluster that has its own Spark runs no other. */
    static SparkRuntime runtimeOf(
            Workspace workspace, Pipeline pipeline, @Nullable Cluster cluster, @Nullable String flag) {
        Text installed = cluster == null ? null : cluster.runtime();
        if (installed != null) {
            return workspace.catalog().get(installed.value(), installed.location());
        }
        return flag != null ? workspace.catalog().get(flag, null) : workspace.runtimeOf(pipeline);
    }

    /** All that keeps a plan from its cluster, but for its libraries. */
    static List<Diagnostic> problems(Workspace workspace, Project project, Plan plan, @Nullable String flag) {
        Cluster cluster = plan.cluster();
        if (cluster == null) {
            return List.of();
        }
        List<Diagnostic> problems = ClusterConf.problems(project.root(), cluster, plan);
        String wanted = flag != null ? flag : plan.pipeline().runtime().value();
        Text installed = cluster.runtime();
        if (installed != null && !cluster.runs(wanted)) {
            Catalog catalog = workspace.catalog();
            boolean ahead = catalog.release(wanted, null)
                    .isNewerThan(catalog.release(installed.value(), installed.location())
                            .spark());
            String remedy = ahead
                    ? "upgrade the cluster"
                    : "prove it with `stoker upgrade " + plan.name() + " --to " + installed.value()
                            + " --cluster local`";
            problems.add(Diagnostic.of(
                            ClusterError.CLUSTER_RUNTIME,
                            "`" + plan.name() + "` is on runtime " + wanted + ", and cluster `" + cluster.name()
                                    + "` runs " + installed.value())
                    .at(installed.location())
                    .note("another Spark can change results without a word")
                    .hint(remedy + ", or run it untried with --runtime " + installed.value()));
        }
        return problems;
    }

    /** Unless the command names a cluster, a trial takes the cluster, profile and parameters of the pipeline's first job on one. */
    static Choices forTrial(Project project, String pipeline, Choices choices) {
        for (Job job : choices.cluster() == null ? project.jobs().values() : List.<Job>of()) {
            if (job.cluster() != null
                    && job.pipelines().contains(pipeline)
                    && (choices.profile() == null || choices.profile().equals(job.profile()))) {
                return choices.withJob(job).of(choices.pipelines());
            }
        }
        return choices;
    }

    /** Why a pipeline cannot move to this runtime: a cluster that it runs on has another. Null if it can. */
    static @Nullable String obstacle(Project project, String pipeline, Choices choices, SparkRuntime runtime) {
        List<Cluster> clusters = new ArrayList<>();
        clusters.add(project.cluster(choices.cluster()));
        project.jobs().values().stream()
                .filter(job -> job.pipelines().contains(pipeline))
                .forEach(job -> clusters.add(project.cluster(job.cluster())));
        for (Cluster cluster : clusters) {
            if (cluster != null && !cluster.runs(runtime.id())) {
                return cannotRun(cluster, runtime) + "; upgrade the cluster first";
            }
        }
        return null;
    }

    /** Why one side of a trial cannot run where its data is, or null. */
    static @Nullable String objection(Side side) {
        Cluster cluster = side.plan.cluster();
        if (cluster == null) {
            return null;
        } else if (!cluster.runs(side.runtime.id())) {
            return cannotRun(cluster, side.runtime) + "; --cluster local tries it on this machine";
        } else if (ClusterConf.staging(side.project.root(), cluster, side.plan) == null) {
            return "cluster `" + cluster.name() + "` has no `staging` to hold the trial's outputs";
        }
        return ClusterConf.problems(side.project.root(), cluster, side.plan).stream()
                .map(problem -> problem.message() + "; " + problem.hint())
                .findFirst()
                .orElse(null);
    }

    private static String cannotRun(Cluster cluster, SparkRuntime runtime) {
        return "cluster `" + cluster.name() + "` has runtime "
                + Objects.requireNonNull(cluster.runtime()).value() + " installed, and cannot run " + runtime.id();
    }
}
