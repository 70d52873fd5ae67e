package dev.stoker.ops;

import dev.stoker.launch.Compilers;
import dev.stoker.linkage.Candidates;
import dev.stoker.linkage.Refusal;
import dev.stoker.linkage.Stored;
import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Releases;
import dev.stoker.maven.Repositories;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.StokerException;
import dev.stoker.resolve.Environment;
import dev.stoker.store.Aside;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Looks for coordinates that end a refusal, by checking the pipeline with them. It never changes the lock. */
final class Alternatives {
    private static final int MOST_TRIED = 5;
    /** No further candidate is started after this. */
    private static final Duration PATIENCE = Duration.ofSeconds(45);
    /** New releases appear, and code changes. */
    private static final Duration REMEMBERED = Duration.ofDays(1);

    private final Workspace workspace;
    private final Project project;
    private final Linking linking;
    private final Environment environment;
    private final long deadline = System.nanoTime() + PATIENCE.toNanos();

    Alternatives(Workspace workspace, Project project, Linking linking) {
        this.workspace = workspace;
        this.project = project;
        this.linking = linking;
        this.environment = linking.base.published();
    }

    Diagnostic advise(Refusal refusal) throws IOException {
        for (Dependency dependency : project.dependenciesOf(linking.plan.pipeline())) {
            for (Lock.Root root : environment.dependencies()) {
                String library = root.library();
                if (library != null
                        && dependency.type().hasCoordinates()
                        && root.name().equals(dependency.name())
                        && refusal.dependencies().contains(root.name())) {
                    String fitting = remembered(refusal, dependency, Coordinates.parse(library));
                    if (!fitting.isEmpty()) {
                        return refusal.diagnostic()
                                .hint("`" + fitting + "` passes this check: " + dependency.name() + " = { "
                                        + dependency.type().id() + " = \"" + fitting + "\" }");
                    }
                }
            }
        }
        return refusal.diagnostic();
    }

    private String remembered(Refusal refusal, Dependency dependency, Coordinates current) throws IOException {
        Path file = Stored.in(workspace.cache(), "alternatives")
                .resolve(Stored.key(linking.base.key()
                        + project.root()
                        + current
                        + refusal.diagnostic().message()));
        if (file.toFile().lastModified() > System.currentTimeMillis() - REMEMBERED.toMillis()) {
            return Files.readString(file);
        }
        try {
            Repositories repositories = new Repositories(
                    workspace.cache(),
                    project.repositories(),
                    workspace.policy().offline());
            if (repositories.isOffline()) {
                return "";
            }
            List<Coordinates> candidates = Candidates.of(
                    current,
                    refusal,
                    environment.runtime(),
                    library -> Releases.of(library, repositories, dependency.repository()));
            String fitting = firstThatFits(candidates, dependency);
            Aside.write(file, fitting.getBytes(StandardCharsets.UTF_8));
            return fitting;
        } catch (StokerException unreachable) {
            // The refusal is what the user needs to hear, with or without this advice.
            return "";
        }
    }

    private String firstThatFits(List<Coordinates> candidates, Dependency dependency) throws IOException {
        for (Coordinates candidate : candidates.subList(0, Math.min(candidates.size(), MOST_TRIED))) {
            if (System.nanoTime() - deadline > 0) {
                break;
            }
            workspace.reporter().status("Trying", candidate.toString());
            try {
                if (fits(candidate, dependency)) {
                    return candidate.toString();
                }
            } catch (StokerException unusable) {
                if (unusable.status() == ExitStatus.OUTSIDE) {
                    throw unusable;
                }
            }
        }
        return "";
    }

    /** Another dependency's refusal does not count against it. */
    private boolean fits(Coordinates candidate, Dependency dependency) throws IOException {
        Pipeline pipeline = linking.plan.pipeline();
        Dependency other = dependency.withSource(candidate.toString());
        Workspace silent = workspace.silent();
        Environment changed =
                silent.environments().environment(project, Lock.EMPTY, pipeline.with(other), environment.runtime());
        try (Compilers compiler = workspace.compilers()) {
            return new Linking(silent, project, linking.plan, changed, "candidate")
                    .link(compiler::compile).refusals().stream()
                            .noneMatch(left -> left.dependencies().isEmpty()
                                    || left.dependencies().contains(dependency.name()));
        }
    }
}
