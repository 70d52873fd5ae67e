package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Outputs on an S3 server, which has no atomic rename and no exclusive creation through S3A. */
@Tag("full")
class S3IT {
    private static final String DEPENDENCIES = """
            [dependencies]
            aws = { maven = "org.apache.hadoop:hadoop-aws:3.3.4" }
            iceberg = { maven = "org.apache.iceberg:iceberg-spark-runtime-3.5_{scala}:1.10.1" }
            """;

    @TempDir
    static Path directory;

    private static S3Server server;

    /** Two projects, since the runs of one project also exclude each other on the local disk. */
    private static List<TestProject> projects;

    @BeforeAll
    static void start() throws Exception {
        server = new S3Server(directory.resolve("s3.log"));
        projects = List.of(new TestProject(directory.resolve("first")), new TestProject(directory.resolve("second")));
        projects.forEach(project -> project.variable("AWS_EC2_METADATA_DISABLED", "true"));
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
        for (TestProject project : projects) {
            project.close();
        }
    }

    private static String formatSettings(String format) {
        return server.getHadoopSettings().entrySet().stream()
                .map(entry -> format.formatted(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private static TestProject declareQuery(TestProject project, String keys, String script) throws IOException {
        return project.manifest(
                        "3.5.5",
                        DEPENDENCIES + "[pipelines.query]\nlanguage = 'sql'\nmain = 'query.sql'\n"
                                + formatSettings("conf.'spark.hadoop.%s' = '%s'") + keys)
                .file("pipelines/query/query.sql", script);
    }

    /** All threads try the lock at one moment, each through a file system instance of its own. */
    @Test
    void lockAdmitsOneHolderAtATime() throws Exception {
        TestProject project = projects.getFirst().manifest("3.5.5", DEPENDENCIES + Programs.PIPELINE);
        Programs.write(
                project,
                "var hadoop = new org.apache.hadoop.conf.Configuration();\n"
                        + formatSettings("hadoop.set(\"%s\", \"%s\");") + """
                var path = new org.apache.hadoop.fs.Path("s3a://lake/contended/out");
                var acquire = Class.forName("dev.stoker.driver.sql.storage.FolderLock")
                    .getMethod("acquire", org.apache.hadoop.fs.FileSystem.class, org.apache.hadoop.fs.Path.class);
                var barrier = new java.util.concurrent.CyclicBarrier(3);
                var holders = new java.util.concurrent.atomic.AtomicInteger();
                var maxHolders = new java.util.concurrent.atomic.AtomicInteger();
                java.util.concurrent.Callable<Object> contender = () -> {
                    try (var fileSystem = org.apache.hadoop.fs.FileSystem.newInstance(path.toUri(), hadoop)) {
                        for (int round = 0; round < 4; round++) {
                            barrier.await(2, java.util.concurrent.TimeUnit.MINUTES);
                            try (var lock = (java.io.Closeable) acquire.invoke(null, fileSystem, path)) {
                                maxHolders.accumulateAndGet(holders.incrementAndGet(), Math::max);
                                Thread.sleep(300);
                                holders.decrementAndGet();
                            }
                        }
                    }
                    return null;
                };
                var pool = java.util.concurrent.Executors.newFixedThreadPool(3);
                try {
                    for (var result : pool.invokeAll(Collections.nCopies(3, contender))) { result.get(); }
                } finally {
                    pool.shutdownNow();
                }
                say(maxHolders);
                """);
        project.stoker("run").succeeds().prints("1");
    }

    @Test
    void concurrentRunsLoseNoIcebergCommit() throws Exception {
        String keys = """
                inputs.old = { path = 's3a://lake/tables/counter', schema = 'n INT' }
                outputs.t = { path = 's3a://lake/tables/counter', format = 'iceberg', mode = 'append' }
                """;
        for (TestProject project : projects) {
            declareQuery(project, keys, "SELECT coalesce(max(n), 0) + 1 AS n FROM old")
                    .stoker("check")
                    .succeeds();
        }
        for (int round = 0; round < 2; round++) {
            TestProject.Started first = projects.getFirst().start("run");
            projects.getLast().stoker("run").succeeds();
            first.finish().succeeds();
        }
        declareQuery(projects.getFirst(), "inputs.t.path = 's3a://lake/tables/counter'", "SELECT * FROM t ORDER BY n");
        assertThat(SqlScenario.rows(projects.getFirst().stoker("run"))).containsExactly("n", "1", "2", "3", "4");
    }

    @Test
    void javaReaderSeesTheOldRowsAfterAWriterIsKilledInItsSwap() throws Exception {
        killWriterInSwap("java");
        TestProject reader = projects.getLast()
                .manifest("3.5.5", DEPENDENCIES + Programs.PIPELINE + "inputs.t.path = 's3a://lake/java/rows'");
        // The program sets the endpoint and the credentials itself.
        Programs.write(
                reader, formatSettings("spark().sparkContext().hadoopConfiguration().set(\"%s\", \"%s\");") + """
                say(spark().read().parquet("s3a://lake/java/rows").groupBy("round").count().collectAsList());
                """);
        reader.stoker("run").succeeds().prints("[[1,8]]");
    }

    @Test
    void pythonReaderSeesTheOldRowsAfterAWriterIsKilledInItsSwap() throws Exception {
        killWriterInSwap("python");
        TestProject reader = projects.getLast()
                .manifest(
                        "3.5.5",
                        DEPENDENCIES + "[pipelines.read]\nlanguage = 'python'\nmain = 'read.py'\n"
                                + formatSettings("conf.'spark.hadoop.%s' = '%s'")
                                + "inputs.t.path = 's3a://lake/python/rows'")
                .file("pipelines/read/read.py", """
                        from pyspark.sql import SparkSession
                        rows = SparkSession.builder.getOrCreate().read.parquet("s3a://lake/python/rows")
                        print([tuple(row) for row in rows.groupBy("round").count().collect()])
                        """);
        reader.stoker("run").succeeds().prints("[(1, 8)]");
    }

    private static void killWriterInSwap(String prefix) throws Exception {
        String keys = "outputs.t = { path = 's3a://lake/" + prefix
                + "/rows', partition-by = ['part'], mode = 'replace-partitions' }\nparams.round = '1'";
        TestProject writer = declareQuery(
                projects.getFirst(), keys, "SELECT int(:round) AS round, id AS part FROM range(0, 8, 1, 1)");
        writer.stoker("run").succeeds();
        TestProject.Started run = writer.start("run", "--cold", "--param", "round=2");
        TestProject.await(
                "the swap of the second partition",
                () -> !run.process().isAlive()
                        || !server.listKeys(prefix + "/.rows.stoker/old/part=1/part-")
                                .isEmpty());
        run.process().descendants().forEach(ProcessHandle::destroyForcibly);
        run.finish().exitsWith(1);
        assertThat(server.listKeys(prefix + "/.rows.stoker/journal-")).hasSize(1);
        // This stands in for the two minutes in which the lock expires.
        for (String key : server.listKeys(prefix + "/.rows.stoker-lock")) {
            server.deleteKey(key);
        }
    }
}
