package dev.stoker.driver.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;

/** What the rules need to know of an expression. Whatever is not listed here is assumed to be the worst. */
final class Expressions {
    /** Inlining projections can double an expression at each step. */
    private static final int MOST_NODES = 2000;

    private static final Set<String> INFALLIBLE = Set.of(
            "AttributeReference",
            "Literal",
            "And",
            "Or",
            "Not",
            "EqualTo",
            "EqualNullSafe",
            "LessThan",
            "LessThanOrEqual",
            "GreaterThan",
            "GreaterThanOrEqual",
            "In",
            "InSet",
            "IsNull",
            "IsNotNull",
            "IsNaN",
            "If",
            "CaseWhen",
            "Coalesce",
            "StartsWith",
            "EndsWith",
            "Contains",
            "Substring",
            "Upper",
            "Lower",
            "Length",
            "Year",
            "Quarter",
            "Month",
            "DayOfMonth",
            "GetStructField");
    private static final Set<String> ARITHMETIC = Set.of("Add", "Subtract", "Multiply", "Divide", "Remainder", "Pmod");
    private static final Set<String> EXACT_TYPES = Set.of(
            "boolean", "byte", "short", "integer", "long", "string", "binary", "date", "timestamp", "timestamp_ntz");

    private Expressions() {}

    static Stream<Expression> nodes(Expression expression) {
        List<Expression> nodes = new ArrayList<>(List.of(expression));
        for (int index = 0; index < nodes.size(); index++) {
            nodes.addAll(Catalyst.children(nodes.get(index)));
        }
        return nodes.stream();
    }

    static Expression unnamed(Expression expression) {
        return expression instanceof Alias alias ? alias.child() : expression;
    }

    /** Replaces each column by its definition. */
    static Expression inline(Expression expression, Map<ExprId, Expression> columns) {
        Expression result = replace(expression, columns);
        Declined.unless(nodes(result).count() <= MOST_NODES);
        return result;
    }

    private static Expression replace(Expression expression, Map<ExprId, Expression> columns) {
        if (expression instanceof Attribute column) {
            return Optional.ofNullable(columns.get(column.exprId())).orElseThrow(Declined::new);
        }
        return expression instanceof Alias alias
                ? replace(alias.child(), columns)
                : Catalyst.mapChildren(expression, child -> replace(child, columns));
    }

    static boolean contains(List<? extends Expression> expressions, Expression sought) {
        return expressions.stream().anyMatch(sought::semanticEquals);
    }

    static boolean areSameSet(List<Expression> some, List<Expression> others) {
        return some.stream().allMatch(each -> contains(others, each))
                && others.stream().allMatch(each -> contains(some, each));
    }

    /** Whether it depends on its row alone, and may be evaluated in another place or more than once. */
    static boolean isMovable(Expression expression) {
        return expression.deterministic()
                && nodes(expression)
                        .noneMatch(node ->
                                node instanceof PlanExpression<?> || node instanceof OuterReference || isPython(node));
    }

    static boolean isPython(Expression node) {
        return Catalyst.kind(node).contains("Python");
    }

    /** Whether no row can make it throw. */
    static boolean isInfallible(Expression expression) {
        return nodes(expression).allMatch(Expressions::neverThrows);
    }

    private static boolean neverThrows(Expression node) {
        if (node instanceof Cast cast) {
            DataType from = cast.child().dataType();
            return from instanceof NumericType
                    && cast.dataType() instanceof NumericType
                    && (!cast.ansiEnabled() || Cast.canUpCast(from, cast.dataType()));
        }
        String kind = Catalyst.kind(node);
        if (ARITHMETIC.contains(kind) && node instanceof BinaryArithmetic arithmetic) {
            boolean isModulo = (node instanceof Remainder || node instanceof Pmod)
                    && Catalyst.children(node).get(1) instanceof Literal divisor
                    && divisor.value() instanceof Number number
                    && number.longValue() > 0;
            return node.dataType() instanceof NumericType && (isModulo || !arithmetic.failOnError());
        }
        return INFALLIBLE.contains(kind);
    }

    /** Whether equal values are identical, as 0.0 and -0.0 are not, nor strings under a collation. */
    static boolean isExact(DataType type) {
        return type instanceof DecimalType || EXACT_TYPES.contains(type.typeName());
    }

    /** Whether a group has one value of this type to show, whichever of its rows comes first. Spark normalises floats. */
    static boolean isGroupable(DataType type) {
        return isExact(type) || type instanceof NumericType;
    }

    static Expression nullOf(Expression like) {
        return new Literal(null, like.dataType());
    }

    /** The value where the condition holds, and null elsewhere. It is evaluated only there. */
    static Expression when(Expression condition, Expression value) {
        return condition.equals(Conditions.TRUE) ? value : new If(condition, value, nullOf(value));
    }

    /** A value for a column. If that is never null, the value may be null only in rows that are dropped. */
    static Expression fit(Expression value, Attribute column) {
        return value.nullable() && !column.nullable()
                ? Catalyst.create(Coalesce.class, List.of(value, Catalyst.anyValue(value.dataType())))
                : value;
    }
}
