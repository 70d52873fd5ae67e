package dev.stoker.cli;

import dev.stoker.ops.Debug;
import dev.stoker.ops.Modernize;
import dev.stoker.ops.Optimize;
import dev.stoker.ops.Upgrade;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.trial.Reports;
import dev.stoker.trial.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.Option;

/** {@code upgrade}, {@code modernize}, {@code optimize} and {@code debug}. */
final class TrialCommands {
    private static final Option TO =
            Command.value("to", "R", "Try this runtime alone; otherwise each newer one, the newest first");
    private static final Option DRY_RUN = Command.flag("dry-run", "Give the verdict, and change nothing");
    private static final Option UNPROVEN =
            Command.flag("unproven", "Upgrade a pipeline that may not be tried, if it passes its check and its tests");
    private static final Option UNATTENDED =
            Command.flag("unattended", "Upgrade only on outputs that have rows, with no column left out");
    private static final Option AGAIN = Command.flag("again", "Repeat a trial whose verdict is known");
    private static final Option MARKDOWN =
            Command.flag("markdown", "Print the verdicts for a pull request, without any data");
    private static final Option EXAMPLES =
            Command.flag("examples", "Put rows that differ into the Markdown or JSON too");
    static final Option ROWS = Command.flag("examples", "Put rows that differ into the JSON too");
    private static final Option RUNTIME =
            Command.value("runtime", "R", "The other runtime; otherwise that of the pipeline's last success elsewhere");
    private static final Option SIDE_EFFECTS =
            Command.flag("allow-side-effects", "Repeat a run that used secrets, or that may not be tried");

    static final List<Command> ALL = List.of(
            new Command(
                    "upgrade",
                    "[PIPELINE...]",
                    "Move pipelines to a newer Spark, if a trial shows the same outputs",
                    List.of(
                            TO,
                            DRY_RUN,
                            UNPROVEN,
                            UNATTENDED,
                            AGAIN,
                            MARKDOWN,
                            EXAMPLES,
                            Invocation.CLUSTER,
                            Invocation.PARAM,
                            Invocation.AT,
                            Invocation.TIMEZONE),
                    TrialCommands::upgrade),
            new Command(
                    "modernize",
                    "[PIPELINE...]",
                    "Replace behave-like by the few settings that the present data needs",
                    List.of(DRY_RUN, Invocation.CLUSTER, Invocation.PARAM, Invocation.AT, Invocation.TIMEZONE),
                    TrialCommands::modernize),
            new Command(
                    "optimize",
                    "[PIPELINE...]",
                    "Turn on the rewrites that save shuffles, if a trial shows equal outputs and a gain",
                    List.of(DRY_RUN, Invocation.CLUSTER, Invocation.PARAM, Invocation.AT, Invocation.TIMEZONE),
                    TrialCommands::optimize),
            new Command(
                    "debug",
                    "RUN",
                    "Repeat a run on another runtime, into scratch space, and say whether its runtime is to blame",
                    List.of(RUNTIME, SIDE_EFFECTS, ROWS),
                    TrialCommands::debug));

    private TrialCommands() {}

    private static ExitStatus upgrade(Invocation invocation) throws IOException {
        boolean examples = invocation.has(EXAMPLES);
        // Rows are never stored, so only a new trial has any.
        Upgrade.Request request = new Upgrade.Request(
                invocation.choices(),
                invocation.value(TO),
                invocation.has(DRY_RUN),
                invocation.has(UNPROVEN),
                invocation.has(UNATTENDED),
                invocation.has(AGAIN) || examples);
        List<Verdict> verdicts = Upgrade.perform(invocation.workspace(), request);
        invocation.answer(
                verdicts.stream().map(each -> each.json(examples)).toList(),
                invocation.has(MARKDOWN) ? Reports.markdown(verdicts, examples) : Reports.text(verdicts));
        return ExitStatus.DONE;
    }

    private static ExitStatus modernize(Invocation invocation) throws IOException {
        List<Map<String, Object>> json = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (Modernize.Result result :
                Modernize.perform(invocation.workspace(), invocation.choices(), invocation.has(DRY_RUN))) {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("pipeline", result.pipeline());
            fields.put("configs", result.configs());
            fields.put("modernized", result.done());
            fields.put("reason", result.reason());
            fields.put("runs", result.runs());
            json.add(fields);
            lines.add(result.pipeline() + ": " + (result.done() ? "" : "unchanged, since ") + result.reason());
            result.configs().forEach((key, value) -> lines.add("  \"" + key + "\" = \"" + value + "\""));
        }
        invocation.answer(json, String.join("\n", lines));
        return ExitStatus.DONE;
    }

    private static ExitStatus optimize(Invocation invocation) throws IOException {
        List<Optimize.Result> results =
                Optimize.perform(invocation.workspace(), invocation.choices(), invocation.has(DRY_RUN));
        List<String> lines = new ArrayList<>();
        for (Optimize.Result result : results) {
            lines.add(result.pipeline() + ": "
                    + (result.speedup() > 1
                            ? result.shufflesBefore() + " shuffles become " + result.shufflesAfter()
                            : "unchanged"));
            result.notes().forEach(note -> lines.add("  " + note));
        }
        invocation.answer(results, String.join("\n", lines));
        return ExitStatus.DONE;
    }

    private static ExitStatus debug(Invocation invocation) throws IOException {
        Verdict verdict = Debug.perform(
                invocation.workspace(),
                invocation.operands().get(0),
                invocation.value(RUNTIME),
                invocation.has(SIDE_EFFECTS));
        invocation.answer(verdict.json(invocation.has(ROWS)), Reports.text(List.of(verdict)));
        return ExitStatus.DONE;
    }
}
