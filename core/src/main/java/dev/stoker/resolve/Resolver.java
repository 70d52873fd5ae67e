package dev.stoker.resolve;

import dev.stoker.maven.Collector;
import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Graph;
import dev.stoker.maven.Jar;
import dev.stoker.maven.Need;
import dev.stoker.maven.Platform;
import dev.stoker.maven.Pom;
import dev.stoker.maven.Poms;
import dev.stoker.maven.Repositories;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.report.Reporter;
import dev.stoker.store.Tasks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Makes a lock from an earlier one. It resolves only the demands that the earlier one does not answer. */
final class Resolver {
    private static final int MOST_NAMED = 5;

    private final Lock earlier;
    private final Reporter reporter;
    private final Repositories repositories;
    private final Poms poms;
    private final Tasks<Optional<Jar>> downloads = new Tasks<>();
    private final Set<String> started = new HashSet<>();
    private final Meter meter = new Meter();
    private final Map<String, Lock.Artifact> artifacts = new TreeMap<>();
    private final Map<String, Diagnostic> problems = new LinkedHashMap<>();

    private @Nullable Map<String, Set<String>> anyLocked;
    private int announced;

    Resolver(Lock earlier, Repositories repositories, Reporter reporter) {
        this.earlier = earlier;
        this.reporter = reporter;
        this.repositories = repositories;
        this.poms = new Poms(repositories);
    }

    Lock lock(List<Demand> demands, Map<String, Lock.Artifact> localJars) throws IOException {
        Map<Integer, Draft> drafts = new HashMap<>();
        for (int index = 0; index < demands.size(); index++) {
            if (demands.get(index).answerIn(earlier) == null) {
                try {
                    drafts.put(index, draft(demands.get(index)));
                } catch (StokerException failure) {
                    failure.diagnostics().forEach(this::note);
                }
            }
        }
        try (meter) {
            if (!started.isEmpty()) {
                meter.show(reporter.progress("libraries", started.size(), 0));
            }
            for (Draft draft : drafts.values()) {
                for (Draft.Entry entry : draft.entries()) {
                    hash(draft, entry);
                }
            }
        }
        StokerException.throwIfAny(List.copyOf(problems.values()));

        Map<String, String> runtimes = new TreeMap<>();
        List<Lock.Resolution> resolutions = new ArrayList<>();
        for (int index = 0; index < demands.size(); index++) {
            Demand demand = demands.get(index);
            runtimes.put(demand.runtime().id(), demand.runtime().digest());
            Draft draft = drafts.get(index);
            resolutions.add(draft == null ? keep(demand) : draft.resolution());
        }
        artifacts.putAll(localJars);
        return new Lock(runtimes, List.copyOf(resolutions), artifacts);
    }

    private Lock.Resolution keep(Demand demand) {
        Lock.Resolution kept = Objects.requireNonNull(demand.answerIn(earlier));
        for (Lock.Node library : kept.libraries()) {
            Lock.Artifact artifact = earlier.artifacts().get(library.coordinates());
            if (artifact != null) {
                String repository = artifact.repository();
                boolean bound = repository != null
                        && demand.dependencies().stream()
                                .anyMatch(dependency -> repository.equals(dependency.repository()));
                pin(
                        library.coordinates(),
                        new Lock.Artifact(artifact.sha256(), artifact.size(), bound ? repository : null));
            }
        }
        return new Lock.Resolution(kept.runtime(), demand.usedBy(), kept.roots(), kept.libraries());
    }

    private Draft draft(Demand demand) throws IOException {
        List<Dependency> requested = demand.dependencies().stream()
                .filter(dependency -> dependency.type().hasCoordinates())
                .toList();
        List<Need> needs = new ArrayList<>();
        Map<String, String> bindings = new HashMap<>();
        for (Dependency dependency : requested) {
            Coordinates coordinates = Coordinates.parse(demand.coordinates(dependency));
            needs.add(new Need(coordinates, demand.exclusions(dependency)));
            if (dependency.repository() != null) {
                bindings.put(coordinates.module(), dependency.repository());
            }
        }
        Shipped shipped = new Shipped(demand.runtime(), lockedVersions(demand), bindings.keySet());
        Draft draft = new Draft(demand, shipped);
        if (requested.isEmpty()) {
            return draft;
        }
        announce(demand.usedBy());
        List<Platform> platforms = List.of(Platform.values());
        for (Platform platform : platforms) {
            Collector collector = new Collector(poms, shipped, platform, bindings);
            List<Graph.Node> roots = collector.roots(needs);
            rejectDuplicates(roots, requested, shipped);
            List<Need> managed = new ArrayList<>();
            for (Graph.Node root : roots) {
                // These are sure to be chosen, so their jars can arrive while the rest is worked out.
                start(root, shipped);
                if (root.pom() != null && root.pom().isBom()) {
                    managed.addAll(root.pom().managed());
                }
            }
            Graph graph = collector.collect(needs, managed, Collector.Choice.HIGHEST);
            boolean same = platform == platforms.get(0) && !graph.dependsOnPlatform();
            HubEntries.check(graph, requested, demand.runtime(), repositories);
            draft.add(graph, requested, same ? platforms : List.of(platform));
            draft.entries().forEach(entry -> start(entry.node, shipped));
            if (same) {
                break;
            }
        }
        return draft;
    }

    private void announce(List<String> users) {
        if (announced <= MOST_NAMED) {
            String names = users.size() > MOST_NAMED
                    ? users.get(0) + " and " + (users.size() - 1) + " more"
                    : String.join(", ", users);
            reporter.status(
                    "Resolving", "dependencies of " + (announced++ < MOST_NAMED ? names : "the other pipelines"));
        }
    }

    /** By module, what was locked for the same pipelines, and then for any. */
    private List<Map<String, Set<String>>> lockedVersions(Demand demand) {
        List<Map<String, Set<String>>> versions = new ArrayList<>();
        for (Lock.Resolution resolution : earlier.resolutions()) {
            if (!Collections.disjoint(resolution.usedBy(), demand.usedBy())) {
                versions.add(0, versionsIn(List.of(resolution)));
            }
        }
        anyLocked = anyLocked != null ? anyLocked : versionsIn(earlier.resolutions());
        versions.add(anyLocked);
        return versions;
    }

    private static Map<String, Set<String>> versionsIn(List<Lock.Resolution> resolutions) {
        Map<String, Set<String>> versions = new HashMap<>();
        resolutions.stream()
                .flatMap(resolution -> resolution.libraries().stream())
                .map(Lock.Node::coordinates)
                .distinct()
                .filter(library -> !library.startsWith(Lock.LOCAL))
                .map(Coordinates::parse)
                .forEach(library -> versions.computeIfAbsent(library.module(), module -> new LinkedHashSet<>())
                        .add(library.version()));
        return versions;
    }

    private static void rejectDuplicates(List<Graph.Node> roots, List<Dependency> requested, Shipped shipped) {
        Map<String, Integer> seen = new HashMap<>();
        List<Diagnostic> duplicates = new ArrayList<>();
        for (int index = 0; index < roots.size(); index++) {
            Coordinates coordinates = roots.get(index).coordinates();
            Integer first = seen.putIfAbsent(coordinates.key(), index);
            if (first != null
                    && !shipped.isFixed(coordinates)
                    && !roots.get(first).coordinates().equals(coordinates)) {
                Dependency one = requested.get(first);
                Dependency other = requested.get(index);
                duplicates.add(Diagnostic.of(
                                ResolveError.DUPLICATE_DEPENDENCY,
                                "`" + one.name() + "` and `" + other.name() + "` are two versions of "
                                        + coordinates.key())
                        .at(other.location())
                        .note("the other is at " + one.location())
                        .hint("keep one; a pipeline's entry replaces the project's if it has the same name"));
            }
        }
        StokerException.throwIfAny(duplicates);
    }

    private void start(Graph.Node node, Shipped shipped) {
        if (node.problems().isEmpty()
                && mayHaveJar(node)
                && !shipped.isFixed(node.coordinates())
                && known(node, shipped) == null
                && started.add(key(node))) {
            downloads.start(key(node), download(node));
        }
    }

    private static String key(Graph.Node node) {
        return node.coordinates() + " " + node.repository();
    }

    private Callable<Optional<Jar>> download(Graph.Node node) {
        return () -> {
            Jar jar = repositories.discover(node.coordinates(), node.repository(), meter);
            meter.fileDone();
            return Optional.ofNullable(jar);
        };
    }

    private static boolean mayHaveJar(Graph.Node node) {
        Pom pom = node.pom();
        return pom == null || !node.coordinates().classifier().isEmpty() || (pom.variant() == null && !pom.isBom());
    }

    /** A hash that was locked is kept, so that a repository cannot swap the jar when the manifest changes. */
    private Lock.@Nullable Artifact known(Graph.Node node, Shipped shipped) {
        Lock.Artifact locked = earlier.artifacts().get(node.coordinates().toString());
        if (locked != null && (node.repository() == null || node.repository().equals(locked.repository()))) {
            return new Lock.Artifact(locked.sha256(), locked.size(), node.repository());
        }
        Jar jar = shipped.same(node.coordinates());
        return jar == null ? null : new Lock.Artifact(jar.sha256(), jar.size(), null);
    }

    private void hash(Draft draft, Draft.Entry entry) throws IOException {
        Graph.Node node = entry.node;
        Coordinates coordinates = node.coordinates();
        try {
            StokerException.throwIfAny(node.problems());
            if (!mayHaveJar(node)) {
                return;
            }
            Lock.Artifact artifact = known(node, draft.shipped());
            if (artifact == null) {
                Jar jar = downloads.get(key(node), download(node)).orElse(null);
                if (jar == null) {
                    acceptAbsence(draft, entry);
                    return;
                }
                artifact = new Lock.Artifact(jar.sha256(), jar.size(), node.repository());
            }
            HubEntries.verify(node, artifact);
            if (node.pom() == null && draft.shipped().needsOf(coordinates) == null) {
                if (repositories.isOffline()) {
                    throw repositories.missing(coordinates, node.repository()).exception();
                }
                reporter.warn("`" + coordinates + "` has no POM, so it is taken to have no dependencies");
            }
            pin(coordinates.toString(), artifact);
        } catch (StokerException failure) {
            failure.diagnostics().forEach(problem -> note(entry.explain(problem)));
        }
    }

    /** A lock has one jar for each name. Where one pipeline binds it to a repository, the binding holds for all. */
    private void pin(String library, Lock.Artifact artifact) {
        Lock.Artifact other = artifacts.putIfAbsent(library, artifact);
        if (other != null && !other.sha256().equals(artifact.sha256())) {
            throw Diagnostic.of(
                            ResolveError.DUPLICATE_DEPENDENCY,
                            "two repositories have different jars named `" + library + "`")
                    .hint("give it the same `repository` in every pipeline")
                    .exception();
        } else if (artifact.repository() != null) {
            artifacts.put(library, artifact);
        }
    }

    private void acceptAbsence(Draft draft, Draft.Entry entry) {
        Graph.Node node = entry.node;
        Pom pom = node.pom();
        if (pom != null
                && pom.packaging().equals("pom")
                && node.coordinates().classifier().isEmpty()) {
            return;
        } else if (repositories.isOffline()
                || entry.isEverywhere()
                || entry.platforms.contains(Platform.LINUX_X86_64)) {
            throw repositories.missing(node.coordinates(), node.repository()).exception();
        }
        reporter.warn("`" + node.coordinates() + "` is not published, so "
                + String.join(
                        " and ", entry.platforms.stream().map(Platform::id).toList()) + " will run without it");
        draft.drop(entry);
    }

    /** One failing repository is one problem, however many libraries it holds up. */
    private void note(Diagnostic problem) {
        problems.putIfAbsent(problem.message(), problem);
    }
}
