package dev.stoker.driver.cluster;

import dev.stoker.driver.guard.Guard;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Notice;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Submission;
import dev.stoker.protocol.cluster.ClusterError;
import dev.stoker.protocol.cluster.Expected;
import dev.stoker.protocol.cluster.Node;
import dev.stoker.protocol.trial.GuardReport;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Stoker's part in the driver of a cluster's application, wherever that driver is. Each executor presents itself before
 * its first task; one that does not fit ends the run, and one that does is given the secrets.
 */
public final class Supervisor implements DriverPlugin {

    private static final String EVENT_LOG = "spark.eventLog.dir";
    private static final int MOST_FALSE_STARTS = 10;
    private static final Duration NOTICEABLE = Duration.ofSeconds(30);
    private static final Duration LONGEST_PROBE = Duration.ofMinutes(3);

    private static volatile @Nullable Supervisor current;

    private final Submission submission;
    private final List<String> markers;
    private final Consumer<Diagnostic> refuse;
    private final CompletableFuture<Node> first = new CompletableFuture<>();
    private final List<String> applications = new CopyOnWriteArrayList<>();

    private volatile @Nullable Detour detour;

    /** {@code markers} are files that the submitter has made beside the outputs on its own disk. */
    public Supervisor(Submission submission, List<String> markers, Consumer<Diagnostic> refuse) {
        this.submission = submission;
        this.markers = markers;
        this.refuse = refuse;
    }

    /** Called by name, since Spark's class loader may have a second copy of Stoker's classes. */
    public static DriverPlugin current() {
        return Objects.requireNonNull(current);
    }

    /** Makes the settings that no command line may show, in the system properties that Spark is about to read. */
    public void begin(Map<String, String> settings, @Nullable String events) {
        current = this;
        settings.forEach(System::setProperty);
        extend("spark.plugins", Presence.class.getName(), ",");
        String values = submission.secrets().stream()
                // Executors get this pattern, so it has only the secrets that they get anyway.
                .filter(secret ->
                        !secret.isBlank() && submission.secretVariables().containsValue(secret))
                .map(secret -> Pattern.quote(secret.strip()))
                .collect(Collectors.joining("|"));
        if (!values.isEmpty()) {
            // Spark hides a setting whose name or value matches, so these two hide themselves.
            String key = "spark.redaction.regex";
            System.setProperty(key, System.getProperty(key, "(?i)secret|password|token|access[.]?key"));
            extend(key, "redaction[.]|" + values, "|");
            extend("spark.redaction.string.regex", values, "|");
        }
        if (events != null && System.getProperty(EVENT_LOG) == null) {
            submission.eventLog().forEach(System.getProperties()::putIfAbsent);
            System.setProperty(EVENT_LOG, "stoker://" + Path.of(events).toUri().getRawPath());
        } else if (events != null) {
            System.getProperties().putIfAbsent("spark.eventLog.enabled", "true");
        }
        if (submission.remoteDriver()) {
            Optional.ofNullable(problemWith(Presence.describe("the driver's node", markers, false)))
                    .ifPresent(problem -> StokerException.throwIfAny(List.of(problem)));
        }
        try {
            detour = Detour.begin(submission.secrets());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        try {
            Guard.enter(settings);
        } catch (IOException | RuntimeException failure) {
            throw unguarded("the driver", failure.toString()).exception();
        }
    }

    /** Copies the event logs that have gone to the user's history server. */
    public void end(@Nullable String events) {
        Optional.ofNullable(detour).ifPresent(Detour::end);
        String address = System.getProperty(EVENT_LOG, "stoker:");
        if (events == null || address.startsWith("stoker:")) {
            return;
        }
        try {
            Configuration hadoop = Staging.hadoop(Map.of());
            org.apache.hadoop.fs.Path folder = Locations.qualified(address, hadoop);
            FileSystem fileSystem = Locations.fileSystem(folder, hadoop);
            for (String id : applications) {
                for (FileStatus log :
                        fileSystem.listStatus(folder, path -> path.getName().contains(id))) {
                    org.apache.hadoop.fs.FileUtil.copy(
                            fileSystem,
                            log.getPath(),
                            new File(events, log.getPath().getName()),
                            false,
                            hadoop);
                }
            }
        } catch (IOException failure) {
            LoggerFactory.getLogger("stoker").warn("Cannot copy the event log", failure);
        }
    }

    /** Runs {@link Program.Probe}. */
    public static void probe(Program.Probe program) throws Exception {
        Supervisor supervisor = Objects.requireNonNull(current);
        SparkContext context = SparkContext.getOrCreate();
        // Under dynamic allocation, only a task brings an executor.
        var unused = org.apache.spark.api.java.JavaSparkContext.fromSparkContext(context)
                .parallelize(List.of(1), 1)
                .countAsync();
        Instant deadline = Instant.now().plus(LONGEST_PROBE);
        while (!supervisor.first.isDone()) {
            if (context.isStopped() || Instant.now().isAfter(deadline)) {
                throw Diagnostic.of(ClusterError.CLUSTER_SUBMISSION, "no executor of the cluster has answered")
                        .hint("it may be full, be unable to reach this machine, have a Java before 17 or run another"
                                + " Spark; the executors' logs on the cluster tell")
                        .exception();
            }
            Thread.sleep(50);
        }
        Files.writeString(Path.of(program.answer()), supervisor.first.join().text());
    }

    @Override
    public Map<String, String> init(SparkContext context, PluginContext plugin) {
        if (context.isLocal()) {
            throw Diagnostic.of(
                            ClusterError.CLUSTER_SETUP,
                            "the program sets its master to " + context.master() + ", so it would not run on cluster `"
                                    + submission.cluster() + "`")
                    .hint("remove `.master(...)` from it: Stoker sets the master, also on this machine")
                    .exception();
        }
        context.addSparkListener(new FalseStarts());
        Map<String, String> questions = new HashMap<>();
        questions.put(Presence.MARKERS, String.join("\n", markers));
        questions.put(Presence.PYTHONS, Boolean.toString(submission.program() instanceof Program.Probe));
        questions.put(Presence.SCRATCH, System.getProperty(GuardReport.SCRATCH, ""));
        return questions;
    }

    /** The last step of a context's start. The program waits here if the nodes are in doubt. */
    @Override
    public void registerMetrics(String application, PluginContext plugin) {
        applications.add(application);
        if (Boolean.parseBoolean(plugin.conf().get("spark.dynamicAllocation.enabled", "false"))) {
            return;
        }
        var unused = CompletableFuture.runAsync(
                () -> {
                    if (!first.isDone()) {
                        Notice.show("Waiting", "for the cluster to give " + application + " an executor");
                    }
                },
                CompletableFuture.delayedExecutor(NOTICEABLE.toSeconds(), TimeUnit.SECONDS));
        while (submission.expected().inDoubt() && !first.isDone() && org.apache.spark.SparkEnv.get() != null) {
            LockSupport.parkNanos(20_000_000);
        }
    }

    /** An executor's message is a word and a text. The answer to its greeting is its variables, or null to refuse it. */
    @Override
    public @Nullable Object receive(Object message) {
        String[] parts = message.toString().split(" ", 2);
        if (parts[0].equals(Presence.GUARD)) {
            Guard.relay(parts[1]);
            return "";
        } else if (parts[0].equals(Presence.UNGUARDED)) {
            refuse.accept(unguarded("an executor", parts[1]));
            return null;
        }
        Node node = Node.parse(parts[1]);
        Diagnostic problem = problemWith(node);
        if (problem != null) {
            refuse.accept(problem);
            return null;
        }
        first.complete(node);
        return new HashMap<>(submission.secretVariables());
    }

    private @Nullable Diagnostic problemWith(Node node) {
        Expected expected = submission.expected();
        if (submission.program() instanceof Program.Probe) {
            return null;
        } else if (!release(node.spark()).equals(release(expected.spark()))
                || !node.scala().startsWith(expected.scala() + ".")) {
            return Diagnostic.of(
                            ClusterError.CLUSTER_RUNTIME,
                            node.name() + " runs Spark " + node.spark() + " with Scala " + node.scala()
                                    + ", and the pipeline was checked against Spark " + expected.spark()
                                    + " with Scala " + expected.scala())
                    .at(expected.declaration())
                    .hint("write runtime = \"" + release(node.spark()) + "\" for cluster `" + submission.cluster()
                            + "`");
        } else if (!node.unseen().isEmpty()) {
            return Diagnostic.of(
                            ClusterError.CLUSTER_STORAGE,
                            node.name() + " does not share the folder "
                                    + Path.of(node.unseen().get(0)).getParent()
                                    + " with this machine, so the output would be scattered over the nodes' disks")
                    .at(expected.declaration())
                    .hint(
                            "give the output an address on shared storage, such as hdfs:///..., in the cluster's `params`");
        }
        return expected.libraries().stream()
                .map(library -> library.problemWith(node.jars(), node.name()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** A standalone master would go on for ever replacing executors that register and then fail. */
    private final class FalseStarts extends SparkListener {
        private int count;

        @Override
        public void onExecutorRemoved(SparkListenerExecutorRemoved removed) {
            if (!first.isDone() && ++count == MOST_FALSE_STARTS) {
                refuse.accept(
                        Diagnostic.of(ClusterError.CLUSTER_SUBMISSION, "the cluster's executors fail as they start")
                                .note(removed.reason())
                                .hint("their logs on the cluster tell why"));
            }
        }
    }

    /** Without a vendor's suffix. */
    private static String release(String version) {
        return version.replaceFirst("^(\\d+\\.\\d+\\.\\d+).*", "$1");
    }

    private static Diagnostic unguarded(String node, String cause) {
        return Diagnostic.of(ClusterError.CLUSTER_SETUP, "the write guard cannot be loaded on " + node)
                .note(cause)
                .hint("a trial needs a Java with the module jdk.attach on the nodes");
    }

    private static void extend(String key, String more, String separator) {
        String present = System.getProperty(key, "");
        System.setProperty(key, present.isBlank() ? more : present + separator + more);
    }
}
