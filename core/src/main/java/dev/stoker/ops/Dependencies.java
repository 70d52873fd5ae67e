package dev.stoker.ops;

import dev.stoker.maven.Coordinates;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.LockFile;
import dev.stoker.project.Project;
import dev.stoker.project.Scope;
import dev.stoker.protocol.StokerException;
import dev.stoker.python.PythonLocks;
import dev.stoker.store.Tasks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Lists the manifest's dependencies. It writes nothing, and answers even when some do not resolve. */
public final class Dependencies {
    private Dependencies() {}

    /**
     * One entry.
     *
     * @param version as it is locked or else as it is written; empty for a jar
     * @param update a newer version that fits the runtime
     */
    public record Listed(
            Scope scope,
            Dependency dependency,
            String version,
            @Nullable String update) {}

    /** Those that reach one pipeline, or with null all. */
    public static List<Listed> list(Workspace workspace, @Nullable String pipeline) throws IOException {
        Project project = workspace.project();
        List<Dependency> reaching = pipeline == null ? null : project.dependenciesOf(project.pipeline(pipeline));
        List<Edit.Entry> entries = Edit.entries(project).stream()
                .filter(entry -> reaching == null || reaching.contains(entry.dependency()))
                .toList();
        Lock lock = Objects.requireNonNullElse(LockFile.read(project.root()), Lock.EMPTY);
        Versions versions = new Versions(workspace, project);
        Tasks<Optional<String>> updates = new Tasks<>();
        for (Edit.Entry entry : entries) {
            updates.start(entry.toString(), update(entry, versions, lock));
        }
        PythonLocks python = workspace.environments().python(project, lock);
        Map<Dependency, String> newerPackages = Map.of();
        try {
            newerPackages =
                    python.updates(entries.stream().map(Edit.Entry::dependency).toList(), lock.python());
        } catch (StokerException failure) {
            workspace
                    .reporter()
                    .warn("cannot look for updates of Python packages: "
                            + failure.diagnostics().get(0).message());
        }
        List<Listed> listed = new ArrayList<>();
        for (Edit.Entry entry : entries) {
            Dependency dependency = entry.dependency();
            if (dependency.type() == Dependency.Type.PYPI) {
                String locked = String.join(", ", python.versionsOf(dependency, lock.python()));
                listed.add(new Listed(entry.scope(), dependency, locked, newerPackages.get(dependency)));
                continue;
            }
            String update = null;
            try {
                update = updates.get(entry.toString(), update(entry, versions, lock))
                        .orElse(null);
            } catch (StokerException failure) {
                workspace
                        .reporter()
                        .warn("cannot look for updates of `"
                                + entry.dependency().name() + "`: "
                                + failure.diagnostics().get(0).message());
            }
            listed.add(new Listed(
                    entry.scope(), entry.dependency(), String.join(", ", versionsOf(entry, versions, lock)), update));
        }
        return listed;
    }

    private static Callable<Optional<String>> update(Edit.Entry entry, Versions versions, Lock lock) {
        return () -> {
            Dependency dependency = entry.dependency();
            if (!dependency.type().hasCoordinates() || dependency.mayBeOutOfReach()) {
                return Optional.empty();
            }
            Coordinates written = Coordinates.parse(dependency.source());
            Coordinates present = written.isRange()
                    ? written.withVersion(
                            versionsOf(entry, versions, lock).iterator().next())
                    : written;
            return Optional.ofNullable(
                    present.isRange()
                            ? null
                            : versions.newest(dependency.withSource(present.toString()), entry.scope()));
        };
    }

    /** One for each runtime that it reaches. */
    private static Set<String> versionsOf(Edit.Entry entry, Versions versions, Lock lock) {
        Set<String> found = new LinkedHashSet<>();
        if (entry.dependency().type().hasCoordinates()) {
            versions.runtimes(entry.scope()).forEach(runtime -> {
                String asked = runtime.fill(entry.dependency().source());
                found.add(Coordinates.parse(lockedAs(asked, lock)).version());
            });
        }
        return found;
    }

    private static String lockedAs(String asked, Lock lock) {
        for (Lock.Resolution resolution : lock.resolutions()) {
            for (Lock.Root root : resolution.roots()) {
                Lock.Provided provided = root.provided();
                if ((root.request() + " ").startsWith(asked + " ")) {
                    return provided != null ? provided.by() : Objects.requireNonNull(root.library());
                }
            }
        }
        return asked;
    }
}
