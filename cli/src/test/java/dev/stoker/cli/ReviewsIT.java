package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.store.Aside;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The README's first command. */
class ReviewsIT {
    private static final List<String> ROWS = List.of(
            "de|3|3.3",
            "en|3|3.3",
            "NULL|3|3.3",
            "fr|2|3.5",
            "es|1|5.0",
            "it|1|3.0",
            "nl|1|5.0",
            "pl|1|4.0",
            "ru|1|3.0");

    @TempDir
    Path root;

    @Test
    void languagesAreDetectedWithGuavaRepaired() throws Exception {
        try (TestProject project = TestProject.example("reviews", root)) {
            Outcome run = project.variable("STOKER_PYTHON", "absent").stoker("run", "--locked");
            assertThat(SqlScenario.rows(run.says("Repaired", "guava"))).endsWith(ROWS.toArray(new String[0]));
            assertThat(Files.readString(TestProject.CHECKOUT.resolve("README.md")))
                    .contains(run.out().lines().limit(7).toList());
        }
    }

    @ParameterizedTest
    @Tag("full")
    @ValueSource(strings = {"3.5.5", "4.3.0"})
    void whatIsBuiltHasTheFunctionWithoutStoker(String runtime) throws Exception {
        try (TestProject project = TestProject.example("reviews", root)) {
            project.file("stoker.toml", project.read("stoker.toml").replace("3.5.5", runtime));
            String shown = project.stoker("run", "complaints").succeeds().out();
            assertThat(shown).containsIgnoringWhitespaces("|3|fr|Le couvercle", "|8|de|Das Kabel", "|15|en|Bad!");
            List<String> lines =
                    project.stoker("build").succeeds().out().lines().toList();
            Aside.delete(project.path("pipelines"));
            Aside.delete(project.path("functions"));

            if (runtime.equals("3.5.5")) {
                assertThat(SqlScenario.rows(Apache.submit(project, "local[2]", lines.get(0))))
                        .endsWith(ROWS.toArray(new String[0]));
                assertThat(Apache.submit(project, "local-cluster[1,1,1024]", lines.get(1))
                                .succeeds()
                                .out())
                        .isEqualTo(shown);
            }
            project.file("plain.py", """
                    from pyspark.sql import SparkSession
                    from reviews_functions import detect_language, register

                    spark = register(SparkSession.builder.master("local-cluster[1,1,1024]").getOrCreate())
                    texts = spark.read.csv("data/reviews.csv", header=True).where("id = 2")
                    print(texts.select(detect_language("text")).first()[0])
                    spark.stop()
                    """);
            project.variable("SPARK_LOCAL_IP", "127.0.0.1")
                    .variable("JAVA_HOME", Apache.jdk().toString())
                    .variable("SPARK_SCALA_VERSION", runtime.startsWith("3") ? "2.12" : "2.13")
                    .startProgram(List.of(
                            "sh",
                            "-ec",
                            Apache.PYTHON + " -m venv env; env/bin/pip -q install dist/*.whl pyspark==" + runtime
                                    + " >&2; env/bin/python plain.py"))
                    .finish()
                    .succeeds()
                    .prints("de");
        }
    }
}
