package dev.stoker.cli;

import dev.stoker.history.Observation;
import dev.stoker.history.RunRecord;
import dev.stoker.ops.Runs;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.report.Amounts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.cli.Option;

/** {@code runs}, {@code logs} and {@code env}. */
final class HistoryCommands {
    private static final int SHOWN = 20;
    private static final int MOST_ERROR = 60;
    private static final Option LIMIT =
            Command.value("limit", "N", "How many: " + SHOWN + " by default, and all with --json");

    static final List<Command> ALL = List.of(
            new Command("runs", "[PIPELINE]", "List runs, newest first", List.of(LIMIT), HistoryCommands::runs),
            new Command(
                    "logs",
                    "[RUN]",
                    "Print a run's output and Spark's log; RUN is an id, or a pipeline for its last run",
                    List.of(),
                    HistoryCommands::logs),
            new Command(
                    "env",
                    "[RUN] [RUN]",
                    "Show a run's environment, or how two differ",
                    List.of(),
                    HistoryCommands::env));

    private HistoryCommands() {}

    static List<Map<String, Object>> json(List<RunRecord> runs) {
        List<Map<String, Object>> all = new ArrayList<>();
        for (RunRecord run : runs) {
            Instant finished = run.finished();
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("id", Long.toString(run.id()));
            fields.put("pipeline", run.pipeline());
            fields.put("status", run.status().id());
            fields.put("runtime", run.runtime());
            fields.put("profile", run.profile());
            fields.put("runTime", run.runTime().toString());
            fields.put("params", run.params());
            fields.put("started", run.started().toString());
            fields.put("finished", finished == null ? null : finished.toString());
            fields.put("warm", run.warm());
            fields.put("exitCode", run.exitCode());
            fields.put("error", run.error());
            all.add(fields);
        }
        return all;
    }

    private static ExitStatus runs(Invocation invocation) throws IOException {
        String limit = invocation.value(LIMIT);
        if (limit != null && !limit.matches("\\d{1,18}")) {
            throw Invocation.usage("`" + limit + "` is not a number of runs", "write --limit 50");
        }
        long most = limit != null ? Long.parseLong(limit) : invocation.wantsJson() ? Long.MAX_VALUE : SHOWN;
        List<RunRecord> runs = Runs.list(invocation.workspace(), invocation.operand(0), most);
        if (invocation.wantsJson()) {
            invocation.shell().json(json(runs));
        } else if (runs.isEmpty()) {
            invocation.shell().status("None", "so far; `stoker run` makes one");
        } else {
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("RUN", "PIPELINE", "STATUS", "RUNTIME", "STARTED", "TOOK", ""));
            for (RunRecord run : runs) {
                rows.add(row(run));
            }
            invocation.shell().print(Table.of(rows));
        }
        return ExitStatus.DONE;
    }

    private static List<String> row(RunRecord run) {
        String error = Objects.requireNonNullElse(run.error(), "");
        return List.of(
                Long.toString(run.id()),
                run.pipeline(),
                run.status().id(),
                run.runtime(),
                localTime(run.started()),
                Amounts.time(
                        Duration.between(run.started(), Objects.requireNonNullElse(run.finished(), Instant.now()))),
                error.length() > MOST_ERROR ? error.substring(0, MOST_ERROR) + "..." : error);
    }

    static String localTime(Instant instant) {
        return LocalDateTime.ofInstant(instant, ZoneId.systemDefault())
                .truncatedTo(ChronoUnit.MINUTES)
                .toString()
                .replace('T', ' ');
    }

    private static ExitStatus logs(Invocation invocation) throws IOException {
        Runs.Log log = Runs.log(invocation.workspace(), invocation.operand(0));
        boolean exists = Files.exists(log.file());
        if (invocation.wantsJson()) {
            Map<String, Object> fields = json(List.of(log.run())).get(0);
            fields.put("file", log.file().toString());
            fields.put("log", exists ? new String(Files.readAllBytes(log.file()), StandardCharsets.UTF_8) : "");
            invocation.shell().json(fields);
        } else if (exists) {
            Files.copy(log.file(), invocation.shell().out());
        } else {
            invocation.shell().warn("the log of run " + log.run().id() + " is gone");
        }
        return ExitStatus.DONE;
    }

    private static ExitStatus env(Invocation invocation) throws IOException {
        Map<String, Object> first = Runs.environment(invocation.workspace(), invocation.operand(0));
        List<List<String>> rows = new ArrayList<>();
        Object document = first;
        if (invocation.operand(1) == null) {
            Map<?, ?> origins = (Map<?, ?>) Objects.requireNonNull(first.get(Observation.ORIGINS));
            Runs.flatten(first).forEach((name, value) -> {
                Object origin = name.startsWith("conf ") ? origins.get(name.substring("conf ".length())) : null;
                rows.add(List.of(name, origin == null ? value : value + "  (" + origin + ")"));
            });
        } else {
            List<Runs.Difference> differences =
                    Runs.differences(first, Runs.environment(invocation.workspace(), invocation.operand(1)));
            for (Runs.Difference each : differences) {
                rows.add(List.of(
                        each.name(), Objects.toString(each.first(), "-"), Objects.toString(each.second(), "-")));
            }
            document = differences;
        }
        invocation.answer(document, Table.of(rows));
        return ExitStatus.DONE;
    }
}
