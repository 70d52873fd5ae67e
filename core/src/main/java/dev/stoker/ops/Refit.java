package dev.stoker.ops;

import dev.stoker.linkage.Candidates;
import dev.stoker.linkage.Refusal;
import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Releases;
import dev.stoker.maven.Repositories;
import dev.stoker.plan.Choices;
import dev.stoker.project.Dependency;
import dev.stoker.project.Manifest;
import dev.stoker.project.ManifestEditor;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.Requirement;
import dev.stoker.project.Scope;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.StokerException;
import dev.stoker.runtime.SparkRuntime;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves a pipeline to another runtime in an unsaved manifest, with libraries that fit there. No other pipeline changes. */
final class Refit {
    private static final int MOST_TRIED = 8;

    final ManifestEditor manifest;

    /** By name, the entries that changed, as they were. */
    final Map<String, String> replaced = new LinkedHashMap<>();

    private final Workspace workspace;
    private final String name;
    private final Choices choices;
    private final Linking.Compiler compiler;

    /** What came of the manifest as it stands: a side, or else why there is none. */
    private record Attempt(
            @Nullable Side side,
            @Nullable Refusal problem,
            @Nullable StokerException failure) {}

    Refit(Workspace workspace, String name, Choices choices, Linking.Compiler compiler) throws IOException {
        this(workspace, name, choices, compiler, Manifest.text(workspace.root()));
    }

    Refit(Workspace workspace, String name, Choices choices, Linking.Compiler compiler, String text) {
        this.workspace = workspace;
        this.name = name;
        this.choices = choices;
        this.compiler = compiler;
        this.manifest = new ManifestEditor(workspace.root(), text);
    }

    /** The pipeline as the manifest now has it. */
    Side side() throws IOException {
        Project project = workspace.ownFiles().addTo(manifest.project());
        return new Side(
                workspace,
                project,
                workspace.silent().environments().resolve(project, Set.of()),
                name,
                choices,
                compiler);
    }

    /**
     * The side has errors if no libraries were found that make it link.
     *
     * @throws StokerException if none were found that resolve
     */
    Side to(SparkRuntime runtime) throws IOException {
        Project before = manifest.project();
        SparkRuntime former = workspace.runtimeOf(before.pipeline(name));
        if (former.id().equals(runtime.id())) {
            return side();
        }
        for (Dependency dependency : before.dependenciesOf(before.pipeline(name))) {
            follow(dependency, former, runtime);
        }
        for (Dependency dependency : before.devDependencies()) {
            String source = following(dependency, former, runtime);
            if (changesNothing(dependency, source)) {
                manifest.put(Scope.DEV, dependency.withSource(source));
            }
        }
        manifest.setKey(name, "runtime", runtime.id());
        Attempt attempt = attempt();
        for (int rounds = 2 * dependencies().size(); rounds > 0 && blamed(attempt) != null; rounds--) {
            Attempt better = replace(attempt, runtime);
            if (better == null) {
                break;
            }
            attempt = better;
        }
        if (attempt.side == null) {
            throw Objects.requireNonNull(attempt.failure);
        }
        return attempt.side;
    }

    /** The entries that changed, in words. */
    List<String> changes() {
        return dependencies().stream()
                .filter(now -> !replaced.getOrDefault(now.name(), now.source()).equals(now.source()))
                .map(now -> "`" + now.name() + "`: " + replaced.get(now.name()) + " becomes " + now.source())
                .toList();
    }

    private void follow(Dependency dependency, SparkRuntime former, SparkRuntime runtime) {
        String source = following(dependency, former, runtime);
        if (!source.equals(dependency.source())) {
            put(dependency.name(), source);
        }
    }

    /** With placeholders where it spells out a version of the former runtime's. */
    private static String following(Dependency dependency, SparkRuntime former, SparkRuntime runtime) {
        if (dependency.type() != Dependency.Type.MAVEN) {
            return dependency.source();
        }
        Coordinates typed = Coordinates.parse(dependency.source());
        String artifact = former.scalaBinary().equals(runtime.scalaBinary())
                ? typed.artifact()
                : typed.artifact().replaceFirst("_" + former.scalaBinary() + "$", "_{scala}");
        String version = typed.group().equals("org.apache.spark")
                        && typed.version().matches("[2-9]\\..*")
                ? "{spark}"
                : typed.group().equals("org.apache.hadoop") && typed.version().equals(former.hadoop())
                        ? "{hadoop}"
                        : typed.version();
        return new Coordinates(typed.group(), artifact, version, typed.classifier()).toString();
    }

    /** A project's entry that other pipelines would see changed stays, and this one gets its own of that name. */
    void put(String entry, String source) {
        Project project = manifest.project();
        for (Dependency dependency : dependencies()) {
            if (dependency.name().equals(entry)) {
                replaced.putIfAbsent(entry, dependency.source());
                boolean shared = !project.pipeline(name).dependencies().contains(dependency)
                        && changesNothing(dependency, source);
                manifest.put(shared ? Scope.PROJECT : Scope.of(name), dependency.withSource(source));
            }
        }
    }

    private boolean changesNothing(Dependency dependency, String source) {
        for (Pipeline other : manifest.project().pipelines().values()) {
            SparkRuntime runtime = workspace.runtimeOf(other);
            if (!other.name().equals(name) && !runtime.fill(source).equals(runtime.fill(dependency.source()))) {
                return false;
            }
        }
        return true;
    }

    /** The first other coordinates of the library at fault with which it is no longer at fault. */
    private @Nullable Attempt replace(Attempt attempt, SparkRuntime runtime) throws IOException {
        Dependency blamed = blamed(attempt);
        if (blamed == null || attempt.problem == null) {
            return null;
        }
        Repositories repositories = new Repositories(
                workspace.cache(),
                manifest.project().repositories(),
                workspace.policy().offline());
        List<Coordinates> candidates = Candidates.of(
                Coordinates.parse(runtime.fill(blamed.source())),
                attempt.problem,
                runtime,
                library -> Releases.of(library, repositories, blamed.repository()));
        for (Coordinates candidate : candidates.subList(0, Math.min(candidates.size(), MOST_TRIED))) {
            workspace.reporter().status("Trying", candidate.toString());
            put(blamed.name(), candidate.toString().replace("_" + runtime.scalaBinary() + ":", "_{scala}:"));
            matchWheel(candidate);
            Attempt next = attempt();
            Dependency still = blamed(next);
            if (still == null ? next.side != null : !still.name().equals(blamed.name())) {
                return next;
            }
        }
        put(blamed.name(), blamed.source());
        return null;
    }

    /** Delta Lake's wheel and jar are two halves of one release. */
    private void matchWheel(Coordinates jar) {
        for (Dependency wheel : jar.group().equals("io.delta") ? dependencies() : List.<Dependency>of()) {
            if (wheel.type() == Dependency.Type.PYPI
                    && Requirement.of(wheel).key().equals("delta-spark")) {
                put(
                        wheel.name(),
                        Requirement.of(wheel).withVersions("==" + jar.version()).toString());
            }
        }
    }

    private Attempt attempt() throws IOException {
        try {
            Side side = side();
            return new Attempt(
                    side,
                    side.linked.refusals().isEmpty()
                            ? null
                            : side.linked.refusals().get(0),
                    null);
        } catch (StokerException failure) {
            if (failure.status() == ExitStatus.OUTSIDE) {
                throw failure;
            }
            Diagnostic first = failure.diagnostics().get(0);
            boolean ofDelta = first.toString().contains("delta-spark");
            List<String> names = dependencies().stream()
                    .filter(each -> each.type() == Dependency.Type.MAVEN)
                    .filter(each -> each.location().equals(first.location())
                            || (ofDelta && each.source().startsWith("io.delta:")))
                    .map(Dependency::name)
                    .toList();
            return new Attempt(null, new Refusal(first, names, ""), failure);
        }
    }

    private @Nullable Dependency blamed(Attempt attempt) {
        for (String entry : attempt.problem == null ? List.<String>of() : attempt.problem.dependencies()) {
            for (Dependency dependency : dependencies()) {
                if (dependency.name().equals(entry) && dependency.type() == Dependency.Type.MAVEN) {
                    return dependency;
                }
            }
        }
        return null;
    }

    private List<Dependency> dependencies() {
        Project project = manifest.project();
        return project.dependenciesOf(project.pipeline(name));
    }
}
