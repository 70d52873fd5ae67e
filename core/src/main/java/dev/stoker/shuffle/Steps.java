package dev.stoker.shuffle;

import dev.stoker.shuffle.Explanation.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The steps of a stage, in the order that rows pass them. A step is wide if it takes rows from a shuffle. */
final class Steps {
    private Steps() {}

    static List<Step> of(LoggedStage stage) {
        Operator top = top(stage);
        List<Step> steps = new ArrayList<>();
        if (top != null) {
            add(top, steps);
        }
        boolean cached = steps.stream()
                .anyMatch(
                        step -> step.name().contains("InMemory") || step.name().contains("In-memory"));
        // A query over an RDD hides that RDD's shuffles from its plan.
        boolean whole = cached || stage.inputs.isEmpty() || steps.stream().anyMatch(Step::wide);
        return !steps.isEmpty() && whole ? steps : ofRdds(stage);
    }

    /** The last operator that a stage of a query ran. */
    private static @Nullable Operator top(LoggedStage stage) {
        if (stage.exchange != null) {
            return stage.exchange.inputs().stream().findFirst().orElse(null);
        } else if (stage.tasks.writesShuffle || stage.query == null || stage.query.plan == null) {
            return null;
        }
        return stage.query.plan.all().stream()
                .filter(stage::measured)
                .findFirst()
                .map(Operator::producer)
                .orElse(null);
    }

    private static void add(Operator operator, List<Step> steps) {
        if (operator.isShuffle()) {
            steps.add(new Step(operator.operation(), true, null));
            return;
        }
        boolean wide = false;
        for (Operator input : operator.inputs()) {
            if (input.isShuffle() && !input.isRepartition()) {
                wide = true;
            } else if (!isBroadcast(input, operator) && !operator.name.contains("Scan")) {
                add(input, steps);
            }
        }
        steps.add(new Step(operator.name, wide, null));
    }

    /** Whether another stage computed {@code input}, and the driver sent it to every task. */
    static boolean isBroadcast(Operator input, Operator consumer) {
        for (Operator above = input.parent; above != null && !above.equals(consumer); above = above.parent) {
            if (above.name.startsWith("Broadcast")) {
                return true;
            }
        }
        return false;
    }

    private static List<Step> ofRdds(LoggedStage stage) {
        Map<String, Step> steps = new LinkedHashMap<>();
        for (Rdd rdd : stage.rdds) {
            LoggedStage from = stage.inputs.stream()
                    .filter(read -> read.rdd().id() == rdd.id())
                    .map(LoggedStage.Read::from)
                    .findFirst()
                    .orElse(null);
            if (from != null) {
                steps.put(rdd.scope(), new Step(from.operation(), true, from.shuffleLine()));
            } else if (!rdd.type().equals("PairwiseRDD")) {
                steps.putIfAbsent(
                        rdd.scope(), new Step(rdd.operation(), false, rdd.site().line()));
            }
        }
        return List.copyOf(steps.values());
    }
}
