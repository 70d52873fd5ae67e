package dev.stoker.driver.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import scala.Option;

/** Several plans as views of one, which does their work in one pass. */
record Shared(LogicalPlan plan, List<View> views) {
    static Shared of(List<LogicalPlan> plans) {
        List<View> upper = plans.stream().map(View::of).toList();
        Shared lower = ofBases(upper.stream().map(View::base).toList());
        return new Shared(lower.plan, each(plans, index -> upper.get(index).over(lower.views.get(index))));
    }

    private static Shared ofBases(List<LogicalPlan> bases) {
        if (bases.stream().allMatch(Aggregate.class::isInstance)) {
            return ofAggregates(bases);
        }
        if (bases.stream().allMatch(base -> base instanceof Join join && join.joinType() instanceof InnerLike)) {
            return ofJoins(bases.stream().map(Join.class::cast).toList());
        }
        if (bases.stream().allMatch(Union.class::isInstance)) {
            return ofUnions(bases);
        }
        Declined.unless(bases.stream().skip(1).allMatch(base -> Sources.areSame(bases.get(0), base)));
        LogicalPlan plan = Sources.copy(bases.get(0));
        return new Shared(
                plan, bases.stream().map(each -> View.renaming(each, plan)).toList());
    }

    private static Shared ofAggregates(List<LogicalPlan> aggregates) {
        Shared rows = of(aggregates.stream()
                        .map(each -> ((Aggregate) each).child())
                        .toList())
                .narrowed();
        Summary summary = new Summary(rows.views.get(0).inline(Catalyst.keys(aggregates.get(0))));
        List<View> views =
                each(aggregates, index -> summary.add((Aggregate) aggregates.get(index), rows.views.get(index)));
        return new Shared(summary.asAggregate(rows.plan), views);
    }

    private static Shared ofJoins(List<Join> joins) {
        Join first = joins.get(0);
        Declined.unless(joins.stream().allMatch(join -> join.hint().equals(first.hint()) && Sources.isMovable(join)));
        Shared left = of(joins.stream().map(Join::left).toList()).narrowed();
        Shared right = of(joins.stream().map(Join::right).toList()).narrowed();
        List<View> views = each(joins, index -> left.views.get(index).beside(right.views.get(index), first));
        List<List<Expression>> conditions =
                each(joins, index -> views.get(index).inline(Conditions.of(joins.get(index))));
        List<Expression> common = common(conditions);
        // Without an equality in common, the one join would pair every row with every other.
        Declined.unless(conditions.stream()
                .allMatch(own -> equalities(own).stream().allMatch(each -> Expressions.contains(common, each))));
        List<View> narrower = each(joins, index -> views.get(index).where(without(conditions.get(index), common)));
        Declined.unless(common.stream().allMatch(Expressions::isInfallible)
                || narrower.stream().allMatch(view -> view.conditions().isEmpty()));
        Option<Expression> condition = common.isEmpty() ? Option.empty() : Option.apply(Conditions.and(common));
        return new Shared(new Join(left.plan, right.plan, first.joinType(), condition, first.hint()), narrower);
    }

    private static Shared ofUnions(List<LogicalPlan> unions) {
        List<List<LogicalPlan>> children =
                unions.stream().map(Catalyst::children).toList();
        Declined.unless(
                children.stream().allMatch(own -> own.size() == children.get(0).size()));
        List<Shared> branches = each(
                children.get(0),
                branch -> of(each(unions, index -> children.get(index).get(branch)))
                        .narrowed());
        // A column of the one union is a value from each branch. Views that have the same values share the column.
        List<List<Expression>> columns = new ArrayList<>();
        List<List<Integer>> places = new ArrayList<>();
        for (int position = 0; position < unions.size(); position++) {
            int index = position;
            List<Integer> own = new ArrayList<>(each(
                    Catalyst.output(unions.get(index)),
                    column -> place(
                            columns,
                            each(
                                    branches,
                                    branch -> branches.get(branch)
                                            .views
                                            .get(index)
                                            .guarded(Catalyst.output(
                                                            children.get(index).get(branch))
                                                    .get(column))))));
            List<Expression> present = branches.stream()
                    .map(branch -> branch.views.get(index).present())
                    .toList();
            if (!present.stream().allMatch(Conditions.TRUE::equals)) {
                own.add(place(columns, present));
            }
            places.add(own);
        }
        List<LogicalPlan> projections = each(
                branches,
                branch -> Catalyst.project(
                        each(
                                columns,
                                column -> Catalyst.alias(columns.get(column).get(branch), "_column" + column)),
                        branches.get(branch).plan));
        LogicalPlan plan = Catalyst.create(Union.class, projections, false, false);
        List<Attribute> output = Catalyst.output(plan);
        return new Shared(plan, each(unions, index -> {
            List<Expression> values =
                    places.get(index).stream().<Expression>map(output::get).toList();
            Map<ExprId, Expression> defined = View.define(unions.get(index), values);
            return new View(
                    plan,
                    defined,
                    values.subList(Catalyst.output(unions.get(index)).size(), values.size()));
        }));
    }

    private static int place(List<List<Expression>> columns, List<Expression> column) {
        if (!columns.contains(column)) {
            columns.add(column);
        }
        return columns.indexOf(column);
    }

    /** Drops the rows that are in no view. Each view keeps the conditions that tell its rows from the rest. */
    Shared narrowed() {
        List<List<Expression>> conditions = views.stream().map(View::conditions).toList();
        List<Expression> common = common(conditions);
        if (!conditions.stream().allMatch(own -> Expressions.areSameSet(own, common))) {
            Declined.unless(!BadLines.canFail(plan));
            // Of two conditions that can throw, either may be what keeps rows from the other, by pruning partitions.
            Declined.unless(conditions.stream()
                    .allMatch(own -> own.stream()
                                    .filter(each -> !Expressions.isInfallible(each))
                                    .count()
                            <= 1));
            common.removeIf(each -> !Expressions.isInfallible(each));
        }
        List<View> rest = views.stream()
                .map(view -> new View(plan, view.columns(), without(view.conditions(), common)))
                .toList();
        Expression wanted = Conditions.any(rest.stream().map(View::present).toList());
        return new Shared(Catalyst.filter(wanted, Catalyst.filter(Conditions.and(common), plan)), rest);
    }

    private static List<Expression> equalities(List<Expression> conditions) {
        return conditions.stream()
                .filter(each -> each instanceof EqualTo || each instanceof EqualNullSafe)
                .toList();
    }

    private static List<Expression> common(List<List<Expression>> conditions) {
        List<Expression> common = new ArrayList<>(conditions.get(0));
        common.removeIf(each -> !conditions.stream().allMatch(own -> Expressions.contains(own, each)));
        return common;
    }

    private static List<Expression> without(List<Expression> conditions, List<Expression> others) {
        return conditions.stream()
                .filter(each -> !Expressions.contains(others, each))
                .toList();
    }

    private static <T> List<T> each(List<?> items, IntFunction<T> make) {
        return IntStream.range(0, items.size()).mapToObj(make).toList();
    }
}
