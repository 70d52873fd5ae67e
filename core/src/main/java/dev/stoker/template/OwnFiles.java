package dev.stoker.template;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.maven.ProjectPom;
import dev.stoker.project.Declarations;
import dev.stoker.project.Declarations.Use;
import dev.stoker.project.Dependency;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.python.SetupScript;
import dev.stoker.report.Reporter;
import dev.stoker.resolve.Naming;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The dependencies that the user's own build files declare, as entries of pipeline scope. Those files are only read. */
public final class OwnFiles {
    private static final List<String> RUNTIME_GROUPS = List.of("org.apache.spark", "org.scala-lang");

    private final Cache cache;
    private final boolean offline;
    private final Reporter reporter;

    /** What a build file has that the manifest lacks, or has otherwise. */
    public record Additions(List<Dependency> forRuns, List<Dependency> forTests, Map<String, Text> repositories) {}

    public OwnFiles(Cache cache, boolean offline, Reporter reporter) {
        this.cache = cache;
        this.offline = offline;
        this.reporter = reporter;
    }

    /** With {@code templates = false}, the project and all that its build files declare. */
    public Project addTo(Project project) throws IOException {
        if (!project.hasOwnBuildFiles()) {
            return project;
        }
        Project whole = project;
        for (Pipeline pipeline : project.pipelines().values()) {
            Kind kind = Kind.of(pipeline);
            if (kind != null && Files.exists(kind.fileOf(project, pipeline))) {
                Additions additions = additions(whole, pipeline, kind, true);
                whole = whole.with(pipeline.with(additions.forRuns(), additions.forTests()), additions.repositories());
            }
        }
        return whole;
    }

    /** Whether templates have been switched on, and the build files are still the user's. */
    public boolean wereHandedOver(Project project) throws IOException {
        if (project.hasOwnBuildFiles()) {
            return false;
        } else if (Files.exists(memory(project))) {
            return true;
        }
        if (project.templates() != null
                && !Files.exists(StateFolder.of(project.root()).resolve("build-files"))) {
            for (Pipeline pipeline : project.pipelines().values()) {
                Kind kind = Kind.of(pipeline);
                Path file = kind == null ? null : kind.fileOf(project, pipeline);
                if (file != null && Files.exists(file) && Seal.of(file).written() == null) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Call once the manifest has what the files declared. */
    public void forget(Project project) throws IOException {
        Aside.delete(memory(project));
    }

    /** {@code indirect} says whether to take entries that only fix the version of what another brings. */
    public Additions additions(Project project, Pipeline pipeline, Kind kind, boolean indirect) throws IOException {
        SparkRuntime runtime = Catalog.of(cache)
                .get(pipeline.runtime().value(), pipeline.runtime().location());
        Declarations declared = read(project, pipeline, kind, runtime);
        List<Dependency> forRuns = new ArrayList<>();
        List<Dependency> forTests = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (Declarations.Entry entry : declared.entries()) {
            if (isRuntimes(entry, runtime) || (entry.use() == Use.INDIRECT && !indirect)) {
                continue;
            }
            boolean test = entry.use() == Use.TEST;
            List<Dependency> present = test ? project.devDependencies() : project.dependenciesOf(pipeline);
            Dependency same = counterpart(entry, present);
            if (same != null && says(same, entry, runtime)) {
                continue;
            }
            String name = same != null
                    ? same.name()
                    : Naming.usual(entry.type(), entry.source().value());
            String stem = name;
            for (int number = 2; !taken.add(name) || isOthers(name, same, project, pipeline); number++) {
                name = stem + "-" + number;
            }
            (test ? forTests : forRuns)
                    .add(new Dependency(
                            name,
                            same == null ? entry.type() : same.type(),
                            entry.source().value(),
                            same == null ? null : same.repository(),
                            entry.exclude(),
                            same != null && same.manual(),
                            true,
                            entry.source().location()));
        }
        return new Additions(forRuns, forTests, repositories(project, declared));
    }

    private static @Nullable Dependency counterpart(Declarations.Entry entry, List<Dependency> present) {
        for (Dependency other : present) {
            if ((other.type() == entry.type()
                            || (other.type().hasCoordinates() && entry.type().hasCoordinates()))
                    && Naming.identity(other)
                            .equals(Naming.identity(entry.type(), entry.source().value()))) {
                return other;
            }
        }
        return null;
    }

    private static boolean says(Dependency dependency, Declarations.Entry entry, SparkRuntime runtime) {
        return runtime.fill(dependency.source()).equals(entry.source().value())
                && runtime.fill(dependency.exclude().toString())
                        .equals(entry.exclude().toString());
    }

    private static boolean isOthers(String name, @Nullable Dependency same, Project project, Pipeline pipeline) {
        List<Dependency> all = new ArrayList<>(project.dependenciesOf(pipeline));
        all.addAll(project.devDependencies());
        return (same == null || !same.name().equals(name))
                && all.stream().anyMatch(other -> other.name().equals(name));
    }

    /** Spark and Scala are the runtime's whatever the POM says, as is anything that it expects to be provided. */
    public static boolean isRuntimes(Declarations.Entry entry, SparkRuntime runtime) {
        if (entry.type() != Dependency.Type.MAVEN) {
            return false;
        }
        Coordinates asked = Coordinates.parse(entry.source().value());
        if (entry.use() != Use.PROVIDED && !RUNTIME_GROUPS.contains(asked.group())) {
            return false;
        }
        String identity = Naming.identity(Dependency.Type.MAVEN, asked.toString());
        for (Jar jar : runtime.jars()) {
            if (jar.coordinates().group().equals(asked.group())
                    && identity.equals(Naming.identity(
                            Dependency.Type.MAVEN, jar.coordinates().toString()))) {
                return true;
            }
        }
        return false;
    }

    private static Map<String, Text> repositories(Project project, Declarations declared) {
        Map<String, Text> added = new LinkedHashMap<>();
        declared.repositories().forEach((id, address) -> {
            Text known = project.repositories().get(id);
            if (known == null) {
                added.put(id, address);
            } else if (!known.value()
                    .replaceFirst("/$", "")
                    .equals(address.value().replaceFirst("/$", ""))) {
                throw Diagnostic.of(TemplateError.REPOSITORY_CLASH, "repository `" + id + "` has two addresses")
                        .at(address.location())
                        .note("the other is at " + known.location())
                        .hint("give one of them another id")
                        .exception();
            }
        });
        return added;
    }

    private Declarations read(Project project, Pipeline pipeline, Kind kind, SparkRuntime runtime) throws IOException {
        Path file = kind.fileOf(project, pipeline);
        Path kept = memory(project).resolve(pipeline.name() + "." + kind.fileName());
        Declarations declared = Remembered.read(kept);
        if (declared == null || !declared.files().contains(file.toString())) {
            declared = kind == Kind.POM
                    ? new ProjectPom(project.root(), file, project.repositories(), cache, offline).declarations()
                    : new SetupScript(project.root(), runtime, cache, offline, reporter).read(file);
            if (project.hasOwnBuildFiles()) {
                StateFolder.create(project.root());
                Remembered.write(kept, declared);
            }
        }
        return declared;
    }

    private static Path memory(Project project) {
        return StateFolder.of(project.root()).resolve("own-files");
    }
}
