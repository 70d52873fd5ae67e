package dev.stoker.resolve;

import dev.stoker.maven.Graph;
import dev.stoker.maven.Jar;
import dev.stoker.maven.Platform;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.protocol.Diagnostic;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A resolution whose jars are not hashed yet: the graphs of all platforms as one, without what the runtime provides. */
final class Draft {
    /** A library, with the first way to it from the manifest. */
    static final class Entry {
        final Graph.Node node;
        final Dependency origin;
        final @Nullable Entry parent;
        final EnumSet<Platform> platforms = EnumSet.noneOf(Platform.class);
        private final Set<String> needs = new TreeSet<>();
        private final Map<String, String> provided = new TreeMap<>();

        private Entry(Graph.Node node, Dependency origin, @Nullable Entry parent) {
            this.node = node;
            this.origin = origin;
            this.parent = parent;
        }

        boolean isEverywhere() {
            return platforms.size() == Platform.values().length;
        }

        /** Points a problem of this library at the manifest. */
        Diagnostic explain(Diagnostic problem) {
            Diagnostic placed = problem.location() == null ? problem.at(origin.location()) : problem;
            for (Entry above = parent; above != null; above = above.parent) {
                placed = placed.note("needed by " + above.node.coordinates());
            }
            return placed;
        }
    }

    private final Demand demand;
    private final Shipped shipped;
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Map<String, Lock.Root> roots = new HashMap<>();

    Draft(Demand demand, Shipped shipped) {
        this.demand = demand;
        this.shipped = shipped;
    }

    Shipped shipped() {
        return shipped;
    }

    List<Entry> entries() {
        return List.copyOf(entries.values());
    }

    /** @param requested the dependencies that the graph's roots stand for */
    void add(Graph graph, List<Dependency> requested, List<Platform> platforms) {
        Map<String, Jar> providers = shipped.providers(graph);
        Map<String, Entry> reached = new LinkedHashMap<>();
        List<Entry> queue = new ArrayList<>();
        for (int index = 0; index < requested.size(); index++) {
            Dependency dependency = requested.get(index);
            Graph.Edge edge = graph.roots().get(index);
            Jar provider = providers.get(edge.key());
            String library = null;
            Lock.Provided provided = null;
            if (provider == null) {
                library = reach(graph, edge, dependency, null, reached, queue);
            } else {
                provided = new Lock.Provided(
                        edge.asked().toString(), provider.coordinates().toString());
            }
            roots.putIfAbsent(
                    dependency.name(),
                    new Lock.Root(
                            dependency.name(),
                            demand.request(dependency),
                            library,
                            provided,
                            dependency.type() == Dependency.Type.HUB ? HubEntries.packages(graph, edge) : Map.of()));
        }
        for (int index = 0; index < queue.size(); index++) {
            Entry entry = queue.get(index);
            entry.platforms.addAll(platforms);
            for (Graph.Edge edge : node(graph, entry.node.coordinates().key()).edges()) {
                Jar provider = providers.get(edge.key());
                if (provider == null) {
                    entry.needs.add(reach(graph, edge, entry.origin, entry, reached, queue));
                } else {
                    entry.provided.put(
                            edge.asked().toString(), provider.coordinates().toString());
                }
            }
        }
    }

    private String reach(
            Graph graph,
            Graph.Edge edge,
            Dependency origin,
            @Nullable Entry parent,
            Map<String, Entry> reached,
            List<Entry> queue) {
        Graph.Node node = node(graph, edge.key());
        String coordinates = node.coordinates().toString();
        Entry entry = entries.computeIfAbsent(coordinates, _ -> new Entry(node, origin, parent));
        if (reached.put(coordinates, entry) == null) {
            queue.add(entry);
        }
        return coordinates;
    }

    private static Graph.Node node(Graph graph, String key) {
        return Objects.requireNonNull(graph.nodes().get(key), key);
    }

    /** Leaves out a library, and every mention of it. */
    void drop(Entry entry) {
        String coordinates = entry.node.coordinates().toString();
        entries.remove(coordinates);
        entries.values().forEach(other -> other.needs.remove(coordinates));
    }

    /** The class path has the manifest's own dependencies first, in its order, and then the nearest to them. */
    Lock.Resolution resolution() {
        List<Lock.Root> ordered = new ArrayList<>();
        Map<String, Lock.Node> libraries = new LinkedHashMap<>();
        for (Dependency dependency : demand.dependencies()) {
            String request = demand.request(dependency);
            Lock.Root root =
                    roots.getOrDefault(dependency.name(), new Lock.Root(dependency.name(), request, request, null));
            ordered.add(root);
            if (root.library() != null) {
                libraries.put(root.library(), new Lock.Node(root.library(), List.of(), List.of(), List.of()));
            }
        }
        entries.forEach((coordinates, entry) -> libraries.put(
                coordinates,
                new Lock.Node(
                        coordinates,
                        List.copyOf(entry.needs),
                        entry.provided.entrySet().stream()
                                .map(each -> new Lock.Provided(each.getKey(), each.getValue()))
                                .toList(),
                        entry.isEverywhere()
                                ? List.of()
                                : entry.platforms.stream().map(Platform::id).toList())));
        return new Lock.Resolution(
                demand.runtime().id(), demand.usedBy(), List.copyOf(ordered), List.copyOf(libraries.values()));
    }
}
