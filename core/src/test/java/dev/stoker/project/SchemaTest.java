package dev.stoker.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.jr.ob.JSON;

/** The JSON Schema and the parser know the same keys, table by table. */
class SchemaTest {

    @org.junit.jupiter.params.ParameterizedTest
    @org.junit.jupiter.params.provider.CsvSource({
        "'', ''",
        "project, project",
        "pipelines.a, pipeline",
        "pipelines.a.pin, pin",
        "pipelines.a.inputs.b, input",
        "pipelines.a.outputs.b, output",
        "dependencies.a, dependency",
        "functions.a, function",
        "profiles.a, profile",
        "clusters.a, cluster",
        "jobs.a, job"
    })
    void aTableHasTheKeysOfItsDefinition(String table, String definition) throws IOException {
        Map<?, ?> schema = JSON.std.mapFrom(Project.class.getResourceAsStream("stoker.schema.json"));
        Map<?, ?> part =
                definition.isEmpty() ? schema : (Map<?, ?>) ((Map<?, ?>) schema.get("definitions")).get(definition);
        Set<?> keys = ((Map<?, ?>) part.get("properties")).keySet();

        for (Object key : keys) {
            // Beside `pypi`, a dependency takes fewer keys; alone, each is known.
            assertThat(unknownKeys(table, key.toString())).as("key %s", key).isEmpty();
        }
        String hint = unknownKeys(table, "qqqqqqqqqqqq").get(0).hint();
        Matcher many = Pattern.compile("of the (\\d+)").matcher(hint);
        assertThat(keys).as(hint).hasSize(many.find() ? Integer.parseInt(many.group(1)) : hint.split(",").length);
    }

    private static List<Diagnostic> unknownKeys(String table, String key) {
        try {
            Manifest.parse(Path.of("/"), (table.isEmpty() ? "" : "[" + table + "]\n") + key + " = \"x\"");
            return List.of();
        } catch (StokerException wrong) {
            return wrong.diagnostics().stream()
                    .filter(error -> error.code() == ProjectError.UNKNOWN_KEY)
                    .toList();
        }
    }
}
