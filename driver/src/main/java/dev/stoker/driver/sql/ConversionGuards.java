package dev.stoker.driver.sql;

import dev.stoker.driver.rules.Catalyst;
import dev.stoker.driver.sql.Origins.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;

/**
 * An analyzer rule that replaces each lenient conversion of undeclared CSV or JSON text, or of text that is computed from
 * it, with a {@link CheckedConversion}. No survey of the files can tell what {@code replace(amount, '$')} will give.
 */
public final class ConversionGuards extends Rule<LogicalPlan> {
    /** @param inputs their names, by the descriptions of their views */
    private record WatchedText(Map<CatalogTable, String> inputs, Set<Place> columns) {}

    private static final Map<SparkSession, WatchedText> WATCHED_BY_SESSION =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final SparkSession session;

    public ConversionGuards(SparkSession session) {
        this.session = session;
    }

    static void enable(SparkSession session, Map<CatalogTable, String> inputs, Set<Place> columns) {
        WATCHED_BY_SESSION.put(session, new WatchedText(Map.copyOf(inputs), Set.copyOf(columns)));
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        WatchedText watched = WATCHED_BY_SESSION.get(session);
        if (watched == null || !plan.resolved()) {
            return plan;
        }
        Origins origins = new Origins(watched.inputs(), true);
        List<Expression> expressions = new ArrayList<>();
        origins.walk(plan, expressions::add);
        // Equal expressions must stay equal, as a grouping key and its use in the result are.
        Set<Expression> expectedNulls = new HashSet<>();
        Map<Expression, Place> columnByConversion = new HashMap<>();
        for (Expression expression : expressions) {
            findExpectedNulls(expression, origins).forEach(each -> expectedNulls.add(each.canonicalized()));
            Place column = CheckedConversion.isLenient(expression)
                    ? findWatchedColumn(origins.of(Catalyst.children(expression).get(0)), watched)
                    : null;
            if (column != null) {
                columnByConversion.putIfAbsent(expression.canonicalized(), column);
            }
        }
        columnByConversion.keySet().removeAll(expectedNulls);
        return columnByConversion.isEmpty() ? plan : guardPlan(plan, columnByConversion);
    }

    /** Returns the children of {@code parent} whose null the query deals with: by a test, or by another reading. */
    private static Stream<Expression> findExpectedNulls(Expression parent, Origins origins) {
        String kind = Catalyst.kind(parent);
        if (kind.equals("IsNull") || kind.equals("IsNotNull")) {
            return Catalyst.children(parent).stream().filter(CheckedConversion::isExplicit);
        }
        if (!kind.equals("Coalesce") || CheckedConversion.isChecked(parent)) {
            return Stream.empty();
        }
        List<Expression> choices = Catalyst.children(parent);
        return IntStream.range(0, choices.size())
                .filter(index -> choices.subList(index + 1, choices.size()).stream()
                        .anyMatch(later -> !Collections.disjoint(
                                collectPlaces(later, origins), collectPlaces(choices.get(index), origins))))
                .mapToObj(choices::get)
                .flatMap(ConversionGuards::streamNodes)
                .filter(CheckedConversion::isExplicit);
    }

    private static List<Place> collectPlaces(Expression expression, Origins origins) {
        return streamNodes(expression)
                .flatMap(node -> origins.of(node).stream())
                .toList();
    }

    private static Stream<Expression> streamNodes(Expression root) {
        return Stream.concat(Stream.of(root), Catalyst.children(root).stream().flatMap(ConversionGuards::streamNodes));
    }

    /** A place can be below a column of text, as a field of {@code from_json(payload, ...)} is. */
    private static @Nullable Place findWatchedColumn(List<Place> places, WatchedText watched) {
        for (Place place : places) {
            for (int length = 1; length <= place.path().size(); length++) {
                Place column = new Place(place.input(), place.path().subList(0, length));
                if (watched.columns().contains(column)) {
                    return column;
                }
            }
        }
        return null;
    }

    private static LogicalPlan guardPlan(LogicalPlan plan, Map<Expression, Place> columnByConversion) {
        return (LogicalPlan) Catalyst.mapChildren(plan, child -> guardPlan(child, columnByConversion))
                .mapExpressions(expression -> guardExpression(expression, columnByConversion));
    }

    private static Expression guardExpression(Expression expression, Map<Expression, Place> columnByConversion) {
        if (expression instanceof SubqueryExpression subquery) {
            return subquery.withNewPlan(guardPlan(subquery.plan(), columnByConversion));
        }
        if (CheckedConversion.isChecked(expression)) {
            // A view is analyzed by itself, and then again as part of its query.
            return expression;
        }
        Place column =
                CheckedConversion.isLenient(expression) ? columnByConversion.get(expression.canonicalized()) : null;
        Expression guarded = Catalyst.mapChildren(expression, child -> guardExpression(child, columnByConversion));
        return column == null
                ? guarded
                : CheckedConversion.create(
                        guarded,
                        CheckedConversion.isExplicit(expression),
                        "`" + String.join(".", column.path()) + "` of `" + column.input() + "`");
    }
}
