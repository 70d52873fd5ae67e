package dev.stoker.maven;

import dev.stoker.maven.Descriptors.Descriptor;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.store.Downloader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.collection.DependencyCollectionContext;
import org.eclipse.aether.collection.DependencyCollectionException;
import org.eclipse.aether.collection.DependencyTraverser;
import org.eclipse.aether.collection.UnsolvableVersionConflictException;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.internal.impl.DefaultChecksumPolicyProvider;
import org.eclipse.aether.internal.impl.DefaultRemoteRepositoryManager;
import org.eclipse.aether.internal.impl.DefaultRepositoryKeyFunctionFactory;
import org.eclipse.aether.internal.impl.DefaultUpdatePolicyAnalyzer;
import org.eclipse.aether.internal.impl.collect.bf.BfDependencyCollector;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;
import org.eclipse.aether.resolution.ArtifactDescriptorResult;
import org.eclipse.aether.resolution.VersionRangeRequest;
import org.eclipse.aether.resolution.VersionRangeResult;
import org.eclipse.aether.util.graph.manager.ClassicDependencyManager;
import org.eclipse.aether.util.graph.manager.DependencyManagerUtils;
import org.eclipse.aether.util.graph.selector.ExclusionDependencySelector;
import org.eclipse.aether.util.graph.transformer.ConfigurableVersionSelector;
import org.eclipse.aether.util.graph.transformer.ConflictResolver;
import org.eclipse.aether.util.graph.transformer.ConflictResolver.ConflictItem;
import org.eclipse.aether.util.graph.transformer.JavaScopeDeriver;
import org.eclipse.aether.util.graph.transformer.JavaScopeSelector;
import org.eclipse.aether.util.graph.transformer.SimpleOptionalitySelector;

/** Builds the graph of one platform with Maven Resolver. What is requested directly keeps its version. */
public final class Collector {
    /** Which version wins when libraries ask for several. */
    public enum Choice {
        /** The rule of Ivy, Gradle and sbt: no library gets an older version than it was built with. */
        HIGHEST,
        /** Maven's rule. */
        NEAREST
    }

    private final Descriptors descriptors;
    private final Knowledge knowledge;

    /** {@code bindings} has, by {@code group:artifact}, the id of the only repository that may serve it. */
    public Collector(Poms poms, Knowledge knowledge, Platform platform, Map<String, String> bindings) {
        this.descriptors = new Descriptors(poms, knowledge, platform, bindings);
        this.knowledge = knowledge;
    }

    /** The nodes that {@code requests} stand for, without edges. They will be in the graph, so jars can be fetched. */
    public List<Graph.Node> roots(List<Need> requests) throws IOException {
        requests.forEach(request -> descriptors.start(request.coordinates()));
        List<Graph.Node> roots = new ArrayList<>();
        for (Need request : requests) {
            roots.add(node(descriptors.of(request.coordinates()), List.of()));
        }
        return roots;
    }

    /** {@code managed} sets versions and exclusions for what the requests bring; the first for a library counts. */
    public Graph collect(List<Need> requests, List<Need> managed, Choice choice) throws IOException {
        CollectRequest collection = new CollectRequest();
        collection.setRootArtifact(new DefaultArtifact("dev.stoker:project:0"));
        List<Graph.Edge> edges = new ArrayList<>();
        List<Graph.Node> roots = roots(requests);
        List<Need> pinned = new ArrayList<>();
        for (int index = 0; index < roots.size(); index++) {
            Need request = requests.get(index);
            Coordinates exact = roots.get(index).coordinates();
            edges.add(new Graph.Edge(request.coordinates(), exact.key()));
            collection.addDependency(dependency(new Need(exact, request.exclude())));
            pinned.add(Need.of(exact));
        }
        pinned.addAll(managed);
        for (Need need : pinned) {
            if (!knowledge.isFixed(need.coordinates())) {
                collection.addManagedDependency(dependency(need).setScope(""));
            }
        }
        DependencyNode root;
        try {
            root = new BfDependencyCollector(
                            new DefaultRemoteRepositoryManager(
                                    new DefaultUpdatePolicyAnalyzer(),
                                    new DefaultChecksumPolicyProvider(),
                                    new DefaultRepositoryKeyFunctionFactory()),
                            this::readDescriptor,
                            this::resolveRange,
                            Map.of())
                    .collectDependencies(session(choice), collection)
                    .getRoot();
        } catch (DependencyCollectionException | RuntimeException failure) {
            throw explain(failure);
        }
        return new Graph(List.copyOf(edges), winners(root), descriptors.dependsOnPlatform());
    }

    private static RepositorySystemSession session(Choice choice) {
        DefaultRepositorySystemSession session = new DefaultRepositorySystemSession(onClose -> false);
        session.setDependencySelector(new ExclusionDependencySelector());
        session.setDependencyTraverser(new Depth(0));
        session.setDependencyManager(new ClassicDependencyManager());
        session.setDependencyGraphTransformer(new ConflictResolver(
                new ConfigurableVersionSelector((candidate, winner) -> isBetter(choice, candidate, winner)),
                new JavaScopeSelector(),
                new SimpleOptionalitySelector(),
                new JavaScopeDeriver()));
        session.setConfigProperty(ConflictResolver.CONFIG_PROP_VERBOSE, ConflictResolver.Verbosity.STANDARD);
        session.setConfigProperty(DependencyManagerUtils.CONFIG_PROP_VERBOSE, true);
        session.setConfigProperty(BfDependencyCollector.CONFIG_PROP_THREADS, Downloader.CONNECTIONS);
        // Skipping a library that was seen before is right only if the first one seen wins.
        session.setConfigProperty(
                BfDependencyCollector.CONFIG_PROP_SKIPPER,
                choice == Choice.NEAREST
                        ? BfDependencyCollector.VERSIONLESS_SKIPPER
                        : BfDependencyCollector.NONE_SKIPPER);
        return session;
    }

    /** Stops at a chain of libraries that no real one comes near. All are equal, so that Resolver still shares subtrees. */
    private record Depth(int levels) implements DependencyTraverser {
        private static final int MOST = 100;

        @Override
        public boolean traverseDependency(Dependency dependency) {
            if (levels > MOST) {
                throw Diagnostic.of(
                                MavenError.INVALID_POM,
                                "the libraries need one another more than " + MOST + " deep, at `"
                                        + coordinates(dependency.getArtifact()) + "`")
                        .hint("`exclude` it, or one of those that lead to it")
                        .exception();
            }
            return true;
        }

        @Override
        public DependencyTraverser deriveChildTraverser(DependencyCollectionContext context) {
            return new Depth(levels + 1);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Depth;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    private static boolean isBetter(Choice choice, ConflictItem candidate, ConflictItem winner) {
        int higher = candidate.getNode().getVersion().compareTo(winner.getNode().getVersion());
        return (choice == Choice.HIGHEST && higher != 0) ? higher > 0 : candidate.getDepth() < winner.getDepth();
    }

    /** Offers one version of a range, so that one POM is read for it. The range still limits which version wins. */
    private VersionRangeResult resolveRange(RepositorySystemSession session, VersionRangeRequest request) {
        Coordinates asked = coordinates(request.getArtifact());
        Coordinates offered = asked;
        Coordinates limit = asked.withVersion("0");
        if (asked.isRange() && !knowledge.isFixed(asked)) {
            Descriptor descriptor = describe(asked);
            if (descriptor.problems().isEmpty()) {
                offered = descriptor.coordinates();
                limit = asked;
            }
        }
        return new VersionRangeResult(request)
                .addVersion(Versions.parse(offered.version()))
                .setVersionConstraint(Versions.constraint(limit));
    }

    private ArtifactDescriptorResult readDescriptor(
            RepositorySystemSession session, ArtifactDescriptorRequest request) {
        Coordinates asked = coordinates(request.getArtifact());
        Descriptor descriptor = describe(asked);
        ArtifactDescriptorResult result = new ArtifactDescriptorResult(request);
        result.setArtifact(artifact(descriptor.coordinates()));
        if (!descriptor.coordinates().key().equals(asked.key())) {
            result.addRelocation(request.getArtifact());
        }
        descriptor.needs().forEach(need -> result.addDependency(dependency(need)));
        return result;
    }

    private Descriptor describe(Coordinates asked) {
        try {
            return descriptors.of(asked);
        } catch (IOException disk) {
            throw new UncheckedIOException(disk);
        }
    }

    private Map<String, Graph.Node> winners(DependencyNode root) throws IOException {
        Map<String, Graph.Node> nodes = new LinkedHashMap<>();
        Deque<DependencyNode> queue = new ArrayDeque<>(root.getChildren());
        while (!queue.isEmpty()) {
            DependencyNode next = queue.remove();
            DependencyNode winner =
                    next.getData().get(ConflictResolver.NODE_DATA_WINNER) instanceof DependencyNode other
                            ? other
                            : next;
            Coordinates coordinates = coordinates(winner.getArtifact());
            if (nodes.containsKey(coordinates.key())) {
                continue;
            }
            List<Graph.Edge> edges = new ArrayList<>();
            for (DependencyNode child : winner.getChildren()) {
                Coordinates asked = coordinates(child.getArtifact());
                String version =
                        Objects.requireNonNullElse(DependencyManagerUtils.getPremanagedVersion(child), asked.version());
                if (!asked.key().equals(coordinates.key())) {
                    edges.add(new Graph.Edge(asked.withVersion(version), asked.key()));
                    queue.add(child);
                }
            }
            nodes.put(coordinates.key(), node(descriptors.of(coordinates), List.copyOf(edges)));
        }
        return nodes;
    }

    private static Graph.Node node(Descriptor descriptor, List<Graph.Edge> edges) {
        return new Graph.Node(
                descriptor.coordinates(), edges, descriptor.pom(), descriptor.repository(), descriptor.problems());
    }

    private static RuntimeException explain(Exception failure) throws IOException {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof IOException disk) {
                throw disk;
            } else if (cause instanceof StokerException known) {
                return known;
            } else if (cause instanceof UnsolvableVersionConflictException conflict) {
                return unsolvable(conflict).exception();
            }
        }
        return new IllegalStateException(failure);
    }

    private static Diagnostic unsolvable(UnsolvableVersionConflictException conflict) {
        String module = "";
        TreeSet<String> demands = new TreeSet<>();
        for (List<? extends DependencyNode> path : conflict.getPaths()) {
            DependencyNode last = path.getLast();
            module = coordinates(last.getArtifact()).module();
            if (path.size() > 1 && last.getVersionConstraint().getRange() != null) {
                demands.add(
                        coordinates(path.get(path.size() - 2).getArtifact()) + " needs " + last.getVersionConstraint());
            }
        }
        Diagnostic problem =
                Diagnostic.of(MavenError.VERSION_CONFLICT, "libraries disagree on the version of `" + module + "`");
        for (String demand : demands) {
            problem = problem.note(demand);
        }
        return problem.hint("choose one: add `" + module + ":VERSION` to the dependencies");
    }

    private static Dependency dependency(Need need) {
        List<Exclusion> exclusions = new ArrayList<>();
        for (String exclusion : need.exclude()) {
            int colon = exclusion.indexOf(':');
            exclusions.add(new Exclusion(exclusion.substring(0, colon), exclusion.substring(colon + 1), "*", "*"));
        }
        return new Dependency(artifact(need.coordinates()), "compile", null, exclusions);
    }

    private static Artifact artifact(Coordinates coordinates) {
        return new DefaultArtifact(
                coordinates.group(), coordinates.artifact(), coordinates.classifier(), "jar", coordinates.version());
    }

    private static Coordinates coordinates(Artifact artifact) {
        return new Coordinates(
                artifact.getGroupId(), artifact.getArtifactId(), artifact.getVersion(), artifact.getClassifier());
    }
}
