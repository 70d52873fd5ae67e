package dev.stoker.shuffle;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.report.Amounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a run did.
 *
 * @param advice the costliest first
 * @param gaps why the figures may be too low
 */
public record Explanation(List<Stage> stages, List<Shuffle> shuffles, List<Advice> advice, List<String> gaps) {
    public record Step(String name, boolean wide, @Nullable Location line) {}

    /**
     * A stage that ran.
     *
     * @param application counted from 1; a program that starts Spark again gets the same stage ids again
     * @param reads the numbers of the shuffles that it read
     * @param recovery what losing one of its partitions would recompute
     */
    public record Stage(
            int application,
            long id,
            String status,
            long tasks,
            long taskMillis,
            @Nullable Location line,
            List<Step> steps,
            List<Integer> reads,
            @Nullable Shuffle writes,
            String recovery) {
        String title() {
            return "stage " + id + (application > 1 ? " of application " + application : "");
        }
    }

    /**
     * Rows that one stage wrote for others to fetch.
     *
     * @param number counted from 1
     * @param keys empty for RDDs, whose keys a log does not name
     * @param spilledBytes on disk, by the stage that wrote it and those that read it
     * @param skew the rows that the busiest reading task fetched, over the mean of the others
     * @param replanned whether adaptive execution turned its join into a broadcast after it was written
     */
    public record Shuffle(
            int number,
            long stage,
            String operation,
            List<String> keys,
            @Nullable Location line,
            long rows,
            long bytes,
            long spilledBytes,
            double skew,
            List<Long> readBy,
            boolean replanned) {
        /** As in {@code join by id}. */
        String cause() {
            return keys.isEmpty() ? operation : operation + " by " + String.join(", ", keys);
        }
    }

    /** {@code taskMillis} and {@code bytes} are those of the stages and shuffles that it concerns. */
    public record Advice(
            String kind, @Nullable Location line, String message, String change, long taskMillis, long bytes) {}

    /** {@code place} is an event log, the folder of a rolled one, or a folder of either. */
    public static Explanation of(Path place) throws IOException {
        List<LogFiles> logs = Files.exists(place) ? LogFiles.in(place) : List.of();
        if (logs.isEmpty()) {
            throw Diagnostic.of(ShuffleError.NO_EVENT_LOG, "there is no event log at " + place)
                    .hint(
                            "Spark writes one in `spark.eventLog.dir` once it starts, if `spark.eventLog.enabled` is true")
                    .exception();
        }
        List<Stage> stages = new ArrayList<>();
        List<Shuffle> shuffles = new ArrayList<>();
        List<Advice> advice = new ArrayList<>();
        Set<String> gaps = new LinkedHashSet<>();
        for (int index = 0; index < logs.size(); index++) {
            Application application = Application.read(logs.get(index));
            Map<Long, Shuffle> written = new HashMap<>();
            for (LoggedStage stage : application.stages.values()) {
                if (stage.tasks.writesShuffle) {
                    Shuffle shuffle = shuffle(shuffles.size() + 1, stage);
                    shuffles.add(shuffle);
                    written.put(stage.id, shuffle);
                }
            }
            for (LoggedStage stage : application.stages.values()) {
                stages.add(stage(index + 1, stage, written));
            }
            advice.addAll(Advisor.on(application));
            gaps.addAll(application.gaps);
        }
        advice.sort(Comparator.comparingLong(Advice::taskMillis)
                .thenComparingLong(Advice::bytes)
                .reversed());
        return new Explanation(List.copyOf(stages), List.copyOf(shuffles), List.copyOf(advice), List.copyOf(gaps));
    }

    public EventTotals totals() {
        return new EventTotals(
                stages.size(),
                shuffles.size(),
                shuffles.stream().mapToLong(Shuffle::bytes).sum());
    }

    private static Shuffle shuffle(int number, LoggedStage stage) {
        Operator exchange = stage.exchange;
        Operator consumer = exchange == null || exchange.isRepartition() ? null : exchange.consumer();
        List<LoggedStage> readers =
                stage.readers.stream().map(LoggedStage.Read::to).distinct().toList();
        LoggedStage skewed = stage.mostSkewedReader();
        return new Shuffle(
                number,
                stage.id,
                stage.operation(),
                exchange == null ? List.of() : exchange.keyNames(),
                stage.shuffleLine(),
                stage.tasks.rows,
                stage.tasks.bytes,
                stage.tasks.spilled
                        + readers.stream()
                                .mapToLong(reader -> reader.tasks.spilled)
                                .sum(),
                skewed == null ? 1 : skewed.tasks.skew(),
                readers.stream().map(reader -> reader.id).toList(),
                consumer != null && consumer.name.startsWith("Broadcast"));
    }

    private static Stage stage(int application, LoggedStage stage, Map<Long, Shuffle> written) {
        List<Integer> reads = stage.inputs.stream()
                .map(read -> Objects.requireNonNull(written.get(read.from().id)).number())
                .distinct()
                .toList();
        return new Stage(
                application,
                stage.id,
                stage.status,
                stage.partitions,
                stage.tasks.millis,
                stage.line(),
                Steps.of(stage),
                reads,
                written.get(stage.id),
                recovery(stage));
    }

    private static String recovery(LoggedStage stage) {
        String own = "1 task of " + stage.partitions;
        List<LoggedStage> parents =
                stage.inputs.stream().map(LoggedStage.Read::from).distinct().toList();
        if (parents.isEmpty()) {
            return own + ", from its own part of the input";
        }
        return own + ", from shuffle files; if those are lost too, up to "
                + Amounts.count(
                        parents.stream().mapToLong(parent -> parent.partitions).sum(), "task")
                + (parents.size() == 1 ? " of stage " : " of stages ")
                + parents.stream().map(parent -> Long.toString(parent.id)).collect(Collectors.joining(", "));
    }
}
