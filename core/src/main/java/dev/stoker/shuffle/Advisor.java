package dev.stoker.shuffle;

import dev.stoker.report.Amounts;
import dev.stoker.shuffle.Explanation.Advice;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds what an expert would change. The same fault on the same line, as in a loop, is one piece of advice. */
final class Advisor {
    /** With fewer rows, neither the balance of tasks nor the kind of join matters. */
    static final long MANY_ROWS = 10_000;

    private static final double SKEWED = 5;
    private static final long HEAVY_MILLIS = 10_000;

    private final Map<List<Object>, Advice> found = new LinkedHashMap<>();

    private Advisor() {}

    static Collection<Advice> on(Application application) {
        Advisor advisor = new Advisor();
        QueryAdvice queries = new QueryAdvice(application, advisor);
        RddAdvice rdds = new RddAdvice(advisor);
        for (LoggedStage stage : application.stages.values()) {
            if (stage.exchange != null) {
                queries.onShuffle(stage, stage.exchange);
            } else if (!stage.readers.isEmpty()) {
                rdds.onShuffle(stage);
            }
            if (stage.query == null) {
                rdds.onStage(stage);
            }
            advisor.sortBeforeWrite(stage);
            advisor.skew(stage);
        }
        return advisor.found.values();
    }

    /** Advice on a shuffle, at the cost of the stages on both its sides. */
    void add(String kind, LoggedStage shuffle, String message, String change) {
        add(new Advice(kind, shuffle.shuffleLine(), message, change, millis(shuffle), shuffle.tasks.bytes));
    }

    void add(Advice advice) {
        found.merge(
                List.of(advice.kind(), String.valueOf(advice.line()), advice.change()),
                advice,
                (first, next) -> new Advice(
                        first.kind(),
                        first.line(),
                        first.message(),
                        first.change(),
                        first.taskMillis() + next.taskMillis(),
                        first.bytes() + next.bytes()));
    }

    static long millis(LoggedStage shuffle) {
        return shuffle.tasks.millis
                + (shuffle.readers.isEmpty() ? 0 : shuffle.readers.get(0).to().tasks.millis);
    }

    /** Spreading heavy work over more tasks is a good reason to repartition, whatever follows. */
    void undoneRepartition(LoggedStage shuffle) {
        List<LoggedStage> readers =
                shuffle.readers.stream().map(LoggedStage.Read::to).toList();
        // A reader that writes no shuffle keeps the partitions, unless it only samples them for a sort.
        boolean kept = shuffle.exchange == null
                && readers.stream()
                        .anyMatch(reader -> !reader.tasks.writesShuffle
                                && !reader.site.method().startsWith("sortBy"));
        boolean spread = readers.stream()
                .anyMatch(reader -> reader.partitions > shuffle.partitions
                        && reader.tasks.millis > Math.max(HEAVY_MILLIS, 4 * shuffle.tasks.millis));
        if (!readers.isEmpty() && !kept && !spread) {
            add(
                    "undone-repartition",
                    shuffle,
                    "the next shuffle undoes this repartition",
                    "remove the repartition, or repartition by the keys of the next wide step");
        }
    }

    void missedBroadcast(LoggedStage large, long smallBytes, String change) {
        add(
                "missed-broadcast",
                large,
                "a join shuffled " + Amounts.count(large.tasks.rows, "row") + " to meet a side of only "
                        + Amounts.bytes(smallBytes),
                change);
    }

    private void sortBeforeWrite(LoggedStage stage) {
        if (stage.operation().startsWith("sort")
                && stage.readers.stream().anyMatch(read -> read.to().tasks.rowsOutput > 0)) {
            add(
                    "global-sort",
                    stage,
                    "a global sort before a write samples its input, then shuffles all of it",
                    "unless readers need one order across files, use sortWithinPartitions (SORT BY in SQL), or no sort");
        }
    }

    private void skew(LoggedStage stage) {
        Tasks tasks = stage.tasks;
        if (stage.inputs.isEmpty() || tasks.mostRowsRead < MANY_ROWS || tasks.skew() < SKEWED) {
            return;
        }
        LoggedStage largest = Collections.max(stage.inputs, Comparator.comparingLong(read -> read.from().tasks.rows))
                .from();
        add(new Advice(
                "skew",
                largest.shuffleLine(),
                "one task of stage " + stage.id + " read " + 100 * tasks.mostRowsRead / tasks.rowsRead
                        + "% of the rows shuffled for `" + largest.operation() + "`, " + tasks.skew()
                        + " times the mean of the others",
                "handle null and very frequent keys apart, or add a salt to the key",
                tasks.millis,
                largest.tasks.bytes));
    }
}
