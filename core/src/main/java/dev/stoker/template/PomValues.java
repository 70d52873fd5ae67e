package dev.stoker.template;

import dev.stoker.build.Sources;
import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.runtime.SparkRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the template of a {@code pom.xml} is filled with. */
final class PomValues {
    /** Between them these bring every API of Spark's that a program can use. */
    private static final List<String> SPARK_MODULES = List.of("sql", "mllib", "hive");

    private final Project project;
    private final Pipeline pipeline;
    private final SparkRuntime runtime;
    private final Lock lock;

    /** Both by {@link Coordinates#key}. */
    private final Map<String, Map<String, Object>> direct = new LinkedHashMap<>();

    private final Map<String, Map<String, Object>> indirect = new LinkedHashMap<>();

    private PomValues(Project project, Pipeline pipeline, SparkRuntime runtime, Lock lock) {
        this.project = project;
        this.pipeline = pipeline;
        this.runtime = runtime;
        this.lock = lock;
    }

    static void add(Map<String, Object> values, Project project, Pipeline pipeline, SparkRuntime runtime, Lock lock) {
        PomValues pom = new PomValues(project, pipeline, runtime, lock);
        pom.addLibraries(values);
        pom.addFolders(values);
        values.put("group", project.name().replaceAll("[^A-Za-z0-9_.-]+", "_"));
        values.put("artifact", pipeline.name().replaceAll("[^A-Za-z0-9_.-]+", "_"));
        List<Map<String, String>> repositories = new ArrayList<>();
        project.repositories().forEach((id, address) -> repositories.add(Map.of("id", id, "url", address.value())));
        values.put("repositories", repositories);
    }

    private void addLibraries(Map<String, Object> values) {
        addResolution("pipeline ", project.dependenciesOf(pipeline), "compile");
        for (Jar jar : runtime.jars()) {
            if (SPARK_MODULES.stream().anyMatch(name -> jar.fileName().startsWith("spark-" + name + "_"))
                    || jar.coordinates().module().equals("org.scala-lang:scala-library")) {
                direct.put(jar.coordinates().key(), library(jar.coordinates(), "provided", List.of()));
            }
        }
        addResolution("tests of ", project.devDependenciesOf(pipeline), "test");
        indirect.keySet().removeAll(direct.keySet());
        values.put("dependencies", List.copyOf(direct.values()));
        values.put("locked", List.copyOf(indirect.values()));
        values.put("scalatest", direct.keySet().stream().anyMatch(key -> key.startsWith("org.scalatest:")));
    }

    private void addResolution(String user, List<Dependency> dependencies, String scope) {
        Map<String, Dependency> byName = new HashMap<>();
        dependencies.forEach(dependency -> byName.put(dependency.name(), dependency));
        for (Lock.Resolution resolution : lock.resolutions()) {
            if (!resolution.usedBy().contains(user + pipeline.name())) {
                continue;
            }
            for (Lock.Root root : resolution.roots()) {
                Dependency dependency = byName.get(root.name());
                if (dependency != null) {
                    addRoot(root, dependency, scope);
                }
            }
            for (Lock.Node node : resolution.libraries()) {
                if (!node.coordinates().startsWith(Lock.LOCAL)) {
                    hold(node.coordinates(), "");
                }
            }
            resolution.libraries().forEach(node -> node.provided().forEach(each -> hold(each.by(), "provided")));
        }
    }

    private void addRoot(Lock.Root root, Dependency dependency, String scope) {
        Lock.Provided provided = root.provided();
        String library = provided != null ? provided.by() : root.library();
        if (library == null) {
            return;
        } else if (dependency.type() == Dependency.Type.JAR) {
            Coordinates made = new Coordinates("local", root.name().replaceAll("[^A-Za-z0-9_.-]+", "_"), "0", "");
            Map<String, Object> jar = library(made, "system", List.of());
            jar.put("path", path(project.root().resolve(dependency.source())));
            direct.putIfAbsent(made.key(), jar);
            return;
        }
        Coordinates coordinates = Coordinates.parse(library);
        List<String> exclude = dependency.exclude().stream().map(runtime::fill).toList();
        Map<String, Object> entry =
                library(coordinates, provided != null || dependency.manual() ? "provided" : scope, exclude);
        entry.put("pom", provided == null && !lock.artifacts().containsKey(library));
        direct.putIfAbsent(coordinates.key(), entry);
    }

    private void hold(String library, String scope) {
        Coordinates coordinates = Coordinates.parse(library);
        indirect.putIfAbsent(coordinates.key(), library(coordinates, scope, List.of()));
    }

    private static Map<String, Object> library(Coordinates coordinates, String scope, List<String> exclude) {
        return new HashMap<>(Map.of(
                "group", coordinates.group(),
                "artifact", coordinates.artifact(),
                "version", coordinates.version(),
                "classifier", coordinates.classifier(),
                "scope", scope,
                "pom", false,
                "path", "",
                "excludes", !exclude.isEmpty(),
                "exclusions",
                        exclude.stream()
                                .map(each -> each.split(":"))
                                .map(halves -> Map.of("group", halves[0], "artifact", halves[1]))
                                .toList()));
    }

    private void addFolders(Map<String, Object> values) {
        Path own = project.folderOf(pipeline).resolve("src/main");
        List<String> sources = new ArrayList<>();
        List<String> testSources = new ArrayList<>();
        List<Map<String, Object>> resources = new ArrayList<>(List.of(resource(own.resolve("resources"), false)));
        List<String> testResources = new ArrayList<>(List.of(path(own.resolveSibling("test/resources"))));
        boolean scala = pipeline.language() == Language.SCALA || Files.isDirectory(own.resolveSibling("test/scala"));
        for (String name : new Sources(project, pipeline).folders()) {
            Path folder = Path.of(name);
            Path main = folder.resolveSibling("");
            scala |= folder.endsWith("main/scala");
            if (main.equals(own)) {
                continue;
            }
            (folder.endsWith("main/resources") ? new ArrayList<String>() : sources).add(path(folder));
            if (!folder.endsWith("main/java") && !folder.endsWith("main/scala")) {
                resources.add(resource(folder, !folder.endsWith("main/resources")));
            }
            for (String kind : main.endsWith("main") ? List.of("java", "scala", "resources") : List.<String>of()) {
                List<String> tests = kind.equals("resources") ? testResources : testSources;
                Path test = main.resolveSibling("test").resolve(kind);
                if (Files.isDirectory(test) && !tests.contains(path(test))) {
                    tests.add(path(test));
                    scala |= kind.equals("scala");
                }
            }
        }
        values.put("hasScala", scala);
        values.put("hasSharedSources", !sources.isEmpty() || !testSources.isEmpty());
        values.put("sources", sources);
        values.put("testSources", testSources);
        values.put("resources", resources);
        values.put("testResources", testResources);
    }

    private Map<String, Object> resource(Path folder, boolean holdsCode) {
        return Map.of("folder", path(folder), "holdsCode", holdsCode);
    }

    private String path(Path file) {
        return project.folderOf(pipeline).relativize(file.normalize()).toString();
    }
}
