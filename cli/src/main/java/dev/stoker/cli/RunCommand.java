package dev.stoker.cli;

import dev.stoker.history.RunRecord;
import dev.stoker.history.Status;
import dev.stoker.ops.Cancel;
import dev.stoker.ops.DryRun;
import dev.stoker.ops.Run;
import dev.stoker.protocol.Connection;
import dev.stoker.protocol.ExitStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.cli.Option;

/** {@code run} and {@code cancel}. */
final class RunCommand {
    static final Option COLD = Command.flag("cold", "Use a new JVM, not the warm driver");
    static final Option RUNTIME = Command.value("runtime", "R", "Use this runtime, for this command only");

    private static final Option DRY_RUN =
            Command.flag("dry-run", "Print the equivalent spark-submit command for the cluster, and send nothing");

    /** The driver gives up on a run after 8 seconds; this is for one that cannot even do that. */
    private static final int STOPPING_SECONDS = 10;

    static final Command RUN = new Command(
            "run",
            "[PIPELINE...|JOB]",
            "Run the named pipelines or job, or all but the manual pipelines, in order",
            List.of(
                    Invocation.PARAM,
                    Invocation.CONF,
                    Invocation.ENV,
                    Invocation.AT,
                    Invocation.TIMEZONE,
                    Invocation.CLUSTER,
                    RUNTIME,
                    COLD,
                    DRY_RUN),
            RunCommand::run);

    static final Command CANCEL = new Command(
            "cancel", "RUN", "Stop a run; RUN is an id, or a pipeline for its last run", List.of(), RunCommand::cancel);

    private RunCommand() {}

    private static ExitStatus cancel(Invocation invocation) throws IOException {
        RunRecord run =
                Cancel.perform(invocation.workspace(), invocation.operands().get(0));
        if (run.status() == Status.ABORTED) {
            invocation.shell().status("Aborted", run.pipeline() + " (run " + run.id() + ")");
        } else {
            invocation.shell().warn("run " + run.id() + " " + run.status().id() + " before it could be stopped");
        }
        return invocation.done(HistoryCommands.json(List.of(run)).get(0));
    }

    private static ExitStatus run(Invocation invocation) throws IOException {
        if (invocation.has(DRY_RUN)) {
            Map<String, String> lines =
                    DryRun.of(invocation.workspace(), invocation.choices(), invocation.value(RUNTIME));
            List<Map<String, String>> json = new ArrayList<>();
            lines.forEach((pipeline, line) -> json.add(Map.of("pipeline", pipeline, "submit", line)));
            invocation.answer(json, String.join("\n", lines.values()));
            return ExitStatus.DONE;
        }
        Thread preloader = new Thread(Connection::preload);
        preloader.setDaemon(true);
        preloader.start();
        Run run = new Run(
                invocation.workspace(),
                invocation.choices(),
                invocation.value(RUNTIME),
                invocation.has(COLD),
                invocation.streams());
        CountDownLatch reported = onInterrupt(run::cancel, run::kill);
        try {
            return report(run.perform(), invocation);
        } finally {
            reported.countDown();
        }
    }

    /** Has Ctrl-C stop the work, and wait until the latch says that it has been reported. */
    static CountDownLatch onInterrupt(BooleanSupplier cancel, Runnable kill) {
        CountDownLatch reported = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interrupt(cancel, kill, reported)));
        return reported;
    }

    /** Ctrl-C or a signal: the process ends when this returns, so it waits for the run to be stopped and recorded. */
    private static void interrupt(BooleanSupplier cancel, Runnable kill, CountDownLatch reported) {
        try {
            if (cancel.getAsBoolean() && !reported.await(STOPPING_SECONDS, TimeUnit.SECONDS)) {
                kill.run();
                reported.await(STOPPING_SECONDS, TimeUnit.SECONDS);
            }
        } catch (InterruptedException again) {
            kill.run();
        }
    }

    private static ExitStatus report(Run.Result result, Invocation invocation) throws IOException {
        Shell shell = invocation.shell();
        List<RunRecord> runs = new ArrayList<>();
        // A pipeline that was repeated counts by its last run.
        Map<String, Run.Ended> last = new LinkedHashMap<>();
        for (Run.Ended end : result.ended()) {
            last.put(end.pipeline(), end);
            if (end.run() != null) {
                runs.add(end.run());
            }
        }
        if (invocation.wantsJson()) {
            shell.json(HistoryCommands.json(runs));
        }
        ExitStatus failure = null;
        boolean complete = result.skipped().isEmpty();
        for (Run.Ended end : last.values()) {
            RunRecord run = end.run();
            if (run == null || run.status() == Status.FAILED) {
                shell.errors(end.errors());
                shell.failure(
                        "Failed", end.pipeline() + (run == null ? "" : "; for the full log: stoker logs " + run.id()));
            }
            complete &= run != null && run.status() == Status.SUCCEEDED;
            if (failure == null && !end.errors().isEmpty()) {
                failure = end.errors().get(0).code().status();
            }
        }
        if (!result.skipped().isEmpty()) {
            shell.failure("Skipped", String.join(", ", result.skipped().keySet()));
        }
        return failure != null ? failure : complete ? ExitStatus.DONE : ExitStatus.INTERRUPTED;
    }
}
