package dev.stoker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.store.Aside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Building Python pipelines. */
class WheelsIT {
    private static final String JOB = "[pipelines.job]\nlanguage = 'python'\nmain = 'main.py'\n";
    private static final String WHEEL = "dist/job-0.1.0-py3-none-any.whl";
    private static final String SLUGIFY = "dependencies.slugify = { pypi = 'python-slugify==8.0.4' }\n";

    @TempDir
    Path folder;

    private TestProject project;

    @BeforeEach
    void create() throws IOException {
        project = new TestProject(folder.resolve("with space"))
                .variable("SPARK_VERSION", null)
                .variable("SCALA_VERSION", null);
    }

    private Map<String, String> entries(String archive) throws IOException {
        Map<String, String> entries = new TreeMap<>();
        try (ZipFile zip = new ZipFile(project.path(archive).toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                entries.put(
                        entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
            }
        }
        return entries;
    }

    private List<String> packed() throws IOException {
        return entries(WHEEL).keySet().stream()
                .filter(name -> !name.contains(".dist-info/"))
                .toList();
    }

    @Test
    void aWheelHoldsCodeAndItsDataAndNothingElse() throws Exception {
        project.manifest("3.5.5", "sources = ['src']\n" + JOB + "outputs.rows = { path = 'pipelines/job/rows' }")
                .file("pipelines/job/main.py", "import ab_test\n")
                .file("pipelines/job/account.json", "{\"key\": \"-----BEGIN PRIVATE KEY-----\"}");
        for (String own : ("ab_test.py .env prod.env secrets.yml credentials/db.txt setup.py pom.xml build/lib/main.py "
                        + "job.egg-info/PKG-INFO tests/helper.py test_main.py conftest.py __pycache__/main.pyc "
                        + "env/pyvenv.cfg rows/part-0.csv shadow.py")
                .split(" ", -1)) {
            project.file("pipelines/job/" + own, "");
        }
        for (String shared : List.of("__init__.py", "build/steps.py", "rates, 2027.csv", "authority.pem")) {
            project.file("src/shop/" + shared, "");
        }
        project.file("src/shadow/__init__.py", "");
        Files.createSymbolicLink(project.path("src/shop/loop"), project.path("src/shop"));

        project.stoker("build").succeeds().says("pipelines/job/account.json looks like a secret");
        assertThat(packed())
                .containsExactly(
                        "ab_test.py",
                        "job_main.py",
                        "main.py",
                        "shadow.py",
                        "shop/__init__.py",
                        "shop/authority.pem",
                        "shop/build/steps.py",
                        "shop/rates, 2027.csv");
        assertThat(project.path("dist/job-0.1.0.jar")).doesNotExist();
    }

    @Test
    void ofTheProjectsRootOnlyWhatIsImportedOrListedIsPacked() throws Exception {
        project.manifest("3.5.5", "sources = ['plugins']\n" + JOB).file("main.py", "import csv, shop.rates\n");
        for (String file : List.of("shop/rates.py", "shop/rates.csv", "plugins/__init__.py", "csv/all.csv", "old.py")) {
            project.file(file, "");
        }
        project.stoker("build").succeeds();
        assertThat(packed())
                .containsExactly("job_main.py", "main.py", "plugins/__init__.py", "shop/rates.csv", "shop/rates.py");
    }

    @Test
    void aBuildIsReproducibleSkipsWhatIsUnchangedAndLeavesAllAloneAfterAnError() throws Exception {
        TestProject copy = new TestProject(folder.resolve("elsewhere")).variable("TZ", "Asia/Tokyo");
        for (TestProject each : List.of(project, copy)) {
            each.manifest("3.5.5", JOB + SLUGIFY).file("pipelines/job/main.py", "print(1)\n");
            each.file("pipelines/job/rates.csv", "1").stoker("build").succeeds().says("Built " + WHEEL);
        }
        for (String file : List.of(WHEEL, "dist/job-0.1.0.zip")) {
            assertThat(project.path(file)).hasSameBinaryContentAs(copy.path(file));
        }
        assertThat(entries(WHEEL).get("job-0.1.0.dist-info/METADATA").lines())
                .endsWith("Requires-Dist: python-slugify==8.0.4", "Requires-Dist: text-unidecode==1.3");
        project.stoker("build").succeeds().says("Fresh");

        project.file("pipelines/job/main.py", "print(1\n");
        project.stoker("build").exitsWith(1).says("python-syntax", "pipelines/job/main.py:1");
        assertThat(project.path(WHEEL)).hasSameBinaryContentAs(copy.path(WHEEL));

        project.file("pipelines/job/main.py", "print(1)\n").stoker("build").succeeds();
        project.file("pipelines/job/rates.csv", "2").stoker("build").succeeds().says("Built");
        assertThat(entries(WHEEL)).containsEntry("rates.csv", "2");
    }

    @Test
    void aRepeatedBuildIsNotCheckedAgainUntilAnythingDiffers() throws Exception {
        project.manifest("3.5.5", JOB + "args = ['{params.day}']\nparams.day = 'monday'");
        project.file("pipelines/job/main.py", "").file("pipelines/job/prod.env", "");
        project.stoker("build").succeeds();
        String line = project.stoker("build").succeeds().out().strip();
        Outcome repeated = project.stoker("build").succeeds().prints(line).says("Fresh", "looks like a secret");
        assertThat(repeated.err()).doesNotContain("Checking");

        Files.delete(project.path(WHEEL));
        project.stoker("build").succeeds().says("Built");
        project.file("pipelines/job/more/rates.csv", "").stoker("build").succeeds();
        assertThat(packed()).contains("more/rates.csv");
        assertThat(project.stoker("build", "--param", "day=friday").out()).endsWith(" friday\n");
        for (int round = 0; round < 2; round++) {
            project.stoker("build", "--param", "day={run.time}").succeeds().says("Checking");
        }

        project.manifest("3.5.5", JOB + "sources = ['../shared']");
        for (String text : List.of("a = 1", "a = 1", "a = 2")) {
            project.file("../shared/outside.py", text).stoker("build").succeeds();
        }
        assertThat(entries(WHEEL)).containsEntry("outside.py", "a = 2");
    }

    @Test
    void pipInstallsTwoSnapshotsWhoseScriptsHaveOneName() throws Exception {
        project.manifest("3.5.5", "version = '1.0.0-SNAPSHOT'\n" + JOB + JOB.replace("job", "daily-load"))
                .file("pipelines/job/main.py", "print('job')\n")
                .file("pipelines/daily-load/main.py", "print('load')\n");
        project.stoker("build").succeeds();
        project.startProgram(List.of("sh", "-ec", """
                        python3.11 -m pip install -q --no-index --target site dist/job-1.0.0.dev0-py3-none-any.whl \
                          dist/daily_load-1.0.0.dev0-py3-none-any.whl
                        cd site && python3 -m job_main && python3 -m daily_load_main""")).finish().succeeds().prints("job", "load");

        project.manifest("3.5.5", JOB.replace("job", "Daily_load") + JOB.replace("job", "daily-load"))
                .file("pipelines/Daily_load/main.py", "");
        project.stoker("build").exitsWith(2).says("error[wheel-name]", "`Daily_load` from the wheel of `daily-load`");
    }

    @Test
    void prophecysCommandListsTheMavenDependenciesInTheWheel() throws Exception {
        Files.createDirectories(folder.resolve("a&b"));
        project.manifest(
                        "3.5.5",
                        """
                        [repositories]
                        shop = 'file://%s/a&b'
                        [dependencies]
                        avro = { maven = 'org.apache.spark:spark-avro_{scala}:{spark}', exclude = ['org.tukaani:xz'] }
                        json = { maven = 'org.json:json:20231013' }
                        [pipelines.other]
                        language = 'python'
                        main = 'main.py'
                        """.formatted(folder) + JOB + "dependencies.json = { maven = 'org.json:json:20240303' }")
                .file("main.py", "");
        String data = "job-0.1.0.data/data/";
        project.stoker("build-v2", "--add-pom-xml-python", "--path", ".", "--pipelines", "job, ")
                .succeeds()
                .prints("spark-submit --conf spark.app.name=job --jars dist/job-0.1.0.jar"
                        + " --py-files dist/job-0.1.0.zip dist/job-0.1.0.py");
        assertThat(entries(WHEEL))
                .containsEntry(
                        data + "MAVEN_COORDINATES",
                        "org.json:json:20240303\norg.apache.spark:spark-avro_2.12:{{REPLACE_ME}}");
        assertThat(entries(WHEEL).get(data + "pom.xml").replaceAll(">\\s+", ">"))
                .containsSubsequence(
                        "<groupId>placeholder</groupId><artifactId>placeholder</artifactId><version>0.0.1</version>",
                        "<repository><id>shop</id>",
                        "/a&amp;b</url>",
                        "<version>{{REPLACE_ME}}</version><exclusions><exclusion><groupId>org.tukaani</groupId>");
        assertThat(entries("dist/job-0.1.0.jar").keySet()).anyMatch(name -> name.endsWith("org/json/JSONObject.class"));

        project.variable("SPARK_VERSION", "3.4.2").variable("SCALA_VERSION", "3");
        project.stoker("build", "job", "--add-pom-python")
                .exitsWith(2)
                .says("set SPARK_VERSION=3.4.0", "must be 2.12 or 2.13");
        project.variable("SPARK_VERSION", "3.4.0").variable("SCALA_VERSION", "2.13");
        project.stoker("build", "job", "--add-pom-python").succeeds();
        assertThat(entries(WHEEL).get(data + "MAVEN_COORDINATES")).endsWith("spark-avro_2.13:3.4.0");
        project.stoker("build", "job").succeeds();
        assertThat(packed()).containsExactly("job_main.py", "main.py");
    }

    @Test
    @Tag("full")
    void thePrintedLineGivesAnExecutorTheModulesTheirDataThePackagesAndTheJar() throws Exception {
        project.manifest("3.5.5", "sources = ['src']\n" + JOB + SLUGIFY + """
                        args = ["It's Tea"]
                        dependencies.avro = { maven = 'org.apache.spark:spark-avro_{scala}:{spark}' }
                        """)
                .file("src/shop/prefix.txt", "shop")
                .file("src/shop/__init__.py", "")
                .file("src/shop/names.py", """
                        from pathlib import Path
                        def name(title):
                            from slugify import slugify
                            return Path(__file__).with_name("prefix.txt").read_text() + "/" + slugify(title)
                        """)
                .file("pipelines/job/main.py", """
                        import sys
                        from pyspark.sql import SparkSession, functions
                        from pyspark.sql.avro.functions import from_avro, to_avro
                        from shop.names import name
                        spark = SparkSession.builder.getOrCreate()
                        named = functions.udf(name)(functions.lit(sys.argv[1]))
                        print(spark.range(1).select(from_avro(to_avro(named), '["string", "null"]')).first()[0])
                        """);
        String line = project.stoker("build").succeeds().out();
        Aside.delete(project.path("src"));
        Aside.delete(project.path("pipelines"));
        Apache.submit(project, "local-cluster[1,1,1024]", line).succeeds().prints("shop/it-s-tea");
    }
}
