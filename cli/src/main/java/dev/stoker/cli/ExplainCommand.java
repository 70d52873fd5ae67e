package dev.stoker.cli;

import dev.stoker.ops.Explain;
import dev.stoker.ops.ExplainPlan;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Location;
import dev.stoker.report.Amounts;
import dev.stoker.shuffle.Difference;
import dev.stoker.shuffle.EventTotals;
import dev.stoker.shuffle.Explanation;
import dev.stoker.shuffle.Picture;
import dev.stoker.shuffle.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** {@code explain}. */
final class ExplainCommand {
    private static final Option EVENT_LOG = Command.value(
            "event-log", "FILE", "Explain any Spark event log, with no project; give two to compare them");
    private static final Option SVG = Command.value("svg", "FILE", "Also draw the stages and shuffles in this file");

    private static final Option PLAN =
            Command.flag("plan", "Show the shuffles that a SQL pipeline would have, without running it");

    static final Command EXPLAIN = new Command(
            "explain",
            "[RUN] [RUN]",
            "Show a run's stages and shuffles, with advice, or how two runs differ",
            List.of(EVENT_LOG, SVG, PLAN, Invocation.PARAM, Invocation.AT, Invocation.TIMEZONE),
            ExplainCommand::explain);

    private ExplainCommand() {}

    private static ExitStatus explain(Invocation invocation) throws IOException {
        if (invocation.has(PLAN)) {
            return plan(invocation);
        }
        int named = invocation.operands().size() + invocation.values(EVENT_LOG).size();
        String svg = invocation.value(SVG);
        if (named > 2) {
            throw Invocation.usage("`explain` compares two runs, not " + named, "name one or two runs or event logs");
        } else if (named == 2 && svg != null) {
            throw Invocation.usage("`--svg` draws one run", "name one run or event log");
        }
        List<Explanation> runs = new ArrayList<>();
        if (named == 0) {
            runs.add(Explain.run(invocation.workspace(), null));
        }
        for (String run : invocation.operands()) {
            runs.add(Explain.run(invocation.workspace(), run));
        }
        for (String log : invocation.values(EVENT_LOG)) {
            runs.add(Explanation.of(Path.of(log)));
        }
        runs.forEach(run -> run.gaps().forEach(invocation.shell()::warn));
        Explanation first = runs.get(0);
        if (svg != null) {
            Path file = Path.of(svg).toAbsolutePath();
            Files.createDirectories(file.resolveSibling(""));
            Files.writeString(file, Picture.of(first));
            invocation.shell().status("Wrote", svg);
        }
        if (runs.size() == 2) {
            compare(invocation, first, runs.get(1));
        } else if (invocation.wantsJson()) {
            invocation.shell().json(json(first));
        } else {
            invocation.shell().print(Tree.of(first));
        }
        return ExitStatus.DONE;
    }

    private static ExitStatus plan(Invocation invocation) throws IOException {
        if (invocation.operands().size() != 1 || invocation.has(EVENT_LOG) || invocation.has(SVG)) {
            throw Invocation.usage(
                    "`--plan` takes one pipeline, and no event log or picture", "stoker explain NAME --plan");
        }
        List<ExplainPlan.Query> queries =
                ExplainPlan.of(invocation.workspace(), invocation.operands().get(0), invocation.choices());
        StringBuilder text = new StringBuilder();
        int shuffles = 0;
        for (ExplainPlan.Query query : queries) {
            text.append(query.line())
                    .append('\n')
                    .append(query.tree().text().stripTrailing())
                    .append("\n\n");
            shuffles += query.tree().shuffles().size();
        }
        invocation.answer(
                object(
                        "shuffles",
                        shuffles,
                        "shuffleBytes",
                        0,
                        "stages",
                        List.of(),
                        "advice",
                        List.of(),
                        "queries",
                        each(
                                queries,
                                query -> object(
                                        "source",
                                        query.line(),
                                        "shuffles",
                                        query.tree().shuffles()))),
                text + Amounts.count(shuffles, "shuffle") + " planned; Spark may drop some once it knows the sizes");
        return ExitStatus.DONE;
    }

    private static void compare(Invocation invocation, Explanation first, Explanation second) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("SHUFFLES FOR", "FIRST", "SECOND", ""));
        List<Object> differences = new ArrayList<>();
        for (Difference difference : Difference.between(first, second)) {
            rows.add(List.of(
                    difference.cause(), cell(difference.first()), cell(difference.second()), difference.change()));
            differences.add(object(
                    "cause",
                    difference.cause(),
                    "change",
                    difference.change(),
                    "first",
                    each(difference.first(), ExplainCommand::shuffle),
                    "second",
                    each(difference.second(), ExplainCommand::shuffle)));
        }
        invocation.answer(
                object("first", json(first), "second", json(second), "differences", differences),
                Table.of(rows) + "\nfirst:  " + first.totals() + "\nsecond: " + second.totals() + "\n");
    }

    private static String cell(List<Explanation.Shuffle> shuffles) {
        return shuffles.isEmpty() ? "-" : shuffles.size() + ", " + Amounts.bytes(Difference.bytes(shuffles));
    }

    private static Map<String, Object> json(Explanation run) {
        EventTotals totals = run.totals();
        return object(
                "shuffles",
                totals.shuffles(),
                "shuffleBytes",
                totals.shuffleBytes(),
                "truncated",
                !run.gaps().isEmpty(),
                "warnings",
                run.gaps(),
                "stages",
                each(run.stages(), ExplainCommand::stage),
                "advice",
                each(
                        run.advice(),
                        advice -> object(
                                "kind",
                                advice.kind(),
                                "source",
                                source(advice.line()),
                                "message",
                                advice.message(),
                                "change",
                                advice.change(),
                                "taskMillis",
                                advice.taskMillis(),
                                "bytes",
                                advice.bytes())));
    }

    private static Object stage(Explanation.Stage stage) {
        return object(
                "application",
                stage.application(),
                "id",
                stage.id(),
                "status",
                stage.status(),
                "tasks",
                stage.tasks(),
                "taskMillis",
                stage.taskMillis(),
                "source",
                source(stage.line()),
                "steps",
                each(
                        stage.steps(),
                        step -> object(
                                "name",
                                step.name(),
                                "dependency",
                                step.wide() ? "wide" : "narrow",
                                "source",
                                source(step.line()))),
                "reads",
                stage.reads(),
                "shuffle",
                stage.writes() == null ? null : shuffle(stage.writes()),
                "recovery",
                stage.recovery());
    }

    private static Object shuffle(Explanation.Shuffle shuffle) {
        return object(
                "number",
                shuffle.number(),
                "operation",
                shuffle.operation(),
                "keys",
                shuffle.keys(),
                "source",
                source(shuffle.line()),
                "rows",
                shuffle.rows(),
                "bytes",
                shuffle.bytes(),
                "spilledBytes",
                shuffle.spilledBytes(),
                "skew",
                shuffle.skew(),
                "readBy",
                shuffle.readBy(),
                "replanned",
                shuffle.replanned());
    }

    private static @Nullable String source(@Nullable Location line) {
        return line == null ? null : line.toString();
    }

    private static <T> List<Object> each(List<T> items, Function<T, Object> form) {
        return items.stream().map(form).toList();
    }

    /** Names and values, in turn. */
    private static Map<String, Object> object(@Nullable Object... members) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (int index = 0; index < members.length; index += 2) {
            fields.put(String.valueOf(members[index]), members[index + 1]);
        }
        return fields;
    }
}
