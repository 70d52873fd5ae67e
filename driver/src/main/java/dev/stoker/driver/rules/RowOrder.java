package dev.stoker.driver.rules;

import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/** Which steps give the same rows in whatever order and partitions their input comes. */
final class RowOrder {
    /** Each of these also ignores a row whose argument is null, on which {@link Summary} relies. */
    private static final Set<String> AGGREGATES = Set.of(
            "Count",
            "Sum",
            "Average",
            "Min",
            "Max",
            "StddevPop",
            "StddevSamp",
            "VariancePop",
            "VarianceSamp",
            "BitAndAgg",
            "BitOrAgg",
            "BitXorAgg",
            "HyperLogLogPlusPlus");

    private static final Set<String> RANKS = Set.of("Rank", "DenseRank", "PercentRank", "CumeDist");
    private static final Set<String> STEPS = Set.of(
            "Project",
            "Filter",
            "Join",
            "Union",
            "Aggregate",
            "Window",
            "Expand",
            "Generate",
            "Sort",
            "Repartition",
            "RepartitionByExpression",
            "RebalancePartitions",
            "Subquery",
            "WithCTE",
            "CollectMetrics",
            "WriteFiles");

    private RowOrder() {}

    static boolean isIgnoredBy(LogicalPlan plan) {
        if (plan instanceof GlobalLimit || plan instanceof LocalLimit) {
            return isSorted(plan);
        }
        if (plan instanceof Aggregate
                && !Catalyst.keys(plan).stream().allMatch(key -> Expressions.isGroupable(key.dataType()))) {
            return false;
        }
        return plan instanceof Command
                || (STEPS.contains(Catalyst.kind(plan))
                        && Catalyst.expressions(plan).stream()
                                .allMatch(each -> each.deterministic()
                                        && Expressions.nodes(each).allMatch(RowOrder::isIgnoredBy)));
    }

    private static boolean isSorted(LogicalPlan plan) {
        if (plan instanceof GlobalLimit || plan instanceof LocalLimit || plan instanceof Project) {
            return isSorted(Catalyst.children(plan).get(0));
        }
        return plan instanceof Sort sort && sort.global();
    }

    private static boolean isIgnoredBy(Expression node) {
        if (node instanceof WindowExpression window) {
            return RANKS.contains(Catalyst.kind(window.windowFunction()))
                    || (window.windowFunction() instanceof AggregateExpression
                            && window.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
                            && (frame.isUnbounded() || frame.frameType().equals(RangeFrame$.MODULE$)));
        }
        if (node instanceof AggregateExpression aggregate) {
            return AGGREGATES.contains(Catalyst.kind(aggregate.aggregateFunction()))
                    && Expressions.isGroupable(node.dataType());
        }
        return !Expressions.isPython(node);
    }
}
