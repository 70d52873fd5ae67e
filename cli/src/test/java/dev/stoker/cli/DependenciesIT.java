package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Editing and showing dependencies. Made-up libraries are in a folder repository; published ones are real. */
class DependenciesIT {
    private static final String CONFIG = "com.typesafe:config:1.4.3";
    private static final String OTHER = """
            [pipelines.other]   # keeps its comment
            language = "java"
            main = "Job"
            sources = ["pipelines/job"]
            """;

    @TempDir
    Path folder;

    private TestProject project;
    private String repositories;

    @BeforeEach
    void create() throws IOException {
        project = new TestProject(folder.resolve("project"));
        repositories =
                "[repositories]\nshop = \"" + folder.resolve("repository").toUri() + "\"\n";
        Programs.write(project.manifest("3.5.5", repositories + Programs.PIPELINE + OTHER), "say(\"ran\");");
    }

    @AfterEach
    void stop() throws IOException {
        project.close();
    }

    /** Publishes {@code com.example:ARTIFACT}, whose one class is for a Java release. */
    private void publish(String artifact, String version, int java, String dependencies) throws IOException {
        Path module = folder.resolve("repository/com/example").resolve(artifact);
        Path base = Files.createDirectories(module.resolve(version)).resolve(artifact + "-" + version);
        Files.writeString(Path.of(base + ".pom"), """
                <project><modelVersion>4.0.0</modelVersion><groupId>com.example</groupId><artifactId>%s</artifactId>
                <version>%s</version><dependencies>%s</dependencies></project>""".formatted(artifact, version, dependencies));
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(Path.of(base + ".jar")))) {
            jar.putNextEntry(new ZipEntry("example/Part.class"));
            jar.write(new byte[] {(byte) 0xCA, (byte) 0xFE, (byte) 0xBA, (byte) 0xBE, 0, 0, 0, (byte) (44 + java)});
        }
        List<String> versions =
                new ArrayList<>(List.of(module.toFile().list((parent, name) -> !name.endsWith(".xml"))));
        versions.replaceAll(each -> "<version>" + each + "</version>");
        Files.writeString(
                module.resolve("maven-metadata.xml"),
                "<metadata><versioning><versions>" + String.join("", versions) + "</versions></versioning></metadata>");
    }

    private static String builtFor(String spark) {
        return "<dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.12</artifactId><version>" + spark
                + "</version><scope>provided</scope></dependency>";
    }

    @Test
    void addChangeMoveAndRemoveKeepCommentsOrderAndLineEnds() throws Exception {
        String before = "\uFEFF"
                + project.read("stoker.toml")
                        .replace("[pipelines.job]", "[dependencies] # shared\n\n# the main job\n[pipelines.job]")
                        .replace("\n", "\r\n");
        project.file("stoker.toml", before)
                .stoker("add", "com.typesafe:config:1.4.2")
                .succeeds()
                .says("Added");
        project.stoker("add", CONFIG, "--exclude", "a:b").succeeds().says("Changed");
        String entry = "config = { maven = \"" + CONFIG + "\", exclude = [\"a:b\"] }";
        assertThat(project.read("stoker.toml"))
                .isEqualTo(before.replace("# shared\r\n", "# shared\r\n" + entry + "\r\n"));
        assertThat(project.read("stoker.lock")).contains(CONFIG).doesNotContain("1.4.2");

        project.file("stoker.toml", project.read("stoker.toml").replace(entry, entry + " # reads settings"));
        project.stoker("move", "config", "--pipeline", "job").succeeds();
        assertThat(project.read("stoker.toml"))
                .containsSubsequence("[pipelines.job.dependencies]", entry, "# reads settings", "[pipelines.other]");
        project.stoker("remove", "config").exitsWith(2).says("--pipeline job");
        project.stoker("move", "config").succeeds();
        project.stoker("remove", "config").succeeds();
        assertThat(project.read("stoker.toml"))
                .contains("# shared", "# the main job", "# keeps its comment")
                .doesNotContain("config");
        project.stoker("lock", "--locked").succeeds();
    }

    @Test
    void withNoVersionTheNewestStableOneThatFitsIsPicked() throws Exception {
        publish("sheets_2.12", "1.9.0", 8, builtFor("3.5.0"));
        publish("sheets_2.12", "1.10.0", 17, builtFor("3.5.6"));
        publish("sheets_2.12", "1.11.0-RC1", 17, builtFor("3.5.6"));
        publish("sheets_2.12", "1.12.0", 21, builtFor("3.5.6"));
        publish("sheets_2.12", "2.0.0", 17, builtFor("4.0.0"));
        project.stoker("add", "com.example:sheets", "--repository", "shop", "--pipeline", "job")
                .succeeds();
        assertThat(project.read("stoker.toml"))
                .contains("sheets = { maven = \"com.example:sheets_{scala}:1.10.0\", repository = \"shop\" }");
        project.stoker("add", "org.apache.spark:spark-avro", "--name", "avro-files-of-the-warehouse")
                .succeeds();
        assertThat(project.read("stoker.toml"))
                .contains("avro-files-of-the-warehouse = { maven = \"org.apache.spark:spark-avro_{scala}:{spark}\" }");
    }

    @Test
    void depsLabelsAnUpdateAndUpdateMakesIt() throws Exception {
        publish("rates", "1.0", 8, "");
        publish("units", "1.0", 8, "");
        project.stoker("add", "com.example:rates:1.0", "--repository", "shop").succeeds();
        project.stoker("add", "com.example:units:[1,2)", "--repository", "shop", "--pipeline", "job")
                .succeeds();
        assertThat(project.stoker("deps").succeeds().out()).doesNotContain("Update");
        publish("rates", "1.1", 8, "");
        publish("rates", "2.0", 21, "");
        publish("units", "1.5", 8, "");
        assertThat(project.stoker("deps").out())
                .containsPattern("rates +project +maven +com.example:rates +1.0 +Update: 1.1")
                .containsPattern("units +pipeline job +maven +com.example:units +1.0 +Update: 1.5");

        String manifest = project.read("stoker.toml");
        project.stoker("update", "--dry-run").succeeds().says("rates 1.0 -> 1.1", "units 1.0 -> 1.5");
        project.stoker("update", "units").succeeds();
        assertThat(project.read("stoker.toml")).isEqualTo(manifest);
        project.stoker("update").succeeds();
        assertThat(project.read("stoker.lock"))
                .contains("rates:1.1", "units:1.5")
                .doesNotContain(":1.0");
    }

    @Test
    void invalidCoordinatesSayWhyAndChangeNothing() throws Exception {
        publish("rates", "1.0", 8, "");
        publish("rates", "1.2", 8, "");
        HttpServer guarded = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        guarded.createContext("/", exchange -> {
            exchange.sendResponseHeaders(401, -1);
            exchange.close();
        });
        guarded.start();
        String address = "http://127.0.0.1:" + guarded.getAddress().getPort() + "/maven";
        String manifest = project.read("stoker.toml");

        project.stoker("add", "com.example:rates:1.1", "--repository", "shop")
                .exitsWith(2)
                .says("invalid coordinates `com.example:rates:1.1`: not found", "1.2, 1.0", "--force");
        project.stoker("add", "com.example:rates:1.0", "--repository", address)
                .exitsWith(3)
                .says("invalid coordinates", ": unauthorized");
        guarded.stop(0);
        project.stoker("add", "com.example:rates:1.0", "--repository", address)
                .exitsWith(3)
                .says("invalid coordinates", ": unreachable");
        project.stoker("add", "rates").exitsWith(2).says("invalid coordinates");
        project.stoker("add", CONFIG, "--pipeline", "jbo").exitsWith(2).says("did you mean `job`?");
        assertThat(project.read("stoker.toml")).isEqualTo(manifest);
        assertThat(project.path("stoker.lock")).doesNotExist();
    }

    @Test
    void aForcedEntryStopsOnlyItsOwnPipelineUntilItCanBeReached() throws Exception {
        project.stoker("add", "com.example:billing:2.1", "--repository", "shop", "--pipeline", "other", "--force")
                .succeeds()
                .says("unvalidated");
        project.stoker("add", "com.example:audit:1", "--repository", "shop", "--force")
                .succeeds();
        assertThat(project.read("stoker.toml")).contains("validated = false");
        assertThat(project.stoker("deps").out()).contains("unvalidated");
        project.stoker("run", "job", "--locked").succeeds().prints("ran").says("warning", "`audit`");
        project.stoker("run", "other").exitsWith(1).says("error[unvalidated]", "com.example:billing:2.1");
        project.stoker("build", "job").exitsWith(1).says("error[unvalidated]", "audit");

        publish("billing", "2.1", 8, "");
        project.stoker("lock").succeeds();
        project.stoker("run", "other").succeeds().prints("ran");
    }

    @Test
    void aManualLibraryIsCheckedNeverShippedAndMustBeInstalled() throws Exception {
        Programs.write(project, "say(com.typesafe.config.ConfigFactory.parseString(\"a = 7\").getInt(\"a\"));");
        project.stoker("add", CONFIG, "--manual").succeeds();
        project.stoker("build", "job").succeeds();
        try (ZipFile jar = new ZipFile(project.path("dist/job-0.1.0.jar").toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName))
                    .contains("Job.class")
                    .noneMatch(name -> name.contains("typesafe"));
        }
        project.stoker("run", "job")
                .exitsWith(1)
                .says("error[not-installed]", "config-1.4.3.jar", "spark.driver.extraClassPath");

        Path home = Path.of(project.stoker("runtime", "home", "3.5.5").out().strip());
        String hash = project.read("stoker.lock").replaceFirst("(?s).*\"sha256\": \"(\\w+)\".*", "$1");
        project.file(
                "installed/config-1.4.3.jar",
                Files.readAllBytes(home.resolve("../../jars-v1/" + hash + "/config-1.4.3.jar")));
        project.stoker("run", "job", "--conf", "spark.driver.extraClassPath=installed/*")
                .succeeds()
                .prints("7");
    }

    @Test
    void treeAndWhyShowWhatIsProvidedExcludedAndRelocated() throws Exception {
        project.stoker(
                        "add",
                        "com.optimaize.languagedetector:language-detector:0.6",
                        "--name",
                        "detector",
                        "--exclude",
                        "com.intellij:annotations")
                .succeeds();
        assertThat(project.stoker("tree", "job").succeeds().out())
                .startsWith(
                        "pipeline job  runtime 3.5.5\n└── com.optimaize.languagedetector:language-detector:0.6  `detector`")
                .containsPattern("── com.google.guava:guava:18.0  relocated")
                .containsPattern("── org.slf4j:slf4j-api:\\S+  provided by the runtime as org.slf4j:slf4j-api:2.0.7")
                .contains("── com.intellij:annotations  excluded");
        assertThat(project.stoker("why", "guava", "job").succeeds().out())
                .containsSubsequence(
                        "guava:18.0  relocated",
                        "└── com.optimaize",
                        "└── pipeline job",
                        "guava:14.0.1  provided by the runtime");
        assertThat(project.stoker("tree", "--json").jsonList())
                .hasSize(2)
                .allSatisfy(tree -> assertThat(tree).containsKeys("label", "children"));
        project.stoker("why", "nothing").exitsWith(2);
    }

    @Test
    void editsMadeAtOnceAreAllKept() throws Exception {
        List<TestProject.Started> edits = new ArrayList<>();
        for (String name : List.of("a", "b", "c")) {
            publish(name, "1", 8, "");
            edits.add(project.start("add", "com.example:" + name + ":1", "--repository", "shop"));
        }
        for (TestProject.Started edit : edits) {
            edit.finish().succeeds();
        }
        assertThat(project.stoker("deps", "--json", "--offline").jsonList())
                .extracting(entry -> entry.get("name"))
                .containsExactlyInAnyOrder("a", "b", "c");
        project.stoker("lock", "--locked").succeeds();
    }

    @Tag("full")
    @Test
    void publishedLibrariesGetVersionsThatFit() throws Exception {
        project.stoker("add", "io.delta:delta-spark").succeeds().says("io.delta:delta-spark_{scala}:3.3.");
        project.stoker("add", "org.apache.lucene:lucene-core").succeeds().says("lucene-core:9.");
        project.stoker("add", "com.google.guava:guava").succeeds().says("-jre");
        project.stoker("check").succeeds();
    }
}
