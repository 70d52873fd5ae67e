package dev.stoker.resolve;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Graph;
import dev.stoker.maven.Jar;
import dev.stoker.maven.Knowledge;
import dev.stoker.maven.Need;
import dev.stoker.runtime.Provision;
import dev.stoker.runtime.SparkRuntime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the runtime and the last lock say about libraries, which spares asking a repository. */
final class Shipped implements Knowledge {
    private final SparkRuntime runtime;
    private final Provision provision;
    private final List<Map<String, Set<String>>> locked;
    private final Set<String> bound;
    private final Map<String, Jar> byKey = new HashMap<>();

    /**
     * @param locked the versions to keep by module, the most binding first
     * @param bound the modules that are bound to a repository, whose jars need not be the runtime's of the same name
     */
    Shipped(SparkRuntime runtime, List<Map<String, Set<String>>> locked, Set<String> bound) {
        this.runtime = runtime;
        this.provision = new Provision(runtime.jars());
        this.locked = locked;
        this.bound = bound;
        runtime.jars().forEach(jar -> byKey.put(jar.coordinates().key(), jar));
    }

    @Override
    public String fill(String coordinates) {
        return runtime.fill(coordinates);
    }

    @Override
    public boolean isFixed(Coordinates coordinates) {
        return provision.imposed(coordinates) != null;
    }

    @Override
    public @Nullable List<Need> needsOf(Coordinates coordinates) {
        List<String> keys = same(coordinates) == null ? null : runtime.needs().get(coordinates.key());
        return keys == null
                ? null
                : keys.stream()
                        .map(key ->
                                Need.of(Objects.requireNonNull(byKey.get(key)).coordinates()))
                        .toList();
    }

    @Override
    public List<String> preferredVersions(Coordinates coordinates) {
        List<String> versions = new ArrayList<>();
        for (Map<String, Set<String>> kept : locked) {
            versions.addAll(kept.getOrDefault(coordinates.module(), Set.of()));
        }
        Jar shipped = byKey.get(coordinates.key());
        if (shipped != null) {
            versions.add(shipped.coordinates().version());
        }
        return versions;
    }

    /** The runtime's jar with exactly these coordinates. */
    @Nullable
    Jar same(Coordinates coordinates) {
        Jar jar = byKey.get(coordinates.key());
        return (jar != null
                        && jar.coordinates().version().equals(coordinates.version())
                        && !bound.contains(coordinates.module()))
                ? jar
                : null;
    }

    /**
     * By key, the runtime's jars that answer nodes of a graph. The runtime's copy of a library sees only the runtime's
     * copies of its dependencies, so the same version is not enough: its whole subtree must be the runtime's.
     */
    Map<String, Jar> providers(Graph graph) {
        Map<String, Jar> providers = new HashMap<>();
        graph.nodes().forEach((key, node) -> {
            Jar imposed = provision.imposed(node.coordinates());
            Jar jar = imposed != null ? imposed : same(node.coordinates());
            if (jar != null) {
                providers.put(key, jar);
            }
        });
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Graph.Node node : graph.nodes().values()) {
                if (node.edges().stream().anyMatch(edge -> !providers.containsKey(edge.key()))) {
                    changed |= providers.remove(node.coordinates().key()) != null;
                }
            }
        }
        return providers;
    }
}
