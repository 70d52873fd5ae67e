package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlHourlyExampleIT {
    @Test
    void runningAnHourAgainReplacesOnlyThatHour(@TempDir Path root) throws Exception {
        try (TestProject project = TestProject.example("hourly", root)) {
            for (String hour : List.of("09", "10", "11")) {
                project.stoker("run", "traffic", "--at", "2027-01-01T" + hour + ":00:00Z")
                        .succeeds();
            }
            String late = "data/2027-01-01/09.csv";
            project.file(late, project.read(late) + "2027-01-01T09:59:59Z,/search,500,3000\n");

            assertThat(SqlScenario.rows(project.stoker("run", "--at", "2027-01-01T10:00:00Z")))
                    .containsExactly(
                            "day|hour|requests|errors|slowest_page",
                            "2027-01-01|08|3|0|/search",
                            "2027-01-01|09|5|2|/search",
                            "2027-01-01|10|2|0|/");
        }
    }
}
