package dev.stoker.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.driver.cluster.Courier;
import dev.stoker.driver.cluster.Mailbox;
import dev.stoker.driver.cluster.Supervisor;
import dev.stoker.driver.guard.Guard;
import dev.stoker.driver.jvm.Activity;
import dev.stoker.driver.jvm.JvmState;
import dev.stoker.driver.jvm.SparkState;
import dev.stoker.driver.sql.storage.RunOutcome;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Secrets;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Submission;
import dev.stoker.protocol.cluster.Manager;
import dev.stoker.protocol.cluster.Parcel;
import dev.stoker.protocol.trial.GuardReport;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A run whose driver is on the cluster. What it prints, logs and comes to goes to the submitter through a mailbox. */
public final class RemoteExecution {

    /** A cluster manager shows a stopped application as killed only if the submitter's request comes before its exit. */
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(10);

    private final Submission submission;
    private final List<String> markers;
    private final Secrets secrets;
    private final Path folder = Files.createTempDirectory("stoker-");
    private final List<OutputStream> streams = new ArrayList<>();
    private final CompletableFuture<Ending> ending = new CompletableFuture<>();

    private RemoteExecution(Mailbox.Work work) throws IOException {
        this.submission = work.submission();
        this.markers = work.markers();
        this.secrets = new Secrets(submission.secrets());
    }

    /** Ends as the program did, so that the cluster manager shows the same status as Stoker. */
    public static void perform(String address) throws Exception {
        Mailbox mailbox = Mailbox.at(address);
        RemoteExecution execution = new RemoteExecution(mailbox.work());
        Mailbox.Report report = execution.run(mailbox);
        if (execution.submission.manager() != Manager.YARN) {
            System.exit(report.exitCode());
        } else if (report.exitCode() != 0) {
            // YARN takes any exit for a crash, and an exception for a failure.
            throw new StokerException(report.errors());
        }
    }

    private Mailbox.Report run(Mailbox mailbox) throws Exception {
        RunLog.sendTo(stream(Courier.LOG, System.err));
        System.setOut(new PrintStream(stream(Courier.OUTPUT, System.out), true, UTF_8));
        System.setErr(new PrintStream(stream(Courier.ERROR, System.err), true, UTF_8));
        EventLogFiles.maskWith(secrets);
        RunOutcome outcome = RunOutcome.begin(null);
        Courier courier = new Courier(mailbox, folder, () -> abort(outcome));
        Supervisor supervisor =
                new Supervisor(submission, markers, problem -> ending.complete(new Ending.Threw(problem.exception())));
        String events = submission.events() == null
                ? null
                : Files.createDirectory(folder.resolve(Courier.EVENTS)).toString();
        Program program = program();
        // A container's own folders have longer names than a socket may.
        Path sockets =
                program instanceof Program.Python ? Files.createTempDirectory(Path.of("/tmp"), "stoker-") : folder;
        PythonProcess python =
                program instanceof Program.Python script ? new PythonProcess(script, sockets.resolve("python")) : null;
        Set<Thread> earlier = new HashSet<>(Thread.getAllStackTraces().keySet());
        Activity.begin((status, halted) ->
                ending.complete(new Ending.Exited(status, halted, new Throwable().getStackTrace())));
        new Thread(
                        () -> {
                            try {
                                begin(supervisor, events);
                                ending.complete(
                                        Programs.toEnd(program, python, submission.awaitsThreads() ? earlier : null));
                            } catch (Throwable failure) {
                                ending.complete(new Ending.Threw(failure));
                            }
                        },
                        "main")
                .start();
        Ending observed = ending.join();
        Ending end = outcome.hasSucceeded() ? new Ending.Returned() : observed;
        if (end instanceof Ending.Aborted) {
            courier.finish(new Failure(List.of(), secrets).report(end));
        }
        Failure.log(end);
        if (python != null) {
            python.stop();
        }
        if (!SparkState.stop(Thread.currentThread().getContextClassLoader())) {
            LoggerFactory.getLogger("stoker").warn("Spark did not stop");
        }
        Guard.enter(Map.of());
        supervisor.end(events);
        Activity.end();
        for (OutputStream stream : streams) {
            stream.close();
        }
        Mailbox.Report report = new Failure(List.of(), secrets).report(end);
        courier.finish(report);
        FileUtil.fullyDelete(sockets.toFile());
        FileUtil.fullyDelete(folder.toFile());
        if (end instanceof Ending.Aborted) {
            Thread.sleep(KILL_TIMEOUT.toMillis());
        }
        return report;
    }

    /** Waits for the commit or the rollback of a publication that has begun. */
    private void abort(RunOutcome outcome) {
        try {
            outcome.abort();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        ending.complete(new Ending.Aborted());
    }

    private void begin(Supervisor supervisor, @Nullable String events) {
        Map<String, String> variables = new HashMap<>(submission.secretVariables());
        if (submission.program() instanceof Program.Python) {
            variables.put("PYSPARK_PYTHON", Parcel.PYTHON);
            variables.put("PYSPARK_DRIVER_PYTHON", Parcel.PYTHON);
            variables.put("PYTHONUNBUFFERED", "YES");
        }
        JvmState.addVariables(variables);
        Map<String, String> settings = new HashMap<>(submission.inDriver());
        settings.replace(GuardReport.FILE, folder.resolve(Courier.GUARD).toString());
        supervisor.begin(settings, events);
    }

    /** The program with its files where they are on this node. */
    private Program program() {
        if (submission.program() instanceof Program.Python python) {
            String script = Path.of(Parcel.MODULES_FOLDER)
                    .resolve(Path.of(python.script()).getFileName())
                    .toAbsolutePath()
                    .toString();
            return new Program.Python(script, python.arguments(), python.paths(), List.of());
        }
        return submission.program() instanceof Program.Answering answering
                ? answering.answeringIn(folder.resolve(Courier.ANSWER).toString())
                : submission.program();
    }

    /** To a file that is posted, and to where the cluster manager keeps it. Closing it leaves both open. */
    private OutputStream stream(String name, OutputStream kept) throws IOException {
        OutputStream file = new FileOutputStream(folder.resolve(name).toFile());
        OutputStream masked = secrets.mask(new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                file.write(bytes, offset, length);
                kept.write(bytes, offset, length);
            }
        });
        streams.add(masked);
        return masked;
    }
}
