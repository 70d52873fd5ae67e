package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code stoker test} with JUnit and ScalaTest. */
class JvmTestsIT {
    static final String FILE = "pipelines/job/src/test/java/Checks.java";
    static final String JUPITER_API = "org.junit.jupiter:junit-jupiter-api:5.14.5";
    static final String SCALATEST = "org.scalatest:scalatest_{scala}:3.2.20";

    /** It passes only with the pipeline's conf, on loopback, in the project's root and with Guava relocated. */
    static final String SURROUNDINGS = """
            @Test void surroundings() throws Exception {
                var spark = Job.spark();
                assertEquals("7", spark.conf().get("spark.shop.tax"));
                assertEquals("127.0.0.1", spark.conf().get("spark.driver.host"));
                assertEquals(2, spark.read().text(getClass().getResource("/rows.txt").toURI().getPath()).count());
                assertEquals(true, new java.io.File("stoker.toml").exists());
                assertEquals(2.0, com.google.common.math.Stats.of(1, 3).mean());
                assertEquals(3.0, Job.stats().mean());
                spark.range(1).write().saveAsTable("numbers");
            }
            """;

    static final String WAITING = """
            @Test void waits() throws Exception {
                System.out.println(ProcessHandle.current().pid() + " waits");
                Thread.sleep(600_000);
            }
            """;

    @TempDir
    Path folder;

    static TestProject javaProject(Path folder, String runtime, String framework) throws IOException {
        TestProject project = new TestProject(folder).manifest(runtime, """
                [dependencies]
                guava = { maven = "com.google.guava:guava:32.1.3-jre" }
                [dev-dependencies]
                framework = { maven = "%s" }
                %sconf = { "spark.shop.tax" = "7" }
                """.formatted(framework, Programs.PIPELINE));
        project.file("pipelines/job/src/test/resources/rows.txt", "a\nb\n");
        return Programs.write(
                project,
                "",
                "static com.google.common.math.Stats stats() { return com.google.common.math.Stats.of(2, 4); }");
    }

    /** The members start on line 4. */
    static TestProject jupiter(TestProject project, String members) throws IOException {
        return project.file(FILE, """
                import static org.junit.jupiter.api.Assertions.*;
                import org.junit.jupiter.api.*;
                class Checks {
                %s
                }
                """.formatted(members));
    }

    static TestProject scalaProject(Path folder, String runtime) throws IOException {
        return new TestProject(folder)
                .manifest(runtime, """
                        sources = ["src"]
                        [dev-dependencies]
                        scalatest = { maven = "%s" }
                        [pipelines.job]
                        language = "scala"
                        main = "Job"
                        """.formatted(SCALATEST))
                .file(
                        "src/main/scala/Job.scala",
                        "object Job { def tax = 7; def main(args: Array[String]): Unit = () }");
    }

    static TestProject suite(TestProject project, String name, String body) throws IOException {
        return project.file(
                "src/test/scala/" + name + ".scala",
                "class " + name + " extends org.scalatest.funsuite.AnyFunSuite {\n" + body + "\n}");
    }

    @Test
    void jupiterTestsRunAsThePipelineWouldAndOnlyPassingOnesGiveZero() throws Exception {
        try (TestProject project = javaProject(folder, "3.5.5", JUPITER_API)) {
            project.stoker("test").succeeds().says("job has no tests");

            jupiter(project, SURROUNDINGS);
            Outcome passed = project.stoker("test").succeeds().says("job: 1 passed", ".stoker/tests/job/reports");
            assertThat(passed.out() + passed.err()).doesNotContain("SparkContext", "Retired");
            assertThat(project.read(".stoker/tests/job/spark.log")).contains("SparkContext");
            assertThat(project.path("spark-warehouse")).doesNotExist();

            jupiter(project, """
                    @Test void good() {}
                    @Test void bad() { assertEquals(1, 2); }
                    @Disabled @Test void later() {}
                    """);
            Map<String, Object> report =
                    project.stoker("test", "--json").exitsWith(1).jsonList().get(0);
            assertThat(report)
                    .containsAllEntriesOf(Map.of("status", "failed", "passed", 1, "failed", 1, "skipped", 1))
                    .containsEntry(
                            "failures",
                            List.of(Map.of("test", "Checks > bad()", "message", "expected: <1> but was: <2>")));

            project.stoker("test", "job", "--offline", "--", "-m", "Checks#good", "--reports-dir", "kept")
                    .succeeds()
                    .says("job: 1 passed");
            assertThat(project.read("kept/TEST-junit-jupiter.xml")).contains("good()");
            project.stoker("test", "--", "-t", "nothing").exitsWith(1).says("error[no-tests-ran]");
            project.stoker("test", "--", "--no-such-option").exitsWith(1).says("check the arguments");

            jupiter(project, "@Test void leaves() { System.exit(0); }");
            project.stoker("test").exitsWith(1).says("error[tests-unfinished]");

            jupiter(project, "void unmarked() {}");
            project.stoker("test").exitsWith(1).says("error[no-tests-ran]");

            jupiter(project, "@Test void wrong() { int number = \"one\"; }");
            project.stoker("test").exitsWith(1).says("incompatible types", FILE + ":4");

            project.file(FILE, "import org.junit.Test;\npublic class Checks { @Test public void old() {} }");
            project.stoker("test").exitsWith(2).says(FILE, "stoker add --dev junit:junit:4.13.2");
            project.stoker("add", "--dev", "junit:junit:4.13.2").succeeds();
            project.stoker("test").succeeds().says("job: 1 passed");
        }
    }

    @Tag("full")
    @Test
    void anInterruptEndsTheTestsProcess() throws Exception {
        try (TestProject project = javaProject(folder, "3.5.5", JUPITER_API)) {
            jupiter(project, WAITING);
            interrupt(project.start("test"));
        }
    }

    /** The test prints its process id, then {@code waits}. */
    static void interrupt(TestProject.Started command) throws Exception {
        String line = Files.readAllLines(command.awaitOutput(" waits").out()).stream()
                .filter(each -> each.endsWith(" waits"))
                .findFirst()
                .orElseThrow();
        ProcessHandle tests =
                ProcessHandle.of(Long.parseLong(line.replace(" waits", ""))).orElseThrow();
        command.process().toHandle().destroy();
        assertThat(command.finish().says("Aborted").status()).isNotZero();
        TestProject.await("the end of the tests", () -> tests.info().command().isEmpty());
    }

    @Test
    void secretsAreMaskedInTheOutputAndTheReports() throws Exception {
        try (TestProject project = javaProject(folder, "3.5.5", JUPITER_API)) {
            project.file("stoker.toml", project.read("stoker.toml") + "secrets = [\"KEY\"]\n");
            jupiter(project, "@Test void tells() { fail(\"it is \" + System.getenv(\"KEY\")); }");
            Outcome outcome =
                    project.variable("KEY", "open&<sesame>").stoker("test").exitsWith(1);
            assertThat(outcome.out() + outcome.err() + project.read(".stoker/tests/job/reports/TEST-junit-jupiter.xml"))
                    .contains("it is ***")
                    .doesNotContain("sesame");
        }
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({
        "3.4.1, org.junit.jupiter:junit-jupiter:5.8.2",
        "3.5.5, org.junit.jupiter:junit-jupiter:5.10.2",
        "4.3.0, org.junit.jupiter:junit-jupiter:6.1.3"
    })
    void theLauncherMatchesTheReleaseOfJunit(String runtime, String framework) throws Exception {
        try (TestProject project = jupiter(javaProject(folder, runtime, framework), SURROUNDINGS)) {
            project.stoker("test", "--cold").succeeds().says("job: 1 passed");
        }
    }

    @Tag("full")
    @Test
    void anotherRuntimeLeavesTheLockAlone() throws Exception {
        try (TestProject project = suite(scalaProject(folder, "3.5.5"), "First", """
                test("version") { assert(org.apache.spark.SPARK_VERSION == "4.3.0") }
                """)) {
            project.stoker("lock").succeeds();
            String lock = project.read("stoker.lock");
            project.stoker("test", "--runtime", "4.3.0", "--cold").succeeds().says("job: 1 passed");
            assertThat(project.read("stoker.lock")).isEqualTo(lock);
        }
    }

    @Tag("full")
    @Test
    void testsOfAHivePipelineStartWithoutTables() throws Exception {
        try (TestProject project = jupiter(javaProject(folder, "3.5.5", JUPITER_API), SURROUNDINGS)) {
            project.file("stoker.toml", project.read("stoker.toml") + "hive = true\n");
            project.stoker("test").succeeds();
            project.stoker("test").succeeds().says("job: 1 passed");
            assertThat(project.path("").toFile().list())
                    .containsOnly(".stoker", "pipelines", "stoker.lock", "stoker.toml");
        }
    }

    @Tag("full")
    @Test
    void junit4NeedsNothingElse() throws Exception {
        try (TestProject project = javaProject(folder, "3.5.5", "junit:junit:4.13.2")) {
            project.file(
                    FILE, "import org.junit.*;\npublic class Checks { @Test public void old() { Assert.fail(); } }");
            project.stoker("test", "--cold").exitsWith(1).says("Checks > old", "0 passed, 1 failed");
        }
    }

    @Test
    @Tag("full")
    void scalaTestRunsTheSuitesOfASharedTree() throws Exception {
        scalaTest("3.5.5");
    }

    @Tag("full")
    @Test
    void scalaTestRunsOnScala213() throws Exception {
        scalaTest("4.3.0");
    }

    private void scalaTest(String runtime) throws Exception {
        try (TestProject project = scalaProject(folder, runtime)) {
            suite(project, "First", """
                    test("sums") {
                      val spark = org.apache.spark.sql.SparkSession.builder().getOrCreate()
                      assert(spark.sparkContext.range(0, 2).map(_ + Job.tax).sum() == 15)
                    }
                    test("differs") { assert(Job.tax == 8) }
                    """);
            project.stoker("test").exitsWith(1).says("First > differs: 7 did not equal 8", "1 passed, 1 failed");
            project.stoker("test", "--", "-z", "sums").succeeds().says("job: 1 passed");
            project.stoker("test", "--", "-z", "nothing").exitsWith(1).says("error[no-tests-ran]");

            suite(project, "First", "test(\"passes\") {}");
            suite(project, "Second", "test(\"leaves\") { System.exit(0) }");
            project.stoker("test").exitsWith(1).says("error[tests-unfinished]");
            suite(project, "Second", "require(false, \"no fixture\")");
            project.stoker("test").exitsWith(1);
        }
    }

    @Tag("full")
    @Test
    void theScalaExamplePasses() throws Exception {
        try (TestProject project = TestProject.example("meters", folder)) {
            project.stoker("test", "--locked").succeeds().says("Passed usage");
        }
    }

    @Test
    void theJavaExamplePasses() throws Exception {
        try (TestProject project = TestProject.example("orders", folder)) {
            project.stoker("test", "--locked").succeeds().says("locate: 3 passed", "revenue has no tests");
        }
    }
}
