package dev.stoker.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.project.Manifest;
import dev.stoker.project.Settings;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.placeholder.LogicalTime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    @TempDir
    Path root;

    private static String pipeline(String name, String... lines) {
        return "[pipelines." + name + "]\nlanguage = \"java\"\nmain = \"Main\"\n" + String.join("\n", lines) + "\n";
    }

    private List<Plan> plan(String manifest, Choices choices) {
        String head = "[project]\nname = \"shop\"\nruntime = \"3.5.5\"\n";
        return new Planner(Manifest.parse(root, head + manifest), choices, Map.of("KEY", "k")).forRunning();
    }

    private List<String> order(String manifest, String... named) {
        return plan(manifest, new Choices(List.of(named), null, null, Settings.NONE, LogicalTime.of(Instant.EPOCH)))
                .stream()
                .map(Plan::name)
                .toList();
    }

    private static Choices withParam(String profile, String name) {
        Map<String, Text> params = Map.of(name, new Text("command", new Location("--param", 0)));
        return new Choices(
                List.of(), profile, null, new Settings(Map.of(), params, Map.of()), LogicalTime.of(Instant.EPOCH));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            path = "./out/a/"           | path = "out/a"
            path = "out/a/day=1"        | path = "out/a"
            path = "out"                | path = "out/a"
            path = "out/*/part-*"       | path = "out/a"
            path = "out/{x/1,a/2}/p"    | path = "out/a/2"
            path = "hdfs://h/lake/a/"   | path = "hdfs://h/lake/a"
            table = "default.`Orders`"  | table = "orders"
            """)
    void aReaderComesAfterTheWriterHoweverEachSpellsThePlace(String read, String written) {
        assertThat(order(pipeline("reader", "inputs.i = { " + read + " }")
                        + pipeline("writer", "outputs.o = { " + written + " }")))
                .containsExactly("writer", "reader");
    }

    @Test
    void otherwiseAfterDecidesAndThenTheManifest() throws IOException {
        Files.createDirectories(root.resolve("out/ab"));
        assertThat(order(pipeline("c", "after = [\"b\"]", "inputs.i.path = \"out/ab\"")
                        + pipeline("a", "outputs.o.path = \"out/a\"")
                        + pipeline("b")))
                .containsExactly("b", "c", "a");
    }

    @Test
    void pipelinesMayUpdateWhatTheyRead() {
        String[] updates = {"inputs.i.path = \"t\"", "outputs.o.path = \"t\""};
        assertThat(order(pipeline("a", updates) + pipeline("b", updates) + pipeline("fill", "outputs.o.path = \"t\"")))
                .containsExactly("fill", "a", "b");
    }

    @Test
    void aManualPipelineRunsOnlyWhenNamed() {
        String manifest = pipeline("a", "after = [\"wipe\"]") + pipeline("wipe", "manual = true");
        assertThat(order(manifest)).containsExactly("a");
        assertThat(order(manifest, "a", "wipe")).containsExactly("wipe", "a");
    }

    @Test
    void everyMissingInputIsNamed() throws IOException {
        Files.createDirectories(root.resolve("data/1"));
        Files.writeString(root.resolve("data/1/orders.csv"), "");
        assertThat(order(pipeline("a", "inputs.i.path = \"data/*/*.{csv,tsv}\"")))
                .containsExactly("a");
        assertThatThrownBy(() -> order(
                        pipeline("a", "inputs.i.path = \"data/1/Orders.csv\"", "inputs.j.path = \"data/*/*.json\"")))
                .hasMessageContainingAll("did you mean `orders.csv`?", "input `j`");
    }

    @Test
    void closerSettingsWin() {
        String manifest = """
                params = { a = "pipeline", b = "pipeline" }
                args = ["{params.a} {params.b} {params.c} {params.d}", "{outputs.o}"]
                outputs.o.path = "out/{params.c}"
                [params]
                a = "project"
                c = "project"
                d = "project"
                [profiles.prod]
                params = { b = "profile", c = "profile" }
                """;
        assertThat(((Program.Main) plan(pipeline("a", manifest), withParam("prod", "a"))
                                .get(0)
                                .program())
                        .arguments())
                .containsExactly(
                        "command pipeline profile project",
                        root.resolve("out/profile").toString());
    }

    @Test
    void aMistypedParameterOrProfileIsAnError() {
        String manifest = pipeline("a", "params.day = \"1\"", "[profiles.prod]");
        assertThatThrownBy(() -> plan(manifest, withParam(null, "dya"))).hasMessageContaining("did you mean `day`?");
        assertThatThrownBy(() -> plan(manifest, withParam("pord", "day"))).hasMessageContaining("did you mean `prod`?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            args = ["{secrets.KEY}"]                                       | `{secrets.KEY}` is not defined here
            conf."spark.driver.extraJavaOptions" = "-Dk={secrets.KEY}"     | list of processes
            conf."fs.s3a.endpoint" = "x"                                   | spark.hadoop.fs.s3a.endpoint
            conf."spark.jars.packages" = "g:a:1"                           | [dependencies]
            """)
    void aSettingThatWouldLeakOrBeIgnoredIsRefused(String line, String message) {
        assertThatThrownBy(() -> order(pipeline("a", "secrets = [\"KEY\"]", line)))
                .hasMessageContainingAll("stoker.toml:8", message);
    }

    @Test
    void aSqlPipelinesTableNeedsAMetastore() throws IOException {
        Files.writeString(root.resolve("q.sql"), "SELECT 1");
        String manifest =
                "[pipelines.a]\nlanguage = \"sql\"\nmain = \"q.sql\"\noutputs.o.table = \"lake.shop.orders\"\n";
        assertThatThrownBy(() -> order(manifest)).hasMessageContaining("hive = true");
        assertThat(order(manifest + "conf.\"spark.sql.catalog.lake\" = \"Catalog\""))
                .containsExactly("a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            data/{2026/12,2027/01}/*.csv  | true
            data/{2026/12,2027/02}/*.csv  | false
            data/{x,20{26,27}}/{01,02}    | true
            data/{x,20{25,26}}/{01,02}    | false
            data/2027/0[^2]               | true
            data/2027/0[^1]               | false
            data/{2027/01                 | false
            """)
    void anInputIsSoughtByHadoopsRulesForGlobs(String glob, boolean exists) throws IOException {
        Files.writeString(Files.createDirectories(root.resolve("data/2027/01")).resolve("orders.csv"), "");
        String manifest = pipeline("a", "inputs.i.path = '" + glob + "'");
        if (exists) {
            assertThat(order(manifest)).containsExactly("a");
        } else {
            assertThatThrownBy(() -> order(manifest)).hasMessageContaining("error[missing-input]");
        }
    }

    @Test
    void theStartOfAScriptsParameterIsNotTakenForIt() throws IOException {
        Files.writeString(root.resolve("q.sql"), "SELECT :day_from");
        String manifest = "[pipelines.a]\nlanguage = 'sql'\nmain = 'q.sql'\nparams.day_from = '1'\n";
        assertThatThrownBy(() -> plan(manifest, withParam(null, "day"))).hasMessageContaining("a parameter `day`");
    }

    @Test
    void aSqlPipelineMayReadTheProjectsRoot() throws IOException {
        Files.writeString(root.resolve("q.sql"), "SELECT 1");
        assertThat(order("[pipelines.a]\nlanguage = 'sql'\nmain = 'q.sql'\ninputs.i.path = '.'\n"))
                .containsExactly("a");
    }

    @Test
    void planExpandsSecretInOptionsButNotInPath() {
        String secrets = "secrets = [\"KEY\"]";
        Choices choices = Choices.ofDefaults(Instant.EPOCH);

        Plan plan = plan(
                        pipeline(
                                "p",
                                secrets,
                                "outputs.o = { path = \"o\", options = { password = \"{secrets.KEY}\" } }"),
                        choices)
                .getFirst();

        assertThat(plan.outputs().getFirst().options()).containsEntry("password", "k");
        assertThatThrownBy(() -> plan(pipeline("p", secrets, "outputs.o = { path = \"{secrets.KEY}\" }"), choices))
                .hasMessageContaining("error[unknown-placeholder]");
    }
}
