package dev.stoker.shuffle;

import dev.stoker.report.Amounts;
import dev.stoker.shuffle.Explanation.Advice;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Advice on SQL and DataFrame code, from the plans that ran and their metrics. */
final class QueryAdvice {
    /** In memory. Spark's own threshold is 10 MB, of an estimate. */
    private static final long BROADCASTABLE = 32 << 20;

    private final Application application;
    private final Advisor advisor;
    private final Map<List<Long>, LoggedStage> shuffled = new HashMap<>();

    QueryAdvice(Application application, Advisor advisor) {
        this.application = application;
        this.advisor = advisor;
    }

    void onShuffle(LoggedStage stage, Operator exchange) {
        Operator consumer = exchange.consumer();
        if (!exchange.isShuffle() || stage.tasks.rows == 0) {
            return;
        }
        recomputed(stage, exchange);
        if (consumer == null) {
            return;
        }
        lateFilter(stage, exchange);
        if (exchange.isRepartition()) {
            if (isUndone(exchange)) {
                advisor.undoneRepartition(stage);
            }
        } else if (consumer.isJoin()) {
            missedBroadcast(stage, exchange, consumer);
        } else if (consumer.isWindow() && exchange.text.contains("SinglePartition")) {
            singlePartition(stage, exchange);
        } else {
            sharedKeys(stage, exchange, consumer);
        }
    }

    /** Whether the rows reach another shuffle with no operator that gains from where they are. */
    private static boolean isUndone(Operator repartition) {
        Operator above = repartition.consumer();
        while (above != null && (above.name.equals("Project") || above.name.equals("Filter"))) {
            above = above.consumer();
        }
        // An aggregate that a shuffle follows at once is the partial half.
        above = above != null && above.isAggregate() ? above.consumer() : above;
        return above != null && above.isShuffle();
    }

    private void singlePartition(LoggedStage stage, Operator exchange) {
        boolean summary = exchange.all().stream()
                .anyMatch(below -> below.isAggregate() || below.name.matches(".*Limit|TakeOrdered.*"));
        if (!summary || stage.tasks.rows >= Advisor.MANY_ROWS) {
            advisor.add(
                    "single-partition-window",
                    stage,
                    "a window without PARTITION BY moved " + Amounts.count(stage.tasks.rows, "row") + " to one task",
                    "partition the window by a key; for a total, join a broadcast aggregate");
        }
    }

    private void missedBroadcast(LoggedStage stage, Operator exchange, Operator join) {
        List<Operator> sides = join.inputs();
        if (sides.size() != 2 || stage.tasks.rows < Advisor.MANY_ROWS) {
            return;
        }
        boolean smallIsRight = sides.get(0).equals(exchange);
        Operator small = sides.get(smallIsRight ? 1 : 0);
        long size = application.value(small.sizeMetric);
        // Spark cannot broadcast a side whose unmatched rows are kept.
        boolean possible =
                join.text.matches("(?s).*], (Inner|Cross|" + (smallIsRight ? "Left|Existence" : "Right") + ").*");
        if (possible
                && small.isShuffle()
                && size > 0
                && size <= BROADCASTABLE
                && size * 10 <= application.value(exchange.sizeMetric)) {
            advisor.missedBroadcast(
                    stage,
                    size,
                    "wrap the side with the keys " + String.join(", ", small.keyNames())
                            + " in broadcast(), or hint /*+ BROADCAST(table) */");
        }
    }

    /** One shuffle by the common keys serves both steps. It pays unless the first one's partial aggregate shrinks the rows. */
    private void sharedKeys(LoggedStage stage, Operator exchange, Operator consumer) {
        if (!consumer.isWindow()
                && !(consumer.isAggregate()
                        && stage.tasks.rows >= Advisor.MANY_ROWS
                        && stage.tasks.rows * 2 > rowsInto(exchange.inputs().get(0)))) {
            return;
        }
        Operator next = consumer;
        while (next != null && !next.isShuffle()) {
            // Spark itself plans two shuffles for a distinct aggregate.
            if (next.isJoin() || next.name.equals("Union") || next.text.contains("(distinct ")) {
                return;
            }
            next = next.consumer();
        }
        if (next == null || !Set.of("window", "aggregate", "distinct").contains(next.operation())) {
            return;
        }
        List<String> common = exchange.keys().stream()
                .filter(next.keys()::contains)
                .map(Operator::withoutIds)
                .toList();
        if (!common.isEmpty()) {
            String keys = String.join(", ", common);
            advisor.add(
                    "shared-keys",
                    stage,
                    "`" + exchange.operation() + "` and the `" + next.operation()
                            + "` after it each shuffle by keys that include " + keys,
                    "repartition by " + keys + " before the first, and both will use that one shuffle");
        }
    }

    /** The rows that an operator took, by the nearest count below it. */
    private long rowsInto(Operator operator) {
        long rows = 0;
        for (Operator input : operator.inputs()) {
            rows += input.rowsMetric >= 0 ? application.value(input.rowsMetric) : rowsInto(input);
        }
        return rows;
    }

    /** Catalyst moves most filters itself. It leaves those that are nondeterministic or opaque to it. */
    private void lateFilter(LoggedStage stage, Operator exchange) {
        boolean byKeysOnly = false;
        Operator above = exchange.consumer();
        while (above != null
                && (above.name.matches("Project|Sort|.*EvalPython") || above.isWindow() || above.isAggregate())) {
            byKeysOnly |= above.isWindow() || above.isAggregate();
            above = above.consumer();
        }
        if (above == null || !above.name.equals("Filter")) {
            return;
        }
        Set<String> tested = Operator.columnsIn(above.text);
        Set<String> available = new HashSet<>();
        (byKeysOnly ? List.of(exchange) : exchange.all())
                .forEach(below -> available.addAll(Operator.columnsIn(below.text)));
        long kept = application.value(above.rowsMetric);
        long taken = byKeysOnly ? rowsInto(above) : stage.tasks.rows;
        if (available.containsAll(tested)
                && !(byKeysOnly && tested.isEmpty())
                && kept * 2 <= taken
                && !stage.readers.isEmpty()) {
            advisor.add(
                    "late-filter",
                    stage,
                    "a filter kept " + kept + " of " + Amounts.count(taken, "row") + " after the shuffle for `"
                            + exchange.operation() + "`",
                    "apply " + Operator.withoutIds(above.text) + " before that step");
        }
    }

    /** A plan's text may be cut short, so the rows and bytes must agree too. */
    private void recomputed(LoggedStage stage, Operator exchange) {
        LoggedStage first =
                shuffled.putIfAbsent(List.of(exchange.fingerprint(), stage.tasks.rows, stage.tasks.bytes), stage);
        boolean costly = stage.tasks.rows >= Advisor.MANY_ROWS
                || exchange.all().stream().anyMatch(below -> below.isAggregate() || below.isJoin() || below.isWindow());
        if (costly && first != null && !Objects.equals(first.query, stage.query)) {
            advisor.add(new Advice(
                    "recomputed",
                    stage.line(),
                    "stage " + stage.id + " computed and shuffled the same rows as stage " + first.id
                            + (first.line() == null ? "" : ", of " + first.line()),
                    "persist the shared DataFrame (CACHE TABLE in SQL) before its first use",
                    stage.tasks.millis,
                    stage.tasks.bytes));
        }
    }
}
