package dev.stoker.driver.rules;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.types.DataTypes;

/** Takes conditions apart and puts them together. */
final class Conditions {
    static final Expression TRUE = new Literal(true, DataTypes.BooleanType);
    static final Expression FALSE = new Literal(false, DataTypes.BooleanType);

    private Conditions() {}

    static List<Expression> conjuncts(Expression condition) {
        return split(condition, And.class);
    }

    static List<Expression> of(Join join) {
        return join.condition().isEmpty()
                ? List.of()
                : conjuncts(join.condition().get());
    }

    private static List<Expression> split(Expression condition, Class<? extends Expression> operator) {
        return operator.isInstance(condition)
                ? Catalyst.children(condition).stream()
                        .flatMap(child -> split(child, operator).stream())
                        .toList()
                : List.of(condition);
    }

    static Expression and(List<Expression> conditions) {
        return conditions.stream().reduce(And::new).orElse(TRUE);
    }

    /**
     * True where all hold. One that can throw is evaluated only where all that cannot, and all before it, hold. An
     * {@code AND} does not promise that: it goes on after a null, and Spark moves its parts.
     */
    static Expression all(List<Expression> conditions) {
        List<Expression> infallible = new ArrayList<>();
        List<Expression> fallible = new ArrayList<>();
        for (Expression condition : conditions) {
            List<Expression> alike = Expressions.isInfallible(condition) ? infallible : fallible;
            if (!Expressions.contains(alike, condition)) {
                alike.add(condition);
            }
        }
        for (int index = infallible.size() - 1; index >= 0; index--) {
            Expression condition = infallible.remove(index);
            if (!implies(and(infallible), condition)) {
                infallible.add(index, condition);
            }
        }
        Expression guard = and(infallible);
        for (Expression condition : fallible) {
            guard = guard.equals(TRUE) ? condition : new If(guard, condition, FALSE);
        }
        if (!fallible.isEmpty()) {
            infallible.add(guard);
        }
        return and(infallible);
    }

    static Expression any(List<Expression> conditions) {
        return conditions.contains(TRUE)
                ? TRUE
                : conditions.stream().reduce(Or::new).orElse(FALSE);
    }

    /** True where the condition is false or null. */
    static Expression fails(Expression condition) {
        return new Not(new EqualNullSafe(condition, TRUE));
    }

    /** Whether their form alone shows that the second is true wherever the first is. */
    static boolean implies(Expression known, Expression sought) {
        if (sought.equals(TRUE) || known.semanticEquals(sought)) {
            return true;
        }
        if (sought instanceof And) {
            return conjuncts(sought).stream().allMatch(part -> implies(known, part));
        }
        if (known instanceof Or) {
            return split(known, Or.class).stream().allMatch(part -> implies(part, sought));
        }
        return (sought instanceof Or && split(sought, Or.class).stream().anyMatch(part -> implies(known, part)))
                || (known instanceof And && conjuncts(known).stream().anyMatch(part -> implies(part, sought)));
    }

    /** Whether a join equates a value of one side with a value of the other. */
    static boolean equates(Join join, View one, Expression value, View other, Expression otherValue) {
        for (Expression condition : of(join)) {
            if (condition instanceof EqualTo || condition instanceof EqualNullSafe) {
                List<Expression> pair = Catalyst.children(condition);
                for (int first = 0; first < 2; first++) {
                    if (one.defines(pair.get(first), value) && other.defines(pair.get(1 - first), otherValue)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }
}
