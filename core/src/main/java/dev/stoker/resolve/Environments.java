package dev.stoker.resolve;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.maven.Platform;
import dev.stoker.maven.Repositories;
import dev.stoker.project.Addresses;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.LockError;
import dev.stoker.project.LockFile;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.python.PythonLocks;
import dev.stoker.report.Reporter;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkHome;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import dev.stoker.store.Tasks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Locks a project and fetches what it runs with. While the lock is up to date and the cache is full, it makes no
 * request, hashes nothing and loads no class of Maven's.
 */
public final class Environments {
    private static final int MOST_LISTED = 3;

    private final Catalog catalog;
    private final Cache cache;
    private final Policy policy;
    private final Reporter reporter;
    private final Follower follower;

    /** The runtimes that were found whole, which a project of many pipelines need not look at for each. */
    private final Set<String> whole = new HashSet<>();

    /** Files that are made from the lock. */
    public interface Follower {
        /** Works out what to write, so that a failure comes before anything has changed. */
        Writing prepare(Project project, Lock lock) throws IOException;
    }

    /** Writes files whose content is settled. */
    public interface Writing {
        void perform() throws IOException;
    }

    /** With no files that follow the lock. */
    public Environments(Cache cache, Policy policy, Reporter reporter) {
        this(cache, policy, reporter, (project, lock) -> () -> {});
    }

    public Environments(Cache cache, Policy policy, Reporter reporter, Follower follower) {
        this(Catalog.of(cache), cache, policy, reporter, follower);
    }

    Environments(Catalog catalog, Cache cache, Policy policy, Reporter reporter, Follower follower) {
        this.follower = follower;
        this.catalog = catalog;
        this.cache = cache;
        this.policy = policy;
        this.reporter = reporter;
    }

    /** The runtime's Spark home, which is fetched if need be. */
    public Path home(SparkRuntime runtime) throws IOException {
        return home(runtime, Map.of());
    }

    public boolean isInstalled(SparkRuntime runtime) {
        return new SparkHome(cache, runtime).missing().isEmpty();
    }

    /** The project's lock, brought up to date. Whatever the manifest still allows keeps its locked version. */
    public Lock lock(Project project) throws IOException {
        Lock earlier = LockFile.read(project.root());
        if (earlier != null) {
            List<Demand> demands = demands(project, requestsIn(earlier));
            List<String> differences = new ArrayList<>(
                    Staleness.differences(earlier, demands, LocalJars.add(cache, project.root(), demands)));
            differences.addAll(python(project, earlier).differences(earlier.python()));
            if (!LegacySettings.allOf(project, earlier, catalog).equals(earlier.legacy())) {
                differences.add("`behave-like` has changed");
            }
            if (differences.isEmpty()) {
                follower.prepare(project, earlier).perform();
                return earlier;
            } else if (policy.locked()) {
                throw refusal(LockError.LOCK_STALE, "the lock is out of date", differences)
                        .exception();
            }
            warnOfChangedRuntimes(earlier, demands);
        } else if (policy.locked()) {
            throw refusal(LockError.LOCK_MISSING, "there is no lock", List.of()).exception();
        }
        Lock lock = resolve(project, Set.of());
        save(project, lock);
        return lock;
    }

    /**
     * The lock that a project would have, without writing it. Dependencies that were out of reach are tried again.
     *
     * @param released {@code group:artifact} of libraries whose ranges and snapshots are not held to the locked version,
     *     and packages as {@link PythonLocks#RELEASED} names them
     */
    public Lock resolve(Project project, Set<String> released) throws IOException {
        Lock stored = Objects.requireNonNullElse(LockFile.read(project.root()), Lock.EMPTY);
        Lock earlier = released.isEmpty() ? stored : Releasing.release(stored, released);
        Set<String> reached = requestsIn(stored);
        Set<String> tried = new HashSet<>(reached);
        for (Demand demand : Demand.allOf(project, catalog)) {
            for (Dependency dependency : demand.dependencies()) {
                if (dependency.mayBeOutOfReach()
                        && tried.add(demand.request(dependency))
                        && canReach(project, demand, dependency)) {
                    reached.add(demand.request(dependency));
                }
            }
        }
        List<Demand> demands = demands(project, reached);
        Lock jars = resolver(project, earlier).lock(demands, LocalJars.add(cache, project.root(), demands));
        return jars.with(python(project, jars).resolve(stored.python(), released))
                .withLegacy(LegacySettings.allOf(project, stored, catalog));
    }

    /** {@code lock} says what the packages of hubs require. */
    public PythonLocks python(Project project, Lock lock) {
        return new PythonLocks(project, new HubEntries(lock), catalog, cache, policy.offline(), reporter);
    }

    /** Writes the lock, if its bytes change, and the files that follow it. */
    public void save(Project project, Lock lock) throws IOException {
        save(project, lock, () -> {});
    }

    /** {@code first} is written ahead of the lock, once it is known that all can be. */
    public void save(Project project, Lock lock, Writing first) throws IOException {
        Writing last = follower.prepare(project, lock);
        first.perform();
        Path file = project.root().resolve(Lock.FILE);
        byte[] bytes = LockFile.bytes(lock);
        if (!Files.exists(file) || !Arrays.equals(bytes, Files.readAllBytes(file))) {
            Aside.write(file, bytes);
        }
        last.perform();
    }

    private boolean canReach(Project project, Demand demand, Dependency dependency) throws IOException {
        List<Demand> alone =
                List.of(new Demand(demand.runtime(), List.of(dependency), List.of("`" + dependency.name() + "`")));
        try {
            resolver(project, Lock.EMPTY).lock(alone, LocalJars.add(cache, project.root(), alone));
            return true;
        } catch (StokerException outOfReach) {
            reporter.status(
                    "Skipping",
                    "`" + dependency.name() + "`: "
                            + outOfReach.diagnostics().get(0).message());
            return false;
        }
    }

    private List<Demand> demands(Project project, Set<String> reached) {
        List<Demand> demands = new ArrayList<>();
        for (Demand demand : Demand.allOf(project, catalog)) {
            demands.add(demand.within(reached));
        }
        return demands;
    }

    private static Set<String> requestsIn(Lock lock) {
        Set<String> requests = new HashSet<>();
        for (Lock.Resolution resolution : lock.resolutions()) {
            requests.addAll(Demand.requestsOf(resolution).values());
        }
        return requests;
    }

    private static Diagnostic refusal(LockError code, String fact, List<String> differences) {
        return new Diagnostic(
                code,
                fact + ", and --locked forbids writing it",
                new Location(Lock.FILE, 0),
                differences,
                "run `stoker lock`, and commit " + Lock.FILE);
    }

    private void warnOfChangedRuntimes(Lock earlier, List<Demand> demands) {
        demands.stream()
                .map(Demand::runtime)
                .filter(runtime -> !earlier.runtimes()
                        .getOrDefault(runtime.id(), runtime.digest())
                        .equals(runtime.digest()))
                .map(SparkRuntime::id)
                .distinct()
                .forEach(id -> reporter.warn("runtime " + id + " has other jars than when it was locked"));
    }

    /** Fetches all that the lock names: every runtime, the libraries of tests, and those of every platform. */
    public void sync(Project project, Lock lock) throws IOException {
        fetchLibraries(project, lock, List.copyOf(lock.artifacts().keySet()));
        for (String id : lock.runtimes().keySet()) {
            home(catalog.get(id, new Location(Lock.FILE, 0)), project.repositories());
        }
        PythonLocks python = python(project, lock);
        for (PythonLock packages : lock.python()) {
            python.install(packages);
        }
    }

    /**
     * What a pipeline runs with on this machine. Nothing else is fetched.
     *
     * @param runtime if the lock does not cover it, the dependencies are resolved for it, and the lock stays as it is
     */
    public Environment environment(Project project, Lock lock, Pipeline pipeline, SparkRuntime runtime)
            throws IOException {
        return environment(project, lock, pipeline, runtime, Platform.current());
    }

    /** The same with the native artifacts of any platform. */
    public Environment environment(
            Project project, Lock lock, Pipeline pipeline, SparkRuntime runtime, Platform platform) throws IOException {
        Demand demand = new Demand(runtime, project.dependenciesOf(pipeline), List.of("pipeline " + pipeline.name()));
        return environment(
                project, lock, demand.isSureToBeReached() ? demand : demand.within(requestsIn(lock)), platform);
    }

    /** One dependency on a runtime, as if the project had no other and no lock. */
    public Environment alone(Project project, Dependency dependency, SparkRuntime runtime) throws IOException {
        Demand demand = new Demand(runtime, List.of(dependency), List.of("`" + dependency.name() + "`"));
        return environment(project, Lock.EMPTY, demand, Platform.current());
    }

    private Environment environment(Project project, Lock lock, Demand demand, Platform platform) throws IOException {
        SparkRuntime runtime = demand.runtime();
        Lock answering = lock;
        if (demand.answerIn(lock) == null) {
            List<Demand> demands = List.of(demand);
            answering = resolver(project, lock).lock(demands, LocalJars.add(cache, project.root(), demands));
        }
        Lock.Resolution resolution = Objects.requireNonNull(demand.answerIn(answering));
        ClassPath classPath = new ClassPath(answering, resolution, platform);
        fetchLibraries(project, answering, classPath.names());
        List<Library> libraries = classPath.libraries(cache);
        return new Environment(runtime, home(runtime, project.repositories()), libraries, resolution.roots());
    }

    private Resolver resolver(Project project, Lock earlier) throws IOException {
        return new Resolver(earlier, new Repositories(cache, project.repositories(), policy.offline()), reporter);
    }

    private void fetchLibraries(Project project, Lock lock, List<String> libraries) throws IOException {
        List<Jar> missing = new ArrayList<>();
        Map<String, String> bindings = new HashMap<>();
        for (String library : libraries) {
            Lock.Artifact artifact = Objects.requireNonNull(lock.artifacts().get(library));
            // Local jars were copied in when the lock was checked against them.
            if (library.startsWith(Lock.LOCAL)) {
                continue;
            }
            Jar jar = new Jar(Coordinates.parse(library), artifact.size(), artifact.sha256());
            if (!jar.isIn(cache)) {
                missing.add(jar);
                if (artifact.repository() != null) {
                    bindings.put(library, artifact.repository());
                }
            }
        }
        if (!missing.isEmpty()) {
            fetch("libraries", missing, bindings, project.repositories());
        }
    }

    private Path home(SparkRuntime runtime, Map<String, Text> declared) throws IOException {
        SparkHome home = new SparkHome(cache, runtime);
        if (whole.contains(runtime.id()) || home.missing().isEmpty()) {
            whole.add(runtime.id());
            return home.path();
        }
        List<Jar> missing = home.toFetch();
        if (!missing.isEmpty()) {
            fetch("runtime " + runtime.id(), missing, Map.of(), Addresses.forSpark(declared));
        }
        home.install();
        return home.path();
    }

    private void fetch(String what, List<Jar> jars, Map<String, String> bindings, Map<String, Text> declared)
            throws IOException {
        Repositories repositories = new Repositories(cache, declared, policy.offline());
        Tasks<Jar> downloads = new Tasks<>();
        long bytes = jars.stream().mapToLong(Jar::size).sum();
        try (Meter meter = new Meter()) {
            if (!repositories.isOffline()) {
                reporter.status("Fetching", what + " (" + jars.size() + (jars.size() == 1 ? " jar)" : " jars)"));
                meter.show(reporter.progress(what, jars.size(), bytes));
            }
            // The largest go first, so that none of them is left to arrive alone.
            for (Jar jar : jars.stream()
                    .sorted(Comparator.comparingLong(Jar::size).reversed())
                    .toList()) {
                String coordinates = jar.coordinates().toString();
                downloads.start(coordinates, () -> {
                    repositories.fetch(jar, bindings.get(coordinates), meter);
                    meter.fileDone();
                    return jar;
                });
            }
            downloads.finish();
        } catch (StokerException failure) {
            throw summary(what, failure);
        }
    }

    /** Hundreds of jars fail for one reason, such as being offline, and a few of them say it all. */
    private static StokerException summary(String what, StokerException failure) {
        List<Diagnostic> problems = failure.diagnostics();
        Diagnostic first = problems.get(0);
        if (problems.size() <= MOST_LISTED
                || problems.stream().anyMatch(problem -> !problem.code().equals(first.code()))) {
            return failure;
        }
        return first.note("the same goes for " + (problems.size() - 1) + " more jars of the " + what)
                .exception();
    }
}
