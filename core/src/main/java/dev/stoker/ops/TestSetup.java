package dev.stoker.ops;

import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Environments;
import dev.stoker.resolve.Library;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.template.Plugins;
import dev.stoker.testing.JunitPlatform;
import dev.stoker.testing.JvmTests;
import dev.stoker.testing.MavenHome;
import dev.stoker.testing.MavenRun;
import dev.stoker.testing.PythonTests;
import dev.stoker.testing.TestFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A pipeline's tests as they are on disk, and what they need beyond that which a run of it does. */
final class TestSetup {
    final Project project;
    final SparkRuntime runtime;
    final TestFolder folder;
    final JvmTests jvm;
    final PythonTests python;
    /** With the dev-dependencies as its own, which is how the lock has them. */
    final Pipeline pipeline;

    private final Workspace workspace;
    private final Environments environments;

    TestSetup(Workspace workspace, Project project, Pipeline tested, SparkRuntime runtime) throws IOException {
        this.workspace = workspace;
        this.environments = workspace.environments();
        this.project = project;
        this.runtime = runtime;
        this.folder = new TestFolder(project.root(), tested.name());
        this.jvm = new JvmTests(project, tested);
        this.python = new PythonTests(project, tested);
        Map<String, Dependency> byName = new LinkedHashMap<>();
        tested.dependencies().forEach(dependency -> byName.put(dependency.name(), dependency));
        project.devDependenciesOf(tested).forEach(dependency -> byName.put(dependency.name(), dependency));
        this.pipeline = tested.with(List.copyOf(byName.values()), List.of());
    }

    boolean isEmpty() {
        return jvm.isEmpty() && python.isEmpty();
    }

    Environment environment(Lock lock) throws IOException {
        return environments.environment(project, lock, pipeline, runtime);
    }

    List<Library> junit(Environment environment) throws IOException {
        return new JunitPlatform(project, environments, workspace.cache()).missingFrom(environment, jvm);
    }

    PythonTests.Packages packages(Lock lock) throws IOException {
        return PythonTests.packages(pipeline, runtime, lock, environments.python(project, lock), folder);
    }

    /** Those of the pipeline's POM for which Maven must run the tests. */
    List<String> plugins() throws IOException {
        return Plugins.added(project, pipeline).stream()
                .filter(MavenRun::isNeededFor)
                .toList();
    }

    Path maven() throws IOException {
        return MavenHome.command(project, workspace.cache(), workspace.policy().offline(), workspace.reporter());
    }

    void fetchTools(Lock lock) throws IOException {
        if (jvm.namesJunit()) {
            junit(environment(lock));
        }
        if (!plugins().isEmpty()) {
            maven();
        }
        if (!python.isEmpty()) {
            StateFolder.create(project.root());
            environments.python(project, lock).install(packages(lock).lock());
        }
    }
}
