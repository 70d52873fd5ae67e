package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a new user does first. */
class ProjectIT {
    @TempDir
    Path folder;

    @Test
    void theOrdersExampleRunsBothStepsAndShowsItsResult() throws Exception {
        try (TestProject project = TestProject.example("orders", folder)) {
            Outcome run = project.stoker("run", "--locked").succeeds();
            assertThat(run.err()).containsSubsequence("Running locate", "Running revenue");
            assertThat(run.out())
                    .containsSubsequence("|DE     |3     |1     |259.25 |", "|unknown|2     |0     |19.60  |");
        }
    }

    @ParameterizedTest
    @CsvSource({"sql, 3.5.5", "java, 4.3.0"})
    void aNewProjectRunsAsItIs(String language, String runtime) throws Exception {
        try (TestProject project = new TestProject(folder)) {
            project.stoker("init", "--language", language, "--runtime", runtime).succeeds();
            assertThat(project.stoker("run").succeeds().out()).containsPattern("tea *\\| ?1350");
            project.stoker("init").exitsWith(2).says("error[project-exists]");
        }
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"3.4.1", "3.5.1", "3.5.5", "4.0.5", "4.1.4", "4.2.1", "4.3.0"})
    void theExampleRunsWarmOnEveryRuntime(String runtime) throws Exception {
        try (TestProject project = TestProject.example("orders", folder)) {
            for (int round = 0; round < 2; round++) {
                Outcome run =
                        project.stoker("run", "--runtime", runtime).succeeds().says("on Spark " + runtime);
                assertThat(run.out()).contains("|DE     |3     |1     |259.25 |");
                assertThat(run.err()).doesNotContain("Retired");
            }
            assertThat(project.stoker("logs").out()).contains("Running Spark version " + runtime);
        }
    }

    @Test
    void theProjectIsFoundUpwardOrByName() throws Exception {
        TestProject outside = new TestProject(folder);
        outside.stoker("runs").exitsWith(2).says("error[no-project]", "stoker init");
        outside.stoker("init", "shop").succeeds();
        outside.stoker("-C", "shop", "runs", "--json").succeeds().prints("[ ]");
        new TestProject(folder.resolve("shop/pipelines/totals")).stoker("lock").succeeds();
        assertThat(folder.resolve("shop/stoker.lock")).exists();
    }

    @Test
    void mistakesAreErrorsBeforeSparkStarts() throws Exception {
        TestProject project = new TestProject(folder)
                .variable("STOKER_CACHE_DIR", folder.resolve("cache").toString());
        project.manifest("3.5.5", "[pipelines.a]\nlanguage = \"sql\"\nmian = \"a.sql\"");
        project.stoker("run").exitsWith(2).says("error[unknown-key]", "stoker.toml:6", "did you mean `main`?");

        String pipeline =
                "[pipelines.%s]\nlanguage = \"sql\"\nmain = \"q.sql\"\ninputs.i.path = \"%s\"\noutputs.o.path = \"%s\"\n";
        project.file("q.sql", "SELECT 1")
                .manifest("3.5.5", pipeline.formatted("a", "x", "y") + pipeline.formatted("b", "y", "x"));
        project.stoker("run").exitsWith(2).says("error[pipeline-cycle]", "a -> b -> a");
        project.stoker("run", "b").exitsWith(2).says("error[missing-input]", "stoker.toml:12", "stoker run a");
        project.stoker("run", "c").exitsWith(2).says("error[unknown-pipeline]");
        project.stoker("rnu").exitsWith(2).says("did you mean `run`?");
        project.stoker("run", "--colt").exitsWith(2).says("did you mean `--cold`?");
        assertThat(folder.resolve("cache/runtimes-v1")).doesNotExist();
    }

    @Test
    void aRuntimeHasASparkHome() throws Exception {
        TestProject anywhere = new TestProject(folder);
        Path home = Path.of(
                anywhere.stoker("runtime", "home", "3.5.5").succeeds().out().strip());
        assertThat(home.resolve("jars/guava-14.0.1.jar")).exists();
        assertThat(anywhere.stoker("runtime", "list", "--json").jsonList())
                .extracting(runtime -> runtime.get("runtime"))
                .containsExactly("3.4.1", "3.5.1", "3.5.5", "4.0.5", "4.1.4", "4.2.1", "4.3.0");
        anywhere.stoker("runtime", "home", "3.5.6").exitsWith(2).says("did you mean `3.5.5`?");
    }
}
