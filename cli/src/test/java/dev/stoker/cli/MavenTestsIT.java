package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code stoker test} where the template has a plugin. */
class MavenTestsIT {
    private static final String REPORT = ".stoker/tests/job/target/site/jacoco/";
    private static final String COVERED =
            "(?s).*<sourcefile name=\"Job\\.\\w+\">.*?<counter type=\"LINE\" missed=\"\\d+\" covered=\"[1-9].*";

    @TempDir
    Path folder;

    @Test
    @Tag("full")
    void jacocoInTheTemplateGivesCoverageOfTestsThatSeeWhatARunDoes() throws Exception {
        try (TestProject project = JvmTestsIT.javaProject(folder.resolve("my shop"), "3.5.5", JvmTestsIT.JUPITER_API)) {
            addJacoco(JvmTestsIT.jupiter(project, JvmTestsIT.SURROUNDINGS), "");
            Outcome outcome = project.stoker("test").succeeds().says("job: 1 passed", REPORT + "index.html");
            assertThat(outcome.out()).doesNotContain("SparkContext", "systemPath");
            assertThat(project.read(REPORT + "jacoco.xml")).matches(COVERED);
            assertThat(project.path("pipelines/job").toFile().list()).containsOnly("pom.xml", "src");

            JvmTestsIT.jupiter(project, "@Test void bad() { assertEquals(1, 2); }");
            project.stoker("test", "--offline").exitsWith(1).says("Checks > bad", "0 passed, 1 failed");
            assertThat(project.path(REPORT)).doesNotExist();
        }
    }

    @Tag("full")
    @Test
    void mavenIsFetchedWhereItIsAbsentAndEndsWithTheCommand() throws Exception {
        try (TestProject project = JvmTestsIT.javaProject(folder.resolve("shop"), "4.3.0", JvmTestsIT.JUPITER_API)) {
            addJacoco(JvmTestsIT.jupiter(project, JvmTestsIT.SURROUNDINGS), "<phase>test</phase>");
            project.variable("PATH", programsButMaven().toString());
            assertThat(project.stoker("test", "--", "--show-version").succeeds().out())
                    .contains("Apache Maven 3.9.16", "maven-v1");
            assertThat(project.read(REPORT + "jacoco.xml")).matches(COVERED);
            project.stoker("test", "--", "-Dtest=Absent").exitsWith(1).says("error[maven-failed]");

            JvmTestsIT.jupiter(project, JvmTestsIT.WAITING);
            JvmTestsIT.interrupt(project.start("test"));
            assertThat(project.path("pipelines/job").toFile().list()).containsOnly("pom.xml", "src");
        }
    }

    @Tag("full")
    @Test
    void junit4IsCoveredToo() throws Exception {
        try (TestProject project = JvmTestsIT.javaProject(folder, "3.5.5", "junit:junit:4.13.2")) {
            project.file(
                    JvmTestsIT.FILE,
                    "import org.junit.*;\npublic class Checks { @Test public void old() { Job.stats(); } }");
            addJacoco(project, "").stoker("test").succeeds().says("job: 1 passed");
            assertThat(project.read(REPORT + "jacoco.xml")).matches(COVERED);
        }
    }

    @Tag("full")
    @Test
    void scalaTestIsCoveredToo() throws Exception {
        try (TestProject project = JvmTestsIT.scalaProject(folder.resolve("my shop"), "3.5.5")) {
            JvmTestsIT.suite(project, "First", """
                    test("counts") {
                      assert(org.apache.spark.sql.SparkSession.builder().getOrCreate().range(Job.tax).count() == 7)
                    }
                    """);
            addJacoco(project, "").stoker("test").succeeds().says("job: 1 passed");
            assertThat(project.read(REPORT + "jacoco.xml")).matches(COVERED);

            JvmTestsIT.suite(project, "Second", "test(\"leaves\") { System.exit(0) }");
            project.stoker("test").exitsWith(1).says("error[tests-unfinished]");
        }
    }

    @Tag("full")
    @Test
    void pluginsOfTheUsersOwnParentRunAndCompileNothing() throws Exception {
        try (TestProject project = new TestProject(folder).manifest("3.5.5", """
                templates = false
                [pipelines.job]
                language = "scala"
                main = "Job"
                """)) {
            project.file("pom.xml", """
                    <project>
                      <modelVersion>4.0.0</modelVersion>
                      <groupId>shop</groupId><artifactId>parent</artifactId><version>1</version>
                      <packaging>pom</packaging>
                      <build><plugins>
                        <plugin>
                          <groupId>net.alchim31.maven</groupId>
                          <artifactId>scala-maven-plugin</artifactId><version>4.9.5</version>
                          <executions><execution><goals><goal>compile</goal></goals></execution></executions>
                        </plugin>
                        <plugin>
                          <groupId>org.jacoco</groupId>
                          <artifactId>jacoco-maven-plugin</artifactId><version>0.8.16</version>
                          <executions>
                            <execution><goals><goal>prepare-agent</goal><goal>report</goal></goals></execution>
                          </executions>
                        </plugin>
                      </plugins></build>
                    </project>
                    """);
            project.file("pipelines/job/pom.xml", """
                    <project>
                      <modelVersion>4.0.0</modelVersion>
                      <parent>
                        <groupId>shop</groupId><artifactId>parent</artifactId><version>1</version>
                        <relativePath>../..</relativePath>
                      </parent>
                      <artifactId>job</artifactId>
                      <dependencies>
                        <dependency>
                          <groupId>com.google.guava</groupId><artifactId>guava</artifactId><version>32.1.3-jre</version>
                        </dependency>
                        <dependency>
                          <groupId>org.scalatest</groupId><artifactId>scalatest_2.12</artifactId><version>3.0.8</version>
                          <scope>test</scope>
                        </dependency>
                      </dependencies>
                    </project>
                    """);
            project.file("pipelines/job/src/main/scala/Job.scala", """
                    object Job {
                      def mean = com.google.common.math.Stats.of(1, 3).mean()
                      def main(args: Array[String]): Unit = ()
                    }
                    """);
            project.file(
                    "pipelines/job/src/test/scala/Means.scala",
                    "class Means extends org.scalatest.FunSuite { test(\"two\") { assert(Job.mean == 2) } }");
            project.stoker("test").succeeds().says("job: 1 passed");
            assertThat(project.read(REPORT + "jacoco.xml")).matches(COVERED);
        }
    }

    private static TestProject addJacoco(TestProject project, String phase) throws Exception {
        project.stoker("template").succeeds();
        return project.file(
                "templates/pom.xml", project.read("templates/pom.xml").replace("<plugins>", """
                <plugins>
                  <plugin>
                    <groupId>org.jacoco</groupId>
                    <artifactId>jacoco-maven-plugin</artifactId>
                    <version>0.8.16</version>
                    <executions>
                      <execution><id>agent</id><goals><goal>prepare-agent</goal></goals></execution>
                      <execution><id>report</id>%s<goals><goal>report</goal></goals></execution>
                    </executions>
                  </plugin>
                """.formatted(phase)));
    }

    private Path programsButMaven() throws IOException {
        Path programs = Files.createDirectory(folder.resolve("bin"));
        for (String entry : System.getenv("PATH").split(File.pathSeparator)) {
            for (File program : Objects.requireNonNullElse(new File(entry).listFiles(), new File[0])) {
                Path link = programs.resolve(program.getName());
                if (!link.endsWith("mvn") && !Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                    Files.createSymbolicLink(link, program.toPath().toAbsolutePath());
                }
            }
        }
        return programs;
    }
}
