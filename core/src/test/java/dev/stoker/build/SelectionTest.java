package dev.stoker.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.project.Manifest;
import dev.stoker.protocol.Data;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest {
    @ParameterizedTest
    @ValueSource(strings = {"src/rows.csv", "ROOT/src/*.csv", "file:ROOT/src/rows.csv", "file://ROOT/src/*.csv"})
    void dataAmongTheCodeStaysBehindHoweverItsPathIsSpelled(String path, @TempDir Path root) throws IOException {
        Path code = Files.createDirectory(root.resolve("src"));
        Files.writeString(code.resolve("job.py"), "");
        Files.writeString(code.resolve("rows.csv"), "name\nAda\n");
        List<Data> inputs = Manifest.parse(root, """
                        project = { name = "shop", runtime = "3.5.5" }
                        pipelines.job = { language = "python", main = "job.py", inputs.rows.path = '%s' }
                        """.formatted(path.replace("ROOT", root.toString())))
                .pipeline("job")
                .inputs();

        Selection selection = new Selection(root, "wheel", inputs);
        selection.add(code, "src", true);

        assertThat(selection.files).containsOnlyKeys("src/job.py");
    }
}
