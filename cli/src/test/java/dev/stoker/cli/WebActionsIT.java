package dev.stoker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

/** Buttons and forms of the web UI that each need a project and a repository of their own, in a real browser. */
class WebActionsIT {
    private static final String BY_HAND = "auto-upgrade = false\n";
    private static final String QUERY = "[pipelines.job]\nlanguage = \"sql\"\nmain = \"job.sql\"\n";

    private static Browser browser;

    @TempDir
    Path folder;

    private TestProject project;
    private TestProject.Started server;
    private String origin;

    @BeforeAll
    static void openTheBrowser() throws IOException {
        browser = new Browser();
    }

    @AfterAll
    static void closeTheBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void create() throws IOException {
        project = new TestProject(folder.resolve("shop"));
    }

    @AfterEach
    void stop() throws Exception {
        List<String> complaints = browser.complaints();
        // A page that refreshes itself would complain of its server's end.
        browser.driver.get("about:blank");
        try (TestProject served = project) {
            if (server != null) {
                server.process().destroy();
                server.process().waitFor();
            }
        }
        assertThat(complaints).isEmpty();
    }

    private Browser open(String path) throws Exception {
        if (server == null) {
            server = project.start("serve", "--port", "0").awaitOutput("\n");
            String address = Files.readAllLines(server.out()).get(0);
            origin = address.substring(0, address.indexOf("/?"));
            browser.driver.get(address);
        }
        browser.driver.get(origin + path);
        return browser;
    }

    @Test
    @Tag("full")
    void stopEndsTheCommandAndAbortsItsRun() throws Exception {
        project.manifest("3.5.5", BY_HAND + "[pipelines.job]\nlanguage = \"java\"\nmain = \"Job\"\n")
                .file("pipelines/job/src/main/java/Job.java", """
                        public class Job {
                            public static void main(String[] arguments) throws Exception {
                                System.out.println("asleep");
                                Thread.sleep(600_000);
                            }
                        }""");
        open("/run")
                .click(By.cssSelector("button.primary"))
                .shows("#log", "asleep")
                .shows("#made", "running");

        browser.press("Stop").shows("h1", "stopped").shows("#made", "aborted");

        assertThat(browser.all(".problem")).isEmpty();
        assertThat(project.stoker("runs", "--json").jsonList().get(0)).containsEntry("status", "aborted");
    }

    @Test
    @Tag("full")
    void aTrialOfTheCommandLineIsRepeatedToShowItsRows() throws Exception {
        project.manifest("3.5.5", BY_HAND + QUERY + "outputs.due.path = \"out/due\"\n")
                .file(
                        "pipelines/job/job.sql",
                        "SELECT 'Norway' AS country, int(TIMESTAMP '2100-01-01 00:00:00Z') AS due");
        project.stoker("upgrade", "--to", "4.3.0").succeeds();
        String manifest = project.read("stoker.toml");
        assertThat(open("/runtimes").shows("#verdicts", "stay").text("#verdicts"))
                .doesNotContain("Norway");

        project.stoker("pin", "job", "--until", "2023-07-20", "--reason", "audit")
                .succeeds();
        assertThat(open("/runtimes").all("#verdicts button")).isEmpty();
        project.file("stoker.toml", manifest);

        open("/runtimes").press("Repeat the trial to show the rows").shows(".verdict", "Rows that differ", "Norway");
        browser.press("Back").shows("#verdicts", "Rows that differ", "Norway");
        assertThat(browser.all("#verdicts button")).isEmpty();
        assertThat(project.read("stoker.toml")).isEqualTo(manifest);
    }

    @Test
    void aNewReleaseIsFoundAndOneThatIsIncompleteSaysWhy() throws Exception {
        try (SlowRepository central = new SlowRepository()) {
            // With no settings.xml, no mirror stands in for this Central; and its made-up jars get a cache of their
            // own.
            project.manifest("3.5.5", BY_HAND + central.table().replace("slow", "central") + QUERY)
                    .variable("HOME", folder.toString())
                    .variable("STOKER_CACHE_DIR", folder.resolve("cache").toString());
            list(central, "3.5.5");
            open("/runtimes")
                    .press("Look for new releases")
                    .shows("h1", "finished")
                    .shows("#log", "no new release");

            list(central, "3.5.5", "9.0.0");
            browser.press("Back").press("Look for new releases").shows("h1", "failed");
            browser.shows(".problem", "spark-parent_2.13:9.0.0");

            publishSpark(central, "9.0.0");
            browser.press("Back").press("Look for new releases").shows("h1", "finished");
            browser.press("Back").shows("#releases", "9.0.0", "repository").shows("#announcements", "Spark 9.0.0");
            browser.shows("#upgrade-job", "9.0.0");
        }
    }

    private static void list(SlowRepository central, String... versions) {
        central.files.put(
                "/org/apache/spark/spark-core_2.13/maven-metadata.xml",
                ("<metadata><versioning><versions><version>" + String.join("</version><version>", versions)
                                + "</version></versions></versioning></metadata>")
                        .getBytes(UTF_8));
    }

    /** The least that is assembled as a Spark is. */
    private static void publishSpark(SlowRepository central, String version) throws IOException {
        List<String> libraries = List.of(
                "org.scala-lang:scala-library:2.13.99",
                "org.apache.hadoop:hadoop-client-api:9.1.0",
                "com.google.guava:guava:99",
                "org.objenesis:objenesis:9");
        String needs = libraries.stream()
                .map(library -> "<dependency>" + xml(library) + "</dependency>")
                .collect(Collectors.joining("", "<dependencies>", "</dependencies>"));
        for (String library : libraries) {
            publish(central, library, "");
        }
        publish(
                central,
                "org.apache.spark:spark-parent_2.13:" + version,
                "<packaging>pom</packaging><properties><java.version>17</java.version></properties>"
                        + "<dependencyManagement>" + needs + "</dependencyManagement>");
        for (String module : "core mllib streaming graphx sql repl yarn kubernetes hive hive-thriftserver".split(" ")) {
            publish(central, "org.apache.spark:spark-" + module + "_2.13:" + version, needs);
        }
    }

    private static String xml(String coordinates) {
        String[] parts = coordinates.split(":");
        return "<groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>"
                .formatted(parts[0], parts[1], parts[2]);
    }

    private static void publish(SlowRepository central, String coordinates, String body) throws IOException {
        String[] parts = coordinates.split(":");
        String base = "/%1$s/%2$s/%3$s/%2$s-%3$s".formatted(parts[0].replace('.', '/'), parts[1], parts[2]);
        ByteArrayOutputStream jar = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(jar)) {
            zip.putNextEntry(new ZipEntry("spark-version-info.properties"));
            zip.write(("version=" + parts[2] + "\ndate=2023-06-30\n").getBytes(UTF_8));
        }
        central.files.put(base + ".jar", jar.toByteArray());
        central.files.put(
                base + ".pom",
                ("<project><modelVersion>4.0.0</modelVersion>" + xml(coordinates) + body + "</project>")
                        .getBytes(UTF_8));
    }

    @Test
    @Tag("full")
    void aPypiRequirementIsAddedFromItsIndexUpdatedOrSavedAnyway() throws Exception {
        try (PackageIndex usual = new PackageIndex().wheel("pyspark", "3.5.5").wheel("py4j", "0.10.9.7");
                PackageIndex own = new PackageIndex().wheel("greeting", "1.0").wheel("greeting", "1.1")) {
            project.manifest("3.5.5", BY_HAND + "[pipelines.job]\nlanguage = \"python\"\nmain = \"job.py\"\n")
                    .file("job.py", "")
                    .variable("UV_DEFAULT_INDEX", usual.address());
            open("/dependencies/new")
                    .choose("type", "pypi")
                    .type("source", "greeting 1.0")
                    .press("Save");
            browser.shows(".problem", "is not a PyPI requirement");

            browser.type("source", "greeting==1.0").press("Advanced").type("repository", own.address());
            browser.press("Save").shows("#entries", "PyPI", "greeting==1.0").shows("#tree", "greeting==1.0");
            browser.press("Update to 1.1").shows("main", "Updated greeting from 1.0 to 1.1");
            assertThat(project.read("stoker.lock")).contains("greeting==1.1");

            browser.press("Add dependency")
                    .choose("type", "pypi")
                    .type("source", "absent==2")
                    .press("Save");
            browser.shows(".problem", "absent==2", "nothing was changed");
            assertThat(project.read("stoker.toml")).doesNotContain("absent");
            browser.press("Save anyway").shows("#entries", "absent==2", "unvalidated");
            assertThat(project.read("stoker.toml")).contains("validated = false");
        }
    }

    @Test
    void aPackageIsAddedFromItsHubAndEdited() throws Exception {
        try (SlowRepository hub = new SlowRepository()) {
            TestProject tools = new TestProject(folder.resolve("tools")).file("src/words.py", "");
            for (String version : List.of("1.0.0", "1.1.0")) {
                tools.manifest("3.5.5", "version = \"" + version + "\"\nsources = [\"src\"]\n" + hub.table())
                        .stoker("publish", "--group", "com.example")
                        .succeeds();
            }
            project.manifest("3.5.5", BY_HAND + hub.table() + QUERY).file("job.sql", "SELECT 1");

            open("/dependencies/new").press("Advanced").click(By.name("manual")).choose("type", "hub");
            assertThat(browser.field("manual").isDisplayed()).isFalse();
            browser.type("repository", "slow")
                    .type("source", "com.example:absent:1")
                    .press("Save");
            browser.shows(".problem", "not found").shows("#entry", "Save anyway");

            browser.type("source", "com.example:test").press("Save");
            browser.shows("#entries", "Package Hub", "com.example:test:1.1.0").shows("#tree", "hub package");
            assertThat(project.read("stoker.toml")).contains("hub = \"com.example:test:1.1.0\", repository = \"slow\"");

            browser.press("Edit test").type("source", "com.example:test:1.0.0").press("Save");
            browser.shows("#entries", "com.example:test:1.0.0", "Update to 1.1.0");
            assertThat(project.read("stoker.lock")).contains("com.example:test:1.0.0");
        }
    }
}
