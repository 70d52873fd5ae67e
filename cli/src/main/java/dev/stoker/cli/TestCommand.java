package dev.stoker.cli;

import dev.stoker.ops.Tests;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.testing.Results;
import dev.stoker.testing.TestError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** {@code test}. */
final class TestCommand {
    private static final int MOST_FAILURES = 20;

    static final Command TEST = new Command(
            "test",
            "[PIPELINE...] " + Command.FORWARDED,
            "Run the unit tests of the named pipelines, or of all",
            List.of(Invocation.PARAM, Invocation.CONF, Invocation.ENV, RunCommand.RUNTIME, RunCommand.COLD),
            TestCommand::test);

    private TestCommand() {}

    private static ExitStatus test(Invocation invocation) throws IOException {
        Shell shell = invocation.shell();
        Tests tests = new Tests(
                invocation.workspace(),
                invocation.choices(),
                invocation.forwarded(),
                invocation.has(RunCommand.COLD),
                invocation.streams());
        CountDownLatch reported = RunCommand.onInterrupt(tests::cancel, tests::kill);
        try {
            List<Tests.Report> reports =
                    tests.perform(invocation.value(RunCommand.RUNTIME), report -> show(report, shell));
            if (invocation.wantsJson()) {
                shell.json(reports.stream().map(TestCommand::json).toList());
            }
            return verdict(reports, invocation);
        } finally {
            reported.countDown();
        }
    }

    private static ExitStatus verdict(List<Tests.Report> reports, Invocation invocation) {
        if (reports.stream().anyMatch(report -> report.status() == Tests.Status.ABORTED)) {
            return ExitStatus.INTERRUPTED;
        }
        List<Tests.Report> failed = reports.stream()
                .filter(report -> report.status() == Tests.Status.FAILED)
                .toList();
        if (!failed.isEmpty()) {
            if (reports.size() > 1) {
                List<String> names = failed.stream().map(Tests.Report::pipeline).toList();
                invocation.shell().failure("Failed", "the tests of " + String.join(", ", names));
            }
            List<Diagnostic> errors = failed.get(0).errors();
            return errors.isEmpty() ? ExitStatus.FAILED : errors.get(0).code().status();
        }
        // A filter need not match in every pipeline, but one that matches in none is a mistake.
        if (!invocation.forwarded().isEmpty()
                && reports.stream().noneMatch(report -> report.status() == Tests.Status.PASSED)) {
            throw Diagnostic.of(TestError.NO_TESTS_RAN, "no test ran")
                    .hint("check the arguments after `--`")
                    .exception();
        }
        return ExitStatus.DONE;
    }

    private static void show(Tests.Report report, Shell shell) {
        if (!report.errors().isEmpty()) {
            shell.errors(report.errors());
        }
        Results results = report.results();
        results.failures().stream()
                .limit(MOST_FAILURES)
                .forEach(failure -> shell.failure(
                        "Failure", failure.test() + (failure.message().isEmpty() ? "" : ": " + failure.message())));
        if (results.total() > 0) {
            shell.status("Report", Path.of(report.reports().get(0)).resolveSibling("") + " (JUnit XML)");
        }
        report.pages().forEach(page -> shell.status("Report", page));
        String counts = report.pipeline() + (results.total() == 0 ? "" : ": " + counts(results));
        switch (report.status()) {
            case PASSED -> shell.status("Passed", counts);
            case FAILED -> shell.failure("Failed", counts + (report.log() == null ? "" : "; log: " + report.log()));
            case ABORTED -> shell.failure("Aborted", counts);
            case NO_TESTS ->
                shell.status("Skipped", counts + (report.log() == null ? " has no tests" : ": no test matched"));
        }
    }

    private static String counts(Results results) {
        List<String> parts = new ArrayList<>(List.of(results.passed() + " passed"));
        if (!results.failures().isEmpty()) {
            parts.add(results.failures().size() + " failed");
        }
        if (results.skipped() > 0) {
            parts.add(results.skipped() + " skipped");
        }
        return String.join(", ", parts);
    }

    private static Map<String, Object> json(Tests.Report report) {
        Results results = report.results();
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("pipeline", report.pipeline());
        fields.put("runtime", report.runtime());
        fields.put("status", report.status().id());
        fields.put("tests", results.total());
        fields.put("passed", results.passed());
        fields.put("failed", results.failures().size());
        fields.put("skipped", results.skipped());
        fields.put(
                "failures",
                results.failures().stream()
                        .map(failure -> withMessage("test", failure.test(), failure.message()))
                        .toList());
        fields.put(
                "errors",
                report.errors().stream()
                        .map(error -> withMessage("code", error.code().id(), error.message()))
                        .toList());
        fields.put("reports", report.reports());
        fields.put("pluginReports", report.pages());
        fields.put("log", report.log());
        return fields;
    }

    private static Map<String, String> withMessage(String key, String value, String message) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put(key, value);
        fields.put("message", message);
        return fields;
    }
}
