package dev.stoker.resolve;

import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Text;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkRuntime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A set of dependencies on a runtime: what one resolution of the lock answers. */
record Demand(SparkRuntime runtime, List<Dependency> dependencies, List<String> usedBy) {
    Demand {
        List<Dependency> jars = new ArrayList<>();
        for (Dependency dependency : dependencies) {
            if (dependency.type() != Dependency.Type.PYPI) {
                jars.add(dependency);
            }
        }
        dependencies = jars;
    }

    /** All that a manifest asks for, each distinct set once. The order of its pipelines does not matter. */
    static List<Demand> allOf(Project project, Catalog catalog) {
        Map<String, Demand> demands = new LinkedHashMap<>();
        if (project.pipelines().isEmpty()) {
            add(
                    demands,
                    runtime(catalog, project.runtime()),
                    project.dependencies(),
                    project.devDependencies(),
                    "project",
                    "the project");
        }
        for (Pipeline pipeline : new TreeMap<>(project.pipelines()).values()) {
            String name = pipeline.name();
            add(
                    demands,
                    runtime(catalog, pipeline.runtime()),
                    project.dependenciesOf(pipeline),
                    project.devDependenciesOf(pipeline),
                    "pipeline " + name,
                    name);
        }
        return List.copyOf(demands.values());
    }

    private static void add(
            Map<String, Demand> demands,
            SparkRuntime runtime,
            List<Dependency> dependencies,
            List<Dependency> forTests,
            String user,
            String tested) {
        add(demands, new Demand(runtime, dependencies, List.of(user)));
        if (!forTests.isEmpty()) {
            Map<String, Dependency> byName = new LinkedHashMap<>();
            dependencies.forEach(dependency -> byName.put(dependency.name(), dependency));
            forTests.forEach(dependency -> byName.put(dependency.name(), dependency));
            add(demands, new Demand(runtime, List.copyOf(byName.values()), List.of("tests of " + tested)));
        }
    }

    private static void add(Map<String, Demand> demands, Demand demand) {
        String key = demand.runtime.id() + " " + demand.requests();
        Demand same = demands.get(key);
        List<String> users = new ArrayList<>(same == null ? List.of() : same.usedBy);
        users.addAll(demand.usedBy);
        demands.put(key, new Demand(demand.runtime, (same == null ? demand : same).dependencies, List.copyOf(users)));
    }

    private static SparkRuntime runtime(Catalog catalog, Text id) {
        return catalog.get(id.value(), id.location());
    }

    /** Without the dependencies that may be out of reach, unless their requests are among those that were reached. */
    Demand within(Set<String> reached) {
        List<Dependency> kept = new ArrayList<>();
        for (Dependency dependency : dependencies) {
            if (!dependency.mayBeOutOfReach() || reached.contains(request(dependency))) {
                kept.add(dependency);
            }
        }
        return new Demand(runtime, kept, usedBy);
    }

    /** By name, in the manifest's order, all that is said of each dependency. */
    Map<String, String> requests() {
        Map<String, String> requests = new LinkedHashMap<>();
        for (Dependency dependency : dependencies) {
            requests.put(dependency.name(), request(dependency));
        }
        return requests;
    }

    String request(Dependency dependency) {
        if (dependency.type() == Dependency.Type.JAR) {
            return Lock.LOCAL + dependency.source();
        }
        return coordinates(dependency)
                + (dependency.type() == Dependency.Type.HUB ? " as a package" : "")
                + (dependency.repository() == null ? "" : " from " + dependency.repository())
                + (exclusions(dependency).isEmpty() ? "" : " without " + String.join(", ", exclusions(dependency)));
    }

    String coordinates(Dependency dependency) {
        return runtime.fill(dependency.source());
    }

    List<String> exclusions(Dependency dependency) {
        if (dependency.manual()) {
            // Whoever installs it installs what it needs.
            return List.of("*:*");
        }
        TreeSet<String> exclusions = new TreeSet<>();
        for (String exclusion : dependency.exclude()) {
            exclusions.add(runtime.fill(exclusion));
        }
        return List.copyOf(exclusions);
    }

    /** The resolution in {@code lock} that answers it, if there is one. */
    Lock.@Nullable Resolution answerIn(Lock lock) {
        if (!runtime.digest().equals(lock.runtimes().get(runtime.id()))) {
            return null;
        }
        for (Lock.Resolution resolution : lock.resolutions()) {
            if (resolution.runtime().equals(runtime.id()) && isAskedBy(resolution.roots())) {
                return resolution;
            }
        }
        return null;
    }

    /** From the end, since pipelines share the project's dependencies and differ in their own. */
    private boolean isAskedBy(List<Lock.Root> roots) {
        boolean same = roots.size() == dependencies.size();
        for (int index = roots.size() - 1; same && index >= 0; index--) {
            Dependency dependency = dependencies.get(index);
            same = roots.get(index).name().equals(dependency.name())
                    && roots.get(index).request().equals(request(dependency));
        }
        return same;
    }

    boolean isSureToBeReached() {
        for (Dependency dependency : dependencies) {
            if (dependency.mayBeOutOfReach()) {
                return false;
            }
        }
        return true;
    }

    static Map<String, String> requestsOf(Lock.Resolution resolution) {
        Map<String, String> requests = new LinkedHashMap<>();
        for (Lock.Root root : resolution.roots()) {
            requests.put(root.name(), root.request());
        }
        return requests;
    }
}
