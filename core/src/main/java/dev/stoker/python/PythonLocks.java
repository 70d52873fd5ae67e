package dev.stoker.python;

import dev.stoker.maven.Platform;
import dev.stoker.project.Dependency;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.project.PythonLock.Pin;
import dev.stoker.project.Requirement;
import dev.stoker.protocol.StokerException;
import dev.stoker.report.Reporter;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Keeps the Python part of a project's lock, and installs it. While nothing has changed it starts no process. */
public final class PythonLocks {
    /** Before a package's {@link Requirement#key}, in a set of libraries that are released from their versions. */
    public static final String RELEASED = "pypi:";

    private final Project project;
    private final Brought brought;
    private final Catalog catalog;
    private final Shelf shelf;
    private final Uv uv;

    public PythonLocks(
            Project project, Brought brought, Catalog catalog, Cache cache, boolean offline, Reporter reporter) {
        this.project = project;
        this.brought = brought;
        this.catalog = catalog;
        this.shelf = new Shelf(cache, reporter);
        this.uv = new Uv(shelf, project.root(), offline);
    }

    /** One sentence for each way in which these differ from the manifest. */
    public List<String> differences(List<PythonLock> locks) {
        Map<String, PythonLock> byUser = byUser(locks);
        List<String> differences = new ArrayList<>();
        for (Wish wish : Wish.allOf(project, brought, catalog)) {
            PythonLock lock = byUser.remove(wish.user());
            if (lock == null) {
                differences.add(wish.user() + ": its Python packages are not in the lock");
            } else if (!wish.within(locks).isAnsweredBy(lock)) {
                differences.add(wish.user() + ": the Python requirements are "
                        + wish.requests().values() + " on " + wish.runtime() + ", but locked as "
                        + lock.requests().values() + " on " + lock.runtime());
            }
        }
        for (String user : byUser.keySet()) {
            differences.add(user + ": no longer needs Python packages");
        }
        return differences;
    }

    /** What the manifest asks for. Every package keeps its version if it still can, unless it is {@code released}. */
    public List<PythonLock> resolve(List<PythonLock> earlier, Set<String> released) throws IOException {
        List<PythonLock> locks = new ArrayList<>();
        for (Wish whole : Wish.allOf(project, brought, catalog)) {
            Wish reached = whole.within(earlier);
            try {
                add(whole, earlier, released, locks);
            } catch (StokerException outOfReach) {
                if (reached.equals(whole)) {
                    throw outOfReach;
                }
                shelf.reporter().status("Skipping", "the unvalidated Python requirements of " + whole.user());
                add(reached, earlier, released, locks);
            }
        }
        return List.copyOf(locks);
    }

    private void add(Wish wish, List<PythonLock> earlier, Set<String> released, List<PythonLock> locks)
            throws IOException {
        PythonLock lock = wish.answerIn(locks);
        int place = lock == null ? locks.size() : locks.indexOf(lock);
        List<String> users = new ArrayList<>();
        if (lock == null) {
            lock = answer(wish, earlier, released, locks);
        } else {
            users.addAll(locks.remove(place).usedBy());
        }
        users.add(wish.user());
        locks.add(place, new PythonLock(lock.runtime(), users, lock.oldestPython(), lock.requests(), lock.pins()));
    }

    private PythonLock answer(Wish wish, List<PythonLock> earlier, Set<String> released, List<PythonLock> fresh)
            throws IOException {
        PythonLock same = wish.answerIn(earlier);
        if (same != null && same.pins().stream().noneMatch(pin -> released.contains(RELEASED + pin.name()))) {
            return same;
        }
        // Tests run with the versions of their pipeline, and a new pipeline starts from those of the others.
        PythonLock nearest = byUser(fresh).get(wish.user().replace("tests of ", "pipeline "));
        PythonLock own = byUser(earlier).get(wish.user());
        List<Pin> kept = new ArrayList<>();
        for (PythonLock lock : nearest != null || own != null ? present(nearest, own) : earlier) {
            Set<String> taken = new TreeSet<>(kept.stream().map(Pin::name).toList());
            lock.pins().stream()
                    .filter(pin -> !taken.contains(pin.name()))
                    .filter(pin -> lock.equals(nearest) || !released.contains(RELEASED + pin.name()))
                    .forEach(kept::add);
        }
        shelf.reporter().status("Resolving", "the Python packages of " + wish.user());
        try (Solver solver = new Solver(uv, project, shelf)) {
            SparkRuntime runtime = wish.runtime();
            return solver.solve(
                    wish,
                    pyspark(runtime, earlier, solver),
                    kept,
                    Support.oldestPython(runtime),
                    runtime.newestPython());
        }
    }

    private static List<PythonLock> present(@Nullable PythonLock first, @Nullable PythonLock second) {
        List<PythonLock> locks = new ArrayList<>();
        if (first != null) {
            locks.add(first);
        }
        if (second != null) {
            locks.add(second);
        }
        return locks;
    }

    private Pin pyspark(SparkRuntime runtime, List<PythonLock> earlier, Solver solver) throws IOException {
        for (PythonLock lock : earlier) {
            if (lock.runtime().equals(runtime.id())) {
                return Installer.pyspark(lock);
            }
        }
        Pin pin = solver.pyspark(runtime);
        if (!pin.version().equals(runtime.spark())) {
            shelf.reporter().warn("the index has no PySpark " + runtime.spark() + ", so " + pin.version() + " is used");
        }
        return pin;
    }

    private static Map<String, PythonLock> byUser(List<PythonLock> locks) {
        Map<String, PythonLock> byUser = new TreeMap<>();
        for (PythonLock lock : locks) {
            for (String user : lock.usedBy()) {
                byUser.put(user, lock);
            }
        }
        return byUser;
    }

    /** A pipeline's packages. If the lock does not cover the runtime they are resolved for it, and the lock stays. */
    public PythonLock of(Pipeline pipeline, SparkRuntime runtime, List<PythonLock> locks) throws IOException {
        return answer(Wish.of(project, brought, pipeline, runtime).within(locks), locks, Set.of(), List.of());
    }

    /** The folder of packages that a node on {@code platform} needs in place of those of {@code here}. */
    public Path sitePackages(PythonLock lock, VirtualEnvironment here, Platform platform) throws IOException {
        return platform == Platform.current()
                ? here.sitePackages()
                : new Installer(uv, shelf, project, lock, catalog.get(lock.runtime(), null)).installFor(here, platform);
    }

    /** The environment with these packages, which is made if need be. */
    public VirtualEnvironment install(PythonLock lock) throws IOException {
        return new Installer(uv, shelf, project, lock, catalog.get(lock.runtime(), null)).install();
    }

    /** The versions that an entry has, in all the sets that it is part of. */
    public Set<String> versionsOf(Dependency dependency, List<PythonLock> locks) {
        Set<String> versions = new TreeSet<>(Support::compare);
        for (Wish wish : Wish.allOf(project, brought, catalog)) {
            PythonLock lock = wish.within(locks).answerIn(locks);
            if (lock != null && wish.dependencies().contains(dependency)) {
                versions.addAll(lock.versionsOf(Requirement.of(dependency).key()));
            }
        }
        return versions;
    }

    /**
     * For those of these entries that have one, a newer version that fits the runtime, this machine's Python and the
     * other requirements. An exact version may move; a range is kept to.
     */
    public Map<Dependency, String> updates(List<Dependency> entries, List<PythonLock> locks) throws IOException {
        Map<Dependency, String> newest = new HashMap<>();
        Set<String> seen = new TreeSet<>();
        for (Wish whole : Wish.allOf(project, brought, catalog)) {
            Wish wish = whole.within(locks);
            List<Dependency> moving =
                    wish.dependencies().stream().filter(entries::contains).toList();
            if (!moving.isEmpty() && seen.add(wish.runtime() + " " + wish.dependencies())) {
                PythonLock best = newestOf(wish, moving, locks);
                for (Dependency entry : moving) {
                    for (String version : best.versionsOf(Requirement.of(entry).key())) {
                        newest.merge(entry, version, (one, other) -> Support.compare(one, other) < 0 ? one : other);
                    }
                }
            }
        }
        newest.entrySet().removeIf(update -> {
            Requirement typed = Requirement.of(update.getKey());
            Set<String> present =
                    typed.isExact() ? Set.of(typed.versions().substring(2)) : versionsOf(update.getKey(), locks);
            return present.contains(update.getValue())
                    || present.stream().noneMatch(version -> Support.compare(version, update.getValue()) < 0);
        });
        return newest;
    }

    private PythonLock newestOf(Wish wish, List<Dependency> moving, List<PythonLock> locks) throws IOException {
        List<Dependency> loosened = new ArrayList<>();
        for (Dependency dependency : wish.dependencies()) {
            Requirement typed = Requirement.of(dependency);
            loosened.add(
                    moving.contains(dependency) && typed.isExact()
                            ? dependency.withSource(
                                    typed.withVersions(">=" + typed.versions().replaceAll("^=+|\\+.*", ""))
                                            .toString())
                            : dependency);
        }
        SparkRuntime runtime = wish.runtime();
        PythonLock present = wish.answerIn(locks);
        String oldest = present == null ? Support.oldestPython(runtime) : present.oldestPython();
        String python = Installer.versionOf(Installer.interpreter(uv, oldest, runtime), project.root());
        String line = "3." + Support.minor(python);
        try (Solver solver = new Solver(uv, project, shelf)) {
            return solver.solve(wish.with(loosened), pyspark(runtime, locks, solver), List.of(), line, line);
        }
    }
}
