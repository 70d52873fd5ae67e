package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckAndBuildIT {
    private static final String GSON = "[dependencies]\ngson = { maven = \"com.google.code.gson:gson:2.11.0\" }\n";
    private static final String ITEM = """
            static class Item { @com.google.gson.annotations.SerializedName(value = "count", alternate = "n") int count; }""";
    private static final String READ_ITEM = """
            say(spark().range(1).map((org.apache.spark.api.java.function.MapFunction<Long, Integer>)
                    id -> new com.google.gson.Gson().fromJson("{n: 5}", Item.class).count, Encoders.INT()).first());""";

    @TempDir
    Path folder;

    private TestProject project;

    @BeforeEach
    void create() throws IOException {
        project = new TestProject(folder.resolve("project"));
    }

    @AfterEach
    void stop() throws IOException {
        project.close();
    }

    /** The class that Apache's script starts, on the same jars. */
    private Outcome submit(String pipeline, String... arguments) throws Exception {
        String home = project.stoker("runtime", "home", "3.5.5").out().strip();
        String built = project.stoker("build", pipeline, "--json")
                .succeeds()
                .jsonList()
                .get(0)
                .get("jar")
                .toString();
        List<String> command = new ArrayList<>(List.of(
                Apache.jdk().resolve("bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                "-cp",
                home + "/jars/*",
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                "local[1]",
                "--conf",
                "spark.ui.enabled=false",
                "--properties-file",
                built.replace(".jar", ".properties"),
                built));
        command.addAll(List.of(arguments));
        return project.variable("SPARK_LOCAL_IP", "127.0.0.1")
                .startProgram(command)
                .finish();
    }

    private List<String> entriesOf(Object jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toString())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }

    @Test
    void aLibraryThatSparkWouldHideIsRepairedInRunsAndInTheBuiltJar() throws Exception {
        Programs.write(project.manifest("3.5.5", Programs.PIPELINE + GSON), READ_ITEM, ITEM);
        project.stoker("run").succeeds().prints("5").says("Repaired com.google.code.gson:gson:2.11.0: relocated");
        assertThat(project.stoker("env", "--json").jsonObject().get("repairs").toString())
                .contains("gson:2.11.0");
        assertThat(project.stoker("check", "--json").succeeds().jsonList().get(0))
                .containsEntry("pipeline", "job")
                .containsEntry("errors", List.of())
                .extractingByKey("repairs")
                .asString()
                .contains("artifact=com.google.code.gson:gson:2.11.0", "reason=relocated");
        submit("job").succeeds().prints("5");
    }

    @Test
    void checkReportsEveryProblemOfEveryPipelineAndARunStopsAtARefusal() throws Exception {
        project.manifest("3.5.5", Programs.PIPELINE + """
                args = ["{params.absent}"]
                [pipelines.query]
                language = "sql"
                main = "query.sql"
                dependencies.avro = { maven = "org.apache.spark:spark-avro_2.13:3.5.6" }
                """).file("query.sql", "select 1");
        Programs.write(project, "int number = \"text\";");
        Outcome outcome = project.stoker("check", "--json").exitsWith(1);
        assertThat(outcome.jsonList().get(0).get("errors").toString())
                .contains("code=unknown-placeholder", "code=compile");
        assertThat(outcome.jsonList().get(1).get("errors").toString()).contains("code=scala-version");
        project.stoker("run", "query")
                .exitsWith(1)
                .prints()
                .says(
                        "is built for Scala 2.13",
                        "stoker.toml:11",
                        "`org.apache.spark:spark-avro_2.12:3.5.5` passes this check");
        project.stoker("build").exitsWith(2);
        assertThat(project.path("dist")).doesNotExist();
    }

    @Test
    void aBuildIsReproducibleAndHoldsNeitherSecretsNorWhatIsOnlyForTests() throws Exception {
        String manifest = Programs.PIPELINE + """
                secrets = ["TOKEN"]
                conf = { "spark.token" = "{secrets.TOKEN}", "spark.day" = "{run.time:yyyy}", "spark.text" = "a = é", "spark.tokenizer" = "words", "spark.db.password" = "typed" }
                [dev-dependencies]
                json = { maven = "org.json:json:20240303" }
                """ + GSON;
        List<Map<String, Object>> builds = new ArrayList<>();
        for (TestProject copy : List.of(project, new TestProject(folder.resolve("elsewhere")))) {
            Programs.write(copy.manifest("3.5.5", manifest), READ_ITEM, ITEM).variable("TOKEN", "hunter2");
            builds.add(copy.stoker("build", "--json")
                    .succeeds()
                    .says("--conf")
                    .jsonList()
                    .get(0));
        }
        assertThat(builds.get(0).get("submit").toString())
                .contains("--conf spark.day=2", "--conf 'spark.text=a = é'", "--conf spark.tokenizer=words")
                .doesNotContain("hunter2", "typed", "--properties-file");
        for (String kind : List.of("jar", "properties")) {
            assertThat(Path.of(builds.get(0).get(kind).toString()))
                    .hasSameBinaryContentAs(Path.of(builds.get(1).get(kind).toString()));
        }
        assertThat(Files.readString(Path.of(builds.get(0).get("properties").toString())))
                .contains("\nspark.text=a \\= é\n")
                .doesNotContain("hunter2", "\nspark.day");
        assertThat(entriesOf(builds.get(0).get("jar")))
                .contains("Job.class", "stoker/shaded/com/google/gson/Gson.class")
                .noneMatch(name -> name.startsWith("org/") || name.startsWith("META-INF/stoker"));
        project.stoker("build").succeeds().says("Fresh");
        Programs.write(project, "");
        project.stoker("build").succeeds().says("Built");
    }

    @Test
    void aSqlJarFillsInItsPlaceholdersWhenItRuns() throws Exception {
        project.manifest("3.5.5", """
                [pipelines.query]
                language = "sql"
                main = "query.sql"
                params = { shop = "a", day = "{run.time-1d:yyyy-MM-dd}" }
                conf = { "spark.sql.shuffle.partitions" = "1" }
                inputs.sales = { path = "{params.shop}.csv" }
                """)
                .file("query.sql", "select concat(:day, ' ', sum(cents)) as total from sales")
                .file("b.csv", "cents\n3\n4\n");
        assertThat(submit("query", "--param", "shop=b", "--at=2027-03-01")
                        .succeeds()
                        .out())
                .contains("2027-02-28 7");
        submit("query", "--param", "shpo=b").exitsWith(2).says("error[unknown-parameter]", "it has day, shop");
    }

    @Test
    @Tag("full")
    void nativeCodeThatReplacesSparksWorksInRunsAndInTheBuiltJar() throws Exception {
        project.manifest(
                "3.5.5", Programs.PIPELINE + "dependencies.zstd = { maven = \"com.github.luben:zstd-jni:1.5.7-4\" }");
        Programs.write(project, """
                spark().range(3).write().mode("overwrite").option("compression", "zstd").parquet("out");
                say(spark().read().parquet("out").count() + " "
                        + com.github.luben.zstd.Zstd.getFrameContentSize(com.github.luben.zstd.Zstd.compress(new byte[9])));""");
        project.stoker("run").succeeds().prints("3 9").says("loaded ahead of");
        submit("job").succeeds().prints("3 9");
    }

    @Test
    @Tag("full")
    void aBuiltJarKeepsServicesConfigurationsAndVersionedClassesOfAllItsLibraries() throws Exception {
        project.manifest("3.5.5", Programs.PIPELINE + """
                [dependencies]
                lucene = { maven = "org.apache.lucene:lucene-analysis-common:9.12.3" }
                pekko = { maven = "org.apache.pekko:pekko-stream_{scala}:1.1.2" }
                signed = { maven = "org.bouncycastle:bcprov-jdk18on:1.80" }
                """);
        Programs.write(project, """
                var settings = com.typesafe.config.ConfigFactory.load();
                say(org.apache.lucene.analysis.TokenizerFactory.availableTokenizers().containsAll(List.of("standard", "keyword")));
                say(settings.hasPath("pekko.loggers") && settings.hasPath("pekko.stream"));
                say(new org.bouncycastle.crypto.digests.SHA3Digest().getAlgorithmName());""");
        submit("job").succeeds().prints("true", "true", "SHA3-256");
    }

    @Test
    @Tag("full")
    void thePlatformPicksTheNativeArtifacts() throws Exception {
        project.manifest(
                "3.5.5",
                Programs.PIPELINE + "dependencies.brotli = { maven = \"com.aayushatharva.brotli4j:brotli4j:1.16.0\" }");
        Programs.write(project, "");
        Object jar =
                project.stoker("build", "--json").succeeds().jsonList().get(0).get("jar");
        assertThat(entriesOf(jar)).anyMatch(name -> name.endsWith(".so")).noneMatch(name -> name.endsWith(".dylib"));
        project.stoker("build", "--platform", "macos-aarch64").succeeds();
        assertThat(entriesOf(jar)).anyMatch(name -> name.endsWith(".dylib")).noneMatch(name -> name.endsWith(".so"));
    }
}
