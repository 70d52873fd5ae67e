package dev.stoker.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest extends Scene {
    private static final String REGISTER = """
            package org.apache.spark.sql.sources;
            public interface DataSourceRegister { String shortName(); void read(); }""";
    private static final String PLAN = "package org.apache.spark.sql; public class Plan { %s }";

    private Content otherSpark;

    @BeforeEach
    void shipSpark() throws IOException {
        ship(
                "org.apache.spark:spark-sql:3.5.5",
                compile(
                        REGISTER,
                        PLAN.formatted(
                                "static void inside() {} public static String sparkVersion() { return null; }")));
        otherSpark = compile(
                REGISTER,
                PLAN.formatted(
                        "static void inside() {} public static void gone() {} public static String sparkVersion() { return null; }"));
    }

    /** A library that was built with one version of another, and gets a second. */
    private void skew(String builtWith, String gets, String members) throws IOException {
        depend(
                "a:app:1",
                compile(List.of(compile("package b; " + builtWith)), "package a; public class App { " + members + " }"),
                "b:base:2");
        bring("b:base:2", compile("package b; " + gets));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MISSING_MEMBER     | public class B { public static void m() {} } | public class B {}                           | b.B.m();
            MISSING_MEMBER     | public class B { public static int f; }      | public class B { public static long f; }    | b.B.f++;
            MISSING_MEMBER     | public class B {}                            | public class B { public B(int x) {} }       | new b.B();
            MISSING_CLASS      | public class B {}                            | public class C {}                           | new b.B();
            MISSING_CLASS      | public class B {}                            | public class C {}                           | new b.B() {};
            INCOMPATIBLE_CLASS | public class B { public static void m() {} } | public class B { public void m() {} }       | b.B.m();
            INCOMPATIBLE_CLASS | public class B {}                            | public final class B {}                     | new b.B() {};
            INCOMPATIBLE_CLASS | public interface B {}                        | public class B {}                           | new b.B() {};
            INCOMPATIBLE_CLASS | public class B {}                            | public abstract class B {}                  | new b.B();
            INCOMPATIBLE_CLASS | public class B {}                            | public class B { public final void m() {} } | new b.B() { public void m() {} };
            ABSTRACT_METHOD    | public class B { public void m() {} }        | public abstract class B { public abstract void m(); } | b.B x = new b.B() {}; x.m();
            ILLEGAL_ACCESS     | public class B { public static void m() {} } | public class B { static void m() {} }       | b.B.m();
            ILLEGAL_ACCESS     | public class B {}                            | class B { public B() {} }                   | new b.B();
            """)
    void whatTheJvmWouldRejectIsFoundWhereItIsReached(LinkError code, String builtWith, String gets, String use)
            throws IOException {
        skew(builtWith, gets, "public static int safe() { return 1; } public static void broken() { " + use + " }");
        assertThat(link("return a.App.safe();").refusals()).isEmpty();
        assertThat(refusal(link("a.App.broken(); return 0;"), code).message()).contains("a:app:1", "a.App", "b.B");
    }

    @Test
    void aRefusalGivesBothPathsAndANameThatAcceptsIt() throws IOException {
        skew(
                "public class B { public static void m(String s) {} }",
                "public class B {}",
                "public static void go(boolean b) { if (b) { b(); } } static void b() { b.B.m(null); }");
        Diagnostic error = refusal(link("a.App.go(false); return 0;"), LinkError.MISSING_MEMBER);
        assertThat(error.toString())
                .contains(
                        "a.App uses void b.B.m(String), which is missing in `b:base:2`",
                        "reached from Main.result",
                        "pipeline `job` -> app -> a:app:1\n",
                        "pipeline `job` -> app -> a:app:1 -> b:base:2",
                        "accept = [\"b.B#m\"]");
        accepted.add("b.B#m");
        assertThat(link("a.App.go(false); return 0;").refusals()).isEmpty();
        accepted.clear();
        refusal(link("a.App.go(false); return 0;"), LinkError.MISSING_MEMBER);
    }

    @Test
    void optionalClassesAndGuardedUsesAreNoErrors() throws Exception {
        skew("public class B { public static void m() {} public static class Extra {} }", "public class B {}", """
                public static int go(boolean extra) {
                    if (extra) { new b.B.Extra(); }
                    try { b.B.m(); } catch (NoSuchMethodError old) { }
                    try { b.B.m(); } catch (Throwable any) { }
                    return 1;
                }""");
        assertThat(run(link("return a.App.go(false);"))).isEqualTo("1");
    }

    @Test
    void cleaningUpAfterAnErrorIsNoGuard() throws Exception {
        skew(
                "public class B { public static void m() {} }",
                "public class B {}",
                "public static void go() { try (var in = new java.io.StringReader(\"\")) { b.B.m(); } }");
        refusal(link("a.App.go(); return 0;"), LinkError.MISSING_MEMBER);
    }

    @Test
    void aVirtualCallGoesOnlyToClassesThatAreCreatedAlsoAfterAnEdit() throws IOException {
        skew("public class B { public static void m() {} }", "public class B {}", """
                public void go() {}
                public static class Broken extends App { public void go() { b.B.m(); } }""");
        String helper = "class Helper { static a.App make() { return new a.App%s(); } }";
        assertThat(link("Helper.make().go(); return 0;", helper.formatted("")).refusals())
                .isEmpty();
        refusal(link("Helper.make().go(); return 0;", helper.formatted(".Broken")), LinkError.MISSING_MEMBER);
        assertThat(link("Helper.make(); return 0;", helper.formatted(".Broken")).refusals())
                .isEmpty();
        refusal(link("Helper.make().go(); return 0;", helper.formatted(".Broken")), LinkError.MISSING_MEMBER);
    }

    @Test
    void anEditThatUsesNothingNewOpensNoLibrary() throws IOException {
        depend("a:app:1", compile("package a; public class App { public static int go() { return 1; } }"));
        assertThat(link("return a.App.go();").refusals()).isEmpty();
        Linked linked = link("return a.App.go() + 1;");
        Files.writeString(linked.repaired().environment().libraries().get(0).file(), "no longer a jar");
        Entry entry = new Entry(
                "job", new Text("Main", new Location("stoker.toml", 1)), List.of(), List.of(), Map.of(), List.of());
        String edited = compile(
                        List.of(compile("package a; public class App { public static int go() { return 1; } }")), """
                public class Main {
                    public static void main(String[] arguments) { result(); }
                    public static Object result() { return a.App.go() + 2; }
                }""")
                .write(folder.resolve("edited.jar"))
                .toString();
        assertThat(linker().link(repair(), List.of(edited), entry, folder.resolve("state"))
                        .refusals())
                .isEmpty();
    }

    @Test
    void withoutAMainClassAllOfTheCodeCounts() throws IOException {
        skew(
                "public class B { public static void m() {} }",
                "public class B {}",
                "public static void go() { b.B.m(); }");
        String unused = "class Unused { void call() { a.App.go(); } }";
        assertThat(link("return 0;", unused).refusals()).isEmpty();
        refusal(link(null, List.of(unused)), LinkError.MISSING_MEMBER);
    }

    private void connector(String coordinates, String read) throws IOException {
        depend(
                coordinates,
                compile(List.of(otherSpark), """
                package org.apache.spark.sql;
                public class Lake implements org.apache.spark.sql.sources.DataSourceRegister {
                    public String shortName() { return "lake"; }
                    public void read() { %s }
                }""".formatted(read))
                        .with("META-INF/services/" + Walk.DATA_SOURCES, "org.apache.spark.sql.Lake"));
    }

    @Test
    void aConnectorForAnotherSparkIsRefusedThoughNoCodeCallsIt() throws IOException {
        connector("c:lake:1", "if (hashCode() > 0) { Plan.gone(); }");
        assertThat(refusal(link(null, List.of()), LinkError.SPARK_VERSION).toString())
                .contains(
                        "c:lake:1",
                        "Plan.gone(), which is missing in Spark 3.5.5",
                        "runtime 3.5.5 -> org.apache.spark:spark-sql");
    }

    @Test
    void aConnectorForThisSparkIsRefusedOnlyForAFormatThatIsNamed() throws IOException {
        connector("c:lake-spark-3.5_2.12:1", "Plan.gone();");
        texts.add("select 1");
        assertThat(link(null, List.of()).refusals()).isEmpty();
        texts.add("create table t using LAKE");
        refusal(link(null, List.of()), LinkError.SPARK_VERSION);
    }

    @Test
    void aBranchForAnotherSparkIsNoError() throws IOException {
        connector("c:lake:1", "if (Plan.sparkVersion().startsWith(\"3.4\")) { Plan.gone(); }");
        assertThat(link(null, List.of()).refusals()).isEmpty();
    }

    @Test
    void packageAccessDoesNotReachIntoSparksLoader() throws IOException {
        connector("c:lake:1", "Plan.inside();");
        assertThat(refusal(link(null, List.of()), LinkError.SPARK_VERSION).message())
                .contains("another class loader");
    }

    @Test
    void theUsersOwnPackageAccessIsCheckedWithoutAnyLibrary() throws IOException {
        String inside =
                "package org.apache.spark.sql; public class Inside { public static void go() { Plan.inside(); } }";
        refusal(link("org.apache.spark.sql.Inside.go(); return 0;", inside), LinkError.ILLEGAL_ACCESS);
    }

    @Test
    void aClassThatTheSettingsNameIsEntered() throws IOException {
        skew("public class B { public static void m() {} }", "public class B {}", "public App() { b.B.m(); }");
        assertThat(link(null, List.of()).refusals()).isEmpty();
        texts.add("first.Extension,a.App");
        refusal(link(null, List.of()), LinkError.MISSING_MEMBER);
    }

    @Test
    void aLibraryForANewerJavaIsRefusedOnceItIsUsed() throws IOException {
        Content library = compile("package a; public class App {}");
        library.files.get("a/App.class")[7] = 120;
        depend("a:app:1", library);
        assertThat(link("return 0;").refusals()).isEmpty();
        assertThat(refusal(link("return Class.forName(\"a.App\");"), LinkError.CLASS_VERSION)
                        .message())
                .contains("a:app:1", "Java 76");
    }

    @Test
    void aLibraryForAnotherScalaIsRefused() throws IOException {
        depend("a:app_2.13:1", compile("package a; public class App {}"));
        assertThat(refusal(link("return new a.App();"), LinkError.SCALA_VERSION).message())
                .isEqualTo("`a:app_2.13:1` is built for Scala 2.13, and runtime 3.5.5 runs Scala 2.12");
    }

    @Test
    void aMainClassThatIsNotThereIsAnError() throws IOException {
        refusal(link(new Text("Absent", new Location("stoker.toml", 1)), List.of()), LinkError.NO_MAIN);
    }
}
