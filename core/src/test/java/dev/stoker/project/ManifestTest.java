package dev.stoker.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestTest {
    private static final String HEAD = """
            [project]
            name = "shop"
            runtime = "3.5.5"
            [pipelines.totals]
            language = "sql"
            main = "query.sql"
            """;

    private static Project parse(String text) {
        return Manifest.parse(Path.of("/shop"), text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            manaul = true                                        | unknown-key     | did you mean `manual`?
            inputs.a = { pth = "x", path = "y" }                 | unknown-key     | did you mean `path`?
            manual = "yes"                                       | invalid-value   | write manual = true
            runtime = 4.1                                        | invalid-value   | write runtime = "4.1"
            files = "a.json"                                     | invalid-value   | write files = ["a.json"]
            inputs.a = "a.csv"                                   | invalid-value   | write a = { path = "a.csv" }
            inputs.a = { path = "x", table = "y" }               | invalid-value   | either a `path` or a `table`
            outputs.a = { path = "x", partition-by = ["day"] }   | invalid-value   | must state its `mode`
            outputs.a = { path = "x", mode = "overwrite" }       | invalid-value   | replace, replace-partitions, append
            dependencies.a = "g:a:1"                             | invalid-value   | write a = { maven = "g:a:1" }
            dependencies.a = { maven = "g:a" }                   | invalid-value   | group:artifact:version
            after = ["totls"]                                    | invalid-value   | did you mean `totals`?
            max-shuffles = -1                                    | invalid-value   | max-shuffles = 2
            inputs.a = { path = "C:\\data" }                     | manifest-syntax | 'single quotes'
            main = "again.sql"                                   | manifest-syntax | each key set once
            <<<<<<< HEAD                                         | manifest-syntax | finish the merge
            """)
    void aMistakeHasItsLineAndAHint(String line, String code, String hint) {
        assertThatThrownBy(() -> parse(HEAD + line))
                .hasMessageContainingAll("error[" + code + "]", "--> stoker.toml:7", hint);
    }

    @Test
    void everyMistakeIsReportedTogether() {
        assertThatThrownBy(() -> parse("[project]\nnmae = \"shop\"\n[pipelines.\"../up\"]\nlanguage = \"cobol\""))
                .hasMessageContainingAll(
                        "`nmae`", "has no `runtime`", "not a valid pipeline name", "`cobol`", "has no `main`");
    }

    @Test
    void aFileSavedOnWindowsReadsTheSame() {
        assertThat(parse("\uFEFF" + HEAD.replace("\n", "\r\n").replace("\"sql\"", "\"SQL\"")))
                .isEqualTo(parse(HEAD));
    }

    @Test
    void aSettingMeansTheSameWithOrWithoutQuotes() {
        Project project = parse(
                HEAD
                        + "[conf]\nspark.sql.shuffle.partitions = 8\n\"spark.sql.ansi.enabled\" = true\n[params]\nday = 2027-01-04");
        assertThat(project.settings().conf().get("spark.sql.shuffle.partitions").value())
                .isEqualTo("8");
        assertThat(project.settings().conf().get("spark.sql.ansi.enabled").value())
                .isEqualTo("true");
        assertThat(project.settings().params().get("day").value()).isEqualTo("2027-01-04");
    }

    @Test
    void aPipelinesDependencyWinsOverTheProjectsOfItsName() {
        Project project = parse(
                HEAD + "dependencies.a.maven = \"g:a:2\"\n[dependencies]\na.maven = \"g:a:1\"\nb.maven = \"g:b:1\"");
        assertThat(project.dependenciesOf(project.pipeline("totals")))
                .extracting(Dependency::source)
                .containsExactly("g:a:2", "g:b:1");
    }

    @Test
    void deepNestingIsRefusedWithAMessage() {
        assertThatThrownBy(() -> parse(HEAD + "args = " + "[".repeat(50_000)))
                .hasMessageContaining("error[manifest-syntax]");
    }
}
