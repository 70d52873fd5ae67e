package dev.stoker.ops;

import dev.stoker.plan.Choices;
import dev.stoker.plan.Place;
import dev.stoker.plan.Plan;
import dev.stoker.plan.Planner;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each pipeline reads and writes, as one graph. It may have cycles, as when a pipeline updates a table. */
public record Flow(List<Node> nodes, List<Edge> edges) {
    /** {@code address} is as the manifest has it, and null for a pipeline. */
    public record Node(String name, @Nullable String address) {}

    /** By the nodes' places in the list. {@code after} is an order that no data causes. */
    public record Edge(int from, int to, boolean after) {}

    public static Flow of(Workspace workspace, Project project) {
        Planner planner = new Planner(project, Choices.ofDefaults(workspace.now()), Map.of());
        List<Pipeline> pipelines = List.copyOf(project.pipelines().values());
        List<String> names = List.copyOf(project.pipelines().keySet());
        List<Node> nodes = new ArrayList<>();
        names.forEach(name -> nodes.add(new Node(name, null)));
        Set<Edge> edges = new LinkedHashSet<>();
        Map<List<String>, Integer> known = new HashMap<>();
        Map<Integer, Place> written = new LinkedHashMap<>();
        List<List<Data>> inputs = new ArrayList<>();
        for (int index = 0; index < pipelines.size(); index++) {
            Pipeline pipeline = pipelines.get(index);
            Plan plan = plan(planner, pipeline);
            inputs.add(plan == null ? pipeline.inputs() : plan.inputs());
            List<Data> outputs = plan == null ? pipeline.outputs() : plan.outputs();
            for (int number = 0; number < outputs.size(); number++) {
                Place place = new Place(project.root(), outputs.get(number));
                int node = node(nodes, known, place, pipeline.outputs().get(number));
                written.put(node, place);
                edges.add(new Edge(index, node, false));
            }
            for (Text earlier : pipeline.after()) {
                if (names.contains(earlier.value())) {
                    edges.add(new Edge(names.indexOf(earlier.value()), index, true));
                }
            }
        }
        for (int index = 0; index < pipelines.size(); index++) {
            for (int number = 0; number < inputs.get(index).size(); number++) {
                Place place = new Place(project.root(), inputs.get(index).get(number));
                List<Integer> sources = written.entrySet().stream()
                        .filter(output -> place.reads(output.getValue()))
                        .map(Map.Entry::getKey)
                        .toList();
                Data declared = pipelines.get(index).inputs().get(number);
                for (int source : sources.isEmpty() ? List.of(node(nodes, known, place, declared)) : sources) {
                    edges.add(new Edge(source, index, false));
                }
            }
        }
        return new Flow(List.copyOf(nodes), List.copyOf(edges));
    }

    private static int node(List<Node> nodes, Map<List<String>, Integer> known, Place place, Data declared) {
        return known.computeIfAbsent(place.parts(), parts -> {
            nodes.add(new Node(declared.name(), declared.address()));
            return nodes.size() - 1;
        });
    }

    /** Null for one that lacks a parameter until it is run. Its places are then compared as they are written. */
    private static @Nullable Plan plan(Planner planner, Pipeline pipeline) {
        try {
            return planner.plan(pipeline);
        } catch (StokerException unfilled) {
            return null;
        }
    }
}
