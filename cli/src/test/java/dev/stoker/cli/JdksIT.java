package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.runtime.Jdk;
import dev.stoker.store.Aside;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stoker runs on one JDK, and Spark on another. */
class JdksIT {
    private static final String JAVA = "[pipelines.job]\nlanguage = 'java'\nmain = 'Job'\n";
    private static final String SOURCE = "pipelines/job/src/main/java/Job.java";

    @TempDir
    Path folder;

    private TestProject project;

    @BeforeEach
    void create() throws Exception {
        project = new TestProject(folder.resolve("project"))
                .variable("JAVA_HOME", Jdk.own().home().toString());
    }

    @AfterEach
    void stop() throws Exception {
        project.close();
    }

    private static String job(String statements) {
        return "public class Job { public static void main(String[] a) throws Exception { " + statements + " } }";
    }

    private void shell(String script) throws Exception {
        project.startProgram(List.of("sh", "-ec", "PATH=$JAVA_HOME/bin:$PATH; " + script))
                .finish()
                .succeeds();
    }

    @Test
    void librariesAreCheckedAsSparksJdkSeesThem() throws Exception {
        project.file("base/Rates.java", """
                        package rates;
                        public class Rates {
                            public static int plain() { return 20; }
                            public static int clamped() { return Math.clamp(20L, 0, 9); }
                        }""")
                .manifest("3.5.5", "[dependencies]\nrates = { jar = 'rates.jar' }\n" + JAVA);
        shell("""
                javac -source 17 -target 17 -d old base/Rates.java; javac --release 21 -d new base/Rates.java
                jar --create --file rates.jar -C old . --release 21 -C new .""");
        project.file(SOURCE, job("rates.Rates.plain();")).stoker("check").succeeds();
        project.file(SOURCE, job("rates.Rates.clamped();"))
                .stoker("check")
                .exitsWith(1)
                .says("clamp");
    }

    @Test
    void scalaSeesNoMethodThatSparksJdkLacks() throws Exception {
        String source = "pipelines/job/src/main/scala/Job.scala";
        String text =
                "object Job { def main(a: Array[String]): Unit = println(java.util.Collections.singletonList(1).%s) }";
        project.manifest("3.4.1", JAVA.replace("java", "scala"));
        project.file(source, text.formatted("size")).stoker("check").succeeds();
        project.file(source, text.formatted("getFirst"))
                .stoker("check")
                .exitsWith(1)
                .says("getFirst is not a member");
    }

    @Test
    void aBuildIsTheSameWhoeverCompiledIt() throws Exception {
        project.variable("JAVA_HOME", Apache.jdk().toString())
                .manifest("3.5.5", "version = '1'\n" + JAVA)
                .file(SOURCE, job("enum Size { S } Runnable r = () -> System.out.println(\"is \" + Size.S); r.run();"));
        project.stoker("run").succeeds().prints("is S");
        Path jar = project.path(project.stoker("build", "--json")
                .jsonList()
                .getFirst()
                .get("jar")
                .toString());
        byte[] byDriver = Files.readAllBytes(jar);
        Aside.delete(project.path(".stoker/build"));
        Files.delete(jar);
        project.stoker("build").succeeds().says("Compiled");
        assertThat(jar).hasBinaryContent(byDriver);
    }

    @Test
    @Tag("full")
    void theNewestSparkRunsAndIsTriedOnTheNewestJava() throws Exception {
        String rows = "var spark = org.apache.spark.sql.SparkSession.builder().getOrCreate();"
                + " spark.range(3).write().mode(\"overwrite\").parquet(a[0]);"
                + " System.out.println(Runtime.version().feature()); System.exit(0);";
        project.manifest("3.5.5", JAVA + "trial = true\nargs = ['{outputs.ids}']\noutputs.ids = { path = 'out/ids' }\n")
                .file(SOURCE, job(rows));
        project.stoker("run").succeeds().prints("17");
        project.stoker("upgrade", "job", "--to", "4.3.0").succeeds();
        String own = Integer.toString(Jdk.own().feature());
        project.stoker("run").succeeds().prints(own);
        project.stoker("run").succeeds().prints(own);
        assertThat(project.stoker("runs", "--json").jsonList().getFirst()).containsEntry("warm", true);
    }
}
