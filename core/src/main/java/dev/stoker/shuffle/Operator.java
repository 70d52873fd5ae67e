package dev.stoker.shuffle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A node of a physical plan, from the JSON form of Spark's {@code SparkPlanInfo}. */
final class Operator {
    static final String ROWS = "number of output rows";
    static final String SIZE = "data size";

    private static final Set<String> WRITES =
            Set.of("shuffle records written", "shuffle bytes written", "shuffle write time");
    private static final Set<String> WRAPPERS = Set.of(
            "AdaptiveSparkPlan",
            "InputAdapter",
            "AQEShuffleRead",
            "ColumnarToRow",
            "RowToColumnar",
            "ReusedExchange",
            "BroadcastExchange",
            "WindowGroupLimit");
    private static final Pattern COLUMN = Pattern.compile("\\w*#\\d+");
    private static final Pattern ID = Pattern.compile("#\\d+L?|,? ?\\[(plan_)?id=#?\\d+]");
    private static final Pattern PARTITIONING = Pattern.compile("(?s)(hash|range)partitioning\\((.*), \\d+\\)");

    final String name;
    final String text;
    final @Nullable Operator parent;
    final List<Operator> children = new ArrayList<>();

    /** The accumulators of its metrics: all, those of writing a shuffle, and two that advice needs. */
    final long[] metrics;

    private final List<Long> writes = new ArrayList<>(0);
    long rowsMetric = -1;
    long sizeMetric = -1;

    Operator(Fields info, @Nullable Operator parent) {
        this.name = info.text("nodeName").strip().intern();
        this.text = info.text("simpleString");
        this.parent = parent;
        List<Fields> all = info.list("metrics", Fields.class);
        this.metrics = new long[all.size()];
        for (int index = 0; index < metrics.length; index++) {
            String metric = all.get(index).text("name");
            long id = all.get(index).number("accumulatorId", -1);
            metrics[index] = id;
            rowsMetric = metric.equals(ROWS) ? id : rowsMetric;
            sizeMetric = metric.equals(SIZE) ? id : sizeMetric;
            if (WRITES.contains(metric)) {
                writes.add(id);
            }
        }
        for (Fields child : info.list("children", Fields.class)) {
            children.add(new Operator(child, this));
        }
    }

    /** This and all below it, parents first. A reused exchange is left to its first use. */
    List<Operator> all() {
        List<Operator> all = new ArrayList<>();
        collect(all);
        return all;
    }

    private void collect(List<Operator> all) {
        all.add(this);
        if (!isReuse()) {
            children.forEach(child -> child.collect(all));
        }
    }

    /** The metrics that mark the stage which writes its shuffle. An empty shuffle changes only those of the steps before. */
    List<Long> metricsOfWriting() {
        List<Long> marks = new ArrayList<>(writes);
        if (isShuffle()) {
            children.forEach(child -> child.addMetricsOfStage(marks));
        }
        return marks;
    }

    private void addMetricsOfStage(List<Long> marks) {
        if (writes.isEmpty()
                && !name.contains("Exchange")
                && !name.contains("Subquery")
                && !name.endsWith("QueryStage")) {
            Arrays.stream(metrics).forEach(marks::add);
            if (!name.contains("Scan")) {
                children.forEach(child -> child.addMetricsOfStage(marks));
            }
        }
    }

    boolean isReuse() {
        return name.startsWith("Reused");
    }

    boolean isShuffle() {
        return name.endsWith("Exchange") && !name.contains("Broadcast") && !isReuse();
    }

    /** Whether it only carries rows to the next operator, or prepares them for it. */
    boolean isPlumbing() {
        return WRAPPERS.contains(name)
                || name.startsWith("WholeStageCodegen")
                || name.endsWith("QueryStage")
                || (name.equals("Sort") && !text.contains("], true, "));
    }

    /** Whether the user asked for this shuffle, and no operator. */
    boolean isRepartition() {
        return isShuffle() && (text.contains("REPARTITION_BY") || text.contains("REBALANCE_"));
    }

    boolean isAggregate() {
        return name.endsWith("Aggregate");
    }

    boolean isWindow() {
        return name.contains("Window");
    }

    boolean isJoin() {
        return name.contains("Join");
    }

    /** The next operator above that does work. */
    @Nullable
    Operator consumer() {
        Operator above = parent;
        while (above != null && above.isPlumbing()) {
            above = above.parent;
        }
        return above;
    }

    /** This, or the first operator below that does work. */
    Operator producer() {
        return isPlumbing() && !children.isEmpty() ? children.get(0).producer() : this;
    }

    /** The operators whose rows it takes. Subqueries are listed among its children, but feed its expressions. */
    List<Operator> inputs() {
        return children.stream()
                .filter(child -> !child.name.contains("Subquery"))
                .map(Operator::producer)
                .toList();
    }

    /** What needs the shuffle that this writes. */
    String operation() {
        Operator consumer = consumer();
        if (isRepartition()) {
            return "repartition";
        } else if (!isShuffle()) {
            return "limit";
        } else if (text.contains("rangepartitioning(")) {
            return "sort";
        } else if (consumer == null) {
            return "exchange";
        } else if (consumer.isAggregate()) {
            return consumer.text.endsWith("functions=[])") ? "distinct" : "aggregate";
        }
        return consumer.isJoin() ? "join" : consumer.isWindow() ? "window" : consumer.name;
    }

    /** The keys of its partitioning, with Spark's ids for columns. */
    List<String> keys() {
        Matcher partitioning = PARTITIONING.matcher(text);
        List<String> keys = new ArrayList<>();
        if (isShuffle() && partitioning.find()) {
            String list = partitioning.group(2);
            int start = 0;
            for (int at = 0, depth = 0; at < list.length(); at++) {
                char letter = list.charAt(at);
                depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
                if (letter == ',' && depth == 0) {
                    keys.add(list.substring(start, at).strip());
                    start = at + 1;
                }
            }
            keys.add(list.substring(start).strip());
        }
        return keys;
    }

    List<String> keyNames() {
        return keys().stream()
                .map(key -> withoutIds(key).replaceFirst("( ASC)? NULLS (FIRST|LAST)$", ""))
                .toList();
    }

    static Set<String> columnsIn(String text) {
        return COLUMN.matcher(text).results().map(column -> column.group()).collect(Collectors.toSet());
    }

    static String withoutIds(String text) {
        return ID.matcher(text).replaceAll("");
    }

    /** Equal for plans that compute the same, in whichever query they stand. */
    long fingerprint() {
        long hash = withoutIds(text).hashCode();
        for (Operator input : inputs()) {
            hash = hash * 1_000_003 + input.fingerprint();
        }
        return hash;
    }
}
