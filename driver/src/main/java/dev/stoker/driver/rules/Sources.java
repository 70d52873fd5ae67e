package dev.stoker.driver.rules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Recognises plans that give the same rows, and copies them. */
final class Sources {
    private final Map<ExprId, ExprId> renewed = new HashMap<>();

    private Sources() {}

    static boolean areSame(LogicalPlan one, LogicalPlan other) {
        return one.getClass() == other.getClass()
                && isRepeatable(one)
                && one.sameResult(other)
                && haveIdenticalRelations(one, other);
    }

    private static boolean isRepeatable(LogicalPlan plan) {
        List<LogicalPlan> children = Catalyst.children(plan);
        return children.isEmpty()
                ? BadLines.of(plan) != BadLines.CHANGE_ROWS
                : isMovable(plan) && children.stream().allMatch(Sources::isRepeatable);
    }

    static boolean isMovable(LogicalPlan step) {
        return !(step instanceof LocalLimit)
                && RowOrder.isIgnoredBy(step)
                && Catalyst.expressions(step).stream().allMatch(Expressions::isMovable);
    }

    private static boolean haveIdenticalRelations(LogicalPlan one, LogicalPlan other) {
        List<LogicalPlan> children = Catalyst.children(one);
        List<LogicalPlan> others = Catalyst.children(other);
        if (children.isEmpty()) {
            return Relations.areIdentical(one, other);
        }
        return children.size() == others.size()
                && IntStream.range(0, children.size())
                        .allMatch(index -> haveIdenticalRelations(children.get(index), others.get(index)));
    }

    /**
     * A copy whose columns all have new ids. A rewrite gives the old ids to values that may be null where the source's
     * are not, and Spark would believe of them what it knows of the source's, such as their partitioning.
     */
    static LogicalPlan copy(LogicalPlan plan) {
        return new Sources().renew(plan);
    }

    private LogicalPlan renew(LogicalPlan plan) {
        if (plan instanceof MultiInstanceRelation table) {
            LogicalPlan copy = table.newInstance();
            View.define(plan, Catalyst.output(copy))
                    .forEach((id, column) -> renewed.put(id, ((Attribute) column).exprId()));
            return copy;
        }
        return (LogicalPlan) Catalyst.mapChildren(plan, this::renew).mapExpressions(this::renewIds);
    }

    private Expression renewIds(Expression expression) {
        if (expression instanceof Attribute column) {
            return column.withExprId(renewed.computeIfAbsent(column.exprId(), id -> Catalyst.newId()));
        }
        return expression instanceof Alias alias
                ? Catalyst.alias(renewIds(alias.child()), (Attribute) renewIds(alias.toAttribute()))
                : Catalyst.mapChildren(expression, this::renewIds);
    }
}
