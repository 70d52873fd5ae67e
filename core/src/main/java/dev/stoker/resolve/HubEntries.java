package dev.stoker.resolve;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Graph;
import dev.stoker.maven.PackagePom;
import dev.stoker.maven.Pom;
import dev.stoker.maven.Repositories;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Requirement;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.python.Brought;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.StoreError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a {@code hub} entry adds to a Maven one: checks of its packages, and their PyPI requirements. */
final class HubEntries implements Brought {
    private final Lock lock;

    HubEntries(Lock lock) {
        this.lock = lock;
    }

    /** Each requirement is named after its package, so that it replaces no entry of the manifest. */
    @Override
    public List<Dependency> addTo(List<Dependency> dependencies, SparkRuntime runtime) {
        Map<String, Dependency> brought = new LinkedHashMap<>();
        for (Dependency entry : dependencies) {
            if (entry.type() != Dependency.Type.HUB) {
                continue;
            }
            packagesOf(entry, new Demand(runtime, dependencies, List.of())).forEach((coordinates, requirements) -> {
                for (int index = 0; index < requirements.size(); index++) {
                    String[] parts = requirements.get(index).split(PackagePom.FROM, 2);
                    if (Requirement.read(parts[0]) == null) {
                        throw Diagnostic.of(
                                        ResolveError.NOT_A_PACKAGE,
                                        "package `" + coordinates + "` has an invalid PyPI requirement")
                                .at(entry.location())
                                .hint("use another version of it")
                                .exception();
                    }
                    String name = coordinates + "#" + (index + 1);
                    brought.putIfAbsent(
                            name,
                            new Dependency(
                                    name,
                                    Dependency.Type.PYPI,
                                    parts[0],
                                    parts.length > 1 ? parts[1] : null,
                                    List.of(),
                                    false,
                                    true,
                                    entry.location()));
                }
            });
        }
        List<Dependency> all = new ArrayList<>(dependencies);
        all.addAll(brought.values());
        return all;
    }

    /** On a runtime that the lock does not cover, an entry leads to the packages that it does on any other. */
    private Map<String, List<String>> packagesOf(Dependency entry, Demand demand) {
        Lock.Resolution answer = demand.answerIn(lock);
        for (Lock.Resolution resolution : answer == null ? lock.resolutions() : List.of(answer)) {
            for (Lock.Root root : resolution.roots()) {
                if (root.request().equals(demand.request(entry))) {
                    return root.packages();
                }
            }
        }
        return Map.of();
    }

    /** The packages that a root leads to, itself first, each with its PyPI requirements. */
    static Map<String, List<String>> packages(Graph graph, Graph.Edge root) {
        Map<String, List<String>> packages = new LinkedHashMap<>();
        reached(graph, root)
                .forEach((coordinates, pom) -> packages.put(coordinates.toString(), PackagePom.requirements(pom)));
        return packages;
    }

    private static Map<Coordinates, Pom> reached(Graph graph, Graph.Edge root) {
        Map<Coordinates, Pom> packages = new LinkedHashMap<>();
        Deque<Graph.Edge> queue = new ArrayDeque<>(List.of(root));
        while (!queue.isEmpty()) {
            Graph.Node node =
                    Objects.requireNonNull(graph.nodes().get(queue.remove().key()));
            Pom pom = node.pom();
            if (pom != null && PackagePom.isPackage(pom) && packages.put(node.coordinates(), pom) == null) {
                queue.addAll(node.edges());
            }
        }
        return packages;
    }

    /** {@code requested} are the dependencies that the graph's roots stand for. */
    static void check(Graph graph, List<Dependency> requested, SparkRuntime runtime, Repositories repositories) {
        List<Diagnostic> problems = new ArrayList<>();
        for (int index = 0; index < requested.size(); index++) {
            Dependency entry = requested.get(index);
            Graph.Edge root = graph.roots().get(index);
            Graph.Node node = Objects.requireNonNull(graph.nodes().get(root.key()));
            if (entry.type() != Dependency.Type.HUB || !node.problems().isEmpty()) {
                continue;
            }
            Map<Coordinates, Pom> packages = reached(graph, root);
            if (node.pom() == null) {
                // A jar without its POM is what an unfinished publish leaves.
                problems.add(repositories
                        .missing(node.coordinates(), node.repository())
                        .at(entry.location()));
            } else if (packages.isEmpty()) {
                problems.add(Diagnostic.of(
                                ResolveError.NOT_A_PACKAGE,
                                "`" + node.coordinates()
                                        + "` is a Maven library, and not a package that `stoker publish` made")
                        .at(entry.location())
                        .hint("add it without `hub:`, or write `maven` in place of `hub`"));
            }
            packages.forEach((coordinates, pom) -> {
                PackagePom.checkFormat(pom, coordinates);
                if (!PackagePom.suits(pom, runtime.scalaBinary())) {
                    problems.add(Diagnostic.of(
                                    ResolveError.PACKAGE_RUNTIME,
                                    "package `" + coordinates + "` is built for Scala " + PackagePom.scala(pom)
                                            + ", and runtime " + runtime.id() + " runs Scala " + runtime.scalaBinary())
                            .at(entry.location())
                            .hint("use a runtime with Scala " + PackagePom.scala(pom)
                                    + " (see `stoker runtime list`), or a version of the package that was published from runtime "
                                    + runtime.id()));
                }
            });
        }
        StokerException.throwIfAny(problems);
    }

    /** A package's POM names the one jar that it was published with. */
    static void verify(Graph.Node node, Lock.Artifact jar) {
        Pom pom = node.pom();
        String published = pom == null || !node.coordinates().classifier().isEmpty() ? null : PackagePom.sha256(pom);
        if (published != null && !published.equals(jar.sha256())) {
            throw Diagnostic.of(
                            StoreError.HASH_MISMATCH,
                            "the jar of package `" + node.coordinates()
                                    + "` is not the one that its POM was published with")
                    .note("expected " + published)
                    .note("received " + jar.sha256())
                    .hint("tell the repository's owner, and use another version")
                    .exception();
        }
    }
}
