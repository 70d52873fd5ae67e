package dev.stoker.ops;

import dev.stoker.launch.ClusterConf;
import dev.stoker.linkage.Linked;
import dev.stoker.linkage.Linker;
import dev.stoker.linkage.Repaired;
import dev.stoker.maven.Jar;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Plan;
import dev.stoker.plan.Planner;
import dev.stoker.project.Cluster;
import dev.stoker.project.Language;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.cluster.ClusterError;
import dev.stoker.protocol.cluster.Expected;
import dev.stoker.protocol.cluster.Node;
import dev.stoker.python.PythonLocks;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Environments;
import dev.stoker.resolve.Library;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.trial.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Asks a real executor of a cluster what it has, and holds that against what the manifest declares. */
public final class ClusterCheck {

    private static final Pattern JAR = Pattern.compile("(.+?)-\\d.*");

    private final Workspace workspace;
    private final Project project;
    private final Cluster cluster;
    private final Choices choices;

    /**
     * What was found.
     *
     * @param runtime the declared one
     * @param differences each as a sentence
     */
    public record Report(String cluster, String runtime, Node executor, List<String> differences) {}

    private ClusterCheck(Workspace workspace, Project project, Cluster cluster, Choices choices) {
        this.workspace = workspace;
        this.project = project;
        this.cluster = cluster;
        this.choices = choices;
    }

    public static Report of(Workspace workspace, Choices choices) throws IOException {
        Project project = workspace.project();
        Cluster cluster = project.cluster(choices.cluster());
        if (cluster == null) {
            throw Diagnostic.of(ClusterError.CLUSTER_SETUP, "`local` is this machine, and no cluster")
                    .hint("`stoker check` checks the pipelines here")
                    .exception();
        }
        Text declared = Objects.requireNonNullElse(cluster.runtime(), project.runtime());
        SparkRuntime runtime = workspace.catalog().get(declared.value(), declared.location());
        ClusterCheck check = new ClusterCheck(workspace, project, cluster, choices);
        Node executor = check.ask(runtime);
        return new Report(cluster.name(), runtime.id(), executor, check.differences(runtime, executor));
    }

    /** A master of another Scala is asked again with a runtime that it can understand, one that is installed if possible. */
    private Node ask(SparkRuntime declared) throws IOException {
        try {
            return askWith(declared);
        } catch (StokerException failure) {
            if (!ClusterError.CLUSTER_SCALA.isCodeOf(failure.diagnostics().get(0))) {
                throw failure;
            }
            Environments environments = workspace.environments();
            SparkRuntime other = workspace.catalog().apache().stream()
                    .filter(runtime -> !runtime.scalaBinary().equals(declared.scalaBinary()))
                    .reduce((older, newer) ->
                            environments.isInstalled(older) && !environments.isInstalled(newer) ? older : newer)
                    .orElseThrow(() -> failure);
            return askWith(other);
        }
    }

    private Node askWith(SparkRuntime runtime) throws IOException {
        workspace.reporter().status("Asking", "an executor of " + cluster.name() + ", through Spark " + runtime);
        Plan plan = new Planner(project, choices, workspace.variables())
                .plan(Pipeline.bare("cluster-check", Language.JAVA, project.runtime(), List.of(), cluster.location()));
        StokerException.throwIfAny(ClusterConf.problems(project.root(), cluster, plan));
        Environment bare = new Environment(runtime, workspace.environments().home(runtime), List.of(), List.of());
        Repaired repaired = new Linker(workspace.cache()).repair(bare);
        Prepared job = new Prepared(
                plan,
                workspace.jvm(project, plan, repaired),
                List.of(),
                ClusterConf.of(plan, cluster, repaired),
                new Linked(repaired, List.of(), List.of()),
                List.of(),
                null,
                project);
        try (Scratch scratch = new Scratch(project.root())) {
            Path answer = scratch.next().resolve("executor");
            Path log = StateFolder.of(project.root()).resolve("clusters").resolve(cluster.name() + ".log");
            Diagnostic failure = Rehearsed.perform(
                    new Rehearsed.Stage(workspace, project, plan.name(), log),
                    job,
                    job.work(workspace, project, new Program.Probe(answer.toString()), job.conf(), null));
            if (failure != null) {
                throw failure.note("the log is " + project.root().relativize(log))
                        .exception();
            }
            return Node.parse(Files.readString(answer));
        }
    }

    private List<String> differences(SparkRuntime runtime, Node executor) throws IOException {
        List<String> found = new ArrayList<>();
        if (!executor.spark().equals(runtime.spark())) {
            found.add("Spark is " + executor.spark() + ", not " + runtime.spark() + "; "
                    + (workspace.catalog().has(executor.spark())
                            ? "write runtime = \"" + executor.spark() + "\" for the cluster"
                            : "`stoker runtime add` makes a runtime of it"));
        }
        if (!executor.scala().equals(runtime.scala())) {
            found.add("Scala is " + executor.scala() + ", not " + runtime.scala());
        }
        int java = Runtime.Version.parse(executor.java()).feature();
        if (java < runtime.java() || java > runtime.newestJava()) {
            found.add("Java is " + executor.java() + ", not " + runtime.javaRange());
        }
        found.addAll(ofPipelines(runtime, executor));
        if (executor.spark().equals(runtime.spark())) {
            found.addAll(ofJars(runtime, executor));
        }
        return found;
    }

    /** What the pipelines need there: their Python, and the libraries that are installed by hand. */
    private Set<String> ofPipelines(SparkRuntime runtime, Node executor) throws IOException {
        Set<String> found = new LinkedHashSet<>();
        for (Pipeline pipeline : project.pipelines().values()) {
            for (Expected.Manual library : Installed.manual(project, pipeline, runtime)) {
                Diagnostic problem = library.problemWith(executor.jars(), "the executor");
                found.addAll(problem == null ? List.of() : List.of(problem.message() + "; " + problem.hint()));
            }
            if (pipeline.language() == Language.PYTHON) {
                Lock lock = workspace.environments().lock(project);
                PythonLocks python = workspace.environments().python(project, lock);
                String needed = python.install(python.of(pipeline, workspace.runtimeOf(pipeline), lock.python()))
                        .minorVersion();
                if (executor.pythons().stream().noneMatch(version -> version.startsWith(needed + "."))) {
                    found.add(
                            "it has no Python " + needed
                                    + ", which this machine uses; install that on the nodes, or name one of theirs in STOKER_PYTHON");
                }
            }
        }
        return found;
    }

    /** A jar that the runtime lacks matters only where a pipeline brings another version of it, which it would displace. */
    private List<String> ofJars(SparkRuntime runtime, Node executor) throws IOException {
        List<String> found = new ArrayList<>();
        Set<String> unknown = new TreeSet<>(executor.jars());
        runtime.jars().forEach(jar -> unknown.remove(jar.fileName()));
        for (Jar jar : runtime.jars()) {
            if (!executor.jars().contains(jar.fileName())) {
                List<String> others = namesakes(jar.fileName(), unknown);
                found.add(
                        others.isEmpty()
                                ? "it lacks " + jar.fileName()
                                : "it has " + String.join(", ", others) + " for " + jar.fileName());
            }
        }
        Environments environments = workspace.environments();
        Lock lock = environments.lock(project);
        for (Pipeline pipeline : project.pipelines().values()) {
            for (Library library : environments
                    .environment(project, lock, pipeline, workspace.runtimeOf(pipeline))
                    .libraries()) {
                String name = library.file().getFileName().toString();
                for (String other : namesakes(name, unknown)) {
                    found.add("its " + other + " would displace " + name + " of `" + pipeline.name() + "`");
                }
            }
        }
        return found;
    }

    private static List<String> namesakes(String fileName, Set<String> jars) {
        return jars.stream()
                .filter(other -> !other.equals(fileName) && artifact(other).equals(artifact(fileName)))
                .toList();
    }

    private static String artifact(String fileName) {
        return JAR.matcher(fileName).replaceFirst("$1");
    }
}
