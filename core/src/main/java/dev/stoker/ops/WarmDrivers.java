package dev.stoker.ops;

import dev.stoker.launch.Drivers;
import dev.stoker.launch.Jvm;
import dev.stoker.launch.WarmDriver;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Plan;
import dev.stoker.plan.Planner;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.FileStamp;
import dev.stoker.protocol.StokerException;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Environments;
import dev.stoker.resolve.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows, stops and restarts warm drivers: the project's, or with {@code all} every one of the user's. */
public final class WarmDrivers {
    private static final String NOT_SYNCED = "the manifest has changed since the last `stoker sync`";

    private final Workspace workspace;
    private final Choices choices;
    private final Drivers drivers;

    /** What {@link #locked} and {@link #differences} hold for: the project, and the stamps of its lock and local jars. */
    private List<Object> basis = List.of();

    private @Nullable Lock locked;

    /** By a driver's process and pipelines. Checking the lock costs as much as all pipelines' libraries together. */
    private final Map<String, Optional<String>> differences = new HashMap<>();

    public WarmDrivers(Workspace workspace, Choices choices) throws IOException {
        this.workspace = workspace;
        this.choices = choices;
        this.drivers = workspace.drivers();
    }

    /** {@code difference} says how it differs from what its pipelines now need, if it does. */
    public record Status(
            WarmDriver driver, boolean busy, @Nullable String difference) {}

    /** Asked again, it compares only the drivers that are new, unless the project has changed. */
    public synchronized List<Status> status(boolean all) throws IOException {
        List<Drivers.Listed> running = listed(all);
        Project project = all || running.isEmpty() ? null : current();
        List<Status> found = new ArrayList<>();
        for (Drivers.Listed listed : running) {
            found.add(new Status(listed.driver(), listed.busy(), all ? null : difference(project, listed.driver())));
        }
        return found;
    }

    /** Returns the pipelines that the stopped drivers had served. {@code force} also stops those that are busy. */
    public Set<String> stop(boolean all, boolean force) throws IOException {
        Set<String> served = new LinkedHashSet<>();
        for (Drivers.Listed listed : listed(all)) {
            WarmDriver driver = listed.driver();
            if (drivers.stop(driver, force)) {
                served.addAll(driver.pipelines());
                workspace.reporter().status("Stopped", "driver " + driver.pid());
            } else {
                workspace.reporter().warn("driver " + driver.pid() + " is busy and goes on; --force stops its run too");
            }
        }
        return served;
    }

    /** Starts drivers for the pipelines that had one or, if none had, for the first. */
    public void restart(boolean force) throws IOException {
        Project project = workspace.project();
        boolean hadNone = listed(false).isEmpty();
        Set<String> served = stop(false, force);
        if (hadNone) {
            project.pipelines().keySet().stream().limit(1).forEach(served::add);
        }
        served.retainAll(project.pipelines().keySet());
        for (String name : served) {
            drivers.warm(jvm(project, project.pipeline(name), workspace.environments()), name)
                    .close();
            workspace.reporter().status("Started", "a driver for " + name);
        }
    }

    private List<Drivers.Listed> listed(boolean all) throws IOException {
        Path root = all ? null : workspace.root();
        return drivers.list().stream()
                .filter(listed -> root == null || listed.driver().root().equals(root))
                .toList();
    }

    /** The project, or null if it cannot be read. What was found for another state of it is forgotten. */
    private @Nullable Project current() throws IOException {
        Project project;
        try {
            project = workspace.project();
        } catch (StokerException broken) {
            return null;
        }
        List<Object> now =
                new ArrayList<>(List.of(project, FileStamp.read(project.root().resolve(Lock.FILE))));
        for (List<Dependency> scope : project.scopes().values()) {
            for (Dependency dependency : scope) {
                if (dependency.type() == Dependency.Type.JAR) {
                    now.add(FileStamp.read(project.root().resolve(dependency.source())));
                }
            }
        }
        if (!now.equals(basis)) {
            basis = now;
            locked = null;
            differences.clear();
        }
        return project;
    }

    private @Nullable String difference(@Nullable Project project, WarmDriver driver) throws IOException {
        if (project == null) {
            return NOT_SYNCED;
        }
        String key = driver.pid() + " " + driver.pipelines();
        Optional<String> known = differences.get(key);
        if (known == null) {
            try {
                known = compare(project, driver);
            } catch (StokerException notSynced) {
                // It is not remembered, since `sync` may end it by filling the cache alone.
                return NOT_SYNCED;
            }
            differences.put(key, known);
        }
        return known.orElse(null);
    }

    /** Looks only: it neither fetches nor writes the lock. */
    private Optional<String> compare(Project project, WarmDriver driver) throws IOException {
        Environments lookOnly = new Environments(workspace.cache(), new Policy(true, true), workspace.reporter());
        for (String name : driver.pipelines()) {
            Pipeline pipeline = project.pipelines().get(name);
            Jvm wanted = pipeline == null ? null : jvm(project, pipeline, lookOnly);
            if (wanted != null && driver.isOutdatedBy(wanted)) {
                return Optional.of(driver.difference(wanted));
            }
        }
        return Optional.empty();
    }

    private Jvm jvm(Project project, Pipeline pipeline, Environments environments) throws IOException {
        locked = locked != null ? locked : environments.lock(project);
        Environment environment = environments.environment(project, locked, pipeline, workspace.runtimeOf(pipeline));
        Plan plan = new Planner(project, choices, workspace.variables()).plan(pipeline);
        return workspace.jvm(project, plan, new Linking(workspace, project, plan, environment).expected());
    }
}
