package dev.stoker.web;

import dev.stoker.report.Amounts;
import dev.stoker.shuffle.Explanation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A run's stages, with an edge for each shuffle that is as wide as its share of the bytes. */
public final class StageGraph {
    private static final int MOST_STAGES = 200;
    private static final int GAP = 120;
    private static final int WIDEST = 22;
    private static final int MOST_SUBTITLE = 24;

    private final Explanation explanation;
    private final List<Explanation.Stage> stages;

    StageGraph(Explanation explanation) {
        this.explanation = explanation;
        this.stages = explanation.stages().stream()
                .sorted(Comparator.comparingLong(Explanation.Stage::taskMillis).reversed())
                .limit(MOST_STAGES)
                .sorted(Comparator.comparingInt(Explanation.Stage::application)
                        .thenComparingLong(Explanation.Stage::id))
                .toList();
    }

    public Explanation explanation() {
        return explanation;
    }

    /** Those that are drawn: all, or of very many the costliest. */
    public List<Explanation.Stage> stages() {
        return stages;
    }

    /** Those that these stages wrote, the largest first. */
    public List<Explanation.Shuffle> shuffles() {
        return stages.stream()
                .map(Explanation.Stage::writes)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingLong(Explanation.Shuffle::bytes).reversed())
                .toList();
    }

    /** The advice for the line that causes this shuffle. */
    public List<Explanation.Advice> adviceOn(Explanation.Shuffle shuffle) {
        return explanation.advice().stream()
                .filter(advice -> Objects.equals(advice.line(), shuffle.line()))
                .toList();
    }

    public static String anchor(Explanation.Stage stage) {
        return "stage-" + stage.application() + "-" + stage.id();
    }

    public Drawing drawing() {
        List<Drawing.Node> nodes = new ArrayList<>();
        Map<Integer, Integer> writers = new HashMap<>();
        for (Explanation.Stage stage : stages) {
            Explanation.Shuffle written = stage.writes();
            if (written != null) {
                writers.put(written.number(), nodes.size());
            }
            String facts = Amounts.count(stage.tasks(), "task") + " · " + Show.millis(stage.taskMillis());
            String title = "Stage " + stage.id() + (stage.application() > 1 ? " (" + stage.application() + ")" : "");
            nodes.add(new Drawing.Node(
                    title,
                    Show.brief(facts, MOST_SUBTITLE),
                    title + ": " + facts,
                    "work " + Show.tone(stage.status()),
                    "#" + anchor(stage)));
        }
        long most = Math.max(
                1,
                shuffles().stream().mapToLong(Explanation.Shuffle::bytes).max().orElse(1));
        List<Drawing.Edge> edges = new ArrayList<>();
        for (int index = 0; index < stages.size(); index++) {
            for (int number : stages.get(index).reads()) {
                Integer writer = writers.get(number);
                if (writer != null) {
                    Explanation.Shuffle shuffle =
                            Objects.requireNonNull(stages.get(writer).writes());
                    String bytes = Amounts.bytes(shuffle.bytes());
                    edges.add(new Drawing.Edge(
                            writer,
                            index,
                            2 + Math.round((WIDEST - 2.0) * shuffle.bytes() / most),
                            bytes,
                            "Shuffle " + number + ": " + shuffle.operation() + ", " + bytes,
                            "wide",
                            "#shuffle-" + number));
                }
            }
        }
        return Layout.of(nodes, edges, GAP);
    }
}
