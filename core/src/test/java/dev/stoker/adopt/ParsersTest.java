package dev.stoker.adopt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.project.Dependency;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class ParsersTest {
    private static List<String> words(String script) {
        return new ShellScript(script, "run.sh")
                .commands.get(0).words().stream().map(Text::value).toList();
    }

    @Provide
    Arbitrary<List<String>> arguments() {
        return Arbitraries.strings()
                .withChars("ab1 '\"\\$#;&|<>()=*é{}%-")
                .ofMaxLength(8)
                .list()
                .ofMaxSize(6);
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.of(
                        "spark-submit --conf ",
                        "A=",
                        "A+=(",
                        "$A",
                        "${A:-",
                        "$(",
                        "%A%",
                        " ",
                        "\n",
                        "\\",
                        "^",
                        "`",
                        "'",
                        "\"",
                        "(",
                        ")",
                        "}",
                        "{",
                        "<",
                        ">",
                        "#",
                        "x",
                        "/*",
                        "*/",
                        "//",
                        "object X",
                        "package a",
                        "def main(a: Array",
                        "\"\"\"")
                .list()
                .ofMaxSize(25)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "11", tries = 500)
    void everyWayOfQuotingGivesTheWordsBack(@ForAll("arguments") List<String> arguments, @ForAll Random random) {
        StringBuilder script = new StringBuilder("# it's a comment\nspark-submit --verbose");
        for (String argument : arguments) {
            script.append(List.of(" ", "\t", " \\\n  ", " \\  \n").get(random.nextInt(4)));
            script.append(
                    switch (argument.isEmpty() || argument.endsWith(" ") ? 0 : random.nextInt(3)) {
                        case 0 -> "'" + argument.replace("'", "'\\''") + "'";
                        case 1 -> '"' + argument.replaceAll("[\"\\\\$]", "\\\\$0") + '"';
                        default -> argument.replaceAll("\\W", "\\\\$0");
                    });
        }
        assertThat(words(script + " > log 2>&1 # done\n").stream().skip(1)).containsExactlyElementsOf(arguments);
    }

    @Property(seed = "12", tries = 3000)
    void anyTextIsReadOrRefusedWithAMessage(@ForAll("noise") String text) {
        try {
            assertThat(new ShellScript(text, "run.sh").commands)
                    .allMatch(command -> !command.words().isEmpty());
        } catch (StokerException refused) {
            assertThat(refused.diagnostics().get(0).location()).isNotNull();
        }
        new MainClasses().scan(Path.of("X.scala"), text);
        assertThat(MainClasses.code(text, true).replaceAll("[^\n]", " ")).isEqualTo(text.replaceAll("[^\n]", " "));
    }

    @Example
    void variablesThatTheScriptSetsAreKnown() {
        assertThat(words("""
                        OUT="/data/a b"
                        OPTS="--name x"
                        MORE=(--conf "k=v w"
                          --verbose)
                        if [ -n "$1" ]; then
                          MODE=a
                        fi
                        spark-submit $OPTS "${MORE[@]}" app.py "$OUT" ${LEVEL:-3} $MODE <input>
                        """))
                .containsExactly(
                        "--name",
                        "x",
                        "--conf",
                        "k=v w",
                        "--verbose",
                        "app.py",
                        "/data/a b",
                        "3",
                        "\uE000MODE\uE001",
                        "\uE000input\uE001");
    }

    @Example
    void windowsCommandsKeepTheirBackslashes() {
        assertThat(words("set N=4\nspark-submit --class a.B ^\n  target\\app.jar %N%"))
                .containsExactly("--class", "a.B", "target\\app.jar", "4");
        assertThat(words("spark-submit --class a.B `\n  .\\app.jar")).containsExactly("--class", "a.B", ".\\app.jar");
    }

    @Example
    void aCommandIsFoundInProse() {
        assertThat(words("Don't wait: run `./bin/spark-submit --class a.B app.jar`, and it's done."))
                .containsExactly("--class", "a.B", "app.jar");
    }

    @Example
    void variablesThatDoubleAreRefused() {
        assertThatThrownBy(() -> words("A=x\n" + "A=$A$A\n".repeat(40) + "spark-submit $A"))
                .hasMessageContaining("million");
    }

    @Property(seed = "13", tries = 40)
    void requirementsReadAlikeHoweverTheyAreSaved(@ForAll Random random) throws IOException {
        String end = random.nextBoolean() ? "\r\n" : "\n";
        StringBuilder text = new StringBuilder();
        for (String line : List.of("six==1.16.0", "requests[socks] >= 2, <3", "tomli; python_version < '3.11'")) {
            text.append(List.of("", end, "# a remark" + end, "  ").get(random.nextInt(4)))
                    .append(line);
            text.append(List.of("", "  # why", " \\" + end + "    --hash=sha256:00 \\" + end + " --hash=sha256:11")
                    .get(random.nextInt(3)));
            text.append(end);
        }
        Charset charset = List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)
                .get(random.nextInt(3));
        boolean marked = !charset.equals(StandardCharsets.UTF_8) || random.nextBoolean();
        Path file = Files.createTempFile("requirements", ".txt");
        try {
            Files.writeString(file, (marked ? "\uFEFF" : "") + text, charset);
            Draft draft = new Draft(file.resolveSibling(""), null, address -> false);
            Wanted wanted = new Wanted(draft);
            new RequirementsFile(draft, wanted, draft.root).read(file, Wanted.Use.RUN);
            assertThat(wanted.dependencies(Wanted.Use.RUN))
                    .extracting(Dependency::source)
                    .containsExactly("six==1.16.0", "requests[socks]>=2,<3", "tomli; python_version < '3.11'");
            assertThat(draft.omissions()).isEmpty();
        } finally {
            Files.delete(file);
        }
    }

    @Property(seed = "14", tries = 300)
    void aCaretAllowsAllUpToTheNextBreakingRelease(
            @ForAll @IntRange(max = 3) int major,
            @ForAll @IntRange(min = 1, max = 12) int minor,
            @ForAll @IntRange(max = 12) int patch) {
        String clauses = PyProject.clauses("^" + major + "." + minor + "." + patch);
        assertThat(Wanted.allows(clauses, major + "." + minor + "." + patch)).isTrue();
        assertThat(Wanted.allows(clauses, major + "." + (minor - 1) + ".99")).isFalse();
        assertThat(Wanted.allows(clauses, major + "." + (minor + 1) + ".0")).isEqualTo(major > 0);
        assertThat(Wanted.allows(clauses, (major + 1) + ".0.0")).isFalse();
    }

    @Example
    void mainClassesAreFoundInCodeAlone() {
        MainClasses classes = new MainClasses();
        classes.scan(Path.of("A.java"), """
                package a.b;
                public class A {
                    // public static void main(String[] args) {
                    String text = "class Not { static void main(String[] x) {} }"; char brace = '{';
                    Class<?> type = A.class;
                    static class Inner { public static void main(final String... words) { use(words[0]); } }
                }
                """);
        classes.scan(Path.of("B.scala"), """
                package c
                package d
                case class Row(id: Int)
                trait Job { def main(args: Array[String]): Unit = () }
                object Load extends Serializable with Job
                /* /* object Gone extends App */ */
                object Show extends App { val n = if (args.length > 0) args(0) else "2" }
                class Plain extends Job
                """);
        assertThat(classes.all())
                .extracting(main -> main.name() + " " + main.needsArguments())
                .containsExactly("a.b.A$Inner true", "c.d.Load false", "c.d.Show false");
    }

    @Example
    void yamlPastTheLimitsIsRefused() {
        assertThatThrownBy(() -> Tree.parse("a: &a [1]\nb: [" + "*a,".repeat(60) + "]", "p.yml"))
                .hasMessageContaining("aliases");
        assertThatThrownBy(() -> Tree.parse("[".repeat(100_000), "p.yml")).hasMessageContaining("deep");
        assertThat(Tree.parse("version: 1.10", "p.yml").get("version").text()).isEqualTo("1.10");
    }

    @Example
    void credentialsAreToldFromSettingsAboutThem() {
        assertThat(List.of(
                        "spark.hadoop.fs.s3a.access.key",
                        "spark.hadoop.fs.azure.account.key.a.dfs.example",
                        "DB_PASS",
                        "--api-key"))
                .allMatch(Credentials::isName);
        assertThat(List.of(
                        "spark.hadoop.fs.s3a.aws.credentials.provider",
                        "spark.shuffle.sort.bypassMergeThreshold",
                        "--tokenizer",
                        "--key",
                        "--partition_key",
                        "spark.kubernetes.driver.secretKeyRef.X"))
                .noneMatch(Credentials::isName);
        assertThat(List.of(
                        "jdbc:mysql://h/db?user=a&password=b",
                        "mongodb://a:b@h/db",
                        "{password:b}",
                        "https://h/f?sv=1&sig=x"))
                .allMatch(Credentials::isIn);
        assertThat(List.of("abfss://lake@account.example/x", "hdfs://h:8020/a@b", "a=b"))
                .noneMatch(Credentials::isIn);
    }
}
