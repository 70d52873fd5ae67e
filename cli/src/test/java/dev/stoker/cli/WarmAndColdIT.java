package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Each program runs twice in the warm driver, and must give both times what a new JVM gives. */
class WarmAndColdIT {
    @Nested
    class Spark35 extends Agreement {
        Spark35() {
            super("3.5.5", "io.delta:delta-spark_2.12:3.3.2", false);
        }
    }

    @Nested
    @Tag("full")
    class Spark35BesideNewJvm extends Agreement {
        Spark35BesideNewJvm() {
            super("3.5.5", "io.delta:delta-spark_2.12:3.3.2", true);
        }
    }

    @Nested
    @Tag("full")
    class Spark40BesideNewJvm extends Agreement {
        Spark40BesideNewJvm() {
            super("4.0.5", "io.delta:delta-spark_2.13:4.0.1", true);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Agreement {
        private final String runtime;
        private final String delta;
        private final boolean coldToo;
        private TestProject project;

        Agreement(String runtime, String delta, boolean coldToo) {
            this.runtime = runtime;
            this.delta = delta;
            this.coldToo = coldToo;
        }

        @BeforeAll
        void create(@TempDir Path folder) throws IOException {
            project = new TestProject(folder.resolve("a project"));
        }

        @BeforeEach
        void reset() throws IOException {
            project.manifest(runtime, Programs.PIPELINE);
        }

        @AfterAll
        void stop() throws IOException {
            project.close();
        }

        /** Returns the last outcome, which is of the second warm run. */
        private Outcome agree(int status, String... lines) throws Exception {
            if (coldToo) {
                project.stoker("run", "--cold").exitsWith(status).prints(lines);
            }
            project.stoker("run").exitsWith(status).prints(lines);
            return project.stoker("run").exitsWith(status).prints(lines);
        }

        private void agreeAndStayWarm(int status, String... lines) throws Exception {
            assertThat(agree(status, lines).err()).doesNotContain("Retired", "new JVM");
            assertThat(lastRun()).containsEntry("warm", true);
        }

        private Map<String, Object> lastRun() throws Exception {
            return project.stoker("runs", "--json", "--limit", "1").jsonList().get(0);
        }

        @Test
        void exitEndsTheRunAtOnceWithItsStatusAndRunsItsHooks() throws Exception {
            Programs.write(project, """
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> say("hook")));
                    say(spark().range(3).count());
                    try { System.exit(3); } catch (Throwable caught) { say("caught"); } finally { say("finally"); }
                    """);
            agreeAndStayWarm(1, "3", "hook");
            assertThat(lastRun()).containsEntry("status", "failed").containsEntry("exitCode", 3);
        }

        @Test
        void whatSparkPrintsThroughScalaReachesEveryRun() throws Exception {
            Programs.write(project, "spark().range(1).show(); System.out.close();");
            agreeAndStayWarm(0, "+---+", "| id|", "+---+", "|  0|", "+---+", "");
        }

        @Test
        void exitWithZeroSucceeds() throws Exception {
            Programs.write(project, "say(1); System.exit(0); say(2);");
            agreeAndStayWarm(0, "1");
        }

        @Test
        void haltKeepsTheOutputAndSkipsHooks() throws Exception {
            Programs.write(project, """
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> say("hook")));
                    say("before"); Runtime.getRuntime().halt(4);
                    """);
            agree(1, "before").says("status 4");
        }

        @Test
        void aProgramMayStopSparkAndStartItAgain() throws Exception {
            Programs.write(project, """
                    say(spark().range(3).count()); spark().stop();
                    say(spark().range(4).count()); spark().stop();
                    """);
            agreeAndStayWarm(0, "3", "4");
        }

        @Test
        void staticFieldsStartAfreshInTheProgramAndOnItsTasks() throws Exception {
            Programs.write(project, """
                    say(++runs);
                    var next = udf((UDF0<Integer>) () -> ++calls, org.apache.spark.sql.types.DataTypes.IntegerType);
                    say(spark().range(0, 1, 1, 1).select(next.asNondeterministic().apply()).first().get(0));
                    """, "static int runs; static int calls;");
            agreeAndStayWarm(0, "1", "1");
        }

        @Test
        void staticFieldsOfAPlainLibraryStartAfresh() throws Exception {
            project.manifest(
                    runtime, Programs.PIPELINE + "dependencies.config = { maven = \"com.typesafe:config:1.4.3\" }");
            Programs.write(project, """
                    System.setProperty("shop.colour", System.getenv("COLOUR"));
                    say(com.typesafe.config.ConfigFactory.systemProperties().getString("shop.colour"));
                    """);
            project.variable("COLOUR", "red").stoker("run").succeeds().prints("red");
            project.variable("COLOUR", "blue");
            agreeAndStayWarm(0, "blue");
        }

        @Test
        void viewsCachesFunctionsAndSettingsAreGone() throws Exception {
            Programs.write(project, """
                    SparkSession spark = spark();
                    say(spark.catalog().tableExists("seen") + " " + spark.catalog().tableExists("global_temp.seen"));
                    say(spark.catalog().functionExists("twice") + " " + spark.conf().get("spark.sql.caseSensitive"));
                    say(spark.sparkContext().getPersistentRDDs().size() + " " + System.getProperty("shop.seen"));
                    say(spark.sparkContext().hadoopConfiguration().get("shop.seen"));
                    spark.range(3).cache().createTempView("seen");
                    spark.table("seen").createGlobalTempView("seen");
                    spark.table("seen").count();
                    spark.udf().register("twice", (UDF1<Long, Long>) x -> 2 * x, org.apache.spark.sql.types.DataTypes.LongType);
                    spark.conf().set("spark.sql.caseSensitive", true);
                    spark.sparkContext().hadoopConfiguration().set("shop.seen", "yes");
                    spark.sparkContext().setLogLevel("OFF");
                    System.setProperty("shop.seen", "yes");
                    """);
            agreeAndStayWarm(0, "false false", "false false", "0 null", "null");
            assertThat(project.stoker("logs").out()).contains("INFO SparkContext");
        }

        @Test
        void aSettingOfOneRunIsNotTheNextOnes() throws Exception {
            Programs.write(project, "say(spark().conf().get(\"spark.shop.colour\", \"none\"));");
            project.stoker("run", "--conf", "spark.shop.colour=red").succeeds().prints("red");
            agreeAndStayWarm(0, "none");
        }

        @Test
        void editedBeansAreTheOnesThatGeneratedCodeUses() throws Exception {
            String body = """
                    var items = spark().range(2).map((org.apache.spark.api.java.function.MapFunction<Long, Item>) id -> new Item(), Encoders.bean(Item.class));
                    say(spark().range(1).crossJoin(broadcast(items)).select("size").first().get(0) + " " + items.first().getSize());
                    """;
            String bean =
                    "public static class Item { public int getSize() { return %d; } public void setSize(int size) {} }";
            Programs.write(project, body, bean.formatted(1))
                    .stoker("run")
                    .succeeds()
                    .prints("1 1");
            Programs.write(project, body, bean.formatted(2));
            agreeAndStayWarm(0, "2 2");
        }

        @Test
        void theProgramAndItsChildrenSeeTheCallersEnvironment() throws Exception {
            Programs.write(project, """
                    say(System.getenv("COLOUR") + " " + System.getenv("SIZE"));
                    new ProcessBuilder("sh", "-c", "echo child $COLOUR $SIZE").inheritIO().start().waitFor();
                    say("done");
                    """);
            project.variable("COLOUR", "red").variable("SIZE", "9");
            project.stoker("run").succeeds().prints("red 9", "child red 9", "done");
            project.variable("COLOUR", "blue").variable("SIZE", null);
            agreeAndStayWarm(0, "blue null", "child blue", "done");
        }

        @Test
        void theTimeZoneAndLocaleAreTheCallers() throws Exception {
            Programs.write(project, """
                    say(spark().sql("SELECT CAST(timestamp_seconds(0) AS STRING)").first().get(0) + " " + String.format("%.1f", 1.5));
                    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
                    Locale.setDefault(Locale.GERMANY);
                    """);
            try {
                project.variable("TZ", "UTC");
                agreeAndStayWarm(0, "1970-01-01 00:00:00 1.5");
                project.variable("TZ", "America/New_York")
                        .stoker("run")
                        .succeeds()
                        .prints("1969-12-31 19:00:00 1.5");
            } finally {
                project.variable("TZ", System.getenv("TZ"));
            }
        }

        @Test
        void theRunWaitsForThreadsThatAreNotDaemons() throws Exception {
            Programs.write(project, """
                    new Thread(() -> { try { Thread.sleep(300); say("late"); } catch (InterruptedException e) {} }).start();
                    say(java.util.stream.IntStream.range(0, 1000).parallel().sum());
                    """);
            agreeAndStayWarm(0, "499500", "late");
        }

        @Test
        void aLeftoverThreadEndsWithItsRun() throws Exception {
            Programs.write(project, """
                    say(Thread.getAllStackTraces().keySet().stream().filter(t -> t.getName().equals("ticker")).count());
                    ticker = new Timer("ticker", true);
                    """, "static Timer ticker;");
            agree(0, "0").says("Retired", "ticker");
        }

        @Test
        void aLockThatIsLeftHeldIsFreeForTheNextRun() throws Exception {
            Programs.write(project, """
                    held = new java.io.RandomAccessFile("held", "rw").getChannel().tryLock();
                    say(held != null);
                    """, "static Object held;");
            agree(0, "true").says("Retired", "locked file");
        }

        @Test
        void aProgramThatChangesTheWholeJvmGetsItsOwn() throws Exception {
            Programs.write(project, "say(1);").stoker("run").succeeds();
            Programs.write(project, """
                    java.net.URL.setURLStreamHandlerFactory(protocol -> null);
                    say("set");
                    """);
            agree(0, "set").says("a new JVM, since it calls URL.setURLStreamHandlerFactory");
        }

        @Test
        void anInMemoryDatabaseStartsEmpty() throws Exception {
            Programs.write(project, """
                    var database = java.sql.DriverManager.getConnection("jdbc:derby:memory:shop;create=true");
                    say(database.createStatement().executeUpdate("CREATE TABLE items (id INT)"));
                    """);
            agree(0, "0").says("embedded database");
        }

        @Test
        void filesMarkedForDeletionGoWithTheRun() throws Exception {
            Programs.write(
                    project,
                    "var file = new java.io.File(\"marked\"); say(file.createNewFile()); file.deleteOnExit();");
            agreeAndStayWarm(0, "true");
        }

        @Test
        void standardInputReachesTheProgram() throws Exception {
            Programs.write(project, "say(new String(System.in.readAllBytes(), \"UTF-8\").toUpperCase());");
            TestProject.Started run = project.start("run");
            run.process().getOutputStream().write("grüße".getBytes(StandardCharsets.UTF_8));
            run.finish().succeeds().prints("GRÜSSE");
        }

        @Test
        @Tag("full")
        void deltaLakeRunsTwice() throws Exception {
            project.manifest(runtime, Programs.PIPELINE + """
                    dependencies.delta = { maven = "%s" }
                    conf = { "spark.databricks.delta.snapshotPartitions" = "1" }
                    """.formatted(delta));
            Programs.write(project, """
                    spark().range(10).write().format("delta").mode("overwrite").save("out/numbers");
                    say(spark().read().format("delta").load("out/numbers").agg(sum("id")).first().get(0));
                    """);
            agreeAndStayWarm(0, "45");
        }

        @Test
        @Tag("full")
        void runningOutOfMemoryFailsThatRunAlone() throws Exception {
            String hoard = "List<long[]> all = new ArrayList<>(); while (all.add(new long[1 << 23])) {}";
            for (String body : List.of(hoard, "spark().range(1).foreach(id -> { " + hoard + " });")) {
                Programs.write(project, body);
                project.stoker("run", coldToo ? "--cold" : "--quiet")
                        .exitsWith(1)
                        .says("error[out-of-memory]", "spark.driver.memory");
            }
            Programs.write(project, "say(spark().range(2).count());");
            agreeAndStayWarm(0, "2");
        }

        @Test
        void aKilledDriverFailsItsRunAndIsReplaced() throws Exception {
            Programs.write(project, "say(ProcessHandle.current().pid()); Thread.sleep(600_000);");
            TestProject.Started run =
                    project.start("run", coldToo ? "--cold" : "--quiet").awaitOutput("\n");
            ProcessHandle.of(Long.parseLong(Files.readString(run.out()).strip()))
                    .orElseThrow()
                    .destroyForcibly();
            run.finish().exitsWith(1).says("error[driver-died]");
            assertThat(lastRun()).containsEntry("status", "failed");
            Programs.write(project, "say(1);");
            agreeAndStayWarm(0, "1");
        }
    }
}
