package dev.stoker.shuffle;

import dev.stoker.protocol.Location;
import dev.stoker.report.Amounts;
import dev.stoker.shuffle.Explanation.Advice;
import dev.stoker.shuffle.Explanation.Shuffle;
import dev.stoker.shuffle.Explanation.Stage;
import dev.stoker.shuffle.Explanation.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An explanation for the terminal: each final stage, with the shuffles that fed it and their stages beneath. */
public final class Tree {
    /** Below this depth a stage starts a tree of its own, so that a long chain stays within the screen. */
    private static final int DEEPEST = 8;

    private final StringBuilder text = new StringBuilder();
    private final Map<Integer, Stage> writers = new HashMap<>();
    private final Set<Integer> shown = new HashSet<>();
    private final List<Stage> roots = new ArrayList<>();

    private Tree() {}

    public static String of(Explanation explanation) {
        Tree tree = new Tree();
        for (Stage stage : explanation.stages()) {
            Shuffle shuffle = stage.writes();
            if (shuffle != null) {
                tree.writers.put(shuffle.number(), stage);
            }
            if (shuffle == null || shuffle.readBy().isEmpty()) {
                tree.roots.add(stage);
            }
        }
        for (int index = 0; index < tree.roots.size(); index++) {
            Stage root = tree.roots.get(index);
            if (root.writes() != null) {
                tree.line("", describe(root.writes()));
            }
            tree.stage(root, "", 0);
            tree.line("", "");
        }
        tree.line("", explanation.totals().toString());
        explanation.advice().forEach(tree::advice);
        return tree.text.toString();
    }

    private void stage(Stage stage, String indent, int depth) {
        line(
                indent,
                stage.title() + ": " + Amounts.count(stage.tasks(), "task") + ", " + time(stage.taskMillis())
                        + (stage.status().equals("succeeded") ? "" : ", " + stage.status()) + at(stage.line()));
        for (int index = stage.steps().size() - 1; index >= 0; index--) {
            Step step = stage.steps().get(index);
            line(indent, (step.wide() ? "  wide    " : "  narrow  ") + step.name() + at(step.line()));
        }
        line(indent, "  a lost partition recomputes " + stage.recovery());
        for (int index = 0; index < stage.reads().size(); index++) {
            Stage writer = Objects.requireNonNull(writers.get(stage.reads().get(index)));
            Shuffle shuffle = Objects.requireNonNull(writer.writes());
            boolean last = index == stage.reads().size() - 1;
            String branch = indent + (last ? "  `- " : "  |- ");
            if (!shown.add(shuffle.number())) {
                line(branch, "shuffle " + shuffle.number() + ", reused");
            } else if (depth == DEEPEST) {
                line(branch, "shuffle " + shuffle.number() + ", shown below");
                roots.add(writer);
            } else {
                line(branch, describe(shuffle));
                stage(writer, indent + (last ? "     " : "  |  "), depth + 1);
            }
        }
    }

    private void advice(Advice advice) {
        line("", "");
        line("", "advice[" + advice.kind() + "]: " + advice.message());
        if (advice.line() != null) {
            line("", "  --> " + advice.line());
        }
        line(
                "",
                "  cost: " + time(advice.taskMillis())
                        + (advice.bytes() > 0 ? ", " + Amounts.bytes(advice.bytes()) + " shuffled" : ""));
        line("", "  change: " + advice.change());
    }

    static String describe(Shuffle shuffle) {
        return "shuffle " + shuffle.number() + " for " + shuffle.cause() + ": " + Amounts.count(shuffle.rows(), "row")
                + ", "
                + Amounts.bytes(shuffle.bytes()) + ", "
                + (shuffle.spilledBytes() == 0 ? "no spill" : Amounts.bytes(shuffle.spilledBytes()) + " spilled")
                + ", skew " + shuffle.skew() + (shuffle.replanned() ? ", then re-planned as a broadcast" : "")
                + at(shuffle.line());
    }

    private static String time(long millis) {
        return Amounts.time(Duration.ofMillis(millis)) + " of task time";
    }

    static String at(@Nullable Location line) {
        return line == null ? "" : "  (" + line + ")";
    }

    /** Names come from the user's data and code. Neither a terminal nor XML takes control characters as text. */
    static String printable(String text) {
        StringBuilder clean = new StringBuilder(text.length());
        text.codePoints().forEach(point -> clean.appendCodePoint(Character.isISOControl(point) ? ' ' : point));
        return clean.toString();
    }

    private void line(String indent, String content) {
        text.append(indent).append(printable(content)).append('\n');
    }
}
