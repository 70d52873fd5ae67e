package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.store.Aside;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pipelines on a real standalone master with two workers. */
class StandaloneIT {

    @TempDir
    static Path folder;

    private static Standalone cluster;
    private static TestProject project;
    private static String clusters;

    @BeforeAll
    static void start() throws Exception {
        Path installed = folder.resolve("commons-csv-1.9.0.jar");
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(installed))) {
            jar.putNextEntry(new ZipEntry("installed"));
        }
        cluster = new Standalone(folder.resolve("cluster"), installed);
        clusters = """
                [clusters.near]
                master = "%1$s"
                conf = { "spark.cores.max" = "1" }
                [clusters.far]
                master = "%1$s"
                deploy-mode = "cluster"
                conf = { "spark.cores.max" = "1", "spark.driver.memory" = "600m" }
                """.formatted(cluster.master());
        project = ClusterProject.create(folder.resolve("my project"), clusters);
    }

    @BeforeEach
    void reset() throws IOException {
        Programs.write(ClusterProject.declare(project, clusters, ""), ClusterProject.JAVA);
    }

    @AfterAll
    static void stop() throws IOException {
        cluster.close();
        project.close();
    }

    @SuppressWarnings("unchecked")
    private static List<Map<String, Object>> listed(String kind) throws IOException {
        return (List<Map<String, Object>>) cluster.state().get(kind);
    }

    private static void runsJavaAndKeepsItsSecret(String name) throws Exception {
        project.stoker("run", "job", "--cluster", name)
                .succeeds()
                .prints(ClusterProject.JAVA_SAYS)
                .says("Repaired com.google.guava:guava:18.0", "on cluster " + name, "1 shuffle");
        assertThat(project.path("out/rests/_SUCCESS")).exists();
        assertThat(project.stoker("logs").succeeds().out()).contains("Registered executor", "guava 18");
        assertThat(project.stoker("explain", "--json").succeeds().jsonObject()).containsEntry("shuffles", 1);
        Map<String, Object> environment =
                project.stoker("env", "job", "--json").succeeds().jsonObject();
        assertThat(environment).containsEntry("cluster", name).containsEntry("observed", true);
        assertThat(environment.get("conf").toString())
                .contains("spark.master=" + cluster.master(), "spark.shop.url=db://shop/***");
        // The workers log each command line that they start.
        assertThat(ClusterProject.leaks(folder)).isEmpty();
    }

    @Test
    void javaRunsInClusterModeAndItsFailureIsAFailure() throws Exception {
        runsJavaAndKeepsItsSecret("far");

        Programs.write(project, "say(\"before\");\nthrow new IllegalStateException(\"no stock\");");
        project.stoker("run", "job", "--cluster", "far")
                .exitsWith(1)
                .prints("before")
                .says("IllegalStateException: no stock", "Job.java:" + (Programs.FIRST_LINE + 1));
        assertThat(project.stoker("runs", "--json").jsonList().get(0)).containsEntry("status", "failed");
        assertThat(project.path(".stoker/staging/runs")).isEmptyDirectory();
    }

    @Test
    void pythonGetsItsNativeWheelAndItsFunctionOnTheExecutors() throws Exception {
        project.stoker("run", "native", "--cluster", "near").succeeds().prints("&lt;Ceci True fr");
        project.stoker("run", "native", "--cluster", "near", "--conf", "spark.submit.deployMode=cluster")
                .exitsWith(2)
                .says("`deploy-mode`");
        project.stoker("run", "native", "--cluster", "far").exitsWith(2).says("refuses Python in cluster mode");
    }

    @Test
    void aMasterThatIsDownIsAFaultOutside() throws Exception {
        int port;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        ClusterProject.declare(project, "[clusters.gone]\nmaster = \"spark://127.0.0.1:" + port + "\"", "");
        project.stoker("run", "counts", "--cluster", "gone").exitsWith(3).says("error[cluster-unreachable]");
        project.stoker("run", "counts", "--cluster", "goen").exitsWith(2).says("gone");
    }

    @Test
    void aClusterWithAnotherRuntimeStopsRunsAndUpgradesBeforeAnySubmission() throws Exception {
        int before = listed("completedapps").size();
        ClusterProject.declare(
                project,
                """
                [clusters.newer]
                master = "%s"
                runtime = "4.3.0"
                [clusters.near]
                master = "%1$s"
                [jobs.nightly]
                pipelines = ["counts"]
                cluster = "near"
                """.formatted(cluster.master()),
                "dependencies.scopt = { maven = \"com.github.scopt:scopt_2.12:4.1.0\" }");
        Programs.write(project, "say(scopt.Read$.MODULE$.intRead());");
        project.stoker("run", "job", "--cluster", "newer")
                .exitsWith(1)
                .says("error[scala-version]", "scopt_2.13:4.1.0", "error[cluster-runtime]", "--to 4.3.0");
        assertThat(project.stoker("upgrade", "counts", "--json")
                        .succeeds()
                        .jsonList()
                        .get(0))
                .containsEntry("verdict", "not-tried")
                .hasEntrySatisfying(
                        "reason", reason -> assertThat(reason).asString().contains("`near` has runtime 3.5.5"));
        assertThat(listed("completedapps")).hasSize(before);
    }

    @Test
    @Tag("full")
    void javaScalaAndSqlRunInBothModes() throws Exception {
        runsJavaAndKeepsItsSecret("near");
        for (String name : List.of("near", "far")) {
            project.stoker("run", "typed", "counts", "--cluster", name)
                    .succeeds()
                    .prints("25");
        }
        Programs.write(
                project,
                "spark().read().parquet(\"out/counts\").where(\"language = 'de'\").collectAsList().forEach(row -> say(row));");
        project.stoker("run", "job").succeeds().prints("[de,3]");
    }

    @Test
    @Tag("full")
    void neitherSparksUiNorItsOwnEventLogHasTheSecret() throws Exception {
        Path history = Files.createDirectories(folder.resolve("history"));
        Programs.write(project, """
                var spark = spark();
                spark.range(9).where(col("id").cast("string").notEqual(System.getenv("DB_PASSWORD"))).count();
                spark.sparkContext().listenerBus().waitUntilEmpty();
                for (String page : List.of("environment", "sql?planDescription=true")) {
                    String address = spark.sparkContext().uiWebUrl().get() + "/api/v1/applications/" + spark.sparkContext().applicationId() + "/" + page;
                    String text = new String(new java.net.URL(address).openStream().readAllBytes());
                    say(text.contains("(redacted)") + " " + text.contains(System.getenv("DB_PASSWORD")));
                }""");
        project.stoker(
                        "run",
                        "job",
                        "--cluster",
                        "near",
                        "--conf",
                        "spark.ui.enabled=true",
                        "--conf",
                        "spark.ui.port=0",
                        "--conf",
                        "spark.eventLog.dir=" + history)
                .succeeds()
                .prints("true false", "true false")
                .says("1 shuffle");
        project.stoker(
                        "run",
                        "job",
                        "--conf",
                        "spark.ui.enabled=true",
                        "--conf",
                        "spark.ui.port=0",
                        "--conf",
                        "spark.eventLog.dir=" + history)
                .succeeds();
        assertThat(history.toFile().list()).hasSize(2);
        assertThat(ClusterProject.leaks(folder)).isEmpty();
    }

    @Test
    void sparksUiIsOffForAPipelineWithSecretsUnlessItIsAskedFor() throws Exception {
        project.file("stoker.toml", project.read("stoker.toml").replace("\"spark.ui.enabled\" = \"false\"\n", ""));
        assertThat(dryRun("job")).contains("spark.ui.enabled=false");
        assertThat(dryRun("job", "--conf", "spark.ui.enabled=true")).contains("spark.ui.enabled=true");
        assertThat(dryRun("counts")).doesNotContain("spark.ui.enabled");
    }

    private static String dryRun(String... arguments) throws Exception {
        return project.stoker(Stream.concat(Stream.of("run", "--cluster", "near", "--dry-run"), Stream.of(arguments))
                        .toArray(String[]::new))
                .succeeds()
                .out();
    }

    @Test
    @Tag("full")
    void aDriverOnTheClusterReportsItsExitStatusOrItsDeath() throws Exception {
        Programs.write(project, "System.exit(0);");
        project.stoker("run", "job", "--cluster", "far").succeeds();
        Programs.write(project, "System.exit(7);");
        project.stoker("run", "job", "--cluster", "far").exitsWith(1).says("exited with status 7");
        Programs.write(
                project,
                "new ProcessBuilder(\"kill\", \"-9\", \"\" + ProcessHandle.current().pid()).start().waitFor();");
        project.stoker("run", "job", "--cluster", "far").exitsWith(1).says("error[cluster-driver]");
    }

    @Test
    @Tag("full")
    void interruptingTheCommandKillsTheApplication() throws Exception {
        Programs.write(project, "spark(); say(\"started\"); Thread.sleep(600_000);");
        for (String name : List.of("near", "far")) {
            TestProject.Started run =
                    project.start("run", "job", "--cluster", name).awaitOutput("started");
            assertThat(listed("activeapps")).hasSize(1);
            run.process().destroy();
            run.finish().says("Aborted");
            TestProject.await(
                    "the application's end",
                    () -> listed("activeapps").isEmpty()
                            && listed("activedrivers").isEmpty());
        }
    }

    @Test
    @Tag("full")
    void runInClusterModeSucceedsWhenCancelledAfterItsCommit() throws Exception {
        Aside.delete(project.path("out/counts"));
        TestProject.Started run = project.start("run", "counts", "--cluster", "far");
        TestProject.await("the swap", () -> !run.process().isAlive() || Files.exists(project.path("out/counts")));

        run.process().destroy();
        run.finish();

        assertThat(project.path("out/counts")).isNotEmptyDirectory();
        assertThat(project.stoker("runs", "--json").jsonList().getFirst()).containsEntry("status", "succeeded");
    }

    @Test
    @Tag("full")
    void aLibraryInstalledByHandIsCheckedBeforeTheProgramGoesOn() throws Exception {
        Programs.write(project, "spark(); say(\"went on\");");
        String entry = "dependencies.csv = { maven = \"%s\", install = \"manual\" }";
        ClusterProject.declare(project, clusters, entry.formatted("org.apache.commons:commons-csv:1.10.0"));
        project.stoker("run", "job", "--cluster", "near")
                .exitsWith(1)
                .prints()
                .says("has commons-csv-1.9.0.jar", "restart the cluster");
        ClusterProject.declare(project, clusters, entry.formatted("org.apache.commons:commons-exec:1.3"));
        project.stoker("run", "job", "--cluster", "far").exitsWith(1).prints().says("commons-exec-1.3.jar", "lacks it");
        ClusterProject.declare(project, clusters, entry.formatted("org.apache.commons:commons-csv:1.9.0"));
        project.stoker("run", "job", "--cluster", "near").succeeds().prints("went on");
    }

    @Test
    @Tag("full")
    void clusterCheckAsksAnExecutorAndAWrongDeclarationStopsARun() throws Exception {
        Outcome matching = project.stoker("cluster", "check", "near", "--json");
        assertThat(matching.jsonObject())
                .containsEntry("sparkVersion", "3.5.5")
                .containsEntry("scalaVersion", "2.12.18")
                .containsEntry("differences", List.of());
        assertThat(matching.succeeds().out()).contains("commons-csv-1.9.0.jar", "guava-14.0.1.jar");

        for (String wrong : List.of("3.5.1", "4.3.0")) {
            ClusterProject.declare(
                    project,
                    "[clusters.near]\nmaster = \"%s\"\nruntime = \"%s\"".formatted(cluster.master(), wrong),
                    "");
            assertThat(project.stoker("cluster", "check", "near").exitsWith(1).out())
                    .contains("Spark is 3.5.5, not " + wrong);
            project.stoker("run", "counts", "--cluster", "near", "--runtime", wrong)
                    .exitsWith(1)
                    .says("error[cluster-", "runtime");
        }
    }

    @Test
    @Tag("full")
    void theLinesOfADryRunWorkWithApachesOwnSparkSubmit() throws Exception {
        for (String pipeline : List.of("typed", "counts", "native")) {
            String line = project.stoker("run", pipeline, "--cluster", "near", "--dry-run", "--param", "lake=plain")
                    .succeeds()
                    .out();
            assertThat(line).startsWith("spark-submit ").contains("--master " + cluster.master(), "spark.cores.max=1");
            assertThat(Apache.submit(project, cluster.master(), line)
                            .succeeds()
                            .out()
                            .strip())
                    .isEqualTo(Map.of("typed", "25", "counts", "", "native", "&lt;Ceci True fr")
                            .get(pipeline));
        }
        assertThat(project.path("plain/counts")).isNotEmptyDirectory();
        assertThat(project.stoker("run", "job", "--cluster", "far", "--dry-run")
                        .succeeds()
                        .says("spark.shop.url")
                        .out())
                .contains("--deploy-mode cluster", "--class Job")
                .doesNotContain(ClusterProject.SECRET);
    }

    @Test
    @Tag("full")
    void aTrialsGuardReachesTheExecutors() throws Exception {
        Path outside = folder.resolve("outside");
        Programs.write(project, """
                spark().range(1).javaRDD().foreach(row -> {
                    var file = new org.apache.hadoop.fs.Path("%s");
                    try { file.getFileSystem(new org.apache.hadoop.conf.Configuration()).create(file).close(); }
                    catch (SecurityException ignored) {}
                });
                spark().range(5).write().parquet(args[0]);""".formatted(outside));
        assertThat(project.stoker("optimize", "job", "--cluster", "near")
                        .succeeds()
                        .out())
                .contains("it tried a write to " + outside + ", which was stopped");
        assertThat(outside).doesNotExist();
        assertThat(project.path(".stoker/staging/scratch")).isEmptyDirectory();
    }

    @Test
    @Tag("full")
    void theResultIsRightAfterAWorkerIsKilled(@TempDir Path own) throws Exception {
        try (Standalone doomed = new Standalone(own)) {
            ClusterProject.declare(project, "[clusters.two]\nmaster = \"%s\"".formatted(doomed.master()), "");
            Programs.write(project, """
                    var spark = spark();
                    while (spark.sparkContext().getExecutorMemoryStatus().size() < 3) Thread.sleep(50);
                    var sums = spark.range(0, 100_000, 1, 8).javaRDD()
                            .mapToPair(id -> new scala.Tuple2<>(id % 100, id)).reduceByKey(Long::sum, 8);
                    sums.count();
                    say("shuffled");
                    say(sums.map(sum -> { Thread.sleep(200); return sum._2(); }).reduce(Long::sum));""");
            TestProject.Started run =
                    project.start("run", "job", "--cluster", "two").awaitOutput("shuffled");
            doomed.killWorker(0);
            run.finish().succeeds().prints("shuffled", "4999950000");
            assertThat(project.stoker("logs").out()).contains("Lost executor");
        }
    }
}
