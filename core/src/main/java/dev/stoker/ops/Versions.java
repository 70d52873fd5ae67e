package dev.stoker.ops;

import dev.stoker.linkage.Entry;
import dev.stoker.linkage.Linker;
import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Releases;
import dev.stoker.maven.Repositories;
import dev.stoker.project.Dependency;
import dev.stoker.project.Project;
import dev.stoker.project.Scope;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Newest;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Aside;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks versions for {@code add}, {@code update} and {@code deps}. It can be called from several threads. */
final class Versions {
    private static final String SCALA = "_{scala}";

    final Repositories repositories;
    private final Workspace workspace;
    private final Project project;
    private final Newest newest;

    Versions(Workspace workspace, Project project) throws IOException {
        this.workspace = workspace;
        this.project = project;
        this.repositories = new Repositories(
                workspace.cache(), project.repositories(), workspace.policy().offline());
        this.newest = new Newest(workspace.cache(), repositories);
    }

    /** Those that a dependency at this scope must fit. */
    List<SparkRuntime> runtimes(Scope scope) {
        List<Text> ids = project.pipelines().isEmpty() && scope.pipeline() == null
                ? List.of(project.runtime())
                : scope.pipelinesOf(project).stream()
                        .map(pipeline -> pipeline.runtime())
                        .toList();
        return ids.stream()
                .map(Text::value)
                .distinct()
                .map(id -> workspace.catalog().get(id, project.runtime().location()))
                .toList();
    }

    /** Whole coordinates for a dependency whose source has no version: its Scala suffix, and the newest that fits. */
    String complete(Dependency dependency, Scope scope) throws IOException {
        Coordinates library = Coordinates.parse(dependency.source());
        boolean bare =
                dependency.type() != Dependency.Type.HUB && !library.artifact().matches(".*_(\\{scala}|2\\.1\\d|3)");
        Coordinates scala =
                bare ? new Coordinates(library.group(), library.artifact() + SCALA, "", library.classifier()) : library;
        if (library.group().equals("org.apache.spark")) {
            return scala.withVersion("{spark}").toString();
        } else if (library.group().equals("org.apache.hadoop")) {
            return library.withVersion("{hadoop}").toString();
        }
        List<SparkRuntime> runtimes = runtimes(scope);
        for (Coordinates candidate : List.of(scala, library)) {
            Coordinates filled = Coordinates.parse(runtimes.get(0).fill(candidate.toString()));
            if (!Releases.of(filled, repositories, dependency.repository()).isEmpty()) {
                String version = newest(dependency.withSource(candidate.toString()), scope);
                if (version == null) {
                    throw Diagnostic.of(
                                    EditError.NO_FITTING_VERSION,
                                    "no stable version of `" + filled.module() + "` fits runtime "
                                            + String.join(
                                                    " and ",
                                                    runtimes.stream()
                                                            .map(SparkRuntime::id)
                                                            .toList()))
                            .note("each was built for another Spark or for a newer Java, or cannot be fetched")
                            .hint("name a version to add it all the same; `stoker check` then says what would break")
                            .exception();
                }
                return candidate.withVersion(version).toString();
            }
        }
        throw repositories
                .missing(library.withVersion("any"), dependency.repository())
                .exception();
    }

    /** The newest version that fits, if it is newer than the dependency's. Null for one that follows the runtime. */
    @Nullable
    String newest(Dependency dependency, Scope scope) throws IOException {
        Coordinates library = Coordinates.parse(dependency.source());
        boolean followsRuntime = library.version().contains("{")
                || List.of("org.apache.spark", "org.apache.hadoop").contains(library.group());
        return followsRuntime
                ? null
                : newest.of(
                        library,
                        dependency.repository(),
                        runtimes(scope),
                        (source, runtime) -> links(dependency.withSource(source), runtime));
    }

    private synchronized boolean links(Dependency dependency, SparkRuntime runtime) throws IOException {
        workspace.reporter().status("Trying", runtime.fill(dependency.source()));
        Environment alone = workspace.silent().environments().alone(project, dependency, runtime);
        Linker linker = new Linker(workspace.cache());
        if (dependency.type() == Dependency.Type.HUB) {
            return packageLinks(linker, alone);
        }
        return linker.checkWithoutCode(
                        linker.repair(alone), new Entry("", null, List.of(), List.of(), Map.of(), List.of()))
                .isEmpty();
    }

    /** A package's classes are checked as code, since its functions are entered whatever a pipeline does. */
    private boolean packageLinks(Linker linker, Environment alone) throws IOException {
        Entry entry = new Entry("", null, List.of(), List.of(), Map.of(), List.of());
        List<String> code = alone.libraries().stream()
                .filter(library -> alone.dependencies().get(0).packages().containsKey(library.coordinates()))
                .map(library -> library.file().toString())
                .toList();
        Path work = Aside.name(workspace.cache().scratch(), "trial");
        try {
            return linker.link(linker.repair(alone), code, entry, work)
                    .refusals()
                    .isEmpty();
        } finally {
            Aside.delete(work);
        }
    }
}
