package dev.stoker.driver;

import dev.stoker.driver.cluster.Detour;
import dev.stoker.driver.cluster.Submitter;
import dev.stoker.driver.guard.Guard;
import dev.stoker.driver.jvm.Activity;
import dev.stoker.driver.jvm.JvmState;
import dev.stoker.driver.jvm.Loaders;
import dev.stoker.driver.jvm.Memory;
import dev.stoker.driver.jvm.SharedState;
import dev.stoker.driver.jvm.SparkState;
import dev.stoker.driver.sql.storage.Recovery;
import dev.stoker.driver.sql.storage.RunOutcome;
import dev.stoker.protocol.Connection;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.DriverFolder;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.RunDirectory;
import dev.stoker.protocol.Secrets;
import dev.stoker.protocol.Submission;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One run, from its first thread to what the end of its own process would have done. */
final class Execution {
    private static final Duration ABORTING = Duration.ofSeconds(8);

    private final Message.Run run;
    private final Connection connection;
    private final DriverFolder folder;
    private final Loaders.RunLoader loader;
    private final @Nullable PythonProcess python;
    private final CompletableFuture<Ending> ending = new CompletableFuture<>();
    private volatile boolean aborted;

    Execution(Message.Run run, Connection connection, DriverFolder folder) throws IOException {
        this.run = run;
        this.connection = connection;
        this.folder = folder;
        Program here =
                run.program() instanceof Submission sent && !sent.remoteDriver() ? sent.program() : run.program();
        this.python = here instanceof Program.Python script ? new PythonProcess(script, folder.python()) : null;
        List<String> jars = new ArrayList<>(run.code());
        jars.addAll(run.libraries());
        this.loader = Loaders.next(jars, run.residentLibraries());
    }

    /** Why the program needs a JVM of its own, or null. */
    @Nullable
    String sharedChange() throws IOException {
        return SharedState.changedBy(run, loader);
    }

    void decline(String reason) throws IOException {
        loader.close();
        connection.send(new Message.Declined(reason));
    }

    /** Runs the program and reports. Returns whether the JVM can take another; {@code last} says why it cannot. */
    boolean perform(@Nullable String last) throws IOException, ReflectiveOperationException {
        JvmState before = new JvmState();
        Map<String, String> conf = new HashMap<>(run.conf());
        RunOutcome outcome = RunOutcome.begin(conf.remove(RunDirectory.CONF_KEY));
        RunDirectory runDirectory = outcome.getDirectory();
        Lease programLease = runDirectory == null ? null : Lease.acquire(runDirectory.programLease(), () -> {});
        Terminal terminal = new Terminal(connection, folder, () -> abort(outcome));
        Submitter submitter = run.program() instanceof Submission sent ? new Submitter(sent, terminal.log()) : null;
        RunLog.sendTo(submitter == null ? terminal.log() : submitter.log());
        EventLogFiles.maskWith(new Secrets(run.secrets()));
        before.enter(conf, run.environment(), loader);
        Detour detour = Detour.begin(run.secrets());
        Guard.enter(run.conf());
        terminal.install();

        Set<Thread> earlier = new HashSet<>(Thread.getAllStackTraces().keySet());
        Thread main = new Thread(() -> runProgram(earlier, submitter), "main");
        main.setContextClassLoader(loader);
        Activity activity = Activity.begin((status, halted) -> {
            if (submitter == null || !submitter.takesExit(status)) {
                ending.complete(new Ending.Exited(status, halted, new Throwable().getStackTrace()));
            }
        });
        main.start();
        Ending end = recordOutcome(ending.join(), outcome);
        Recovery.clearDeferredPaths();

        List<Diagnostic> errors = new Failure(run.sourceFolders(), new Secrets(run.secrets())).explain(end);
        Failure.log(end);
        List<ProcessHandle> workers = new ArrayList<>();
        if (python != null) {
            python.stop();
            workers.addAll(python.workers());
        }
        boolean halted = end instanceof Ending.Exited exited && exited.halted();
        String retirement = last != null ? last : (aborted ? new Ending.Aborted() : end).retirement();
        if (!halted) {
            runHooks(activity.hooks());
            boolean stopped = SparkState.stop(loader);
            if (submitter != null) {
                Guard.enter(Map.of());
                submitter.close();
            }
            if (detour != null) {
                detour.end();
            }
            workers.forEach(ProcessHandle::destroyForcibly);
            retirement = retirement != null ? retirement : stopped ? cleanUp(activity) : "Spark did not stop";
            if (retirement != null && stopped) {
                runHooks(JvmState.allHooks());
            }
            JvmState.deleteMarkedFiles();
        }
        if (programLease != null && retirement == null) {
            programLease.close();
        }
        terminal.finish(new Message.Finished(end.exitCode(), end instanceof Ending.Aborted, errors, retirement));
        Activity.end();
        if (retirement != null || aborted) {
            folder.delete();
            Runtime.getRuntime().halt(0);
        }
        before.restore();
        loader.close();
        return !Memory.isFull();
    }

    private void runProgram(Set<Thread> earlier, @Nullable Submitter submitter) {
        Consumer<Diagnostic> refuse = problem -> ending.complete(new Ending.Threw(problem.exception()));
        try {
            if (submitter == null || !(run.program() instanceof Submission submission)) {
                ending.complete(Programs.toEnd(run.program(), python, earlier));
            } else if (submission.remoteDriver()) {
                ending.complete(new Ending.Elsewhere(submitter.runThere(refuse)));
            } else {
                Set<Thread> spared = submission.awaitsThreads() ? earlier : null;
                submitter.runHere(() -> ending.complete(Programs.toEnd(submission.program(), python, spared)), refuse);
            }
        } catch (Throwable exception) {
            ending.complete(new Ending.Threw(exception));
        }
    }

    /** A run that has committed its outputs has succeeded, whatever stopped it afterwards. */
    private Ending recordOutcome(Ending end, RunOutcome outcome) throws IOException {
        try (outcome) {
            if (outcome.hasSucceeded()) {
                return new Ending.Returned();
            } else if (end.exitCode() != 0) {
                return aborted ? new Ending.Aborted() : end;
            }
            try {
                outcome.recordSuccess();
            } catch (IOException exception) {
                // The command still learns of the success from the last message.
                LoggerFactory.getLogger(Execution.class).warn("Cannot record the run's success", exception);
            }
            return end;
        }
    }

    private void abort(RunOutcome outcome) {
        aborted = true;
        Thread waiter = new Thread(
                () -> {
                    try {
                        outcome.abort();
                    } catch (InterruptedException interrupted) {
                        Thread.currentThread().interrupt();
                    } finally {
                        ending.complete(new Ending.Aborted());
                    }
                },
                "stoker-abort");
        waiter.setDaemon(true);
        waiter.start();
        CompletableFuture.delayedExecutor(ABORTING.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> {
                    Activity.end();
                    Runtime.getRuntime().halt(1);
                });
    }

    private static void runHooks(List<Thread> hooks) {
        List<Thread> started =
                hooks.stream().filter(Runtime.getRuntime()::removeShutdownHook).toList();
        started.forEach(Thread::start);
        for (Thread hook : started) {
            while (hook.isAlive() && !Activity.hasExited(hook)) {
                join(hook, Duration.ofSeconds(1));
            }
        }
    }

    private @Nullable String cleanUp(Activity activity) {
        try {
            SparkState.forget(loader);
            return activity.leftovers();
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError failure) {
            return "Spark's state could not be reset: " + failure;
        }
    }

    private static void join(Thread thread, Duration patience) {
        try {
            thread.join(patience.toMillis());
        } catch (InterruptedException interrupted) {
            Activity.doubt("the run interrupted the driver");
        }
    }
}
