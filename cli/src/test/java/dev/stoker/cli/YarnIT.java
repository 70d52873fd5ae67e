package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pipelines and trials on real YARN and HDFS. */
@Tag("full")
class YarnIT {

    @TempDir
    static Path folder;

    private static MiniYarn yarn;
    private static TestProject project;
    private static String clusters;

    @BeforeAll
    static void start() throws Exception {
        yarn = new MiniYarn(folder.resolve("yarn"));
        String common = """
                master = "yarn"
                env = { HADOOP_CONF_DIR = "%s" }
                params = { lake = "hdfs:///lake", source = "hdfs:///reviews.csv" }
                conf = { "spark.executor.instances" = "1", "spark.driver.memory" = "600m" }
                """.formatted(yarn.confDir());
        clusters = "[clusters.near]\n" + common + "[clusters.far]\ndeploy-mode = \"cluster\"\n" + common
                + "[jobs.nightly]\npipelines = [\"counts\"]\ncluster = \"far\"\n";
        project = ClusterProject.create(folder.resolve("project"), clusters)
                .variable("SPARK_LOCAL_IP", "127.0.0.1")
                .variable("SPARK_LOCAL_HOSTNAME", "localhost");
        yarn.put(project.path("data/reviews.csv"), "/reviews.csv");
    }

    @BeforeEach
    void reset() throws IOException {
        Programs.write(ClusterProject.declare(project, clusters, ""), ClusterProject.JAVA);
    }

    @AfterAll
    static void stop() throws IOException {
        yarn.close();
        project.close();
    }

    private static void awaitLastApplication(String finalStatus) throws Exception {
        TestProject.await("YARN to show " + finalStatus, () -> {
            List<MiniYarn.Application> all = yarn.applications();
            return all.get(all.size() - 1).finalStatus().equals(finalStatus);
        });
    }

    private static Map<String, Instant> staged(String part) throws IOException {
        return yarn.list("/user/" + System.getProperty("user.name") + "/.stoker/" + part);
    }

    @Test
    void javaRunsInBothModesAndNothingIsUploadedTwice() throws Exception {
        project.stoker("run", "job", "--cluster", "near").succeeds().prints(ClusterProject.JAVA_SAYS);
        Map<String, Instant> files = staged("files");
        assertThat(files).hasSizeGreaterThanOrEqualTo(4);

        Outcome again =
                project.stoker("run", "job", "--cluster", "far").succeeds().prints(ClusterProject.JAVA_SAYS);
        assertThat(again.err()).contains("1 shuffle").doesNotContain("Uploading", "Packing");
        assertThat(staged("files")).isEqualTo(files);
        assertThat(yarn.list("/lake/rests")).containsKey("/lake/rests/_SUCCESS");
        awaitLastApplication("SUCCEEDED");
        assertThat(ClusterProject.leaks(project.path(""), folder.resolve("yarn/containers")))
                .isEmpty();
    }

    @Test
    void pythonRunsInBothModesAndAFailedDriverIsNotTriedAgain() throws Exception {
        project.stoker("run", "native", "--cluster", "near").succeeds().prints("&lt;Ceci True fr");
        project.stoker("run", "native", "--cluster", "far", "--param", "ending=fail")
                .exitsWith(1)
                .prints("&lt;Ceci True fr")
                .says("ValueError: as asked", "pipelines/native/main.py:10");
        awaitLastApplication("FAILED");
    }

    @Test
    void interruptingTheCommandKillsTheApplication() throws Exception {
        Programs.write(project, "say(\"started\"); Thread.sleep(600_000);");
        TestProject.Started run =
                project.start("run", "job", "--cluster", "far").awaitOutput("started");
        run.process().destroy();
        run.finish().says("Aborted");
        awaitLastApplication("KILLED");
    }

    @Test
    void anUpgradeIsTriedOnTheJobsClusterWithScratchSpaceInHdfs() throws Exception {
        int before = yarn.applications().size();
        Map<String, Object> verdict = project.stoker("upgrade", "counts", "--to", "4.3.0", "--json")
                .succeeds()
                .jsonList()
                .get(0);
        assertThat(verdict).containsEntry("verdict", "upgrade").containsEntry("reason", "all 9 rows are equal");
        assertThat(yarn.applications()).hasSize(before + 3);
        assertThat(yarn.list("/lake/counts")).isEmpty();
        assertThat(staged("scratch")).isEmpty();

        project.stoker("run", "nightly").succeeds();
        assertThat(project.stoker("env", "counts", "--json").jsonObject()).containsEntry("sparkVersion", "4.3.0");
        assertThat(yarn.list("/lake/counts")).isNotEmpty();
    }

    @Test
    void aDebugJobRunsWhereItsRunDidAndMayNotDeleteInHdfs() throws Exception {
        Programs.write(project, """
                var spark = spark();
                org.apache.hadoop.fs.FileSystem.get(spark.sparkContext().hadoopConfiguration())
                        .delete(new org.apache.hadoop.fs.Path("/precious"), true);""");
        project.stoker("run", "job", "--cluster", "near").succeeds();
        yarn.put(project.path("data/reviews.csv"), "/precious");
        assertThat(project.stoker("debug", "job", "--runtime", "4.3.0", "--allow-side-effects")
                        .succeeds()
                        .out())
                .contains("it tried a delete of " + yarn.hdfs() + "/precious, which was stopped");
        assertThat(yarn.list("/precious")).isNotEmpty();
    }
}
