package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shared code, profiles, files, local jars and tables. */
class RealProjectsIT {
    @TempDir
    Path folder;

    private static List<String> rows(Outcome run) {
        return run.out()
                .lines()
                .filter(line -> line.startsWith("|0"))
                .map(line -> line.replace(" ", ""))
                .toList();
    }

    @Test
    @Tag("full")
    void theLakehouseMergesUnderTwoProfilesFromOneSourceTree() throws Exception {
        try (TestProject project = TestProject.example("lakehouse", folder)) {
            Outcome first = project.stoker("run", "--locked", "--profile", "dev", "--at", "2027-01-04")
                    .succeeds();
            assertThat(first.err()).containsOnlyOnce("Compiled src (4 files)").doesNotContain("reset", "Retired");
            assertThat(rows(project.stoker("run", "--profile", "dev", "--at", "2027-01-05")
                            .succeeds()))
                    .containsExactly(
                            "|001|tea|40|2027-01-04|",
                            "|002|coffee|18|2027-01-05|",
                            "|003|cocoa|0|2027-01-05|",
                            "|004|chai|12|2027-01-05|");

            Outcome prod = project.stoker("run", "--profile", "prod", "--at", "2027-01-05")
                    .succeeds();
            assertThat(prod.err()).doesNotContain("Compiled");
            assertThat(rows(prod)).hasSize(3);
            assertThat(project.path("out/prod/stock/_delta_log")).isDirectory();

            project.stoker("run", "reset").succeeds();
            assertThat(rows(project.stoker("run", "report").succeeds())).isEmpty();
        }
    }

    @Test
    void settingsReachTheProgramFromEveryLevel() throws Exception {
        try (TestProject project = new TestProject(folder)) {
            project.file("conf/prod.json", "{\"rate\": 7}").manifest("3.5.5", """
                    [params]
                    stage = "dev"
                    day = "{run.time-1d:yyyy-MM-dd}"
                    [env]
                    SHOP_REGION = "none"
                    SHOP_OWNER = "project"
                    [profiles.prod]
                    params.stage = "prod"
                    env = { SHOP_REGION = "north-{params.stage}", SHOP_OWNER = "profile" }
                    """ + Programs.PIPELINE + """
                    args = ["{params.day}", "{params.stage}.json"]
                    files = ["conf/{params.stage}.json"]
                    env.SHOP_OWNER = "pipeline"
                    conf."spark.shop.stage" = "{params.stage}"
                    """);
            Programs.write(project, """
                    say(args[0] + " " + System.getenv("SHOP_REGION") + " " + System.getenv("SHOP_OWNER"));
                    String name = args[1];
                    say(spark().conf().get("spark.shop.stage") + " " + spark().range(1).javaRDD()
                            .map(id -> java.nio.file.Files.readString(java.nio.file.Path.of(org.apache.spark.SparkFiles.get(name)))).first());
                    """);
            project.stoker("run", "--profile", "prod", "--at", "2027-03-01")
                    .succeeds()
                    .prints("2027-02-28 north-prod pipeline", "prod {\"rate\": 7}");
            project.stoker("run").exitsWith(2).says("error[missing-file]", "conf/dev.json");
        }
    }

    @Test
    void aLocalJarIsLockedByHashAndDevDependenciesStayOutOfRuns() throws Exception {
        try (TestProject library = new TestProject(folder.resolve("library"));
                TestProject project = new TestProject(folder.resolve("project"))) {
            project.manifest("3.5.5", """
                    [dependencies]
                    rates = { jar = "lib/rates.jar" }
                    [dev-dependencies]
                    config = { maven = "com.typesafe:config:1.4.3" }
                    """ + Programs.PIPELINE);
            Programs.write(project, """
                    say(rates.Rates.vat() + " " + Job.class.getResource("/com/typesafe/config/Config.class"));
                    """);
            project.file("lib/rates.jar", ratesJar(library, 19))
                    .stoker("run")
                    .succeeds()
                    .prints("19 null");
            project.file("lib/rates.jar", ratesJar(library, 20))
                    .stoker("run", "--locked")
                    .exitsWith(2)
                    .says("rates");
            project.stoker("run").succeeds().prints("20 null");
        }
    }

    private static byte[] ratesJar(TestProject library, int vat) throws Exception {
        library.file(
                "Rates.java", "package rates; public class Rates { public static int vat() { return " + vat + "; } }");
        Path tools = Apache.jdk().resolve("bin");
        library.startProgram(List.of(tools.resolve("javac").toString(), "-d", ".", "Rates.java"))
                .finish()
                .succeeds();
        library.startProgram(List.of(tools.resolve("jar").toString(), "cf", "rates.jar", "rates"))
                .finish()
                .succeeds();
        return Files.readAllBytes(library.path("rates.jar"));
    }

    @Test
    @Tag("full")
    void theMetastoreLastsAndIsReleasedBetweenRuns() throws Exception {
        metastore("3.5.5");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3.4.1", "4.3.0"})
    void theMetastoreLastsOnOtherRuntimes(String runtime) throws Exception {
        metastore(runtime);
    }

    private void metastore(String runtime) throws Exception {
        try (TestProject project = new TestProject(folder)) {
            project.file("read.sql", "SELECT sum(units) AS total FROM stock").file("write.sql", "SELECT 21 AS units");
            project.manifest(runtime, """
                    [pipelines.read]
                    language = "sql"
                    main = "read.sql"
                    inputs.stock = { table = "default.Stock" }
                    hive = true
                    [pipelines.write]
                    language = "sql"
                    main = "write.sql"
                    outputs.stock = { table = "stock", mode = "append" }
                    hive = true
                    """);
            project.stoker("run", "write").succeeds();
            assertThat(project.stoker("run").succeeds().out()).contains("|42 ");
            try (Stream<Path> files = Files.list(project.path("."))) {
                assertThat(files.map(file -> file.getFileName().toString()))
                        .contains("metastore_db")
                        .doesNotContain("derby.log");
            }
        }
    }
}
