package dev.stoker.resolve;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.project.Lock;
import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import dev.stoker.report.Reporter;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Cache;
import dev.stoker.store.Sha256;
import dev.stoker.store.TestRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A project, a cache and a user whose mirror of Central is on loopback, with two runtimes of a few tiny jars. */
abstract class Scenario {
    static final Policy ONLINE = new Policy(false, false);
    static final Policy OFFLINE = new Policy(true, false);
    static final Policy LOCKED = new Policy(false, true);
    static final String PIPELINE = "\n[pipelines.main]\nlanguage = \"java\"\nmain = \"Main\"\n";

    @TempDir
    Path folder;

    final List<String> warnings = new CopyOnWriteArrayList<>();
    TestRepository central;
    TestRepository corp;
    Catalog catalog;
    Path root;
    private int caches;

    @BeforeEach
    void start() throws IOException {
        central = new TestRepository();
        corp = new TestRepository();
        root = Files.createDirectory(folder.resolve("project"));
        catalog = Catalog.of(List.of(runtime("3.5.5", "2.12", "2.15"), runtime("4.1.4", "2.13", "2.20")));
        settings("");
    }

    @AfterEach
    void stop() {
        central.close();
        corp.close();
    }

    SparkRuntime runtime(String spark, String scala, String json) throws IOException {
        List<Jar> jars = new ArrayList<>();
        for (String coordinates : List.of(
                "org.apache.spark:spark-sql_" + scala + ":" + spark,
                "org.scala-lang:scala-library:" + scala + ".18",
                "org.apache.hadoop:hadoop-client-api:3.3.4",
                "org.slf4j:slf4j-api:2.0.7",
                "org.apache.logging.log4j:log4j-slf4j2-impl:2.20.0",
                "json:core:" + json,
                "json:bind:" + json)) {
            central.jar(coordinates, coordinates);
            Path file = Files.write(folder.resolve("hashed"), TestRepository.zip(coordinates));
            jars.add(new Jar(Coordinates.parse(coordinates), Files.size(file), Sha256.of(file)));
        }
        Map<String, List<String>> needs = Map.of("json:core", List.of(), "json:bind", List.of("json:core"));
        return new SparkRuntime(
                spark, spark, scala + ".18", "3.3.4", 17, "3.8", "3.11", Sha256.of(jars.toString()), jars, needs);
    }

    /** Writes the user's settings, with the mirror of Central added. */
    void settings(String xml) throws IOException {
        rawSettings("<mirrors>" + mirror("near", "central", central) + "</mirrors>" + xml);
    }

    void rawSettings(String xml) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve(".m2")).resolve("settings.xml"),
                "<settings>" + xml + "</settings>");
    }

    static String mirror(String id, String of, TestRepository repository) {
        return "<mirror><id>" + id + "</id><mirrorOf>" + of + "</mirrorOf><url>" + repository.address()
                + "</url></mirror>";
    }

    /** Writes a manifest whose fourth line starts {@code rest}. */
    void manifest(String rest) throws IOException {
        Files.writeString(root.resolve("stoker.toml"), "[project]\nname = \"test\"\nruntime = \"3.5.5\"\n" + rest);
    }

    /** Writes a manifest with one pipeline and these dependencies, named d0, d1 and so on, from its fifth line. */
    void depend(String... coordinates) throws IOException {
        StringBuilder lines = new StringBuilder("[dependencies]\n");
        for (int index = 0; index < coordinates.length; index++) {
            lines.append("d" + index + " = { maven = \"" + coordinates[index] + "\" }\n");
        }
        manifest(lines + PIPELINE);
    }

    /** Writes a manifest with the repository {@code corp} and one dependency. */
    void dependWithCorp(String keys) throws IOException {
        manifest("[repositories]\ncorp = \"" + corp.address() + "\"\n[dependencies]\nd0 = { " + keys + " }" + PIPELINE);
    }

    Project project() throws IOException {
        return Manifest.read(root);
    }

    Path lockFile() {
        return root.resolve("stoker.lock");
    }

    Cache cache() {
        return Cache.locate(Map.of(
                "HOME",
                folder.toString(),
                "STOKER_CACHE_DIR",
                folder.resolve("cache" + caches).toString(),
                "TOKEN",
                "hush"));
    }

    void emptyCache() {
        caches++;
        central.requests().clear();
        corp.requests().clear();
    }

    Environments environments(Policy policy) {
        return new Environments(catalog, cache(), policy, new Warnings(warnings), (project, lock) -> () -> {});
    }

    Lock lock() throws IOException {
        return environments(ONLINE).lock(project());
    }

    Environment environment(Policy policy, String pipeline) throws IOException {
        Environments environments = environments(policy);
        Project project = project();
        SparkRuntime runtime = catalog.get(project.pipeline(pipeline).runtime().value(), null);
        return environments.environment(project, environments.lock(project), project.pipeline(pipeline), runtime);
    }

    List<String> classPath() throws IOException {
        return coordinates(environment(ONLINE, "main"));
    }

    static List<String> coordinates(Environment environment) {
        return environment.libraries().stream().map(Library::coordinates).toList();
    }

    record Warnings(List<String> warnings) implements Reporter, Reporter.Progress {
        @Override
        public void status(String verb, String object) {}

        @Override
        public void warn(String message) {
            warnings.add(message);
        }

        @Override
        public Progress progress(String label, int files, long bytes) {
            return this;
        }

        @Override
        public void addBytes(long bytes) {}

        @Override
        public void fileDone() {}

        @Override
        public void close() {}
    }
}
