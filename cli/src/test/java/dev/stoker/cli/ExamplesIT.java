package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.store.Aside;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each has a program in Java, Scala or Python, and then a query that prints what it wrote. */
@Tag("full")
class ExamplesIT {
    @ParameterizedTest
    @CsvSource({"orders, country", "meters, bakery|111|2027-01-06", "sessions, landing"})
    void whatIsBuiltGivesTheSameResultUnderSparkSubmit(String name, String shown, @TempDir Path root) throws Exception {
        try (TestProject project = TestProject.example(name, root)) {
            List<String> result = SqlScenario.rows(project.stoker("run", "--locked"));
            assertThat(String.join("\n", result)).contains(shown);
            List<String> lines =
                    project.stoker("build", "--locked").succeeds().out().lines().toList();
            project.stoker("driver", "stop").succeeds();
            Aside.delete(project.path("out"));
            Aside.delete(project.path("pipelines"));
            Aside.delete(project.path("src"));

            assertThat(lines).hasSize(2);
            Apache.submit(project, "local[2]", lines.get(0)).succeeds();
            assertThat(SqlScenario.rows(Apache.submit(project, "local[2]", lines.get(1))))
                    .isEqualTo(result);
        }
    }
}
