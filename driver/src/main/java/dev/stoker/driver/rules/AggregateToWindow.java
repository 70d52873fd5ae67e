package dev.stoker.driver.rules;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.Option;

/** Makes a window of an aggregate that is joined, on all its keys, to the rows of its own source. */
final class AggregateToWindow {
    private AggregateToWindow() {}

    static LogicalPlan rewrite(Join join) {
        return Declined.attempt(() -> adjacent(join)).orElseGet(() -> deeper(join));
    }

    /**
     * The source's rows may be joined to other tables first. Inner joins can be reordered, so the aggregate's join is tried
     * beneath these, with the conditions that it can evaluate there.
     */
    private static LogicalPlan deeper(Join join) {
        Declined.unless(join.joinType() instanceof InnerLike
                && Sources.isMovable(join)
                && View.of(join.right()).base() instanceof Aggregate);
        // One that can throw would meet rows that the other tables now keep from it.
        Declined.unless(Conditions.of(join).stream().allMatch(Expressions::isInfallible));
        LogicalPlan joined = attach(join, join.left());
        return Catalyst.project(Catalyst.output(join), Catalyst.filter(Conditions.and(Conditions.of(join)), joined));
    }

    /** The rows with the columns of the join's aggregate. */
    private static LogicalPlan attach(Join join, LogicalPlan rows) {
        Declined.unless(Sources.isMovable(rows) || Catalyst.children(rows).isEmpty());
        if (rows instanceof Project project && project.child() instanceof Join) {
            List<Expression> columns = Catalyst.results(project);
            columns.addAll(Catalyst.output(join.right()));
            return Catalyst.project(columns, attach(join, project.child()));
        }
        if (!(rows instanceof Join lower && lower.joinType() instanceof InnerLike)) {
            throw new Declined();
        }
        return Declined.<LogicalPlan>attempt(() -> new Join(
                        onto(join, lower.left()), lower.right(), lower.joinType(), lower.condition(), lower.hint()))
                .orElseGet(() -> new Join(
                        lower.left(), onto(join, lower.right()), lower.joinType(), lower.condition(), lower.hint()));
    }

    private static LogicalPlan onto(Join join, LogicalPlan rows) {
        AttributeSet columns = rows.outputSet().$plus$plus(join.right().outputSet());
        Expression condition = Conditions.and(Conditions.of(join).stream()
                .filter(each -> each.references().subsetOf(columns))
                .toList());
        return Declined.attempt(() ->
                        adjacent(new Join(rows, join.right(), join.joinType(), Option.apply(condition), join.hint())))
                .orElseGet(() -> attach(join, rows));
    }

    private static LogicalPlan adjacent(Join join) {
        // A hint says that the author wants this join.
        Declined.unless(
                join.hint().leftHint().isEmpty() && join.hint().rightHint().isEmpty());
        String type = join.joinType().sql();
        boolean inner = join.joinType() instanceof InnerLike;
        // A window has no row for a group that matches nothing, so the aggregate's side cannot be a preserved one.
        return Declined.attempt(() -> {
                    Declined.unless(inner || type.startsWith("LEFT"));
                    return rewrite(join, true);
                })
                .orElseGet(() -> {
                    Declined.unless(inner || type.startsWith("RIGHT"));
                    return rewrite(join, false);
                });
    }

    private static LogicalPlan rewrite(Join join, boolean rowsAreLeft) {
        View upper = View.of(rowsAreLeft ? join.right() : join.left());
        if (!(upper.base() instanceof Aggregate aggregate)) {
            throw new Declined();
        }
        // With no key, all rows would go to one task.
        Declined.unless(!Catalyst.keys(aggregate).isEmpty());
        Shared shared = Shared.of(List.of(rowsAreLeft ? join.left() : join.right(), aggregate.child()))
                .narrowed();
        View rows = shared.views().get(0);
        View source = shared.views().get(1);
        Summary summary = new Summary(source.inline(Catalyst.keys(aggregate)));
        View groups = upper.over(summary.add(aggregate, source));
        for (Alias key : summary.keys()) {
            Declined.unless(Expressions.isExact(key.dataType())
                    && Expressions.isInfallible(key.child())
                    && Conditions.equates(join, rows, key.child(), groups, key.toAttribute()));
        }
        LogicalPlan plan = summary.asWindow(shared.plan());
        return (rowsAreLeft ? new Pairs(join, plan, rows, groups) : new Pairs(join, plan, groups, rows)).rows();
    }
}
