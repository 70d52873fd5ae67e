package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cases are in {@code rules/cases.sql}. A seed also chooses ANSI mode, adaptive execution and the kind of table. */
class RulesIT {
    @TempDir
    Path folder;

    @Test
    void eachRuleKeepsResultsAndSavesShuffles() throws Exception {
        check("3.5.5", "quick", "1");
    }

    /** Seed 0 gives an empty table. */
    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3.5.5", "4.3.0"})
    void resultsAreKeptOnRandomTablesAndQueries(String runtime) throws Exception {
        check(runtime, "all", "0,1,2,3");
    }

    /** Between them, these two seeds have ANSI mode and adaptive execution on and off, and both kinds of table. */
    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3.4.1", "3.5.1", "4.0.5", "4.1.4", "4.2.1"})
    void resultsAreKeptOnEveryOtherRuntime(String runtime) throws Exception {
        check(runtime, "all", "2,3");
    }

    private void check(String runtime, String cases, String seeds) throws Exception {
        try (TestProject project = new TestProject(folder)) {
            project.manifest(runtime, """
                    [pipelines.cases]
                    language = "java"
                    main = "Cases"
                    args = ["%s", "%s"]
                    """.formatted(cases, seeds))
                    .file("pipelines/cases/src/main/java/Cases.java", resource("Cases.java.txt"))
                    .file("cases.sql", resource("cases.sql"));

            project.stoker("run").succeeds().prints("done");

            assertThat(project.stoker("logs").succeeds().out().lines().filter(line -> line.contains(" Rules: ")))
                    .map(line -> line.substring(line.indexOf(" Rules: ") + " Rules: ".length()))
                    .containsOnly(
                            "stoker-rule: fuse-aggregates",
                            "stoker-rule: aggregate-to-window",
                            "stoker-rule: share-shuffles");
        }
    }

    private static byte[] resource(String name) throws Exception {
        try (InputStream in = RulesIT.class.getResourceAsStream("/rules/" + name)) {
            return in.readAllBytes();
        }
    }
}
