package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Each way in which a newer Spark was seen to change a result, or only to seem to. */
@Tag("full")
class UpgradeKindsIT {
    private static TestProject project;

    @BeforeAll
    static void create(@TempDir Path folder) throws Exception {
        project = new TestProject(folder);
    }

    @AfterAll
    static void stop() throws Exception {
        project.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "/upgrades.txt", delimiter = '¦', quoteCharacter = '¬', emptyValue = "")
    void getsTheRightVerdict(String change, String from, String to, String verdict, String kept, String query)
            throws Exception {
        project.manifest(from, UpgradeIT.SQL).file("pipelines/job/job.sql", query);

        Map<String, Object> report = project.stoker("upgrade", "--to", to, "--json")
                .succeeds()
                .jsonList()
                .get(0);

        assertThat(report).as(change).containsEntry("verdict", verdict);
        assertThat(project.read("stoker.toml").contains(to)).isEqualTo(verdict.equals("upgrade"));
        if (verdict.equals("upgrade")) {
            List<String> keys = kept == null
                    ? List.of()
                    : Arrays.stream(kept.split(" "))
                            .map(key -> "spark.sql." + key)
                            .toList();
            Map<?, ?> configs = (Map<?, ?>) project.stoker("modernize", "--json")
                    .succeeds()
                    .jsonList()
                    .get(0)
                    .get("configs");
            assertThat(configs.keySet().stream().map(String::valueOf)).containsExactlyInAnyOrderElementsOf(keys);
        } else {
            assertThat(report.containsKey("suggested")).isEqualTo(query.contains("percentile_disc"));
        }
        assertThat(project.path("out")).doesNotExist();
    }
}
