package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.history.RunRecord;
import dev.stoker.history.Status;
import dev.stoker.launch.Session;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.Secrets;
import dev.stoker.report.Amounts;
import dev.stoker.report.Reporter;
import dev.stoker.shuffle.EventTotals;
import dev.stoker.shuffle.PythonWait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is said once a run has ended. */
record Summary(Reporter reporter, Secrets secrets) {
    /** {@code lost} is why its log is incomplete, if it is. */
    void ofEnd(RunRecord run, Session.Kind driver, Message.Finished end, @Nullable IOException lost) {
        if (lost != null) {
            reporter.warn("the run's log is incomplete: " + lost.getMessage());
        }
        String retirement = end.retirement();
        if (retirement != null && driver != Session.Kind.ONCE && !end.aborted()) {
            reporter.status("Retired", "the warm driver: " + secrets.mask(retirement));
        }
        if (run.status() != Status.FAILED && run.finished() != null) {
            reporter.status(
                    end.aborted() ? "Aborted" : "Finished",
                    run.pipeline() + " in " + Amounts.time(Duration.between(run.started(), run.finished())) + " (run "
                            + run.id() + ")");
        }
    }

    /** There are no totals if the user's {@code conf} has kept the event log from the history. */
    void ofEvents(RunRecord run, Prepared job, History history) throws IOException {
        Path events = history.eventLogs(run.id());
        if (run.status() == Status.SUCCEEDED) {
            String advice = job.python() == null ? null : PythonWait.advice(events);
            if (advice != null) {
                reporter.status("Advice", advice);
            }
            Diagnostic over = Budget.of(job.plan().pipeline(), history, run.id());
            if (over != null) {
                reporter.warn(over.message() + "; `stoker check` now fails");
            }
        }
        Map<String, String> conf = job.conf();
        boolean kept = job.plan().cluster() != null || !conf.containsKey("spark.eventLog.dir");
        if (kept && !"false".equalsIgnoreCase(conf.get("spark.eventLog.enabled"))) {
            reporter.status("Ran", EventTotals.of(events).toString());
        }
    }
}
