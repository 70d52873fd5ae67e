package dev.stoker.ops;

import dev.stoker.history.Verdicts;
import dev.stoker.launch.ClusterConf;
import dev.stoker.launch.Session;
import dev.stoker.plan.Planner;
import dev.stoker.project.Cluster;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.cluster.ClusterError;
import dev.stoker.trial.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The scratch space of one trial: a folder here for each run's reports, and one for its data. On a cluster the latter
 * is on the cluster's storage, where only a JVM with Hadoop's client can make and delete it.
 */
final class Spaces implements Closeable {

    private final Workspace workspace;
    private final Side side;
    private final Scratch here;
    private final @Nullable String staging;
    private final String name = UUID.randomUUID().toString();

    /** As Hadoop spells it, once it has been made. */
    private @Nullable String there;

    Spaces(Workspace workspace, Side side) throws IOException {
        this.workspace = workspace;
        this.side = side;
        this.here = new Scratch(side.project.root());
        Cluster cluster = side.plan.cluster();
        this.staging = cluster == null ? null : ClusterConf.staging(side.project.root(), cluster, side.plan);
    }

    /** An empty folder for one run. */
    Path next() throws IOException {
        return here.next();
    }

    /** The address of the only folder in which the run that has {@code folder} may write. */
    String dataOf(Path folder) throws IOException {
        if (staging == null) {
            return Files.createDirectory(folder.resolve("data")).toString();
        }
        if (there == null) {
            Path answer = folder.resolve("address");
            Diagnostic failure = perform(new Program.Scratch(staging, name, answer.toString()));
            if (failure != null) {
                throw Diagnostic.of(
                                ClusterError.CLUSTER_SUBMISSION,
                                "cannot make scratch space in " + staging + ": " + failure.message())
                        .hint("set the cluster's `staging` to a folder that you may write and its nodes can reach")
                        .exception();
            }
            there = Files.readString(answer);
        }
        return there + "/" + folder.getFileName();
    }

    /** Whether a file, by its URI, is in the part that is on the cluster. */
    boolean holds(String uri) {
        return uri.contains(name);
    }

    @Override
    public void close() throws IOException {
        try (here) {
            if (staging != null && there != null && perform(new Program.Scratch(staging, name, null)) != null) {
                workspace.reporter().warn("cannot delete " + there + "; a trial will after a week");
            }
        }
    }

    private @Nullable Diagnostic perform(Program program) throws IOException {
        Prepared job = side.job(side.plan);
        Path log = Verdicts.folder(side.project.root(), side.plan.name()).resolve("scratch.log");
        List<String> secrets = Planner.secretValues(side.project, workspace.variables());
        return Rehearsed.perform(
                new Rehearsed.Stage(workspace, side.project, side.plan.name(), log),
                job,
                new Session.Work(program, List.of(), List.of(), job.conf(), secrets));
    }
}
