package dev.stoker.driver.rules;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A join whose two sides are views of one plan, in each row of which the left side can match only the right side. */
record Pairs(Join join, LogicalPlan plan, View left, View right) {
    /** The join's rows, with no join. */
    LogicalPlan rows() {
        Declined.unless(Sources.isMovable(join));
        View both = left.beside(right, plan);
        Expression matched = both.where(both.inline(Conditions.of(join))).present();
        Expression unmatched = Conditions.fails(matched);
        Row leftRow = row(left.present(), Conditions.TRUE, matched);
        List<Row> rows = switch (join.joinType().sql()) {
            case "INNER", "CROSS", "LEFT SEMI" -> List.of(row(matched, Conditions.TRUE, Conditions.TRUE));
            case "LEFT ANTI" -> List.of(row(new And(left.present(), unmatched), Conditions.TRUE, Conditions.TRUE));
            case "LEFT OUTER" -> List.of(leftRow);
            case "RIGHT OUTER" -> List.of(row(right.present(), matched, Conditions.TRUE));
            // Sides that are both there and do not match, as for a null key, give a row each.
            case "FULL OUTER" ->
                List.of(leftRow, row(new And(right.present(), unmatched), Conditions.FALSE, Conditions.TRUE));
            default -> throw new Declined();
        };
        return Row.emit(rows, Catalyst.output(join), plan);
    }

    private Row row(Expression wanted, Expression hasLeft, Expression hasRight) {
        List<Expression> values = new ArrayList<>();
        for (Attribute column : Catalyst.output(join)) {
            boolean isLeft = left.columns().containsKey(column.exprId());
            View side = isLeft ? left : right;
            Expression has = isLeft ? hasLeft : hasRight;
            values.add(has.equals(Conditions.TRUE) ? side.guarded(column) : Expressions.when(has, side.inline(column)));
        }
        return new Row(wanted, values);
    }
}
