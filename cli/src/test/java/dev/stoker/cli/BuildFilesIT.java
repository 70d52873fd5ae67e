package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildFilesIT {
    private static final String POM = "pipelines/totals/pom.xml";
    private static final String SETUP = "pipelines/totals/setup.py";
    private static final String FAKER = "io.github.etspaceman:scalacheck-faker_2.12:7.0.0";

    @TempDir
    Path folder;

    private TestProject started(String language) throws Exception {
        TestProject project = new TestProject(folder);
        project.stoker("init", "--language", language, "--runtime", "3.5.5").succeeds();
        return project;
    }

    private static void replace(TestProject project, String file, String old, String fresh) throws Exception {
        String text = project.read(file);
        assertThat(text).contains(old);
        int at = text.indexOf(old);
        project.file(file, text.substring(0, at) + fresh + text.substring(at + old.length()));
    }

    private static String dependency(String coordinates, String more) {
        String[] parts = coordinates.split(":");
        return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>%s</dependency>"
                .formatted(parts[0], parts[1], parts[2], more);
    }

    private static int lineOf(TestProject project, String file, String part) throws Exception {
        String text = project.read(file);
        return (int) text.substring(0, text.indexOf(part) + 1).lines().count();
    }

    @Test
    void pomFollowsEveryChangeOfDependenciesWithTheLockedVersions() throws Exception {
        TestProject project = started("java");
        project.stoker("add", "org.postgresql:postgresql:42.7.7", "--exclude", "a:b")
                .succeeds();
        assertThat(project.read(POM))
                .containsIgnoringWhitespaces("<artifactId>postgresql</artifactId><version>42.7.7</version>")
                .containsIgnoringWhitespaces("<exclusion><groupId>a</groupId><artifactId>b</artifactId>")
                .containsIgnoringWhitespaces("spark-sql_2.12</artifactId><version>3.5.5</version><scope>provided")
                .containsIgnoringWhitespaces("<artifactId>checker-qual</artifactId><version>3.49.3</version>");

        // Git on Windows does this, and it is no edit.
        project.file(POM, project.read(POM).replace("\n", "\r\n"));
        project.stoker("remove", "postgresql").succeeds();
        assertThat(project.read(POM)).doesNotContain("postgresql");

        Files.delete(project.path(POM));
        project.stoker("lock").succeeds();
        assertThat(project.path(POM)).exists();
    }

    @Test
    void pomGainsAFolderOfSourcesThatAppearsLater() throws Exception {
        TestProject project = started("java").file("shared/src/main/java/One.java", "class One {}");
        replace(project, "stoker.toml", "[project]", "[project]\nsources = [\"shared/src/main\"]");
        project.stoker("lock").succeeds();

        project.file("functions/src/main/java/Two.java", "class Two {}")
                .stoker("lock")
                .succeeds();
        assertThat(project.read(POM)).contains("../../functions/src/main/java");

        project.file("shared/src/main/scala/Three.scala", "class Three")
                .stoker("lock")
                .succeeds();
        assertThat(project.read(POM)).contains("../../shared/src/main/scala");
    }

    @Test
    void editedFileIsKeptUntilItIsAdopted() throws Exception {
        TestProject project = started("java");
        project.stoker("lock").succeeds();
        replace(project, POM, "<dependencies>", "<dependencies>" + dependency("com.h2database:h2:2.2.224", ""));
        String edited = project.read(POM);

        project.stoker("add", "org.postgresql:postgresql:42.7.7").succeeds().says(POM + " has been edited");
        assertThat(project.read(POM)).isEqualTo(edited);

        project.stoker("template", "--adopt").succeeds().says("Moved com.h2database:h2:2.2.224");
        assertThat(project.read("stoker.toml")).contains("com.h2database:h2:2.2.224");
        assertThat(project.read(POM)).contains("<artifactId>h2<", "<artifactId>postgresql<");
        assertThat(project.read(POM + ".orig")).isEqualTo(edited);
    }

    @Test
    void editedPomThatIsMalformedIsNamedWithItsLine() throws Exception {
        TestProject project = started("java");
        project.stoker("lock").succeeds();
        replace(project, POM, "</properties>", "</propertie>");

        project.file(POM.replace("pom.xml", "src/test/java/Checks.java"), "class Checks {}")
                .stoker("sync")
                .exitsWith(2)
                .says("error[invalid-pom]", POM + ":" + lineOf(project, POM, "</propertie>"));
    }

    @Test
    void templateShapesEveryPomAndKeepsTheUsersTextAsText() throws Exception {
        TestProject project = started("java");
        project.file(
                "stoker.toml",
                project.read("stoker.toml").replaceFirst("name = .*", "name = 'R&D <x>'")
                        + "[pipelines.other]\nlanguage = \"scala\"\nmain = \"Other\"\n");
        project.stoker("template").succeeds();
        replace(project, "templates/pom.xml", "<properties>", "<name>{{project}} {{pipeline}}</name><properties>");
        project.file(
                "templates/pom.xml",
                "\uFEFF" + project.read("templates/pom.xml").replace("\n", "\r\n"));
        project.stoker("lock").succeeds();

        assertThat(project.read(POM)).contains("<name>R&amp;D &lt;x&gt; totals</name>");
        assertThat(project.read("pipelines/other/pom.xml")).contains("other</name>", "scala-maven-plugin");
    }

    @Test
    void brokenTemplateNamesItsLineAndChangesNothing() throws Exception {
        TestProject project = started("java");
        project.stoker("add", "com.h2database:h2:2.2.224").succeeds();
        project.stoker("template").succeeds();
        String template = project.read("templates/pom.xml");
        List<String> before = List.of(project.read("stoker.toml"), project.read("stoker.lock"), project.read(POM));

        for (String mistake : List.of("{{verison}}", "<plugin></plugn>", "<plugn/>", "{{#unclosed}}", "{{/never}}")) {
            project.file("templates/pom.xml", template.replace("    </plugins>", mistake + "\n    </plugins>"));
            project.stoker("add", "org.postgresql:postgresql:42.7.7")
                    .exitsWith(2)
                    .says("broken-template", "templates/pom.xml:" + lineOf(project, "templates/pom.xml", mistake));
            assertThat(List.of(project.read("stoker.toml"), project.read("stoker.lock"), project.read(POM)))
                    .isEqualTo(before);
        }
    }

    @Test
    void ownPomIsTheSourceOfTruthUntilTemplatesAreSwitchedOn() throws Exception {
        try (TestProject project = started("java")) {
            project.stoker("lock").succeeds();
            replace(project, "stoker.toml", "[project]", "[project]\ntemplates = false");
            replace(project, POM, "<dependencies>", "<dependencies>" + dependency(FAKER, ""));
            String own = project.read(POM);
            project.file("pipelines/totals/src/main/java/Totals.java", """
                    public class Totals {
                        public static void main(String[] args) {
                            System.out.println(faker.Faker.class.getName());
                        }
                    }
                    """);

            assertThat(project.stoker("deps").succeeds().out()).contains("scalacheck-faker", "7.0.0");
            project.stoker("check").succeeds();
            project.stoker("run").succeeds().prints("faker.Faker");
            assertThat(project.read(POM)).isEqualTo(own);
            assertThat(project.read("stoker.toml")).doesNotContain("faker");

            replace(project, "stoker.toml", "templates = false", "templates = true");
            project.stoker("run").succeeds().prints("faker.Faker").says("Moved " + FAKER);
            assertThat(project.read("stoker.toml")).contains(FAKER).doesNotContain("spark-sql");
            assertThat(project.read(POM + ".orig")).isEqualTo(own);
        }
    }

    @Test
    void ownPomIsReadAsMavenReadsIt() throws Exception {
        TestProject project = started("java");
        replace(project, "stoker.toml", "[project]", "[project]\ntemplates = false");
        project.file("pipelines/pom.xml", """
                <project><modelVersion>4.0.0</modelVersion>
                  <groupId>g</groupId><artifactId>parent</artifactId><version>1</version><packaging>pom</packaging>
                  <properties><postgres>42.7.7</postgres></properties>
                  <dependencyManagement><dependencies>%s</dependencies></dependencyManagement>
                </project>
                """.formatted(dependency("org.checkerframework:checker-qual:3.42.0", "")));
        project.file(POM, """
                <project><modelVersion>4.0.0</modelVersion>
                  <parent><groupId>g</groupId><artifactId>parent</artifactId><version>1</version></parent>
                  <artifactId>totals</artifactId>
                  <dependencies>
                    %s
                    %s
                    %s
                  </dependencies>
                </project>
                """.formatted(
                        dependency("org.postgresql:postgresql:${postgres}", ""),
                        dependency("org.apache.spark:spark-sql_2.12:3.3.0", ""),
                        dependency("junit:junit:4.13.2", "<scope>test</scope>")));

        assertThat(project.stoker("tree").succeeds().out()).contains("postgresql:42.7.7", "checker-qual:3.42.0");
        assertThat(project.read("stoker.lock")).contains("tests of totals", "junit:junit:4.13.2");

        replace(project, "pipelines/pom.xml", "42.7.7", "0.0.404");
        project.stoker("lock").exitsWith(2).says(POM + ":5");
        replace(project, POM, "</dependencies>", "</dependences>");
        project.stoker("lock").exitsWith(2).says("invalid-build-file", POM + ":8");
    }

    @Test
    void setupPyIsGeneratedAndReadBack() throws Exception {
        TestProject project = started("python");
        project.stoker("add", "python-dateutil==2.9.0").succeeds();
        assertThat(project.read(SETUP)).contains("\"python-dateutil==2.9.0", "\"six==");

        project.stoker("template").succeeds();
        replace(project, "templates/setup.py", "    extras_require", "    oops oops,\n    extras_require");
        project.stoker("lock").exitsWith(2).says("templates/setup.py:" + lineOf(project, "templates/setup.py", "oops"));
        Files.delete(project.path("templates/setup.py"));

        replace(project, "stoker.toml", "[project]", "[project]\ntemplates = false");
        project.file("pipelines/totals/requirements.txt", "\uFEFFidna==3.7  # names\r\n\r\npyspark>=3\r\n");
        replace(project, SETUP, "install_requires=[", "install_requires=open('requirements.txt').readlines() + [");
        project.stoker("lock").succeeds();
        assertThat(project.stoker("deps").succeeds().out()).contains("idna", "3.7");
        replace(project, "pipelines/totals/requirements.txt", "3.7", "3.6");

        replace(project, "stoker.toml", "templates = false\n", "");
        project.stoker("lock").succeeds();
        assertThat(project.read("stoker.toml")).contains("idna==3.6").doesNotContain("six", "pyspark");
    }

    @Test
    @Tag("full")
    void mavenBuildsJavaScalaAndSharedCodeWithoutStoker() throws Exception {
        TestProject project = started("scala");
        project.stoker("add", "org.postgresql:postgresql:42.7.7").succeeds();
        replace(project, "stoker.toml", "[project]", "[project]\nsources = [\"common\"]");
        project.file("common/Shared.java", "public class Shared extends org.postgresql.Driver {}");
        project.file("common/words.txt", "a");
        project.file("pipelines/totals/src/main/java/Mixed.java", "public class Mixed extends Shared {}");
        project.stoker("lock").succeeds();

        project.startProgram(List.of("mvn", "-B", "-q", "-f", POM, "package"))
                .finish()
                .succeeds();
        assertThat(entries(project.path("pipelines/totals/target/totals-0.1.0.jar")))
                .contains("Totals.class", "Mixed.class", "Shared.class", "words.txt")
                .doesNotContain("Shared.java");
    }

    @Test
    @Tag("full")
    void pipBuildsAWheelWithoutStoker() throws Exception {
        TestProject project = started("python");
        replace(project, "stoker.toml", "[project]", "[project]\nsources = [\"common\"]");
        project.file("common/tools/__init__.py", "").file("common/tools/words.txt", "a");
        project.file("pipelines/totals/test_totals.py", "");
        project.file("common/tools/account.json", "{\"key\": \"-----BEGIN PRIVATE KEY-----\"}");
        project.file("common/tools/Credentials.yaml", "").file("common/tools/PROD.ENV", "");
        project.file("common/tools/people-2027.csv", "").file("pipelines/totals/lake/part-0", "");
        replace(project, "stoker.toml", "[pipelines.totals]", """
        [pipelines.totals]
        params = { lake = "pipelines/totals/lake" }
        inputs.people = { path = "common/tools/people-{run.time:yyyy}.csv" }
        outputs.lake = { path = "{params.lake}" }""");
        project.stoker("add", "python-dateutil==2.9.0").succeeds();

        project.startProgram(List.of("python3", "-m", "pip", "wheel", "-w", "wheels", "pipelines/totals/"))
                .finish()
                .succeeds();
        assertThat(project.path("wheels/python_dateutil-2.9.0-py2.py3-none-any.whl"))
                .exists();
        assertThat(entries(project.path("wheels/totals-0.1.0-py3-none-any.whl")))
                .filteredOn(name -> !name.contains(".dist-info"))
                .containsExactlyInAnyOrder("totals.py", "tools/__init__.py", "tools/words.txt");
    }

    private static List<String> entries(Path archive) throws Exception {
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
