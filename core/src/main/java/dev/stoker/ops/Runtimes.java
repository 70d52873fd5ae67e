package dev.stoker.ops;

import dev.stoker.maven.Repositories;
import dev.stoker.project.Addresses;
import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Environments;
import dev.stoker.runtime.AddedRuntimes;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.Discovery;
import dev.stoker.runtime.Distribution;
import dev.stoker.runtime.Generator;
import dev.stoker.runtime.Release;
import dev.stoker.runtime.RuntimeError;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.StoreError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The catalog of runtimes. It needs no project. */
public final class Runtimes {
    private Runtimes() {}

    public record Listed(SparkRuntime runtime, Release release, boolean installed) {}

    public static List<Listed> list(Workspace workspace) {
        return workspace.catalog().releases().stream()
                .map(release -> listed(workspace, release.id()))
                .toList();
    }

    /** A runtime's Spark home, which is fetched if need be. */
    public static Path home(Workspace workspace, String id) throws IOException {
        return workspace.environments().home(workspace.catalog().get(id, null));
    }

    /** Adds the releases that {@link Discovery} finds new. One that cannot be made does not stop the others. */
    public static List<Listed> update(Workspace workspace) throws IOException {
        Project project = projectAround(workspace);
        Repositories repositories = repositories(workspace, project);
        Catalog catalog = workspace.catalog();
        List<String> lines = new ArrayList<>();
        if (project != null) {
            for (Release release : catalog.releases()) {
                if (release.isApache()
                        && project.pipelines().values().stream()
                                .anyMatch(each -> each.runtime().value().equals(release.id()))) {
                    lines.add(Release.line(release.spark()));
                }
            }
        }
        List<String> published = Discovery.published(repositories);
        if (repositories.isOffline() || published.isEmpty()) {
            throw Diagnostic.of(
                            repositories.isOffline() ? StoreError.OFFLINE : StoreError.BAD_RESPONSE,
                            "cannot look for new releases: "
                                    + (repositories.isOffline()
                                            ? "Stoker is offline"
                                            : "the repository lists no Spark"))
                    .hint("`stoker runtime add VERSION` adds one without the repository's list")
                    .exception();
        }
        List<Listed> added = new ArrayList<>();
        List<Diagnostic> problems = new ArrayList<>();
        for (String version : Discovery.news(published, catalog, lines)) {
            try {
                added.add(generate(workspace, project, repositories, version));
            } catch (StokerException failure) {
                failure.diagnostics().forEach(each -> problems.add(each.note("needed by Spark " + version)));
            }
        }
        StokerException.throwIfAny(problems);
        if (added.isEmpty()) {
            workspace.reporter().status("Current", "the repository has no new release of Spark");
        }
        return added;
    }

    /** Adds any of Apache's releases. */
    public static Listed add(Workspace workspace, String version) throws IOException {
        if (workspace.catalog().has(version)) {
            return present(workspace, version);
        } else if (!Release.isVersion(version)) {
            throw Diagnostic.of(RuntimeError.INVALID_RUNTIME_NAME, "`" + version + "` is not a stable release of Spark")
                    .hint("write three numbers, as in 3.5.3; any other build is added with --from SPARK_HOME")
                    .exception();
        }
        Project project = projectAround(workspace);
        return generate(workspace, project, repositories(workspace, project), version);
    }

    /** Adds a copy of the Spark in {@code home}. */
    public static Listed addFrom(Workspace workspace, Path home, @Nullable String name) throws IOException {
        workspace.reporter().status("Reading", home.toString());
        SparkRuntime runtime = new Distribution(home, workspace.cache()).read(name);
        Catalog catalog = workspace.catalog();
        if (!catalog.has(runtime.id())) {
            return store(workspace, projectAround(workspace), runtime, Release.Origin.SPARK_HOME);
        } else if (catalog.get(runtime.id(), null).digest().equals(runtime.digest())) {
            return present(workspace, runtime.id());
        }
        throw Diagnostic.of(
                        RuntimeError.INVALID_RUNTIME_NAME, "runtime `" + runtime.id() + "` exists, and has other jars")
                .hint("give this one another --name, so that `stoker upgrade --to` can try it")
                .exception();
    }

    public static void remove(Workspace workspace, String id) throws IOException {
        AddedRuntimes added = new AddedRuntimes(workspace.cache());
        if (!added.has(id)) {
            workspace.catalog().release(id, null);
            throw Diagnostic.of(RuntimeError.INVALID_RUNTIME_NAME, "runtime `" + id + "` is built in")
                    .hint("only one that was added can be removed; deleting the cache frees the space of any")
                    .exception();
        }
        added.remove(id);
        workspace.reporter().status("Removed", "runtime " + id);
    }

    private static Listed generate(
            Workspace workspace, @Nullable Project project, Repositories repositories, String version)
            throws IOException {
        workspace.reporter().status("Fetching", "Spark " + version + ", to list its jars");
        return store(workspace, project, new Generator(repositories).generate(version), Release.Origin.REPOSITORY);
    }

    private static Listed store(
            Workspace workspace, @Nullable Project project, SparkRuntime runtime, Release.Origin origin)
            throws IOException {
        AddedRuntimes added = new AddedRuntimes(workspace.cache());
        if (added.has(runtime.id())) {
            // Fails for one that cannot be read, which is not to be overwritten.
            workspace.catalog().release(runtime.id(), null);
            return present(workspace, runtime.id());
        }
        Release release = added.add(runtime, origin);
        workspace.environments().home(runtime);
        new Announcements(workspace, workspace.catalog()).added(release, project);
        return listed(workspace, runtime.id());
    }

    private static Listed present(Workspace workspace, String id) {
        workspace.reporter().status("Present", "runtime " + id + " is in the catalog already");
        return listed(workspace, id);
    }

    private static Listed listed(Workspace workspace, String id) {
        Catalog catalog = workspace.catalog();
        Environments environments = workspace.environments();
        SparkRuntime runtime = catalog.get(id, null);
        return new Listed(runtime, catalog.release(id, null), environments.isInstalled(runtime));
    }

    private static Repositories repositories(Workspace workspace, @Nullable Project project) throws IOException {
        Map<String, Text> central = Addresses.forSpark(project == null ? Map.of() : project.repositories());
        return new Repositories(workspace.cache(), central, workspace.policy().offline());
    }

    private static @Nullable Project projectAround(Workspace workspace) throws IOException {
        Path root = Project.rootAround(workspace.directory());
        return root == null ? null : Manifest.read(root);
    }
}
