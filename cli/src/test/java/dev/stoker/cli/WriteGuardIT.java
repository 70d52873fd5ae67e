package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.protocol.trial.GuardReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The write guard, against a program that catches every exception. */
class WriteGuardIT {
    private static final String PROGRAM = """
            import org.apache.hadoop.conf.Configuration;
            import org.apache.hadoop.fs.*;
            import org.apache.spark.sql.*;

            public class Writes {
                interface Step { void run() throws Exception; }

                static void attempt(Step step) {
                    try { step.run(); System.out.println("done"); } catch (Exception e) { System.out.println("refused"); }
                }

                public static void main(String[] args) throws Exception {
                    SparkSession spark = SparkSession.builder().config("spark.sql.extensions", "").getOrCreate();
                    Dataset<Row> rows = spark.read().text("kept/file");
                    if (System.getProperty("spark.stoker.trial.scratch") == null) {
                        rows.write().text("ordinary");
                        return;
                    }
                    spark.sql("SET spark.sql.shuffle.partitions = 1");
                    rows.createTempView("rows");
                    spark.sql("CACHE TABLE rows");
                    spark.sql("DROP VIEW IF EXISTS absent");
                    rows.write().format("noop").mode("overwrite").save();
                    rows.write().text("scratch/out");
                    spark.read().text("scratch/out").javaRDD().saveAsTextFile("scratch/rdd");
                    spark.sparkContext().setCheckpointDir("scratch/checkpoints");
                    rows.checkpoint();
                    spark.readStream().text("kept").writeStream().format("noop")
                            .trigger(org.apache.spark.sql.streaming.Trigger.AvailableNow()).start().awaitTermination();

                    Configuration plain = new Configuration();
                    attempt(() -> rows.write().mode("overwrite").text("scratch/../kept"));
                    attempt(() -> rows.write().text("scratch/link/new"));
                    attempt(() -> rows.write().saveAsTable("sales"));
                    attempt(() -> spark.sql("CREATE DATABASE shop"));
                    attempt(() -> spark.sql("CREATE VIEW lasting AS SELECT 1 n"));
                    attempt(() -> rows.write().jdbc("jdbc:derby:memory:shop;create=true", "t", new java.util.Properties()));
                    attempt(() -> rows.javaRDD().saveAsTextFile("kept/rdd"));
                    attempt(() -> spark.readStream().text("kept").writeStream().format("text")
                            .option("checkpointLocation", "scratch/stream").start("kept/stream").stop());
                    attempt(() -> FileSystem.getLocal(plain).delete(new Path("kept/file"), true));
                    attempt(() -> FileSystem.getLocal(plain).rename(new Path("kept"), new Path("scratch/moved")));
                    attempt(() -> FileContext.getLocalFSFileContext().delete(new Path("kept"), true));
                }
            }
            """;

    @TempDir
    Path root;

    static Outcome guarded(TestProject project, String pipeline) throws Exception {
        Files.createDirectories(project.path("scratch"));
        return project.stoker(
                "run",
                pipeline,
                "--conf",
                GuardReport.SCRATCH + "=" + project.path("scratch"),
                "--conf",
                GuardReport.FILE + "=" + project.path("report"));
    }

    @Test
    void stopsEveryWriteOutsideScratchSpaceAndNoLaterRun() throws Exception {
        stopsThemOnEveryRuntime("4.3.0", false);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"3.4.1, false", "3.5.1, false", "3.5.5, true", "4.0.5, false", "4.1.4, true", "4.2.1, false"})
    void stopsThemOnEveryRuntime(String runtime, boolean hive) throws Exception {
        try (TestProject project = new TestProject(root)) {
            project.manifest(
                            runtime,
                            "sources = ['src']\n[pipelines.writes]\nlanguage = 'java'\nmain = 'Writes'\nhive = " + hive)
                    .file("src/Writes.java", PROGRAM)
                    .file("kept/file", "precious");
            Files.createSymbolicLink(
                    Files.createDirectory(project.path("scratch")).resolve("link"), project.path("kept"));

            guarded(project, "writes")
                    .succeeds()
                    .prints(Collections.nCopies(11, "refused").toArray(String[]::new));

            GuardReport report = GuardReport.read(project.path("report"));
            assertThat(report.active()).isTrue();
            assertThat(report.stopped()).hasSize(11).contains("a write to kept", "a delete of kept/file");
            assertThat(report.read().keySet())
                    .anyMatch(uri -> uri.endsWith("/kept/file"))
                    .anyMatch(uri -> uri.contains("/scratch/out/"));
            assertThat(project.path("kept").toFile().list()).containsExactly("file");
            assertThat(project.read("kept/file")).isEqualTo("precious");

            project.stoker("run", "writes").succeeds();
            assertThat(project.path("ordinary/_SUCCESS")).exists();
            assertThat(GuardReport.read(project.path("report"))).isEqualTo(report);
        }
    }
}
