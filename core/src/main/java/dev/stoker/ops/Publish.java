package dev.stoker.ops;

import dev.stoker.build.SharedFiles;
import dev.stoker.functions.Functions;
import dev.stoker.hub.HubError;
import dev.stoker.hub.PackageJar;
import dev.stoker.launch.Compilers;
import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Deployment;
import dev.stoker.maven.PackagePom;
import dev.stoker.plan.Plan;
import dev.stoker.project.Addresses;
import dev.stoker.project.DeclaredData;
import dev.stoker.project.Dependency;
import dev.stoker.project.Function;
import dev.stoker.project.Language;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.report.Amounts;
import dev.stoker.resolve.Environments;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Aside;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Releases a project's functions, shared code, Python modules and dependency list to a hub. */
public final class Publish {
    private static final Location MANIFEST = new Location(Project.MANIFEST, 0);

    private final Workspace workspace;
    private final Project project;

    /** {@code repository} is an id, an address or a folder; or null for the manifest's only one. */
    public record Request(
            @Nullable String repository, @Nullable String group, boolean dryRun) {}

    /**
     * What was packed.
     *
     * @param repository its address; null after a dry run for which none was named
     * @param scala the binary version that its code needs, if it has Scala code
     * @param files the entries of the jar
     */
    public record Release(
            String coordinates,
            @Nullable String repository,
            String sha256,
            long size,
            @Nullable String scala,
            List<String> functions,
            List<String> dependencies,
            List<String> files) {}

    private Publish(Workspace workspace) throws IOException {
        this.workspace = workspace;
        this.project = workspace.project();
    }

    public static Release perform(Workspace workspace, Request request) throws IOException {
        Publish publish = new Publish(workspace);
        Coordinates coordinates = publish.coordinates(request.group());
        Deployment deployment = publish.deployment(request, coordinates);
        Path work = Files.createDirectory(Aside.name(workspace.cache().scratch(), "package"));
        try {
            Release release = publish.pack(coordinates, deployment, work);
            if (deployment != null && !request.dryRun()) {
                deployment.perform(work.resolve("jar"), work.resolve("pom"));
                workspace
                        .reporter()
                        .status(
                                "Published",
                                coordinates + " (" + Amounts.bytes(release.size()) + ") to " + release.repository());
            }
            return release;
        } finally {
            Aside.delete(work);
        }
    }

    /** Reports all that keeps the project from being a package. */
    private Coordinates coordinates(@Nullable String typedGroup) {
        String group = typedGroup != null ? typedGroup : project.group();
        List<Diagnostic> problems = new ArrayList<>();
        if (group == null || !group.matches("[\\w-]+(\\.[\\w-]+)*")) {
            problems.add(refusal(
                            group == null ? "the project has no `group`" : "`" + group + "` is not a valid group",
                            MANIFEST)
                    .hint("write group = \"com.example\" under [project], or pass --group"));
        }
        if (!project.name().matches("\\w[\\w.-]*")) {
            problems.add(refusal("`" + project.name() + "` cannot be the name of a package", MANIFEST)
                    .hint("use ASCII letters, digits, `_`, `-` and `.` in the project's `name`"));
        }
        if (isSnapshot(project.version())) {
            problems.add(refusal(
                            "version " + project.version() + " is a snapshot, and a published version never changes",
                            MANIFEST)
                    .hint("give the project a `version` such as 1.0.0 or 1.0.0-rc1"));
        }
        for (Dependency dependency : project.dependencies()) {
            String name = "`" + dependency.name() + "`";
            if (dependency.type() == Dependency.Type.JAR) {
                problems.add(
                        refusal(
                                        name + " is a local jar, which the package's users could not fetch",
                                        dependency.location())
                                .hint(
                                        "deploy it to a Maven repository and list it by its coordinates, or move it to the pipelines that need it"));
            } else if (!dependency.validated() && !dependency.manual()) {
                problems.add(refusal(name + " is unvalidated", dependency.location())
                        .hint("run `stoker add " + dependency.name() + "` where its repository can be reached"));
            } else if (dependency.type().hasCoordinates()
                    && isSnapshot(Coordinates.parse(dependency.source()).version())) {
                problems.add(
                        refusal(name + " is a snapshot, so the package would change with it", dependency.location())
                                .hint("depend on a release"));
            }
        }
        StokerException.throwIfAny(problems);
        return new Coordinates(Objects.requireNonNull(group), project.name(), project.version(), "");
    }

    private static boolean isSnapshot(String version) {
        return new Coordinates("", "", version, "")
                .baseVersion()
                .toUpperCase(Locale.ROOT)
                .endsWith("SNAPSHOT");
    }

    private @Nullable Deployment deployment(Request request, Coordinates coordinates) throws IOException {
        Map<String, Text> declared = new LinkedHashMap<>(project.repositories());
        String typed = request.repository();
        if (typed == null && declared.size() != 1) {
            if (request.dryRun()) {
                return null;
            }
            throw refusal(
                            "the manifest has "
                                    + (declared.isEmpty()
                                            ? "no repository"
                                            : "several repositories: " + String.join(", ", declared.keySet())),
                            MANIFEST)
                    .hint("name the hub with --repository: an id, an address or a folder")
                    .exception();
        }
        String id = typed == null
                ? declared.keySet().iterator().next()
                : Addresses.of(typed, project, workspace.directory());
        if (id.contains(":/")) {
            String address = id.replaceFirst("/$", "");
            // An address that the manifest lacks gets an id that no <server> is likely to have, and so no credentials.
            id = Objects.requireNonNullElse(
                    Addresses.idOf(address, declared), address.replaceFirst("^\\w+:/+(?:[^/]*@)?", ""));
            declared.putIfAbsent(id, new Text(address, new Location("--repository", 0)));
        }
        rejectBoundElsewhere(id);
        return new Deployment(
                workspace.cache(), declared, id, coordinates, workspace.policy().offline());
    }

    /** A user is sure to have only the hub. Anywhere else, a stranger could answer for a private name. */
    private void rejectBoundElsewhere(String hub) {
        List<Diagnostic> problems = new ArrayList<>();
        for (Dependency dependency : project.dependencies()) {
            String only = dependency.repository();
            if (dependency.type().hasCoordinates() && !dependency.manual() && only != null && !only.equals(hub)) {
                problems.add(refusal(
                                "`" + dependency.name() + "` may come only from `" + only
                                        + "`, and the package's users would seek it in Central",
                                dependency.location())
                        .hint("publish to `" + only
                                + "`, or copy the library into the hub; if it is public, remove its `repository`"));
            }
        }
        StokerException.throwIfAny(problems);
    }

    /** The project's code is compiled and checked as that of a pipeline with nothing of its own. */
    private Release pack(Coordinates coordinates, @Nullable Deployment deployment, Path work) throws IOException {
        Pipeline shared = Pipeline.bare("(package)", Language.SQL, project.runtime(), accepted(), MANIFEST);
        Plan plan = Plan.ofProgram(shared, Instant.EPOCH, new Program.Sql("", "", List.of(), List.of(), Map.of()));
        SparkRuntime runtime = workspace.runtimeOf(shared);
        Environments environments = workspace.environments();
        Linking linking = new Linking(
                workspace,
                project,
                plan,
                environments.environment(project, environments.lock(project), shared, runtime));
        List<Path> compiled = new ArrayList<>();
        try (Compilers compiler = workspace.compilers()) {
            StokerException.throwIfAny(linking.errors(linking.link(compiler::compile)));
            // Linking gives relocated jars, and a package's users make their own repairs.
            if (!linking.sources.isEmpty()) {
                compiler.compile(linking.sources.request(linking.base, linking.installed.jars), linking.jdk())
                        .jars()
                        .forEach(jar -> compiled.add(Path.of(jar.path())));
            }
        }
        SharedFiles files = new SharedFiles(project, linking.sources.folders(), data());
        for (Path secret : files.secrets()) {
            workspace
                    .reporter()
                    .warn(project.root().relativize(secret) + " looks like a secret, so the package goes without it");
        }
        Functions generated = linking.generated;
        PackageJar jar = new PackageJar(project, compiled, files, generated == null ? null : generated.module(), work);
        if (jar.names().size() == 1
                && project.functions().isEmpty()
                && project.dependencies().isEmpty()) {
            throw refusal("the project has nothing to share", MANIFEST)
                    .note("a pipeline's own code is not published")
                    .hint("give it [functions], `sources` under [project], or [dependencies]")
                    .exception();
        }
        Path file = work.resolve("jar");
        jar.write(file);
        String sha256 = Sha256.of(file);
        String scala = jar.hasScala() ? runtime.scalaBinary() : null;
        Files.writeString(
                work.resolve("pom"),
                PackagePom.text(
                        coordinates,
                        sha256,
                        project.dependencies(),
                        runtime::fill,
                        scala,
                        jar.callsSpark() ? runtime.spark() : null));
        return new Release(
                coordinates.toString(),
                deployment == null ? null : deployment.address().toString(),
                sha256,
                Files.size(file),
                scala,
                project.functions().stream().map(Function::name).toList(),
                project.dependencies().stream()
                        .map(each -> each.type().id() + " " + each.source())
                        .toList(),
                jar.names());
    }

    /** A finding that one of its pipelines accepts does not stop the package. */
    private List<Text> accepted() {
        return project.pipelines().values().stream()
                .flatMap(pipeline -> pipeline.accept().stream())
                .toList();
    }

    private List<Data> data() {
        return project.pipelines().values().stream()
                .flatMap(pipeline -> DeclaredData.of(project, pipeline).stream())
                .toList();
    }

    private static Diagnostic refusal(String fact, Location place) {
        return Diagnostic.of(HubError.CANNOT_PUBLISH, fact).at(place);
    }
}
