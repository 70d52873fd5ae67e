package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** A working day in the web UI, in a real browser. Later tests look at the runs that earlier ones have made. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WebIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";
    private static final String MANIFEST = """
            [project]
            name = "shop"
            runtime = "3.5.5"
            auto-upgrade = false

            [repositories]
            shelf = "%s"

            [profiles.small.conf]
            "spark.sql.shuffle.partitions" = "3"

            [clusters.nearby]
            master = "spark://127.0.0.1:1"

            [pipelines.revenue]
            language = "sql"
            main = "revenue.sql"
            params = { least = "0" }
            conf = { "spark.sql.autoBroadcastJoinThreshold" = "-1" }
            inputs.orders = { path = "data/orders.csv", schema = "customer INT, amount INT" }
            inputs.customers = { path = "data/customers.csv", schema = "customer INT, country STRING" }
            outputs.revenue = { path = "out/revenue" }

            [pipelines.forecast]
            language = "sql"
            main = "forecast.sql"
            inputs.revenue = { path = "out/revenue" }
            outputs.forecast = { path = "out/forecast" }

            [pipelines.export]
            language = "java"
            main = "Export"
            manual = true
            inputs.revenue = { path = "out/revenue" }

            [jobs.yearly]
            pipelines = ["revenue", "forecast"]
            schedule = "0 2 1 1 *"
            """;

    @TempDir
    static Path folder;

    private static Browser browser;
    private static TestProject project;
    private static TestProject.Started server;
    private static String origin;

    @BeforeAll
    static void serve() throws Exception {
        browser = new Browser();
        publish("1.0");
        publish("1.1");
        StringBuilder orders = new StringBuilder("customer,amount\n");
        for (int index = 0; index < 5000; index++) {
            orders.append(index % 40 + "," + index + "\n");
        }
        project = new TestProject(folder.resolve("shop"))
                .variable("STOKER_NOW", "2027-01-02T00:00")
                .file("stoker.toml", MANIFEST.formatted(folder.resolve("shelf").toUri()))
                .file("data/orders.csv", orders.toString())
                .file("data/customers.csv", "customer,country\n1,Chile\n2,Norway\n3,Chile\n")
                .file("pipelines/revenue/revenue.sql", """
                        SELECT country, sum(amount) AS total FROM orders JOIN customers USING (customer)
                        WHERE amount >= int(:least) GROUP BY country""")
                .file(
                        "pipelines/forecast/forecast.sql",
                        "SELECT country, int(TIMESTAMP '2100-01-01 00:00:00Z') AS due FROM revenue")
                .file("pipelines/export/src/main/java/Export.java", """
                        public class Export {
                            public static void main(String[] arguments) throws Exception {
                                System.out.println("early %1$s");
                                while (!new java.io.File("%2$s").exists()) Thread.sleep(50);
                                System.out.println("late %1$s");
                                Thread.sleep(600_000);
                            }
                        }""".formatted(MARKUP, folder.resolve("go")));
        server = project.start("serve", "--port", "0").awaitOutput("\n");
        String address = Files.readAllLines(server.out()).get(0);
        origin = address.substring(0, address.indexOf("/?"));
        browser.driver.get(address);
    }

    @AfterAll
    static void stop() throws Exception {
        try (Browser opened = browser;
                TestProject served = project) {
            if (server != null) {
                server.process().destroy();
                server.process().waitFor();
            }
        }
    }

    @AfterEach
    void noScriptFailedAndNothingBrokeThePolicy() {
        assertThat(browser.complaints()).isEmpty();
    }

    /** A library that needs one which the runtime has. */
    private static void publish(String version) throws IOException {
        Path module = folder.resolve("shelf/com/example/rates");
        Path base = Files.createDirectories(module.resolve(version)).resolve("rates-" + version);
        Files.writeString(Path.of(base + ".pom"), """
                <project><modelVersion>4.0.0</modelVersion><groupId>com.example</groupId><artifactId>rates</artifactId>
                <version>%s</version><dependencies><dependency><groupId>org.slf4j</groupId>
                <artifactId>slf4j-api</artifactId><version>2.0.7</version></dependency></dependencies></project>""".formatted(version));
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(Path.of(base + ".jar")))) {
            jar.putNextEntry(new ZipEntry("rates-" + version + ".txt"));
        }
        Files.writeString(
                module.resolve("maven-metadata.xml"),
                "<metadata><versioning><versions><version>1.0</version><version>" + version
                        + "</version></versions></versioning></metadata>");
    }

    private static Browser open(String path) {
        browser.driver.get(origin + path);
        return browser;
    }

    private static void add(String scope, String coordinates) throws Exception {
        open("/dependencies").press("Add dependency").choose("scope", scope).type("source", coordinates);
        browser.press("Advanced").type("repository", "shelf").press("Save");
    }

    @Test
    @Order(1)
    void theProjectShowsItsPipelinesTheirFlowAndItsJobs() throws Exception {
        assertThat(browser.driver.getCurrentUrl()).isEqualTo(origin + "/");
        browser.shows("#pipelines", "revenue", "sql", "3.5.5", "never run")
                .shows("#jobs", "yearly", "2028-01-01 02:00");
        assertThat(browser.all(".node.work")).hasSize(3);
        assertThat(browser.all(".node.data")).hasSize(4);
        assertThat(browser.all(".edge")).hasSize(6);

        browser.driver.switchTo().activeElement().sendKeys(Keys.TAB);
        assertThat(browser.driver.switchTo().activeElement().getText()).isEqualTo("Skip to the content");
        browser.press("Job tracker").shows("main", "Nothing has run yet").picture("runs-empty");
    }

    @Test
    @Order(2)
    void aRunTakesItsParametersAndOneThatCannotStartSaysWhy() throws Exception {
        open("/").press("Run forecast").click(By.cssSelector("button.primary"));
        browser.shows("h1", "failed").shows(".problem", "out/revenue").picture("activity-failed");

        open("/").press("Run yearly").shows("select[name=cluster]", "This machine", "nearby");
        browser.type("param.least", "7")
                .choose("profile", "small")
                .picture("launch")
                .click(By.cssSelector("button.primary"));
        browser.shows("h1", "finished")
                .shows("#made", "revenue", "forecast", "succeeded")
                .picture("activity");

        browser.press("#1").shows(".facts", "least=7", "Profile small").picture("run");
        open("/").shows("#pipelines", "succeeded").picture("project");
    }

    @Test
    @Order(3)
    void aWideEdgeShowsItsKeysLineAndSkew() throws Exception {
        open("/runs/1").press("Spark details").press("Stages and shuffles").shows("#stages", "3 shuffles");
        assertThat(browser.all(".edge.wide").stream()
                        .map(edge -> edge.getDomAttribute("stroke-width"))
                        .distinct())
                .hasSizeGreaterThan(1);

        browser.driver
                .findElement(By.cssSelector(".graph a[href='#shuffle-1']"))
                .sendKeys(Keys.ENTER);
        browser.shows(".detail:target", "Keys", "customer", "revenue.sql:1", "Skew")
                .picture("shuffles");
    }

    @Test
    @Order(4)
    void aLiveLogShowsMarkupAsTextAndItsRunCanBeCancelled() throws Exception {
        open("/pipelines/export").press("Run").click(By.cssSelector("button.primary"));
        browser.press("#3").shows("h1", "running").shows("#log", "early " + MARKUP);
        Files.createFile(folder.resolve("go"));
        browser.shows("#log", "late " + MARKUP).picture("live");
        assertThat(browser.all("#log img, #log b")).isEmpty();

        browser.press("Cancel run").shows("h1", "aborted").shows("#log", "early " + MARKUP, "late " + MARKUP);
        assertThat(browser.all("#log img, #log b")).isEmpty();

        browser.press("Job tracker").shows("#runs", "export", "revenue").picture("runs");
        browser.choose("status", "aborted").press("Filter").shows("select[name=status] option[selected]", "aborted");
        assertThat(browser.text("#runs")).contains("export").doesNotContain("revenue");
    }

    @Test
    @Order(5)
    void aVerdictShowsItsRowsWhichAreNeverStored() throws Exception {
        open("/runtimes").shows("#releases", "4.3.0", "in use").shows("#announcements", "Released", "forecast");
        browser.shows("main", "Outdated").click(By.cssSelector("#upgrade-forecast option[value='4.3.0']"));
        browser.click(By.cssSelector("#upgrade-forecast button[value=try]"));
        browser.shows(".verdict", "stay", "forecast.due", "Rows that differ", "Norway");

        browser.press("Back").shows("#verdicts", "stay", "Norway").picture("runtimes");
        assertThat(project.read(".stoker/trials/forecast/verdicts.json")).doesNotContain("Norway");
    }

    @Test
    @Order(6)
    void aRunOnAnotherRuntimeIsComparedMarkedAndDebugged() throws Exception {
        project.stoker("run", "forecast", "--runtime", "4.3.0").exitsWith(1);

        open("/runs/4").press("Spark details").shows("#environment", "sparkModuleVersion", "sparkVersion 4.3.0");
        browser.press("Compare")
                .shows("#difference", "sparkVersion 4.3.0 3.5.5")
                .picture("environment");
        open("/shuffles?pipeline=forecast")
                .shows(".plot .upgrade", "3.5.5 → 4.3.0")
                .picture("trend");

        open("/runs/4")
                .press("Actions")
                .picture("actions")
                .press("Rerun as debug job")
                .shows("h1", "debug job")
                .picture("debug");
        assertThat(browser.field("runtime").getDomProperty("value")).isEqualTo("3.5.5");
        browser.press("Start debug job")
                .shows(".verdict", "runtime-to-blame", "succeeds on 3.5.5")
                .picture("debugged");
    }

    @Test
    @Order(7)
    void aDependencyIsAddedUpdatedAndPromptsForARestart() throws Exception {
        project.stoker("run", "revenue").succeeds();
        open("/pipelines/revenue").picture("pipeline").press("Dependencies").shows("#entries", "No dependencies yet");
        add("pipeline revenue", "com.example:rates:1.0");
        browser.shows("#driver", "rates").shows("#tree", "com.example:rates:1.0", "provided by the runtime");
        browser.shows("#entries", "Update to 1.1").picture("dependencies");

        browser.press("Update to 1.1").shows("main", "Updated com.example:rates from 1.0 to 1.1");
        assertThat(project.read("stoker.toml")).contains("com.example:rates:1.1");

        // What the server remembers of a driver must not outlive the manifest that it was held against.
        String manifest = project.read("stoker.toml");
        project.file("stoker.toml", manifest.replace("rates:1.1", "rates:1.0"));
        open("/dependencies").shows("#driver", "the manifest has changed");
        project.file("stoker.toml", manifest);
        open("/dependencies").shows("#driver", "rates:1.1");

        browser.press("Restart driver").shows("h1", "finished").press("Back").shows("#entries", "rates");
        assertThat(browser.all("#driver")).isEmpty();
    }

    @Test
    @Order(8)
    @Tag("full")
    void anUpdateCanBeTriedFirst() throws Exception {
        publish("1.2");

        open("/dependencies")
                .press("Try first")
                .shows(".verdict", "upgrade", "revenue")
                .shows(".banner.good", "to 1.2");

        assertThat(project.read("stoker.toml")).contains("com.example:rates:1.2");
    }

    @Test
    @Order(9)
    void invalidCoordinatesKeepTheFormAndCanBeSavedAnyway() throws Exception {
        String before = project.read("stoker.toml");
        add("project", "com.example:absent:9");
        browser.shows(".problem", "invalid coordinates").picture("invalid");
        assertThat(browser.field("source").getDomProperty("value")).isEqualTo("com.example:absent:9");
        assertThat(project.read("stoker.toml")).isEqualTo(before);

        browser.choose("type", "pypi");
        assertThat(browser.field("exclusions").isDisplayed()).isFalse();
        browser.choose("type", "maven")
                .type("exclusions", "org.unwanted:*")
                .press("Save anyway")
                .shows("#entries", "unvalidated");
        assertThat(project.read("stoker.toml")).contains("validated = false", "org.unwanted:*");

        browser.press("Edit absent")
                .choose("scope", "pipeline forecast")
                .type("name", "mended")
                .type("source", "com.example:rates:1.0");
        browser.type("exclusions", "").press("Save").shows("#entries", "mended pipeline forecast");
        assertThat(project.read("stoker.toml")).doesNotContain("absent", "validated", "org.unwanted");

        browser.press("Delete mended").confirm().shows("main", "Removed");
        assertThat(project.read("stoker.toml")).doesNotContain("mended");
    }

    @Test
    @Order(10)
    void anEditOfAManifestThatHasChangedIsRefused() throws Exception {
        open("/dependencies").press("Edit rates").type("source", "com.example:rates:1.0");
        String changed = project.read("stoker.toml") + "# changed in an editor\n";
        project.file("stoker.toml", changed);

        browser.press("Save").shows(".problem", "stoker.toml has changed on disk");

        assertThat(project.read("stoker.toml")).isEqualTo(changed);
        assertThat(browser.field("source").getDomProperty("value")).isEqualTo("com.example:rates:1.0");
    }

    @Test
    @Order(11)
    void aTemplateIsPreviewedSavedAndTurnedOff() throws Exception {
        open("/settings")
                .press("Edit and preview pom.xml")
                .shows("#preview", "<artifactId>")
                .picture("template");
        String template = "<project><modelVersion>4.0.0</modelVersion><name>{{%s}} by hand</name></project>\n";
        browser.type("text", template.formatted("pipelin")).press("Save").shows(".problem", "no value pipelin");
        browser.type("text", template.formatted("pipeline")).press("Preview").shows("#preview", "export by hand");
        assertThat(project.path("templates/pom.xml")).doesNotExist();

        browser.press("Save").shows("main", "Saved templates/pom.xml");
        assertThat(project.read("pipelines/export/pom.xml")).contains("export by hand");
        project.file("templates/pom.xml", template.formatted("project"));
        browser.press("Save").shows(".problem", "templates/pom.xml has changed on disk");
        open("/settings/templates/pom").press("Use the default").confirm().shows("main", "Removed");

        open("/settings").press("Turn off").shows("#templates", "Turn on");
        assertThat(project.read("stoker.toml")).contains("templates = false");
        browser.press("Turn on").shows("#templates", "Turn off");
        assertThat(project.read("stoker.toml")).contains("templates = true");
    }

    @Test
    @Order(12)
    void aPinShowsItsExpiry() throws Exception {
        open("/settings").choose("pipeline", "forecast").type("reason", MARKUP).press("Pin");
        browser.shows("#pins", "2027-02-01", "31 days left", MARKUP).picture("settings");

        browser.press("Unpin").shows("#pins", "Nothing is pinned");
    }

    @Test
    @Order(13)
    void everyAreaFitsANarrowScreenAndKeepsTheChosenTheme() throws Exception {
        String light = open("/").all("body").get(0).getCssValue("background-color");
        browser.press("Switch between light and dark").picture("project-dark");
        open("/runs/1/shuffles#shuffle-1").picture("shuffles-dark").resize(420, 900);

        for (String path :
                List.of("/", "/dependencies", "/settings", "/runs", "/runs/1/environment", "/shuffles", "/runtimes")) {
            open(path).picture("narrow" + path.replace('/', '-'));
            assertThat(browser.all("body").get(0).getCssValue("background-color"))
                    .isNotEqualTo(light);
            assertThat(browser.driver.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
                    .as(path)
                    .isEqualTo(true);
        }
    }

    @Test
    @Order(14)
    @Tag("full")
    void aRunGoesToAClusterAndItsEdgeHasAdvice() throws Exception {
        browser.resize(1280, 1130);
        project.file(
                "pipelines/revenue/revenue.sql",
                "SELECT id, row_number() OVER (ORDER BY hash(id)) AS place FROM range(200000)");
        try (Standalone cluster = new Standalone(folder.resolve("cluster"))) {
            project.file("stoker.toml", project.read("stoker.toml").replace("spark://127.0.0.1:1", cluster.master()));
            open("/").press("Run revenue").choose("cluster", "nearby").click(By.cssSelector("button.primary"));
            browser.shows("h1", "finished").click(By.cssSelector("#made a[href^='/runs/']"));
            assertThat(cluster.state().get("completedapps").toString()).contains("revenue");
        }
        browser.press("Spark details").shows("#environment", "nearby").press("Stages and shuffles");
        browser.driver
                .findElement(By.cssSelector(".graph a[href='#shuffle-1']"))
                .sendKeys(Keys.ENTER);
        browser.shows(".detail:target", "PARTITION BY");
    }

    @Test
    @Order(15)
    @Tag("full")
    void theTreeShowsARepairAndAPipelineIsUpgraded() throws Exception {
        open("/dependencies")
                .press("Add dependency")
                .type("source", "com.google.guava:guava:33.4.0-jre")
                .press("Save");
        browser.shows("#tree", "com.google.guava:guava:33.4.0-jre", "relocated");

        open("/runtimes").click(By.cssSelector("#upgrade-revenue option[value='4.3.0']"));
        browser.click(By.cssSelector("#upgrade-revenue button[value=upgrade]"))
                .shows(".verdict", "upgrade", "rows are equal");
        assertThat(project.read("stoker.toml")).contains("runtime = \"4.3.0\"");
    }
}
