package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scala pipelines, and trees of Scala and Java. */
class ScalaIT {
    private static final String FILE = "pipelines/job/src/main/scala/Job.scala";
    private static final String PIPELINE = """
            sources = ["src"]
            [pipelines.job]
            language = "scala"
            main = "shop.Job"
            """;
    private static final String JOB = """
            package shop
            import org.apache.spark.sql.SparkSession
            case class Item(%s)
            object Job {
              def main(args: Array[String]): Unit = {
                val spark = SparkSession.builder().getOrCreate()
                import spark.implicits._
                %s
              }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void editsShowInAWarmDriverOnScala212() throws Exception {
        editAndRun("3.5.5", "2.12.18");
    }

    @Tag("full")
    @Test
    void editsShowInAWarmDriverOnScala213() throws Exception {
        editAndRun("4.1.4", "2.13.");
    }

    private void editAndRun(String runtime, String scala) throws Exception {
        try (TestProject project = new TestProject(folder).manifest(runtime, PIPELINE)) {
            project.file(
                    "src/main/scala/Rates.scala",
                    "package shop\nobject Rates { def net = 100; def gross = Tax.add() }");
            project.file(
                    "src/main/java/shop/Tax.java",
                    "package shop; public class Tax { public static int add() { return Rates.net() + 19; } }");
            project.file(
                    FILE,
                    JOB.formatted(
                            "cents: Int",
                            "println(Seq(Item(1)).toDS().map(item => Item(item.cents + Rates.gross)).first())"));
            project.stoker("run")
                    .succeeds()
                    .prints("Item(120)")
                    .says("Compiled src (2 files)", "Compiled job (1 file)");

            project.file(
                    FILE,
                    JOB.formatted(
                            "name: String, cents: Long",
                            "println(Seq(Item(\"a\", 2)).toDS().map(_.copy(name = \"b\")).first()); sys.exit(0)"));
            assertThat(project.stoker("run").succeeds().prints("Item(b,2)").err())
                    .doesNotContain("Compiled src", "Retired", "new JVM");

            project.file(
                    FILE,
                    JOB.formatted(
                            "",
                            "println(util.Properties.versionNumberString); Seq(\"x\").toDS().map(_.toInt).collect()"));
            assertThat(project.stoker("run")
                            .exitsWith(1)
                            .says("NumberFormatException", FILE + ":8")
                            .out())
                    .startsWith(scala);

            project.file(FILE, JOB.formatted("", "val count: Int = \"three\""));
            project.stoker("run").exitsWith(1).says("error[compile]: type mismatch", FILE + ":8", "required: Int");
        }
    }

    @Tag("full")
    @Test
    void aNewProjectRunsChecksAndBuilds() throws Exception {
        try (TestProject project = new TestProject(folder)) {
            project.stoker("init", "--language", "scala").succeeds();
            project.stoker("build").succeeds();
            assertThat(project.path("dist/totals-0.1.0.jar")).exists();
            assertThat(project.stoker("run", "--cold").succeeds().out()).containsPattern("tea\\| 1350");
        }
    }

    @Tag("full")
    @Test
    void aLibraryThatScalaCodeCallsIsRelocatedWithIt() throws Exception {
        try (TestProject project = new TestProject(folder)) {
            project.file("src/.keep", "")
                    .manifest("3.5.5", PIPELINE + "dependencies.guava.maven = \"com.google.guava:guava:33.4.0-jre\"");
            project.file(FILE, JOB.formatted("word: String", """
                    val words = (text: String) => com.google.common.base.Splitter.on(',').splitToList(text)
                    println(Seq(Item("a,b")).toDS().map(item => Item(words(item.word).get(1))).first())"""));
            project.stoker("run").succeeds().prints("Item(b)").says("Repaired");
        }
    }
}
