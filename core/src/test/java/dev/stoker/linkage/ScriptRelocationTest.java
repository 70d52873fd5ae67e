package dev.stoker.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.protocol.Diagnostic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptRelocationTest extends Scene {
    private static final String READ_SCRIPT =
            "return new String(Main.class.getResourceAsStream(\"/rule.groovy\").readAllBytes());";

    /** In {@code expected}, {@code @} marks where the relocation's prefix belongs. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.groovy     | import @x.json.Node as N; import @x.json.*; import static @x.json.Node.parse
            a.drl        | when @x.json.Node.Kind() then x.jsonx.Node y.x.json.Node
            a.js         | new Packages.@x.json.Node()
            a.sc         | import @x.json._; import @x.json.{Node}
            a.py         | from @x.json import Node
            a.txt        | import @x.json.Node; @x.json.Node.EMPTY
            a.yaml       | condition: @x.json.Node.parse(text) != null
            a.rule       | T(@x.json.Node).EMPTY
            a.csv        | Import,@x.json.Node
            a.csv        | 1,x.json.Node
            a.log        | at x.json.Node.parse(Node.java:1)
            a.properties | class=@x.json.Node x.json.Node.debug=true x.json=INFO
            """)
    void renameInResourceChangesSourceCodeAndLeavesData(String name, String expected) {
        Relocation relocation = new Relocation(Map.of("x/json", Relocation.Folder.of("x:json", List.of("Node.class"))));

        assertThat(new Renamer(relocation, true).renameInResource(name, expected.replace("@", "")))
                .isEqualTo(expected.replace("@", Relocation.DOTTED_PREFIX));
    }

    @BeforeEach
    void declareNewerCopyOfRuntimeLibrary() throws IOException {
        ship("x:json:1", compile("package x.json; public class Node {}"));
        depend("x:json:2", compile("package x.json; public class Node { public int added; }"));
    }

    @Test
    void linkRelocatesScriptResourceWhenNoClassNamesTheLibrary() throws Exception {
        resources.put("rule.groovy", "import x.json.*");

        assertThat(run(link(READ_SCRIPT))).isEqualTo("import stoker.shaded.x.json.*");
    }

    @Test
    void linkRelocatesScriptInStringAndLeavesMessage() throws Exception {
        assertThat(run(link("return java.util.List.of(\"import x.json.Node; new Node()\", \"no x.json.Node here\");")))
                .isEqualTo("[import stoker.shaded.x.json.Node; new Node(), no x.json.Node here]");
    }

    @Test
    void linkRefusesScriptFileOutsideJarsUnlessAccepted() throws Exception {
        Path root = Files.createDirectories(folder.resolve("project/rules")).getParent();
        Files.writeString(root.resolve("rules/price.groovy"), "// prices\nimport x.json.Node\n");
        scriptReferences.addAll(ScriptReference.findInProject(root, Set.of(), Set.of()));

        Diagnostic error = refusal(link("return 1;"), LinkError.UNRELOCATED_SCRIPT);
        assertThat(error.location()).hasToString("rules/price.groovy:2");
        assertThat(error.hint()).contains("stoker.shaded.x.json.Node");

        accepted.add("x:json");
        assertThat(run(link("return 1;"))).isEqualTo("1");
    }

    @Test
    void linkRefusesSqlAndPythonThatNameRelocatedClass() throws Exception {
        scriptReferences.addAll(ScriptReference.findInSql("q.sql", "SELECT reflect('x.json.Node', 'parse')"));
        scriptReferences.addAll(ScriptReference.findInPython("job.py", "spark._jvm.x.json.Node()"));
        scriptReferences.addAll(ScriptReference.findInPython("ok.py", "spark._jvm.stoker.shaded.x.json.Node()"));

        assertThat(link("return 1;").refusals())
                .extracting(refusal -> String.valueOf(refusal.diagnostic().location()))
                .containsExactly("q.sql:1", "job.py:1");
    }

    @Test
    void linkRelocatesPackageNameThatIsPassedAsStarImport() throws Exception {
        String customizer = "public class Imports { static String addStarImports(String name) { return name; } }";

        assertThat(run(link("return Imports.addStarImports(\"x.json\");", customizer)))
                .isEqualTo("stoker.shaded.x.json");
    }

    @Test
    void linkRefusesDecisionTableAndScriptArguments() throws Exception {
        Path root = Files.createDirectories(folder.resolve("project"));
        new Content()
                .with("xl/sharedStrings.xml", "<t>Import</t><t>x.json.Node</t><t>RuleTable prices</t>")
                .write(root.resolve("prices.xlsx"));
        Files.writeString(root.resolve("rule.txt"), "new x.json.Node()");
        scriptReferences.addAll(ScriptReference.findInProject(root, Set.of(root), Set.of()));
        for (String argument : List.of("rule.txt", "import x.json.Node", "x.json.Node")) {
            scriptReferences.addAll(ScriptReference.findInArgument(root, argument));
        }

        assertThat(scriptReferences).hasSize(3);
        assertThat(link("return 1;").refusals())
                .extracting(refusal -> String.valueOf(refusal.diagnostic().location()))
                .containsExactly("prices.xlsx:1", "rule.txt:1", "stoker.toml:1");
    }
}
