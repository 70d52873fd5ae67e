package dev.stoker.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The reviews example, with its repaired Guava and its JVM function, and a pipeline in each language for a cluster. */
final class ClusterProject {

    static final String SECRET = "s3cr3t-Value.42";

    /** Prints from an executor: the Guava that the user's code sees, and the length of the secret there. */
    static final String JAVA = """
            say(spark().range(0, 1, 1, 1).javaRDD().map(row ->
                    com.google.common.base.MoreObjects.firstNonNull(null, "guava 18")
                            + " " + System.getenv("DB_PASSWORD").length() + " " + System.getenv("REGION")
                            + " " + org.apache.spark.SparkEnv.get().executorId().equals("driver")).first());
            say(spark().sql("SELECT detect_language('Das ist ein ganz ausgezeichnetes und schönes Buch')").first().get(0));
            say(spark().conf().get("spark.shop.url").length() + " " + System.getenv("DB_PASSWORD"));
            spark().range(100).groupBy(col("id").mod(3).as("rest")).count().write().mode("overwrite").parquet(args[0]);
            """;

    static final String[] JAVA_SAYS = {"guava 18 15 north false", "de", "25 ***"};

    private ClusterProject() {}

    static TestProject create(Path root, String clusters) throws IOException {
        TestProject project = TestProject.example("reviews", root).variable("DB_PASSWORD", SECRET);
        project.file("pipelines/counts/counts.sql", """
                SELECT detect_language(text) AS language, count(*) AS reviews FROM reviews GROUP BY language
                """);
        project.file("pipelines/typed/src/main/scala/Typed.scala", """
                object Typed {
                  case class Pair(key: Long, value: Long)
                  def main(args: Array[String]): Unit = {
                    val spark = org.apache.spark.sql.SparkSession.builder().getOrCreate()
                    import spark.implicits._
                    println(spark.range(10).map(id => Pair(id % 2, id)).filter(_.key == 1).map(_.value).reduce(_ + _))
                  }
                }
                """);
        project.file("pipelines/native/marks.py", """
                import markupsafe._speedups

                def escape(text):
                    return str(markupsafe.escape(text)) + " " + str("stoker-python" in markupsafe._speedups.__file__)
                """);
        project.file("pipelines/native/main.py", """
                import sys
                import marks
                from pyspark.sql import SparkSession, functions as F
                from reviews_functions import detect_language

                spark = SparkSession.builder.getOrCreate()
                rows = spark.range(1).select(F.lit("<Ceci est un très bon livre et je le recommande").alias("text"))
                print(*rows.select(F.udf(marks.escape)(F.substring("text", 1, 5)), detect_language("text")).first())
                if sys.argv[1] == "fail":
                    raise ValueError("as asked")
                """);
        return declare(project, clusters, "");
    }

    /** {@code more} goes at the end of the table of pipeline {@code job}. */
    static TestProject declare(TestProject project, String clusters, String more) throws IOException {
        return project.file("stoker.toml", """
                [project]
                name = "reviews"
                runtime = "3.5.5"
                [dependencies]
                detector = { maven = "com.optimaize.languagedetector:language-detector:0.6" }
                [functions]
                detect_language = "reviews.Languages#detect"
                [conf]
                "spark.sql.shuffle.partitions" = "2"
                "spark.executor.memory" = "512m"
                "spark.executor.extraJavaOptions" = "-XX:TieredStopAtLevel=1"
                "spark.driver.extraJavaOptions" = "-XX:TieredStopAtLevel=1"
                "spark.ui.enabled" = "false"
                [params]
                lake = "out"
                source = "data/reviews.csv"
                ending = "well"
                %s
                [pipelines.counts]
                language = "sql"
                main = "counts.sql"
                inputs.reviews = { path = "{params.source}" }
                outputs.counts = { path = "{params.lake}/counts" }
                trial = true
                [pipelines.typed]
                language = "scala"
                main = "Typed"
                [pipelines.native]
                language = "python"
                main = "main.py"
                args = ["{params.ending}"]
                dependencies.markupsafe = { pypi = "markupsafe==2.1.5" }
                [pipelines.job]
                language = "java"
                main = "Job"
                args = ["{outputs.rests}"]
                outputs.rests = { path = "{params.lake}/rests" }
                secrets = ["DB_PASSWORD"]
                env = { REGION = "north" }
                conf = { "spark.shop.url" = "db://shop/{secrets.DB_PASSWORD}" }
                trial = true
                %s
                """.formatted(clusters, more));
    }

    /** The files under these folders that have the secret in them. */
    static List<Path> leaks(Path... folders) throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path folder : folders) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    if (Files.size(file) < 5 << 20
                            && new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1).contains(SECRET)) {
                        found.add(file);
                    }
                }
            }
        }
        return found;
    }
}
