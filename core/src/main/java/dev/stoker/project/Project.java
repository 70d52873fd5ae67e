package dev.stoker.project;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.report.Spelling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A folder with a {@code stoker.toml}. Every collection keeps the manifest's order.
 *
 * @param root an absolute path
 * @param group the Maven group under which it is published
 * @param templates whether Stoker writes the build files; null if the manifest does not say, which means yes
 * @param repositories addresses by id, but for those that only PyPI requirements name
 * @param indexes every address by id, since a PyPI requirement may name any
 * @param autoUpgrade whether {@code serve} tries new runtimes by itself
 * @param retention how long runs are kept; null for ever
 */
public record Project(
        Path root,
        @Nullable String group,
        String name,
        String version,
        Text runtime,
        List<Text> sources,
        @Nullable Boolean templates,
        Map<String, Text> repositories,
        Map<String, Text> indexes,
        List<Dependency> dependencies,
        List<Dependency> devDependencies,
        List<Function> functions,
        Settings settings,
        Map<String, Settings> profiles,
        Pins pins,
        Map<String, Pipeline> pipelines,
        Map<String, Cluster> clusters,
        Map<String, Job> jobs,
        boolean autoUpgrade,
        @Nullable Duration retention) {

    public static final String MANIFEST = "stoker.toml";

    /** The root of the project that holds {@code start}, or null. */
    public static @Nullable Path rootAround(Path start) {
        for (Path folder = start; folder != null; folder = folder.getParent()) {
            if (Files.isRegularFile(folder.resolve(MANIFEST))) {
                return folder;
            }
        }
        return null;
    }

    /** The same where there must be one. */
    public static Path findRoot(Path start) {
        Path root = rootAround(start);
        if (root != null) {
            return root;
        }
        throw Diagnostic.of(ProjectError.NO_PROJECT, "there is no " + MANIFEST + " in " + start + " or above it")
                .hint("start a project with `stoker init`, or name one with `-C DIR`")
                .exception();
    }

    public Pipeline pipeline(String pipelineName) {
        Pipeline pipeline = pipelines.get(pipelineName);
        if (pipeline == null) {
            throw Diagnostic.of(ProjectError.UNKNOWN_PIPELINE, "there is no pipeline `" + pipelineName + "`")
                    .hint(Spelling.hint(pipelineName, pipelines.keySet(), "pipelines"))
                    .exception();
        }
        return pipeline;
    }

    /** The pin that holds a pipeline on that day: its own or the project's. */
    public @Nullable Pin pinOf(Pipeline pipeline, LocalDate today) {
        return pins.inForce(pipeline.name(), today);
    }

    public Settings profile(String profileName) {
        Settings profile = profiles.get(profileName);
        if (profile == null) {
            throw Diagnostic.of(ProjectError.UNKNOWN_PROFILE, "there is no profile `" + profileName + "`")
                    .hint(Spelling.hint(profileName, profiles.keySet(), "profiles"))
                    .exception();
        }
        return profile;
    }

    /** Null for this machine, which is what no name means too. */
    public @Nullable Cluster cluster(@Nullable String clusterName) {
        Cluster cluster = clusters.get(clusterName);
        if (cluster == null && clusterName != null && !clusterName.equals(Cluster.LOCAL)) {
            throw Diagnostic.of(ProjectError.UNKNOWN_CLUSTER, "there is no cluster `" + clusterName + "`")
                    .hint(Spelling.hint(clusterName, clusters.keySet(), "clusters"))
                    .exception();
        }
        return cluster;
    }

    /** What a pipeline runs with: the project's dependencies and its own, which win by name. */
    public List<Dependency> dependenciesOf(Pipeline pipeline) {
        return overridden(dependencies, pipeline.dependencies());
    }

    /** What its tests get beyond {@link #dependenciesOf}. */
    public List<Dependency> devDependenciesOf(Pipeline pipeline) {
        return overridden(devDependencies, pipeline.devDependencies());
    }

    private static List<Dependency> overridden(List<Dependency> farther, List<Dependency> closer) {
        Map<String, Dependency> byName = new LinkedHashMap<>();
        for (Dependency dependency : farther) {
            byName.put(dependency.name(), dependency);
        }
        for (Dependency dependency : closer) {
            byName.put(dependency.name(), dependency);
        }
        return List.copyOf(byName.values());
    }

    /** Whether the pipelines' build files are the user's, and declare dependencies. */
    public boolean hasOwnBuildFiles() {
        return Boolean.FALSE.equals(templates);
    }

    /** This project with another pipeline under that one's name, and with more Maven repositories. */
    public Project with(Pipeline pipeline, Map<String, Text> moreRepositories) {
        Map<String, Pipeline> all = new LinkedHashMap<>(pipelines);
        all.put(pipeline.name(), pipeline);
        Map<String, Text> asked = new LinkedHashMap<>(repositories);
        asked.putAll(moreRepositories);
        return new Project(
                root,
                group,
                name,
                version,
                runtime,
                sources,
                templates,
                asked,
                indexes,
                dependencies,
                devDependencies,
                functions,
                settings,
                profiles,
                pins,
                all,
                clusters,
                jobs,
                autoUpgrade,
                retention);
    }

    /** The dependencies of each scope, empty ones too. */
    public Map<Scope, List<Dependency>> scopes() {
        Map<Scope, List<Dependency>> scopes = new LinkedHashMap<>();
        scopes.put(Scope.PROJECT, dependencies);
        List<Dependency> forTests = new ArrayList<>(devDependencies);
        scopes.put(Scope.DEV, forTests);
        for (Pipeline pipeline : pipelines.values()) {
            forTests.addAll(pipeline.devDependencies());
            scopes.put(Scope.of(pipeline.name()), pipeline.dependencies());
        }
        return scopes;
    }

    public Path folderOf(Pipeline pipeline) {
        return root.resolve("pipelines").resolve(pipeline.name());
    }
}
