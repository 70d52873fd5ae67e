package dev.stoker.ops;

import dev.stoker.project.Lock;
import dev.stoker.project.Project;
import dev.stoker.resolve.Environments;
import java.io.IOException;
import java.util.Set;

/** Brings the lock up to date with the manifest, and the cache with the lock. */
public final class Sync {
    private Sync() {}

    /** It also tries again to reach the dependencies that the lock had to leave out. */
    public static void lock(Workspace workspace) throws IOException {
        Project project = workspace.project();
        Environments environments = workspace.environments();
        boolean mayLack = Edit.entries(project).stream()
                .anyMatch(entry -> entry.dependency().mayBeOutOfReach());
        if (mayLack && !workspace.policy().locked()) {
            environments.save(project, environments.resolve(project, Set.of()));
        } else {
            environments.lock(project);
        }
    }

    public static void fetch(Workspace workspace) throws IOException {
        Project project = workspace.project();
        Environments environments = workspace.environments();
        Lock lock = environments.lock(project);
        environments.sync(project, lock);
        Tests.fetchTools(workspace, project, lock);
    }
}
