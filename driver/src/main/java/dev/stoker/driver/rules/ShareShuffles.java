package dev.stoker.driver.rules;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Partitions the input of a chain of windows and aggregates by the keys that they all have. Spark then finds that none of
 * them needs a shuffle of its own.
 */
final class ShareShuffles {
    private ShareShuffles() {}

    @SuppressWarnings("ReferenceEquality")
    static LogicalPlan rewrite(LogicalPlan top) {
        Declined.unless(keepsPartitions(top)
                && !Boolean.parseBoolean(
                        SQLConf.get().getConfString("spark.sql.requireAllClusterKeysForDistribution", "false")));
        LogicalPlan lowest = top;
        List<Expression> shared = Catalyst.keys(top).stream()
                .filter(key -> key instanceof Attribute && Expressions.isExact(key.dataType()))
                .toList();
        List<Expression> traced = shared;
        for (LogicalPlan step = child(top); keepsPartitions(step) && !traced.isEmpty(); step = child(step)) {
            traced = below(step, traced);
            if (isWide(step)) {
                List<Expression> keys = Catalyst.keys(step);
                traced = traced.stream()
                        .filter(key -> Expressions.contains(keys, key))
                        .toList();
                if (!traced.isEmpty()) {
                    lowest = step;
                    shared = traced;
                }
            }
        }
        List<Expression> keys = Catalyst.keys(lowest);
        // If all steps have the keys of the lowest, its shuffle serves them already.
        Declined.unless(
                lowest != top && !Expressions.areSameSet(keys, shared) && !mayBePartitioned(child(lowest), keys));
        return insert(top, lowest, shared);
    }

    @SuppressWarnings("ReferenceEquality")
    private static LogicalPlan insert(LogicalPlan step, LogicalPlan lowest, List<Expression> keys) {
        return Catalyst.mapChildren(
                step,
                child -> step == lowest
                        ? Catalyst.create(RepartitionByExpression.class, keys, child)
                        : insert(child, lowest, keys));
    }

    private static boolean isWide(LogicalPlan step) {
        return step instanceof Window || step instanceof Aggregate;
    }

    /** For several DISTINCT functions Spark expands the rows, and forgets how they are partitioned. */
    private static boolean keepsPartitions(LogicalPlan step) {
        return (isWide(step) || step instanceof Project || step instanceof Filter)
                && RowOrder.isIgnoredBy(step)
                && Catalyst.expressions(step).stream()
                                .flatMap(Expressions::nodes)
                                .filter(node -> node instanceof AggregateExpression call && call.isDistinct())
                                .count()
                        <= 1;
    }

    /** The columns of a step's input that it hands on as these. */
    private static List<Expression> below(LogicalPlan step, List<Expression> columns) {
        if (step instanceof Filter || step instanceof Window) {
            return columns;
        }
        return Catalyst.results(step).stream()
                .filter(result -> Expressions.contains(columns, ((NamedExpression) result).toAttribute()))
                .map(Expressions::unnamed)
                .filter(Attribute.class::isInstance)
                .toList();
    }

    /** Whether a step with these keys might need no shuffle of this input, so that a new one would save nothing. */
    private static boolean mayBePartitioned(LogicalPlan input, List<Expression> keys) {
        if (input instanceof Project || input instanceof Filter) {
            return mayBePartitioned(child(input), below(input, keys));
        }
        if (isWide(input)) {
            List<Expression> traced = below(input, keys);
            return Catalyst.keys(input).stream().allMatch(key -> Expressions.contains(traced, key));
        }
        if (input instanceof Join join) {
            return Conditions.of(join).stream()
                    .flatMap(Expressions::nodes)
                    .anyMatch(node -> Expressions.contains(keys, node));
        }
        return input instanceof RepartitionOperation
                || input instanceof RebalancePartitions
                || input instanceof Sort
                || (input instanceof LogicalRelation table
                        && table.relation() instanceof HadoopFsRelation files
                        && files.bucketSpec().isDefined());
    }

    private static LogicalPlan child(LogicalPlan step) {
        return Catalyst.children(step).get(0);
    }
}
