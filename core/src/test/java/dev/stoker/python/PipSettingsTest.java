package dev.stoker.python;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pyproject.toml | [tool.pip-tools];index-url = "a"  | false
            pyproject.toml | tool = 1                          | false
            pyproject.toml | [tool.uv];index-url = "a"         | true
            pyproject.toml | [tool];uv.index-url = "a"         | true
            pyproject.toml | [[tool.uv.index]];url = "a"       | true
            uv.toml        | [pip];no-index = true             | true
            uv.toml        | [[index]];url = "a"               | true
            uv.toml        | [pip;                             | false
            """)
    void onlyAnIndexOfUvsOwnOverrulesPips(String file, String text, boolean overrules, @TempDir Path root)
            throws IOException {
        // The machine's own settings count too.
        boolean anyway = PipSettings.areOverruled(Map.of(), root, root);
        Files.writeString(root.resolve(file), text.replace(';', '\n'));
        assertThat(PipSettings.areOverruled(Map.of(), root, root)).isEqualTo(overrules || anyway);
    }
}
