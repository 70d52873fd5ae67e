package dev.stoker.driver.rules;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** The aggregate functions of several aggregates with the same keys, each limited to its own rows of a shared source. */
final class Summary {
    private static final Expression ONE = new Literal(1, DataTypes.IntegerType);

    private final List<Alias> keys = new ArrayList<>();
    private final List<Alias> measures = new ArrayList<>();

    Summary(List<Expression> keys) {
        keys.forEach(key -> column(this.keys, key, "key"));
    }

    List<Alias> keys() {
        return keys;
    }

    /** Takes in an aggregate of these rows, and returns it as a view of this summary's columns. */
    View add(Aggregate aggregate, View rows) {
        Declined.unless(Sources.isMovable(aggregate)
                && Expressions.areSameSet(
                        rows.inline(Catalyst.keys(aggregate)),
                        keys.stream().map(Alias::child).toList()));
        List<Expression> results = Catalyst.results(aggregate).stream()
                .map(result -> translate(Expressions.unnamed(result), Catalyst.keys(aggregate), rows))
                .toList();
        View view = new View(aggregate, View.define(aggregate, results), List.of());
        // An aggregate with no keys gives its row even if it has no input.
        if (keys.isEmpty() || rows.conditions().isEmpty()) {
            return view;
        }
        Expression count = measure(Catalyst.create(Count.class, List.of(Expressions.when(rows.present(), ONE))), false);
        return view.where(List.of(new GreaterThan(count, new Literal(0L, DataTypes.LongType))));
    }

    private Expression translate(Expression result, List<Expression> grouping, View rows) {
        if (result instanceof AggregateExpression call) {
            Expression filter = call.filter().isEmpty()
                    ? Conditions.TRUE
                    : rows.inline(call.filter().get());
            Expression function = call.aggregateFunction();
            Declined.unless(!Catalyst.children(function).isEmpty());
            // Not a FILTER clause: Spark evaluates arguments ahead of that, if they share a part or another is
            // DISTINCT.
            return measure(
                    Catalyst.mapChildren(
                            function,
                            argument -> limit(Expressions.when(filter, rows.inline(argument)), rows.present())),
                    call.isDistinct());
        }
        if (Expressions.contains(grouping, result)) {
            return column(keys, rows.inline(result), "key");
        }
        Declined.unless(!(result instanceof Attribute));
        return Catalyst.mapChildren(result, child -> translate(child, grouping, rows));
    }

    /** An argument that an earlier fusion has limited to fewer rows needs no second condition. */
    private static Expression limit(Expression argument, Expression present) {
        boolean limited = argument instanceof If choice
                && choice.falseValue().equals(Expressions.nullOf(argument))
                && Expressions.isInfallible(choice.predicate())
                && Conditions.implies(choice.predicate(), present);
        return limited ? argument : Expressions.when(present, argument);
    }

    private Expression measure(Expression function, boolean distinct) {
        return column(measures, call(function, distinct), "measure");
    }

    private static Expression call(Expression function, boolean distinct) {
        return new AggregateExpression(
                (AggregateFunction) function, Complete$.MODULE$, distinct, Option.empty(), Catalyst.newId());
    }

    private static Attribute column(List<Alias> columns, Expression value, String name) {
        for (Alias column : columns) {
            if (column.child().semanticEquals(value)) {
                return column.toAttribute();
            }
        }
        Alias column = Catalyst.alias(value, "_" + name + columns.size());
        columns.add(column);
        return column.toAttribute();
    }

    /** One row for each group. The keys come first. */
    LogicalPlan asAggregate(LogicalPlan rows) {
        List<Attribute> grouping = keys.stream().map(Alias::toAttribute).toList();
        List<Expression> results = new ArrayList<>(grouping);
        results.addAll(measures);
        return Catalyst.create(Aggregate.class, grouping, results, Catalyst.extend(rows, keys));
    }

    /** Every row, with the columns of its group. */
    LogicalPlan asWindow(LogicalPlan rows) {
        Declined.unless(!measures.isEmpty());
        // A key that is a column stays that column, so that Spark sees how it is partitioned already.
        List<Expression> partition = keys.stream()
                .map(key -> key.child() instanceof Attribute ? key.child() : key.toAttribute())
                .toList();
        WindowSpecDefinition group = Catalyst.create(
                WindowSpecDefinition.class,
                partition,
                List.of(),
                new SpecifiedWindowFrame(RowFrame$.MODULE$, UnboundedPreceding$.MODULE$, UnboundedFollowing$.MODULE$));
        List<Alias> arguments = new ArrayList<>();
        List<Alias> windows = new ArrayList<>();
        for (Alias measure : measures) {
            AggregateExpression call = (AggregateExpression) measure.child();
            Declined.unless(!call.isDistinct());
            Expression function = Catalyst.mapChildren(
                    call.aggregateFunction(),
                    each -> each instanceof Attribute || each instanceof Literal
                            ? each
                            : column(arguments, each, "argument"));
            windows.add(Catalyst.alias(new WindowExpression(call(function, false), group), measure.toAttribute()));
        }
        keys.stream().filter(key -> !(key.child() instanceof Attribute)).forEach(arguments::add);
        return Catalyst.extend(
                Catalyst.create(Window.class, windows, partition, List.of(), Catalyst.extend(rows, arguments)),
                keys.stream().filter(key -> key.child() instanceof Attribute).toList());
    }
}
