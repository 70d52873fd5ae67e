package dev.stoker.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The tests of a class share one project, whose only pipeline is a script that each of them rewrites. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SqlScenario {
    TestProject project;

    String runtime() {
        return "3.5.5";
    }

    /** Tables of the manifest that come after the pipeline's. */
    String tail() {
        return "";
    }

    @BeforeAll
    void createProject(@TempDir Path root) throws IOException {
        project = new TestProject(root.resolve("project"));
    }

    @AfterAll
    void stopDriver() throws IOException {
        project.close();
    }

    /** @param keys of the pipeline, which start on line 7 of the manifest */
    void pipeline(String keys, String script) throws IOException {
        project.manifest(
                        runtime(),
                        "[pipelines.query]\nlanguage = \"sql\"\nmain = \"query.sql\"\n" + keys + "\n" + tail())
                .file("pipelines/query/query.sql", script);
    }

    Outcome run(String keys, String script, String... arguments) throws Exception {
        pipeline(keys, script);
        return project.stoker(
                Stream.concat(Stream.of("run"), Stream.of(arguments)).toArray(String[]::new));
    }

    /** The printed table's header and rows, without their padding. */
    static List<String> rows(Outcome outcome) {
        return outcome.succeeds()
                .out()
                .lines()
                .filter(line -> line.startsWith("|"))
                .map(line -> line.substring(1, line.length() - 1).replaceAll(" +(\\||$)", "$1"))
                .toList();
    }

    /** The names in a folder of the project, hidden ones too. */
    List<String> names(String folder) throws IOException {
        try (Stream<Path> children = Files.list(project.path(folder))) {
            return children.map(child -> child.getFileName().toString())
                    .sorted()
                    .toList();
        }
    }
}
