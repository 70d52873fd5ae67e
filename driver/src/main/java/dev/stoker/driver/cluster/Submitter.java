package dev.stoker.driver.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.driver.sql.storage.Notice;
import dev.stoker.driver.sql.storage.RunOutcome;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Submission;
import dev.stoker.protocol.cluster.ClusterError;
import dev.stoker.protocol.cluster.Manager;
import dev.stoker.protocol.cluster.Parcel;
import dev.stoker.protocol.trial.GuardReport;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.deploy.SparkSubmit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Stages a program's files and calls Spark's submit code, in a driver that serves this one run. */
public final class Submitter {

    private static final Pattern SUBMITTED = Pattern.compile(
            "Driver successfully submitted as (driver-[\\w-]+)|Submitt(?:ed|ing) application (application_\\w+)");

    private static volatile @Nullable Runnable entry;

    private final Submission submission;
    private final OutputStream log;
    private final CompletableFuture<String> submitEnd = new CompletableFuture<>();
    private final List<Path> markers = new CopyOnWriteArrayList<>();
    private volatile @Nullable String application;
    private volatile @Nullable Mailbox mailbox;
    private volatile @Nullable Supervisor supervisor;
    private volatile boolean reported;
    private boolean closed;

    public Submitter(Submission submission, OutputStream log) {
        this.submission = submission;
        this.log = log;
    }

    /** The run's log, from which the application's id is taken: Spark's submit code tells it in no other way. */
    public OutputStream log() {
        return new java.io.FilterOutputStream(log) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                log.write(bytes, offset, length);
                Matcher line = SUBMITTED.matcher(application == null ? new String(bytes, offset, length, UTF_8) : "");
                if (line.find()) {
                    submitted(Objects.requireNonNullElse(line.group(1), line.group(2)));
                }
            }
        };
    }

    /** Client mode: spark-submit calls {@code program} on this thread. {@code refuse} ends the run, from any thread. */
    public void runHere(Runnable program, Consumer<Diagnostic> refuse) throws Exception {
        List<String> words = prepare(refuse);
        entry = () -> {
            Supervisor begun = new Supervisor(submission, markerNames(), refuse);
            supervisor = begun;
            begun.begin(submission.inDriver(), submission.events());
            program.run();
        };
        try {
            new SparkSubmit().doSubmit(words.toArray(new String[0]));
        } catch (Exception failure) {
            throw failure instanceof StokerException
                    ? failure
                    : notSubmitted(failure).exception();
        }
    }

    static void enterProgram() {
        Objects.requireNonNull(entry, "only Stoker can submit this class").run();
    }

    /** Cluster mode. Only the driver's own report counts: spark-submit can end well after a driver has failed. */
    public Mailbox.Report runThere(Consumer<Diagnostic> refuse) throws Exception {
        List<String> words = prepare(refuse);
        Mailbox box = Objects.requireNonNull(mailbox);
        words.add(box.address());
        Thread submit = new Thread(
                () -> {
                    try {
                        new SparkSubmit().doSubmit(words.toArray(new String[0]));
                        submitEnd.complete("");
                    } catch (Throwable failure) {
                        submitEnd.completeExceptionally(failure);
                    }
                },
                "stoker-submit");
        submit.setDaemon(true);
        Follower follower = new Follower(submission, box, log);
        Mailbox.Report report;
        // The driver may commit at any time, so an abort waits for what it reports.
        RunOutcome outcome = RunOutcome.getCurrent();
        outcome.setCancellation(follower::requestStop);
        outcome.beginPublication();
        try {
            submit.start();
            report = follower.follow(submitEnd::isDone);
            if (report != null && report.exitCode() == 0) {
                reported = true;
                outcome.recordSuccess();
            }
        } finally {
            outcome.endPublication();
        }
        if (follower.isStopRequested() && !outcome.hasSucceeded()) {
            throw new InterruptedIOException("the run was stopped");
        } else if (report == null) {
            throw silence().exception();
        }
        reported = true;
        return report;
    }

    /** Whether a call of {@code System.exit} is the way in which Spark's submit code ends, and not the program. */
    public boolean takesExit(int status) {
        if (submission.remoteDriver()) {
            submitEnd.complete("spark-submit exited with status " + status);
        }
        return submission.remoteDriver();
    }

    /** Call once Spark has stopped. An application that has not reported its end is killed. */
    public synchronized void close() {
        closed = true;
        markers.forEach(marker -> marker.toFile().delete());
        Supervisor begun = supervisor;
        if (begun != null) {
            begun.end(submission.events());
        }
        Mailbox box = mailbox;
        String id = application;
        try {
            if (box != null) {
                box.delete();
            }
            if (box != null && id != null && !reported) {
                new Managers(submission, hadoop()).kill(id);
            }
        } catch (Exception failure) {
            Notice.show("Failed", "to end application " + id + "; see to it on the cluster: " + failure);
        }
    }

    private Configuration hadoop() {
        Map<String, String> all = new HashMap<>(submission.conf());
        all.putAll(submission.inDriver());
        return Staging.hadoop(all);
    }

    /** The words for spark-submit, up to the jar. */
    private List<String> prepare(Consumer<Diagnostic> refuse) throws IOException {
        // These speed up a run on this machine, and Spark would pass them on to executors.
        System.clearProperty("spark.hadoop.fs.file.impl");
        System.clearProperty("spark.diskStore.subDirectories");
        submission.inDriver().forEach((key, value) -> {
            if (key.contains(".authenticate.")) {
                System.setProperty(key, value);
            }
        });
        Configuration hadoop = hadoop();
        Managers managers = new Managers(submission, hadoop);
        managers.requireListening();
        if (submission.manager() == Manager.STANDALONE) {
            Thread greeting = new Thread(
                    () -> Optional.ofNullable(managers.misunderstanding()).ifPresent(refuse));
            greeting.setDaemon(true);
            greeting.start();
        }
        Map<Parcel, String> addresses = new HashMap<>();
        String address = submission.staging();
        try {
            Staging staging = address == null ? null : new Staging(address, hadoop);
            for (Parcel parcel : submission.parcels()) {
                addresses.put(parcel, staging == null ? parcel.localAddress() : staging.put(parcel));
            }
            leaveWork(staging);
        } catch (IOException failure) {
            throw Diagnostic.of(ClusterError.CLUSTER_SUBMISSION, "cannot write to " + address + ": " + failure)
                    .at(submission.expected().declaration())
                    .hint("set the cluster's `staging` to a folder that you may write and its nodes can reach")
                    .exception();
        }
        String main = addresses.remove(submission.driverJar());
        List<String> words = submission.options(parcel -> addresses.getOrDefault(parcel, ""));
        words.addAll(ownOptions());
        words.addAll(List.of("--class", Launcher.class.getName(), main));
        return words;
    }

    private synchronized void leaveWork(@Nullable Staging staging) throws IOException {
        if (closed) {
            throw new InterruptedIOException();
        }
        for (String output : submission.expected().outputs()) {
            Path folder = Path.of(output).getParent();
            while (folder != null && !Files.isDirectory(folder)) {
                folder = folder.getParent();
            }
            if (folder != null && Files.isWritable(folder)) {
                markers.add(Files.createFile(folder.resolve(".stoker-" + UUID.randomUUID())));
            }
        }
        if (submission.remoteDriver()) {
            Mailbox box = Objects.requireNonNull(staging).newMailbox();
            mailbox = box;
            box.putWork(new Mailbox.Work(submission, markerNames()));
        }
    }

    private List<String> markerNames() {
        return markers.stream().map(Path::toString).toList();
    }

    /** What Stoker needs of the nodes' JVMs and of the submit code, on top of the user's settings. */
    private List<String> ownOptions() {
        Map<String, String> own = new TreeMap<>();
        if (submission.inDriver().containsKey(GuardReport.SCRATCH)) {
            addJavaOption(own, "spark.executor.extraJavaOptions", Attachment.OPTION);
        }
        if (submission.remoteDriver()) {
            addJavaOption(
                    own,
                    "spark.driver.extraJavaOptions",
                    org.apache.spark.launcher.JavaModuleOptions.defaultModuleOptions() + " " + Attachment.OPTION);
        }
        if (submission.remoteDriver() && submission.manager() == Manager.KUBERNETES) {
            Map<String, String> conf = submission.conf();
            String key = "spark.kubernetes.driver.pod.name";
            own.put(key, conf.getOrDefault(key, "stoker-" + UUID.randomUUID() + "-driver"));
            String namespace = conf.get("spark.kubernetes.namespace");
            submitted((namespace == null ? "" : namespace + ":") + own.get(key));
        }
        return own.entrySet().stream()
                .flatMap(setting -> Stream.of("--conf", setting.getKey() + "=" + setting.getValue()))
                .toList();
    }

    private void addJavaOption(Map<String, String> own, String key, String option) {
        own.put(key, (option + " " + submission.conf().getOrDefault(key, "")).strip());
    }

    private void submitted(String id) {
        application = id;
        Notice.show("Submitted", id);
    }

    private Diagnostic silence() {
        Throwable failure = submitEnd.handle((words, thrown) -> thrown).join();
        if (application == null || (failure != null && submission.manager() == Manager.KUBERNETES)) {
            return notSubmitted(failure != null ? failure : new IOException(submitEnd.join()));
        }
        Diagnostic error = Diagnostic.of(
                ClusterError.CLUSTER_DRIVER, "the driver of " + application + " ended without saying how");
        return (failure == null ? error : error.note(String.valueOf(failure.getMessage())))
                .hint("it was killed, ran out of memory, cannot reach `staging` or has no Java 17;"
                        + " the cluster manager keeps its log");
    }

    private Diagnostic notSubmitted(Throwable failure) {
        LoggerFactory.getLogger("stoker").error("The submission failed", failure);
        return Diagnostic.of(
                        ClusterError.CLUSTER_SUBMISSION,
                        "cannot submit to cluster `" + submission.cluster() + "`: "
                                + String.valueOf(failure.getMessage())
                                        .lines()
                                        .findFirst()
                                        .orElse(""))
                .at(submission.expected().declaration());
    }
}
