package dev.stoker.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.plan.PlanFixture;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FiringCollisionsTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @daily       | Europe/London | {run.time-1d:yyyy-MM-dd}                 | :value | false
            @daily       | Europe/London | {run.time.utc:yyyy-MM-dd}                | :value | true
            @daily       | Europe/London | {run.time-24h:yyyy-MM-dd}                | :value | true
            @daily       | UTC           | {run.time-1mo:yyyy-MM-dd}                | :value | true
            @daily       | UTC           | {run.time-1mo:yyyy-MM}                   | :value | false
            @monthly     | Europe/Berlin | {run.time-1mo:yyyy-MM}                   | :value | false
            @yearly      | Europe/Berlin | {run.time:yyyy}                          | :value | false
            0 2 * * *    | Europe/Berlin | {run.time:yyyy-MM-dd-HH}                 | :value | false
            @hourly      | Europe/Berlin | {run.time:yyyy-MM-dd-HH}                 | :value | true
            @hourly      | Europe/Berlin | {run.time:yyyy-MM-dd-HH}                 | 1      | false
            @hourly      | Europe/Berlin | {run.time:yyyy-MM-dd}/{run.time:HH}      | :value | true
            @hourly      | Europe/Berlin | {run.time:yyyy-MM-dd}/{run.time:HHXX}    | :value | false
            @hourly      | Europe/Berlin | {run.time.utc:yyyy-MM-dd-HH}             | :value | false
            @hourly      | Europe/Berlin | {run.time}                               | :value | false
            @hourly      | Europe/Berlin | {run.time:yyyy-MM-dd}                    | :value | false
            * * * * *    | Europe/Berlin | {run.time:yyyy-MM-dd HH:mm}              | :value | true
            """)
    void allOfRejectsScheduleWhoseFiringsCollide(
            String schedule, String zone, String param, String column, boolean rejected) throws IOException {
        Project project = PlanFixture.createSqlProject(root, """
                [params]
                value = "{params.inner}"
                [jobs.nightly]
                pipelines = ["job"]
                schedule = "%s"
                timezone = "%s"
                params.inner = "%s"
                """.formatted(schedule, zone, param), "SELECT " + column);
        List<Diagnostic> problems = new ArrayList<>();

        assertThat(Schedule.allOf(project, problems)).hasSize(rejected ? 0 : 1);
        assertThat(problems)
                .hasSize(rejected ? 1 : 0)
                .allMatch(problem -> problem.message().contains("two firings of job `nightly`"));
    }
}
