package dev.stoker.plan;

import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts each pipeline after those that write what it reads, and after those that its {@code after} names. */
public final class Order {
    private final Map<String, Step> steps = new LinkedHashMap<>();
    private final Map<String, Plan> ordered = new LinkedHashMap<>();
    private final List<Step> path = new ArrayList<>();
    private final List<String> reasons = new ArrayList<>();

    private Order(Path root, List<Plan> plans) {
        for (Plan plan : plans) {
            steps.put(plan.name(), new Step(root, plan));
        }
    }

    /**
     * The pipelines that must have ended before one starts.
     *
     * @param needed those that must have succeeded too
     * @param rivals those that write where it writes, and stand before it
     */
    public record Earlier(Set<String> needed, Set<String> rivals) {}

    private static final class Step {
        final Plan plan;
        final List<Place> inputs = new ArrayList<>();
        final List<Place> outputs;

        Step(Path root, Plan plan) {
            this.plan = plan;
            for (Data input : plan.inputs()) {
                inputs.add(new Place(root, input));
            }
            outputs = Place.ofOutputs(root, plan);
        }

        boolean updates(Place place) {
            return inputs.stream().anyMatch(place::reads) && outputs.stream().anyMatch(place::reads);
        }
    }

    /** Where nothing else decides, the plans keep their order. */
    static List<Plan> of(Path root, List<Plan> plans) {
        Order order = new Order(root, plans);
        for (Step step : order.steps.values()) {
            order.visit(step);
        }
        return List.copyOf(order.ordered.values());
    }

    /** For each of the plans, which are in order already. */
    public static Map<String, Earlier> earlier(Path root, List<Plan> plans) {
        Order order = new Order(root, plans);
        Map<String, Earlier> all = new LinkedHashMap<>();
        for (Step step : order.steps.values()) {
            Earlier earlier = new Earlier(new LinkedHashSet<>(), new LinkedHashSet<>());
            order.predecessors(step).keySet().forEach(other -> earlier.needed.add(other.plan.name()));
            for (Step other : order.steps.values()) {
                if (all.containsKey(other.plan.name())
                        && other.outputs.stream()
                                .anyMatch(output -> step.outputs.stream().anyMatch(output::reads))) {
                    earlier.rivals.add(other.plan.name());
                }
            }
            all.put(step.plan.name(), earlier);
        }
        return all;
    }

    private void visit(Step step) {
        if (ordered.containsKey(step.plan.name())) {
            return;
        }
        int repeated = path.indexOf(step);
        if (repeated >= 0) {
            throw cycle(repeated);
        }
        path.add(step);
        for (Map.Entry<Step, String> earlier : predecessors(step).entrySet()) {
            reasons.add("`" + step.plan.name() + "` " + earlier.getValue());
            visit(earlier.getKey());
            reasons.removeLast();
        }
        path.removeLast();
        ordered.put(step.plan.name(), step.plan);
    }

    private Map<Step, String> predecessors(Step step) {
        Set<String> after = new LinkedHashSet<>();
        for (Text name : step.plan.pipeline().after()) {
            after.add(name.value());
        }
        Map<Step, String> found = new LinkedHashMap<>();
        for (Step other : steps.values()) {
            String name = other.plan.name();
            if (after.contains(name)) {
                found.put(other, "comes after `" + name + "`");
            }
            for (int index = 0; index < step.inputs.size() && other != step; index++) {
                for (Place output : other.outputs) {
                    // Two pipelines that both update one table wait for nobody but those that they name.
                    if (step.inputs.get(index).reads(output) && !(step.updates(output) && other.updates(output))) {
                        String address = step.plan.inputs().get(index).address();
                        found.putIfAbsent(other, "reads " + address + ", which `" + name + "` writes");
                    }
                }
            }
        }
        return found;
    }

    private RuntimeException cycle(int start) {
        List<String> names = new ArrayList<>();
        for (Step step : path.subList(start, path.size())) {
            names.add(step.plan.name());
        }
        names.add(names.get(0));
        Diagnostic error = Diagnostic.of(
                        PlanError.PIPELINE_CYCLE, "pipelines form a cycle: " + String.join(" -> ", names))
                .at(path.get(start).plan.pipeline().location());
        for (String reason : reasons.subList(start, reasons.size())) {
            error = error.note(reason);
        }
        return error.hint("change one of these inputs or outputs, or set manual = true on one pipeline")
                .exception();
    }
}
