package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

/** What {@code explain} makes of real runs. */
class ExplainIT {
    private static final String SQL = """
            [pipelines.query]
            language = "sql"
            main = "query.sql"
            conf = { "spark.sql.shuffle.partitions" = "2" }
            """;

    private static TestProject project;

    @BeforeAll
    static void create(@TempDir Path folder) throws Exception {
        project = new TestProject(folder);
    }

    @AfterAll
    static void stop() throws Exception {
        project.close();
    }

    @Test
    void eachBadHabitGetsAdviceOnItsLineAndGoodCodeGetsNone() throws Exception {
        assertAdviceOn("3.5.5");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3.4.1", "4.3.0"})
    void adviceIsTheSameOnOtherRuntimes(String runtime) throws Exception {
        assertAdviceOn(runtime);
    }

    @Test
    void aSqlShuffleNamesItsStatementAndTwoRunsCompare() throws Exception {
        project.manifest("3.5.5", SQL).file("query.sql", """
                CREATE TEMPORARY VIEW numbers AS SELECT id % 5 AS `<b>&` FROM range(0, 100, 1, 2);

                SELECT `<b>&`, count(*) FROM numbers GROUP BY 1;
                """);
        project.stoker("run").succeeds().says("2 stages, 1 shuffle, ");
        String first =
                (String) project.stoker("runs", "--json").jsonList().get(0).get("id");

        assertThat(project.stoker("explain", "query", "--svg", "run.svg")
                        .succeeds()
                        .out())
                .containsPattern("shuffle 1 for aggregate by <b>&: 10 rows, .*\\(query.sql:3\\)")
                .contains("wide    HashAggregate", "narrow  Range", "up to 2 tasks of stage 0")
                .doesNotContain("advice");
        Document picture = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(project.path("run.svg").toFile());
        assertThat(picture.getElementsByTagName("path").item(0).getTextContent())
                .contains("aggregate by <b>&");

        project.file("query.sql", "SELECT id FROM range(3)")
                .stoker("run")
                .succeeds()
                .says("0 shuffles");
        assertThat(project.stoker("explain", first, "query").succeeds().out())
                .containsPattern("aggregate by <b>& .* removed");
        project.stoker("explain", "--event-log", "query.sql").exitsWith(2).says("is not a Spark event log");
    }

    @Test
    void aPythonShuffleNamesTheLineOfItsAction() throws Exception {
        assertPythonLinesOn("3.5.5");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3.4.1", "4.0.5", "4.3.0"})
    void pythonLinesAreTheSameOnOtherRuntimes(String runtime) throws Exception {
        assertPythonLinesOn(runtime);
    }

    @Tag("full")
    @Test
    void aScalaShuffleNamesItsOperationOrItsAction() throws Exception {
        project.manifest("3.5.5", "[pipelines.sums]\nlanguage = 'scala'\nmain = 'Sums'\n")
                .file("pipelines/sums/src/main/scala/Sums.scala", """
                        import org.apache.spark.sql.SparkSession
                        object Sums {
                          def main(args: Array[String]): Unit = {
                            val spark = SparkSession.builder().getOrCreate()
                            val pairs = spark.sparkContext.parallelize(1 to 100, 2).map(n => (n % 5, n))
                            val sums = pairs.reduceByKey(_ + _)
                            sums.join(sums.mapValues(_ * 2)).count()
                            val counts = spark.range(0, 100, 1, 2).selectExpr("id % 5 AS digit").groupBy("digit").count()
                            counts.collect()
                          }
                        }
                        """);
        project.stoker("run").succeeds().says("2 shuffles");

        assertThat(shuffles())
                .map(shuffle -> shuffle.get("operation") + " " + shuffle.get("source"))
                .containsExactly("reduceByKey Sums.scala:6", "aggregate Sums.scala:9");
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"3.5.5,lz4", "3.5.5,lzf", "3.5.5,snappy", "4.3.0,zstd"})
    void aLogThatSparkCompressedAndRolledIsReadWithoutAProject(String runtime, String codec, @TempDir Path elsewhere)
            throws Exception {
        project.manifest(runtime, SQL).file("query.sql", "SELECT id % 5, count(*) FROM range(0, 100, 1, 2) GROUP BY 1");
        project.stoker(
                        "run",
                        "--conf",
                        "spark.eventLog.dir=" + elsewhere.toUri(),
                        "--conf",
                        "spark.eventLog.compress=true",
                        "--conf",
                        "spark.eventLog.compression.codec=" + codec,
                        "--conf",
                        "spark.eventLog.rolling.enabled=true")
                .succeeds();

        assertThat(new TestProject(elsewhere)
                        .stoker("explain", "--event-log", ".", "--json")
                        .succeeds()
                        .jsonObject())
                .containsEntry("shuffles", 1)
                .containsEntry("truncated", false);
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3.5.5", "4.3.0"})
    void shufflesEqualSparksOwnMetricsOnTpchAndRddPrograms(String runtime) throws Exception {
        project.manifest(
                runtime, "[dependencies]\ntpch = { maven = \"io.trino.tpch:tpch:1.2\" }\n" + Programs.PIPELINE);
        program("Witnessed");
        Outcome run = project.stoker("run").succeeds();
        List<String[]> seen = run.out().lines().map(line -> line.split(" ", 2)).toList();
        Map<String, Object> explained =
                project.stoker("explain", "--json").succeeds().jsonObject();

        List<String> operations = new ArrayList<>();
        List<String> found = new ArrayList<>();
        for (Map<?, ?> stage : objects(explained.get("stages"))) {
            if (stage.get("shuffle") instanceof Map<?, ?> shuffle) {
                found.add(stage.get("id") + " " + shuffle.get("rows") + " " + shuffle.get("bytes"));
                assertThat((String) shuffle.get("source")).startsWith("Job.java:");
                operations.add((String) shuffle.get("operation"));
            }
        }
        long shuffles = seen.stream().map(parts -> parts[0]).distinct().count();
        long bytes = seen.stream()
                .mapToLong(parts -> Long.parseLong(parts[1].replaceFirst(".* ", "")))
                .sum();
        assertThat(found)
                .hasSizeGreaterThan(80)
                .containsExactlyInAnyOrderElementsOf(
                        seen.stream().map(parts -> parts[1]).toList());
        assertThat(explained).containsEntry("shuffles", (int) shuffles).containsEntry("shuffleBytes", (int) bytes);
        assertThat(operations)
                .doesNotContain("shuffle", "exchange")
                .filteredOn(operation -> operation.matches("partitionBy|cogroup"))
                .containsExactly("partitionBy", "cogroup");
        run.says(shuffles + " shuffles");
    }

    private static void assertAdviceOn(String runtime) throws Exception {
        project.manifest(runtime, Programs.PIPELINE);
        List<String> lines = program("Habits").lines().toList();
        List<String> expected = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            if (lines.get(index).contains("; // ")) {
                expected.add(lines.get(index).replaceFirst(".*// ", "") + " Job.java:" + (index + 1));
            }
        }
        project.stoker("run").succeeds();

        List<Map<?, ?>> advice = objects(project.stoker("explain", "job", "--json")
                .succeeds()
                .jsonObject()
                .get("advice"));
        assertThat(advice.stream().map(one -> one.get("kind") + " " + one.get("source")))
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(advice.stream().map(one -> (Integer) one.get("taskMillis")))
                .isSortedAccordingTo(Comparator.reverseOrder());
    }

    private static void assertPythonLinesOn(String runtime) throws Exception {
        project.manifest(runtime, "[pipelines.lines]\nlanguage = 'python'\nmain = 'lines.py'\n")
                .file("lines.py", """
                        import sys
                        assert "pyspark" not in sys.modules
                        from pyspark.sql import SparkSession
                        spark = SparkSession.builder.getOrCreate()
                        rows = spark.range(0, 100, 1, 2)
                        assert rows.count() == 100
                        rows.repartition(3).write.mode("overwrite").parquet(path="out/lines")
                        rows.groupBy().sum().show()
                        rows.groupBy().max().collect()
                        spark.sparkContext.setJobDescription("described")
                        spark.sql("CACHE TABLE one AS SELECT 1")
                        spark.sparkContext.setLocalProperty("callSite.short", "own at own.py:1")
                        spark.sparkContext.setJobDescription(None)
                        rows.count()
                        assert spark.sparkContext.getLocalProperty("callSite.short") == "own at own.py:1"
                        rows.write.parquet("out/lines")
                        """);
        Outcome run = project.stoker("run").exitsWith(1).says("already exists", "--> lines.py:16");

        assertThat(run.err() + project.stoker("logs").out()).doesNotContain("<stoker>");
        assertThat(shuffles())
                .map(shuffle -> ((String) shuffle.get("source")).replace(project.path("") + "/", ""))
                .containsExactly("lines.py:6", "lines.py:7", "lines.py:8", "lines.py:9", "lines.py:11", "own.py:1");
    }

    /** Those of the last run. */
    private static List<Map<?, ?>> shuffles() throws Exception {
        return objects(objects(project.stoker("explain", "--json")
                        .succeeds()
                        .jsonObject()
                        .get("stages"))
                .stream()
                .map(stage -> stage.get("shuffle"))
                .filter(Objects::nonNull)
                .toList());
    }

    private static String program(String name) throws IOException {
        String source =
                Files.readString(TestProject.CHECKOUT.resolve("cli/src/test/resources/explain/" + name + ".java.txt"));
        project.file("pipelines/job/src/main/java/Job.java", source);
        return source;
    }

    private static List<Map<?, ?>> objects(Object list) {
        return ((List<?>) list)
                .stream().<Map<?, ?>>map(item -> (Map<?, ?>) item).toList();
    }
}
