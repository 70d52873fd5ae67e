package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The life of warm drivers. The programs only print their process id, so Spark never starts. */
class DriversIT {
    private static final String LIBRARY = "{ maven = \"com.typesafe:config:%s\" }\n";
    private static final String SECOND = """
            [pipelines.other]
            language = "java"
            main = "Job"
            sources = ["pipelines/job"]
            """;

    @TempDir
    Path folder;

    private TestProject project;

    @BeforeEach
    void create() throws Exception {
        project = new TestProject(folder.resolve("p"))
                .variable("STOKER_DRIVER_DIR", folder.resolve("d").toString());
        Programs.write(project.manifest("3.5.5", Programs.PIPELINE), """
                say(ProcessHandle.current().pid());
                while (System.getenv("HOLD") != null && !new java.io.File("go").exists()) Thread.sleep(20);
                """);
    }

    @AfterEach
    void stop() throws Exception {
        project.close();
    }

    private String pid(String... command) throws Exception {
        return project.stoker(command).succeeds().out().strip();
    }

    private List<String> drivers() throws Exception {
        return project.stoker("driver", "status", "--json").jsonList().stream()
                .map(driver -> driver.get("pid").toString())
                .toList();
    }

    @Test
    void pipelinesWithTheSameLibrariesShareADriver() throws Exception {
        project.manifest(
                "3.5.5", "[dependencies]\nconfig = " + LIBRARY.formatted("1.4.3") + Programs.PIPELINE + SECOND);
        String first = pid("run", "job");
        assertThat(pid("run", "other")).isEqualTo(first);
        assertThat(pid("run", "job", "--cold")).isNotEqualTo(first);
        assertThat(drivers()).containsExactly(first);
    }

    @Test
    void restartReplacesTheDriverAndStopEndsIt() throws Exception {
        String first = pid("run");
        project.stoker("driver", "restart").succeeds();
        assertThat(drivers()).hasSize(1).doesNotContain(first).containsExactly(pid("run"));
        project.stoker("driver", "stop").succeeds();
        assertThat(drivers()).isEmpty();
    }

    @Test
    void anIdleDriverWithOtherVersionsIsReplacedWithANotice() throws Exception {
        project.manifest("3.5.5", Programs.PIPELINE + "dependencies.config = " + LIBRARY.formatted("1.4.2"));
        String first = pid("run");
        project.manifest("3.5.5", Programs.PIPELINE + "dependencies.config = " + LIBRARY.formatted("1.4.3"));
        project.stoker("run")
                .succeeds()
                .says("Replacing the warm driver: it has com.typesafe:config:1.4.2, not com.typesafe:config:1.4.3");
        assertThat(drivers()).hasSize(1).doesNotContain(first);
    }

    @Test
    void aBusyDriverIsNeverDisturbed() throws Exception {
        TestProject.Started held = project.variable("HOLD", "yes").start("run").awaitOutput("\n");
        String busy = Files.readString(held.out()).strip();
        project.variable("HOLD", null);
        assertThat(project.stoker("run").succeeds().says("is busy").out().strip())
                .isNotEqualTo(busy);

        project.manifest("3.5.5", Programs.PIPELINE + "dependencies.config = " + LIBRARY.formatted("1.4.3"));
        assertThat(pid("run")).isNotEqualTo(busy);
        project.stoker("driver", "status")
                .says(
                        "driver " + busy + " is out of date: it lacks com.typesafe:config:1.4.3",
                        "stoker driver restart");
        project.stoker("driver", "stop").succeeds().says("is busy");
        project.file("go", "");
        held.finish().succeeds();
    }

    @Test
    void theirNumberIsBounded() throws Exception {
        project.variable("STOKER_MAX_DRIVERS", "2");
        List<String> started = List.of(
                pid("run", "--conf", "spark.driver.memory=600m"),
                pid("run", "--conf", "spark.driver.memory=700m"),
                pid("run", "--conf", "spark.driver.memory=800m"));
        assertThat(drivers()).containsExactlyInAnyOrder(started.get(1), started.get(2));
    }

    @Test
    void anIdleDriverExits() throws Exception {
        project.variable("STOKER_DRIVER_IDLE_SECONDS", "1");
        String first = pid("run");
        TestProject.await("the driver to exit", () -> drivers().isEmpty());
        assertThat(pid("run")).isNotEqualTo(first);
    }

    @Test
    void aFolderThatOthersCanEnterIsRefused() throws Exception {
        Files.createDirectory(folder.resolve("d"));
        Files.setPosixFilePermissions(folder.resolve("d"), PosixFilePermissions.fromString("rwxr-xr-x"));
        project.stoker("run").exitsWith(3).says("error[driver-folder]", "STOKER_DRIVER_DIR");
    }

    @Test
    void memoryAndJvmOptionsTakeEffect() throws Exception {
        project.manifest("3.5.5", Programs.PIPELINE + """
                conf."spark.driver.memory" = "3g"
                conf."spark.driver.extraJavaOptions" = '-Dshop.name="Corner Shop" -XX:+UseG1GC'
                """);
        Programs.write(
                project, "say((Runtime.getRuntime().maxMemory() >> 20) + \" \" + System.getProperty(\"shop.name\"));");
        project.stoker("run").succeeds().prints("3072 Corner Shop");
        project.stoker("run", "--cold").succeeds().prints("3072 Corner Shop");
        project.stoker("run", "--conf", "spark.driver.extraJavaOptions=-Xss1k")
                .exitsWith(1)
                .says("error[driver-start]", "stack size");
    }
}
