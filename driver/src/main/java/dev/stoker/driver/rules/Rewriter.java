package dev.stoker.driver.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.optimizer.CollapseProject$;
import org.apache.spark.sql.catalyst.optimizer.ColumnPruning$;
import org.apache.spark.sql.catalyst.optimizer.PushDownPredicates$;
import org.apache.spark.sql.catalyst.optimizer.RemoveNoopOperators$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the rules that are on to one query. */
final class Rewriter extends Rule<LogicalPlan> {
    private static final String SETTING = "spark.stoker.rules";
    private static final String FUSE = "fuse-aggregates";
    private static final String WINDOW = "aggregate-to-window";
    private static final String SHARE = "share-shuffles";
    private static final int TIDYING_ROUNDS = 10;

    private final boolean knownSpark;

    Rewriter(boolean knownSpark) {
        this.knownSpark = knownSpark;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        String setting = SQLConf.get().getConfString(SETTING, "");
        if (setting.isBlank() || !knownSpark) {
            return plan;
        }
        Logger log = LoggerFactory.getLogger(Rules.class);
        try {
            if (plan.isStreaming() || (plan instanceof Subquery subquery && subquery.correlated())) {
                return plan;
            }
            Pass pass =
                    new Pass(List.of(setting.strip().toLowerCase(Locale.ROOT).split("\\s*,\\s*")), new ArrayList<>());
            LogicalPlan result = pass.upwards(plan);
            result = pass.downwards(pass.fired.isEmpty() ? plan : tidy(result));
            if (pass.fired.isEmpty()) {
                return plan;
            }
            if (!isWhole(result) || !columns(result).equals(columns(plan))) {
                throw new IllegalStateException("the rewritten plan does not fit its query");
            }
            pass.fired.forEach(name -> log.warn("stoker-rule: {}", name));
            return result;
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError failure) {
            log.warn("Stoker's rules failed, and left a query as it was", failure);
            return plan;
        }
    }

    /** The rules read whole rows and filter late. Spark's own rules for that have already run, so they run again. */
    private static LogicalPlan tidy(LogicalPlan plan) {
        List<Rule<LogicalPlan>> rules = List.of(
                PushDownPredicates$.MODULE$,
                ColumnPruning$.MODULE$,
                CollapseProject$.MODULE$,
                RemoveNoopOperators$.MODULE$);
        String excluded = SQLConf.get().getConfString("spark.sql.optimizer.excludedRules", "");
        LogicalPlan result = plan;
        for (int round = 0; round < TIDYING_ROUNDS; round++) {
            LogicalPlan before = result;
            for (Rule<LogicalPlan> rule : rules) {
                result = excluded.contains(rule.ruleName()) ? result : rule.apply(result);
            }
            if (result.fastEquals(before)) {
                break;
            }
        }
        return result;
    }

    private static boolean isWhole(LogicalPlan plan) {
        List<LogicalPlan> children = Catalyst.children(plan);
        return (children.isEmpty() || plan.missingInput().isEmpty())
                && children.stream().allMatch(Rewriter::isWhole);
    }

    private static List<String> columns(LogicalPlan plan) {
        return Catalyst.output(plan).stream()
                .map(column -> column.exprId() + column.dataType().catalogString())
                .toList();
    }

    /** Every rule changes the order of rows, so a pass goes no deeper than a step that could tell. */
    private record Pass(List<String> on, List<String> fired) {
        LogicalPlan upwards(LogicalPlan plan) {
            if (!RowOrder.isIgnoredBy(plan)) {
                return plan;
            }
            LogicalPlan result = Catalyst.mapChildren(plan, this::upwards);
            if (result instanceof Union union) {
                return attempt(FUSE, union, FuseAggregates::unioned);
            }
            if (result instanceof Join join) {
                result = attempt(FUSE, join, FuseAggregates::joined);
            }
            return result instanceof Join join ? attempt(WINDOW, join, AggregateToWindow::rewrite) : result;
        }

        LogicalPlan downwards(LogicalPlan plan) {
            if (!on.contains(SHARE) || !RowOrder.isIgnoredBy(plan)) {
                return plan;
            }
            boolean wide = plan instanceof Window || plan instanceof Aggregate;
            return Catalyst.mapChildren(wide ? attempt(SHARE, plan, ShareShuffles::rewrite) : plan, this::downwards);
        }

        private <T extends LogicalPlan> LogicalPlan attempt(String name, T plan, Function<T, LogicalPlan> rule) {
            Optional<LogicalPlan> result =
                    on.contains(name) ? Declined.attempt(() -> rule.apply(plan)) : Optional.empty();
            result.ifPresent(rewritten -> fired.add(name));
            return result.orElse(plan);
        }
    }
}
