package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportIT {
    private static final String SCRIPT = """
            import sys
            from pyspark.sql import SparkSession
            from shop.prices import total

            if __name__ == "__main__":
                spark = SparkSession.builder.getOrCreate()
                print(spark.sparkContext.parallelize([1, 2], 1).map(total).sum(), *sys.argv[1:])
            """;

    @TempDir
    Path folder;

    private static String pom(String rest) {
        return "<project><modelVersion>4.0.0</modelVersion>\r\n" + rest.replace("\n", "\r\n") + "</project>";
    }

    private static String dependency(String coordinates, String rest) {
        String[] parts = coordinates.split(":", -1);
        return "<dependency><groupId>" + parts[0] + "</groupId><artifactId>" + parts[1] + "</artifactId>"
                + (parts.length > 2 ? "<version>" + parts[2] + "</version>" : "") + rest + "</dependency>\n";
    }

    private Map<Path, String> files() throws IOException {
        Map<Path, String> all = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!folder.relativize(file).toString().matches("(\\.stoker|dist)/.*|stoker\\.(toml|lock)")) {
                    all.put(file, Files.readString(file, StandardCharsets.ISO_8859_1));
                }
            }
        }
        return all;
    }

    @Test
    void aMavenProjectWithModulesRunsAndKeepsItsFiles() throws Exception {
        String parent = "<parent><groupId>shop</groupId><artifactId>all</artifactId><version>1.2</version></parent>";
        try (TestProject project = new TestProject(folder)) {
            project.file(
                            "pom.xml",
                            "\uFEFF"
                                    + pom("""
                            <groupId>shop</groupId><artifactId>all</artifactId><version>1.2</version><packaging>pom</packaging>
                            <modules><module>job</module><module>text</module><module>bom</module></modules>
                            <repositories><repository><id>old</id><url>http://old.example.com/maven</url></repository></repositories>
                            <profiles><profile><id>usual</id><activation><activeByDefault>true</activeByDefault></activation>
                            <properties><spark>3.5.4</spark></properties></profile></profiles>
                            <dependencies>"""
                                            + dependency(
                                                    "org.apache.spark:spark-sql_2.12:${spark}",
                                                    "<scope>provided</scope>")
                                            + "</dependencies>"))
                    .file(
                            "bom/pom.xml",
                            pom(
                                    "<groupId>shop</groupId><artifactId>bom</artifactId><version>1.2</version><packaging>pom</packaging>"
                                            + "<dependencyManagement><dependencies>"
                                            + dependency("org.apache.commons:commons-csv:1.10.0", "")
                                            + "</dependencies></dependencyManagement>"))
                    .file(
                            "text/pom.xml",
                            pom(parent + "<artifactId>text</artifactId><dependencyManagement><dependencies>"
                                    + dependency("shop:bom:1.2", "<type>pom</type><scope>import</scope>")
                                    + "</dependencies></dependencyManagement><dependencies>"
                                    + dependency("org.apache.commons:commons-csv", "")
                                    + "</dependencies><build><sourceDirectory>code</sourceDirectory></build>"))
                    .file("text/code/shop/Rows.java", """
                            package shop;
                            public class Rows { static String of(long n) { return org.apache.commons.csv.CSVFormat.DEFAULT.format("rows", n); } }
                            """)
                    .file(
                            "job/pom.xml",
                            pom(parent + "<artifactId>job</artifactId><dependencies>"
                                    + dependency("shop:text:${project.version}", "")
                                    + dependency(
                                            "org.apache.spark:spark-avro_2.12:${spark}",
                                            "<exclusions><exclusion><groupId>org.tukaani</groupId><artifactId>xz</artifactId></exclusion></exclusions>")
                                    + dependency("junit:junit:4.13.2", "<scope>test</scope>") + "</dependencies>"))
                    .file("job/src/main/java/shop/CountRows.java", """
                            package shop;
                            public class CountRows {
                                public static void main(String[] args) {
                                    System.out.println(Rows.of(org.apache.spark.sql.SparkSession.builder().getOrCreate().range(3).count()));
                                }
                            }
                            class Purge { public static void main(String[] args) { System.out.println(args[0]); } }
                            """);
            Map<Path, String> before = files();
            project.stoker("import", ".")
                    .succeeds()
                    .says("Spark 3.5.4, and gets runtime 3.5.5", "plain HTTP", "pom.xml:4", "`purge` needs arguments");
            assertThat(project.read("stoker.toml"))
                    .contains(
                            "sources = [\"job\", \"text/code\"]",
                            "\"org.apache.spark:spark-avro_{scala}:{spark}\", exclude = [\"org.tukaani:xz\"]",
                            "[dev-dependencies]\njunit")
                    .doesNotContain("spark-sql", "shop:text");
            project.stoker("run").succeeds().prints("rows,3");
            project.stoker("build").succeeds();
            assertThat(files()).isEqualTo(before);
            project.stoker("import", "pom.xml").exitsWith(2).says("is a project already");
        }
    }

    @Test
    void aPySparkFolderRunsAndThenGainsACommand() throws Exception {
        try (TestProject project = new TestProject(folder)) {
            project.file(
                            "requirements.txt",
                            "\uFEFF-r more/base.txt\r\npyspark==3.5.5\r\n-e git+https://me:hunter2@example.com/x.git#egg=x\r\n"
                                    .getBytes(StandardCharsets.UTF_16LE))
                    .file("more/base.txt", "-c pins.txt\nsix  # for nothing\n")
                    .file("more/pins.txt", "six==1.16.0\n")
                    .file("shop/prices.py", "import six\ndef total(n): return n * 10\n")
                    .file("jobs/totals.py", SCRIPT);
            Map<Path, String> before = files();
            Outcome dry = project.stoker("import", "requirements.txt", "--dry-run")
                    .succeeds()
                    .says("requirements.txt:3");
            assertThat(project.path("stoker.toml")).doesNotExist();
            project.stoker("import", folder.toString()).succeeds();
            assertThat(project.read("stoker.toml"))
                    .isEqualTo(dry.out())
                    .contains("six==1.16.0")
                    .doesNotContain("pyspark");
            assertThat(dry.out() + dry.err()).doesNotContain("hunter2");
            project.stoker("import", "--", "spark-submit", "--name", "again", "jobs/totals.py", "a b", "{x.y}")
                    .succeeds();
            assertThat(project.read("stoker.toml")).startsWith(dry.out());
            project.stoker("run").succeeds().prints("30", "30 a b {x.y}");
            project.stoker("build").succeeds();
            assertThat(files()).isEqualTo(before);
        }
    }

    @Test
    void poetryAndSetupScriptsAreRead() throws Exception {
        TestProject project = new TestProject(folder)
                .file("a/pyproject.toml", """
                        [tool.poetry.dependencies]
                        python = "^3.10"
                        pyspark = "~4.0"
                        requests = { version = "^2.31", extras = ["socks"] }
                        [tool.poetry.group.dev.dependencies]
                        pytest = "*"
                        """)
                .file(
                        "b/setup.py",
                        "from setuptools import setup\nsetup(name='bee', install_requires=['pyspark>=3.1', 'six'])\n");
        assertThat(project.stoker("import", "a", "--dry-run").succeeds().out())
                .contains("runtime = \"4.0.5\"", "requests[socks]>=2.31,<3", "[dev-dependencies]\npytest");
        project.stoker("import", "b", "-C", "elsewhere").succeeds();
        assertThat(project.read("elsewhere/stoker.toml")).contains("name = \"bee\"", "runtime = \"3.5.5\"", "six = ");
    }

    @Test
    void aScriptsCommandIsCarriedOverWithoutItsCredentials() throws Exception {
        TestProject project = new TestProject(folder)
                .file("app.jar", "")
                .file("conf/job.properties", "spark.sql.shuffle.partitions 8\nspark.executor.memory=1g\n")
                .file("run.sh", """
                        DB_PASSWORD=hunter2 TZ=UTC $SPARK_HOME/bin/spark-submit --master=spark://localhost:7077 --deploy-mode cluster \\
                          --class shop.Export --executor-memory 2g --properties-file conf/job.properties \\
                          --packages org.apache.spark:spark-avro_2.12:3.4.1 --exclude-packages org.tukaani:xz \\
                          --repositories https://me:hunter2@repo.example.com/maven --files conf/job.properties \\
                          --conf spark.hadoop.fs.s3a.secret.key=hunter2 --driver-java-options '-Da=b -Dpassword=hunter2' \\
                          app.jar --day "$DAY" --url 'jdbc:x://h/db?password=hunter2'
                        """.replace("\n", "\r\n"));
        Outcome outcome = project.stoker("import", "run.sh", "--json").succeeds();
        assertThat(outcome.out() + outcome.err()).doesNotContain("hunter2");
        assertThat(outcome.jsonObject())
                .containsEntry("pipelines", List.of("export"))
                .containsEntry("manifest", project.read("stoker.toml"));
        assertThat(project.read("stoker.toml"))
                .contains(
                        "runtime = \"3.4.1\"",
                        "args = [\"--day\", \"{params.DAY}\", \"--url\", \"{params.url}\"]",
                        "files = [\"conf/job.properties\"]",
                        "secrets = [\"FS_S3A_SECRET_KEY\", \"DB_PASSWORD\"]",
                        "\"spark.executor.memory\" = \"2g\"",
                        "\"spark.sql.shuffle.partitions\" = \"8\"",
                        "TZ = \"UTC\"",
                        "app = { jar = \"app.jar\" }",
                        "\"https://repo.example.com/maven\"",
                        "[clusters.standalone]\nmaster = \"spark://localhost:7077\"\ndeploy-mode = \"cluster\"");
    }

    @Test
    void whatCannotBeImportedGetsTheWayForward() throws Exception {
        TestProject project =
                new TestProject(folder).file("a/build.sbt", "").file("b/requirements.txt", "pyspark==3.1.2");
        project.stoker("import", "a").exitsWith(2).says("sbt makePom");
        project.file("c/pom.xml", "").stoker("import", "c").exitsWith(2).says("pom.xml", "it is empty");
        project.stoker("import", "b").exitsWith(2).says("Spark 3.1.2", "requirements.txt:1", "--runtime");
        assertThat(project.path("b/stoker.toml")).doesNotExist();
        project.stoker("import", "b", "--runtime", "3.5.5").succeeds();
        project.stoker("import", "spark-submit --conf 'a=b app.py").exitsWith(2).says("never closed");
        project.stoker("import", "spark-submit --pakages a:b:1 app.py")
                .exitsWith(2)
                .says("--packages");
    }

    @Test
    void anIndexIsBoundUnlessItIsThePublicOne() throws Exception {
        TestProject project =
                new TestProject(folder).file("own/requirements.txt", "-i https://pypi.example.org/simple\nbilling\n");
        assertThat(project.stoker("import", "own", "--dry-run").succeeds().out())
                .contains("billing = { pypi = \"billing\", repository = \"pypi-example-org\" }");

        String help = project.startProgram(List.of(
                        "env", "PIP_CONFIG_FILE=/dev/null", "python3", "-m", "pip", "install", "--help", "--isolated"))
                .finish()
                .out();
        Matcher usual = Pattern.compile("https://\\S+/simple").matcher(help);
        assertThat(usual.find()).as(help).isTrue();
        project.file("open/requirements.txt", "-i " + usual.group() + "\nsix\n");
        assertThat(project.stoker("import", "open", "--dry-run").succeeds().out())
                .contains("six = { pypi = \"six\" }")
                .doesNotContain("[repositories]");
    }
}
