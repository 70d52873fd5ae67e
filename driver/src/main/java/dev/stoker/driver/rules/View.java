package dev.stoker.driver.rules;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * The projections and filters above a base, as one step.
 *
 * @param columns each column's definition. It may throw for a row of the base that fails the conditions
 * @param conditions in the order in which the query applies them
 */
record View(LogicalPlan base, Map<ExprId, Expression> columns, List<Expression> conditions) {
    static View of(LogicalPlan plan) {
        if (!(plan instanceof Project || plan instanceof Filter)) {
            return renaming(plan, plan);
        }
        Declined.unless(Catalyst.expressions(plan).stream().allMatch(Expressions::isMovable));
        View child = of(Catalyst.children(plan).get(0));
        if (plan instanceof Filter filter) {
            return child.where(child.inline(Conditions.conjuncts(filter.condition())));
        }
        return new View(child.base, define(plan, child.inline(Catalyst.results(plan))), child.conditions);
    }

    /** A plan as a view of another that gives the same rows. */
    static View renaming(LogicalPlan original, LogicalPlan equal) {
        return new View(equal, define(original, Catalyst.output(equal)), List.of());
    }

    static Map<ExprId, Expression> define(LogicalPlan plan, List<? extends Expression> values) {
        Map<ExprId, Expression> columns = new LinkedHashMap<>();
        List<Attribute> output = Catalyst.output(plan);
        for (int index = 0; index < output.size(); index++) {
            columns.put(output.get(index).exprId(), values.get(index));
        }
        return columns;
    }

    Expression inline(Expression expression) {
        return Expressions.inline(expression, columns);
    }

    List<Expression> inline(List<? extends Expression> expressions) {
        return expressions.stream().map(this::inline).toList();
    }

    /** Whether an expression reads only this view's columns, and comes to the value. */
    boolean defines(Expression expression, Expression value) {
        return Declined.attempt(() -> inline(expression))
                .filter(value::semanticEquals)
                .isPresent();
    }

    View where(List<Expression> more) {
        return new View(
                base, columns, Stream.concat(conditions.stream(), more.stream()).toList());
    }

    /** This view on the base of another, which stands for this one's base. */
    View over(View lower) {
        Map<ExprId, Expression> defined = new LinkedHashMap<>();
        columns.forEach((id, value) -> defined.put(id, lower.inline(value)));
        return new View(lower.base, defined, lower.conditions).where(lower.inline(conditions));
    }

    /** The columns and conditions of both, on a base that has the columns of both bases. */
    View beside(View other, LogicalPlan both) {
        Map<ExprId, Expression> defined = new LinkedHashMap<>(columns);
        defined.putAll(other.columns);
        return new View(both, defined, conditions).where(other.conditions);
    }

    /** True for the rows of the base that are in the view. */
    Expression present() {
        return Conditions.all(conditions);
    }

    /** A column's value, in a form that throws for no row outside the view. */
    Expression guarded(Attribute column) {
        Expression value = inline(column);
        return Expressions.isInfallible(value) ? value : Expressions.when(present(), value);
    }
}
