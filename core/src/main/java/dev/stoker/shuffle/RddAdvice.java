package dev.stoker.shuffle;

import dev.stoker.shuffle.Explanation.Advice;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Advice on RDD code. A log does not hold the user's functions, so some of it states a condition. */
final class RddAdvice {
    private static final long BROADCASTABLE = 10 << 20;
    private static final Set<String> KEEP_ROWS =
            Set.of("repartition", "partitionBy", "sortBy", "sortByKey", "distinct");
    private static final Set<String> KEEP_KEYS = Set.of("join", "groupByKey");

    private final Advisor advisor;

    /** The RDDs that some stage has computed whole. */
    private final Set<Long> computed = new HashSet<>();

    RddAdvice(Advisor advisor) {
        this.advisor = advisor;
    }

    void onShuffle(LoggedStage stage) {
        String operation = stage.operation();
        LoggedStage.Read read = stage.readers.get(0);
        Rdd next = next(read);
        String following = next == null ? "" : next.operation();
        if (operation.equals("groupByKey") && !following.startsWith("flatMap")) {
            advisor.add(
                    "group-by-key",
                    stage,
                    "groupByKey shuffled every value of every key",
                    "if each group is then reduced to a value, use reduceByKey or aggregateByKey, which combine before the shuffle");
        }
        if (operation.equals("repartition")
                || operation.equals("coalesce")
                || (operation.equals("partitionBy") && ignoresPlacement(read))) {
            advisor.undoneRepartition(stage);
        }
        if (next != null
                && following.equals("filter")
                && stage.readers.size() == 1
                && (KEEP_ROWS.contains(operation) || KEEP_KEYS.contains(operation))) {
            advisor.add(new Advice(
                    "late-filter",
                    next.site().line(),
                    "a filter drops rows that `" + operation + "` has just shuffled",
                    (KEEP_ROWS.contains(operation) ? "" : "if it tests only the key or one input, ") + "filter before `"
                            + operation + "`",
                    Advisor.millis(stage),
                    stage.tasks.bytes));
        }
        for (LoggedStage.Read other : read.to().inputs) {
            Tasks small = other.from().tasks;
            if (operation.equals("join")
                    && other.rdd().id() == read.rdd().id()
                    && stage.tasks.rows >= Advisor.MANY_ROWS
                    && small.bytes <= BROADCASTABLE
                    && small.rows * 10 <= stage.tasks.rows
                    && small.bytes < stage.tasks.bytes) {
                advisor.missedBroadcast(
                        stage, small.bytes, "broadcast the small side as a map, and look keys up in it");
            }
        }
    }

    private static boolean ignoresPlacement(LoggedStage.Read read) {
        return read.to().rdds.stream()
                .allMatch(rdd ->
                        rdd.id() == read.rdd().id() || rdd.operation().matches("map|flatMap|filter|mapValues|keyBy"));
    }

    /** The first RDD after the operation that reads a shuffle. */
    private static @Nullable Rdd next(LoggedStage.Read read) {
        Rdd current = read.rdd();
        for (Rdd rdd : read.to().rdds) {
            if (rdd.parents().contains(current.id())) {
                if (!rdd.scope().equals(read.rdd().scope())) {
                    return current.cached() ? null : rdd;
                }
                current = rdd;
            }
        }
        return null;
    }

    void onStage(LoggedStage stage) {
        Rdd last = stage.last();
        // A sort samples its input, and `take` reads a part of it. The user asked for neither pass.
        if (last == null
                || stage.partitions < last.partitions()
                || (!stage.tasks.writesShuffle && stage.site.method().matches("sortBy.*|take|first|isEmpty"))) {
            return;
        }
        Set<String> starts = new HashSet<>();
        stage.rdds.stream().filter(rdd -> rdd.parents().isEmpty()).forEach(rdd -> starts.add(rdd.scope()));
        stage.inputs.forEach(read -> starts.add(read.rdd().scope()));
        Set<Long> needed = new HashSet<>(Set.of(last.id()));
        Rdd repeated = null;
        for (int index = stage.rdds.size() - 1; index >= 0; index--) {
            Rdd rdd = stage.rdds.get(index);
            if (needed.contains(rdd.id()) && !rdd.cached()) {
                needed.addAll(rdd.parents());
                boolean again = !computed.add(rdd.id());
                if (again && repeated == null && rdd.site().line() != null && !starts.contains(rdd.scope())) {
                    repeated = rdd;
                }
            }
        }
        if (repeated != null) {
            advisor.add(new Advice(
                    "recomputed",
                    repeated.site().line(),
                    "the result of `" + repeated.call() + "` was computed more than once",
                    "persist it before its first use",
                    stage.tasks.millis,
                    0));
        }
    }
}
