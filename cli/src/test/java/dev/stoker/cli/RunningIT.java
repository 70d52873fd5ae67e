package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How runs start, fail and stop, and what the history keeps of them. */
class RunningIT {
    private static final String ENDLESS = """
            spark().range(1).foreach(id -> {
                say("started " + ProcessHandle.current().pid());
                Thread.sleep(600_000);
            });
            """;

    private static TestProject project;

    @BeforeAll
    static void create(@TempDir Path folder) throws Exception {
        project = new TestProject(folder);
    }

    @BeforeEach
    void reset() throws Exception {
        project.manifest("3.5.5", Programs.PIPELINE);
    }

    @AfterAll
    static void stop() throws Exception {
        project.close();
    }

    private static Map<String, Object> lastRun() throws Exception {
        return project.stoker("runs", "--json").jsonList().get(0);
    }

    @Test
    void codeIsCompiledOnlyWhenItHasChanged() throws Exception {
        Programs.write(project, "say(\"one\");")
                .stoker("run")
                .succeeds()
                .prints("one")
                .says("Compiled job (1 file)");
        assertThat(project.stoker("run").succeeds().err()).doesNotContain("Compiled");
        Programs.write(project, "say(\"two\");")
                .stoker("run")
                .succeeds()
                .prints("two")
                .says("Compiled");
    }

    @Test
    void aCompileErrorShowsTheUsersLine() throws Exception {
        Programs.write(project, "int count = \"three\";")
                .stoker("run")
                .exitsWith(1)
                .says(
                        "error[compile]: incompatible types",
                        "pipelines/job/src/main/java/Job.java:" + Programs.FIRST_LINE,
                        "int count");
    }

    @Test
    void aFailureInATaskShowsTheRootCauseAndTheUsersLine() throws Exception {
        Programs.write(project, "spark().range(1).foreach(id -> {\nInteger.parseInt(\"seven\");\n});");
        Outcome failed = project.stoker("run")
                .exitsWith(1)
                .says("NumberFormatException: For input string: \"seven\"", "Job.java:" + (Programs.FIRST_LINE + 1));
        String id = (String) lastRun().get("id");
        assertThat(failed.err().lines()).hasSizeLessThan(10).last().asString().endsWith("stoker logs " + id);
        assertThat(project.stoker("logs", id).out())
                .contains("at java.base/java.lang.Integer.parseInt", "INFO SparkContext");
    }

    @Test
    void aMissingMainClassPointsAtTheManifest() throws Exception {
        Programs.write(project.manifest("3.5.5", Programs.PIPELINE.replace("Job", "shop.Job")), "");
        project.stoker("run").exitsWith(2).says("error[no-main]", "stoker.toml:6");
    }

    @Test
    void aFailureSkipsThePipelinesAfterIt() throws Exception {
        project.file("pipelines/report/query.sql", "SELECT 1").manifest("3.5.5", """
                [pipelines.report]
                language = "sql"
                main = "query.sql"
                after = ["job"]
                """ + Programs.PIPELINE);
        Programs.write(project, "throw new IllegalStateException(\"no stock\");");
        project.stoker("run").exitsWith(1).prints().says("IllegalStateException: no stock", "Skipped report");
    }

    @Test
    void controlCStopsTheJobAndRecordsIt() throws Exception {
        TestProject.Started run = Programs.write(project, ENDLESS).start("run").awaitOutput("started");
        assertThat(lastRun()).containsEntry("status", "running");
        // A process that was started in the background ignores SIGINT. The JVM treats SIGTERM alike.
        run.process().destroy();
        ProcessHandle driver = driverOf(run);
        run.finish().exitsWith(143).says("Aborted job");
        assertThat(lastRun()).containsEntry("status", "aborted");
        TestProject.await("the job to end", () -> !isRunning(driver));
    }

    @Test
    void aRunWhoseProcessDiedIsShownAsAbortedAndItsJobStops() throws Exception {
        TestProject.Started run = Programs.write(project, ENDLESS).start("run").awaitOutput("started");
        ProcessHandle driver = driverOf(run);
        run.process().destroyForcibly().waitFor();
        assertThat(lastRun()).containsEntry("status", "aborted");
        TestProject.await("the job to end", () -> !isRunning(driver));
    }

    private static ProcessHandle driverOf(TestProject.Started run) throws Exception {
        return ProcessHandle.of(
                        Long.parseLong(Files.readString(run.out()).strip().split(" ")[1]))
                .orElseThrow();
    }

    /** A process that has ended but that nobody has waited for has no command. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    @Test
    void theHistoryKeepsParametersEnvironmentLogAndEventLog() throws Exception {
        project.manifest(
                "3.5.5",
                Programs.PIPELINE + "params.colour = \"red\"\nconf.\"spark.shop.colour\" = \"{params.colour}\"");
        Programs.write(project, "say(spark().range(5).count());");
        Outcome run = project.stoker("run", "--json", "--at", "2027-03-01T14:00")
                .succeeds()
                .says("5\n");
        String first = (String) run.jsonList().get(0).get("id");
        project.stoker("run", "--param", "colour=blue").succeeds();

        assertThat(lastRun())
                .containsEntry("pipeline", "job")
                .containsEntry("status", "succeeded")
                .containsEntry("runtime", "3.5.5")
                .containsEntry("params", Map.of("colour", "blue"));
        Map<String, Object> environment = project.stoker("env", first, "--json").jsonObject();
        assertThat(environment)
                .containsEntry("sparkModuleVersion", "3.5.5")
                .containsEntry("sparkVersion", "3.5.5")
                .containsEntry("scalaVersion", "2.12.18")
                .containsEntry("runTime", "2027-03-01T14:00:00Z")
                .containsEntry("libraries", List.of());
        assertThat(project.stoker("env", first, "job").out())
                .containsPattern("conf spark.shop.colour +red +blue")
                .doesNotContain("scalaVersion");
        assertThat(project.stoker("logs", first).out()).contains("\n5\n");
        try (Stream<Path> logs = Files.list(Path.of((String) environment.get("eventLogs")))) {
            assertThat(logs.toList())
                    .singleElement()
                    .satisfies(log ->
                            assertThat(log).content().contains("SparkListenerJobEnd", "SparkListenerApplicationEnd"));
        }
        project.stoker("logs", "9999").exitsWith(2).says("error[unknown-run]");
    }

    @Test
    void secretsAreMaskedInAllThatIsStoredOrPrinted() throws Exception {
        String secret = "tr0ub4dor\"&3";
        project.manifest(
                "3.5.5",
                Programs.PIPELINE + "secrets = [\"SHOP_KEY\"]\nconf.\"spark.shop.url\" = \"db://{secrets.SHOP_KEY}\"");
        Programs.write(project, """
                String key = System.getenv("SHOP_KEY");
                say(key.length() + " " + key + " " + spark().conf().get("spark.shop.url"));
                System.err.println(key);
                spark().range(1).select(lit(key)).javaRDD().foreach(row -> { throw new IllegalStateException("bad key " + row.get(0)); });
                """);
        project.stoker("run").exitsWith(2).says("error[missing-secret]", "SHOP_KEY", "stoker.toml:7");

        Outcome run = project.variable("SHOP_KEY", secret)
                .stoker("run")
                .exitsWith(1)
                .prints("12 *** db://***")
                .says("bad key ***");
        project.variable("SHOP_KEY", null);
        assertThat(run.err()).doesNotContain("tr0ub4dor");
        assertThat(lastRun()).containsEntry("warm", false);
        try (Stream<Path> files = Files.walk(project.path(".stoker"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                        .as("%s", file)
                        .doesNotContain("tr0ub4dor");
            }
        }
    }

    @Test
    void sparkListensOnLoopbackWithItsUiOff() throws Exception {
        Programs.write(project, """
                var context = spark().sparkContext();
                say(context.env().rpcEnv().address().host() + " " + context.env().blockManager().blockManagerId().host());
                say(context.uiWebUrl().isDefined());
                """);
        project.stoker("run").succeeds().prints("127.0.0.1 127.0.0.1", "false");
    }
}
