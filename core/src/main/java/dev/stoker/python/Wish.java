package dev.stoker.python;

import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.project.Requirement;
import dev.stoker.protocol.Text;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkRuntime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** PyPI requirements on a runtime, and who has them: what a {@link PythonLock} answers. */
record Wish(SparkRuntime runtime, List<Dependency> dependencies, String user) {
    /** All that a manifest asks for. Without a Python pipeline, its requirements are locked for the project. */
    static List<Wish> allOf(Project project, Brought brought, Catalog catalog) {
        List<Wish> wishes = new ArrayList<>();
        for (Pipeline pipeline : new TreeMap<>(project.pipelines()).values()) {
            if (pipeline.language() == Language.PYTHON) {
                Wish wish = of(project, brought, pipeline, runtime(catalog, pipeline.runtime()));
                wishes.add(wish);
                wish.addTests(
                        brought,
                        project.dependenciesOf(pipeline),
                        project.devDependenciesOf(pipeline),
                        pipeline.name(),
                        wishes);
            }
        }
        if (wishes.isEmpty()) {
            Wish wish = new Wish(runtime(catalog, project.runtime()), fromPypi(project.dependencies()), "project");
            if (!wish.dependencies.isEmpty()) {
                wishes.add(wish);
            }
            wish.addTests(Brought.NOTHING, project.dependencies(), project.devDependencies(), "the project", wishes);
        }
        return wishes;
    }

    static Wish of(Project project, Brought brought, Pipeline pipeline, SparkRuntime runtime) {
        return new Wish(
                runtime,
                fromPypi(brought.addTo(project.dependenciesOf(pipeline), runtime)),
                "pipeline " + pipeline.name());
    }

    private void addTests(
            Brought brought, List<Dependency> forRuns, List<Dependency> forTests, String tested, List<Wish> wishes) {
        if (forTests.isEmpty()) {
            return;
        }
        Map<String, Dependency> byName = new LinkedHashMap<>();
        forRuns.forEach(dependency -> byName.put(dependency.name(), dependency));
        forTests.forEach(dependency -> byName.put(dependency.name(), dependency));
        List<Dependency> all = List.copyOf(byName.values());
        List<Dependency> more = brought.addTo(all, runtime);
        Wish wish = new Wish(runtime, fromPypi(more), "tests of " + tested);
        if (!fromPypi(forTests).isEmpty()
                || (more.size() > all.size() && !wish.requests().equals(requests()))) {
            wishes.add(wish);
        }
    }

    private static SparkRuntime runtime(Catalog catalog, Text id) {
        return catalog.get(id.value(), id.location());
    }

    private static List<Dependency> fromPypi(List<Dependency> all) {
        List<Dependency> kept = new ArrayList<>();
        for (Dependency dependency : all) {
            if (dependency.type() == Dependency.Type.PYPI) {
                kept.add(dependency);
            }
        }
        return kept;
    }

    /** Without the unvalidated dependencies that none of these locks has reached. */
    Wish within(List<PythonLock> locks) {
        List<Dependency> kept = new ArrayList<>();
        for (Dependency dependency : dependencies) {
            boolean reached = dependency.validated();
            for (PythonLock lock : locks) {
                reached = reached || lock.requests().containsValue(request(dependency));
            }
            if (reached) {
                kept.add(dependency);
            }
        }
        return with(kept);
    }

    Wish with(List<Dependency> others) {
        return new Wish(runtime, others, user);
    }

    Map<String, String> requests() {
        Map<String, String> requests = new TreeMap<>();
        for (Dependency dependency : dependencies) {
            requests.put(dependency.name(), request(dependency));
        }
        return requests;
    }

    private static String request(Dependency dependency) {
        return dependency.source() + (dependency.repository() == null ? "" : " from " + dependency.repository());
    }

    boolean isAnsweredBy(PythonLock lock) {
        return lock.runtime().equals(runtime.id()) && lock.requests().equals(requests());
    }

    @Nullable
    PythonLock answerIn(List<PythonLock> locks) {
        for (PythonLock lock : locks) {
            if (isAnsweredBy(lock)) {
                return lock;
            }
        }
        return null;
    }

    /** The entry that asks for the package with this {@link Requirement#key}. */
    @Nullable
    Dependency asking(String name) {
        for (Dependency dependency : dependencies) {
            if (Requirement.of(dependency).key().equals(name)) {
                return dependency;
            }
        }
        return null;
    }
}
