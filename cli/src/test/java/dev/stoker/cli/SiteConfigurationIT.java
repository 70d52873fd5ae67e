package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Local runs under a site's Spark, Hadoop and Hive configuration, and under the caller's umask. */
@Tag("full")
class SiteConfigurationIT {
    @TempDir
    Path directory;

    private static String createXml(String name, Object value) {
        return "<configuration><property><name>" + name + "</name><value>" + value
                + "</value></property></configuration>";
    }

    private TestProject createProject(String name) throws IOException {
        return new TestProject(directory.resolve(name))
                .variable("HADOOP_CONF_DIR", directory.resolve("site").toString())
                .variable("SPARK_CONF_DIR", directory.resolve("site").toString());
    }

    @Test
    void runReadsSiteUnderManifestAndEnvNamesOrigin() throws Exception {
        try (TestProject project = createProject("project")) {
            project.file("../site/core-site.xml", createXml("site.marker", "hadoop"))
                    .file(
                            "../site/spark-defaults.conf",
                            "spark.first site\nspark.second site\nspark.master spark://127.0.0.1:1")
                    .manifest("3.5.5", Programs.PIPELINE + "conf = { \"spark.second\" = \"manifest\" }");
            Programs.write(project, """
                    say(spark().sparkContext().hadoopConfiguration().get("site.marker") + " " + spark().conf().get("spark.first")
                        + " " + spark().conf().get("spark.second") + " " + spark().sparkContext().master());""");

            project.stoker("run").succeeds().prints("hadoop site manifest local[*]");
            assertThat(project.stoker("env").succeeds().out())
                    .containsPattern("spark.first +site +\\(site\\)")
                    .contains("site/core-site.xml");
            project.file("../site/core-site.xml", createXml("site.marker", "edited"));
            project.stoker("run").succeeds().prints("edited site manifest local[*]");
            assertThat(project.stoker("build").succeeds().out())
                    .contains("spark.second=manifest")
                    .doesNotContain("spark.first");
        }
    }

    @Test
    void runKeepsProjectPathsOnLocalDiskWhenDefaultFileSystemIsRemote() throws Exception {
        try (TestProject project = createProject("project")) {
            project.file("../site/core-site.xml", createXml("fs.defaultFS", "hdfs://127.0.0.1:1"))
                    .manifest("3.5.5", UpgradeIT.SQL + "inputs.t = { path = \"t.csv\" }")
                    .file("t.csv", "id\n1\n")
                    .file("pipelines/job/job.sql", "SELECT * FROM t");

            project.stoker("run").succeeds();

            assertThat(project.path("out/result")).isNotEmptyDirectory();
            assertThat(project.stoker("upgrade", "--to", "4.3.0").succeeds().out())
                    .contains("its one row is equal");
        }
    }

    @Test
    void runUsesMetastoreOfHiveSite() throws Exception {
        String pipeline = "[pipelines.job]\nlanguage = \"sql\"\nmain = \"job.sql\"\nhive = true\n";
        try (TestProject writer = createProject("writer");
                TestProject reader = createProject("reader")) {
            writer.file(
                            "../site/hive-site.xml",
                            createXml(
                                    "javax.jdo.option.ConnectionURL",
                                    "jdbc:derby:" + directory.resolve("shared") + ";create=true"))
                    .manifest("3.5.5", pipeline + "outputs.sales = { table = \"sales\" }")
                    .file("job.sql", "SELECT 42 AS cents")
                    .stoker("run")
                    .succeeds();

            Outcome outcome = reader.manifest("3.5.5", pipeline)
                    .file("job.sql", "SELECT * FROM sales")
                    .stoker("run");

            assertThat(SqlScenario.rows(outcome)).containsExactly("cents", "42");
            assertThat(reader.path("metastore_db")).doesNotExist();
        }
    }

    @Test
    void runAcceptsFileWithSpaceAndAliasInSparkFiles() throws Exception {
        try (TestProject project = new TestProject(directory)) {
            String files = "file:" + project.path("rates.txt#alias") + ",file:" + project.path("tax rates.txt");
            Programs.write(project, "say(1);")
                    .file("rates.txt", "")
                    .file("tax rates.txt", "")
                    .manifest("3.5.5", Programs.PIPELINE);

            project.stoker("run", "--conf", "spark.files=" + files).succeeds().prints("1");
        }
    }

    @Test
    void warmRunCreatesFilesWithCallersUmask() throws Exception {
        try (TestProject project = new TestProject(directory)) {
            Programs.write(project, "new java.io.File(System.getenv(\"NAME\")).createNewFile();")
                    .manifest("3.5.5", Programs.PIPELINE);

            for (String umask : List.of("022", "077")) {
                String script = "umask $1; NAME=$1 exec \"$0\" run";
                project.startProgram(List.of(
                                "sh",
                                "-c",
                                script,
                                TestProject.CHECKOUT.resolve("stoker").toString(),
                                umask))
                        .finish()
                        .succeeds();
            }

            assertThat(Files.getPosixFilePermissions(project.path("022")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-r--r--"));
            assertThat(Files.getPosixFilePermissions(project.path("077")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }
}
