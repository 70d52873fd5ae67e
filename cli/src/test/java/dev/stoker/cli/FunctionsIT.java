package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FunctionsIT {
    private static final String SQL = "[pipelines.query]\nlanguage = \"sql\"\nmain = \"query.sql\"\n";

    /** Each call and its result as text. The column {@code one} is 1, and unknown to the optimiser. */
    private static final Map<String, String> CALLS = new LinkedHashMap<>();

    private static TestProject project;

    static {
        CALLS.put("primitives(true, 1, 2, 3, one, 1.5, 2.5, 'c')", "true 1 2 3 1 1.5 2.5 c");
        CALLS.put("primitives(true, 1, 2, nullif(one, 1), 4, 1.5, 2.5, 'c')", "none");
        CALLS.put("array(boxed(nullif(one, 1)), boxed(one), nvl(boxed(one - 1), 7))", "[-1, 1, 7]");
        CALLS.put("greet(concat('zoë', one))", "hello zoë1");
        CALLS.put("GREET(NULL)", "none");
        CALLS.put("greet_null(NULL)", "hello null");
        CALLS.put("either(NULL, 'b')", "b");
        CALLS.put("either('a', NULL)", "none");
        CALLS.put("concat(initial('xy'), nvl(initial(''), '-'), nvl(initial(NULL), '-'))", "x--");
        CALLS.put("flip(X'6162')", "Ab");
        CALLS.put("half(12345678901234567890.01)", "6172839450617283945.005000000000000000");
        CALLS.put("later('1500-01-31', INTERVAL 1 MONTH)", "1500-02-28");
        CALLS.put(
                "elapsed(TIMESTAMP '2027-01-01 00:00:00Z', TIMESTAMP '2027-01-02 00:00:01Z')",
                "INTERVAL '1 00:00:01' DAY TO SECOND");
        CALLS.put("noon(TIMESTAMP_NTZ '2027-03-01 01:02:03')", "2027-03-01 12:02:03");
        CALLS.put("to_json(lengths(array('ab', NULL)))", "{\"ab\":2,\"null\":null}");
        CALLS.put("totals(map('a', array(one, 2), 'b', array(4)))", "[3, 4]");
        CALLS.put(
                "to_json(extend(named_struct('note', NULL, 'extra', 0, 'points', array(named_struct('Y', 2, 'x', one)), 'name', 'r'), (3, 4)))",
                "{\"name\":\"r\",\"points\":[{\"x\":1,\"y\":2.0},{\"x\":3,\"y\":4.0}]}");
        CALLS.put("size_of(one + 1)", "LARGE");
        CALLS.put(
                "concat_ws(' ', typeof(absolute(1)), typeof(absolute(one)), absolute(-1.5), absolute(NULL))",
                "int bigint 1.5");
        CALLS.put("abbreviate('abcdefgh', 6)", "abc...");
        CALLS.put("next() < next()", "true");
        CALLS.put(
                "array(or_zero(NULL), or_zero(one), largest(array(1, 5)), nvl(largest(array()), -1))", "[0, 1, 5, -1]");
        CALLS.put(
                "to_json(doubled(('pen', 2, 1.5, array(one))))",
                "{\"item\":\"pen\",\"count\":4,\"price\":1.5,\"tags\":[1,9]}");
        CALLS.put("to_json(inverted(map('a', one, 'b', one)))", "{\"1\":[\"a\",\"b\"]}");
    }

    @BeforeAll
    static void create(@TempDir Path folder) throws Exception {
        project = new TestProject(folder);
        for (String file : List.of("java/Kit.java", "scala/ScalaKit.scala")) {
            try (InputStream in = FunctionsIT.class.getResourceAsStream("/functions/" + file.split("/")[1] + ".txt")) {
                project.file("functions/src/main/" + file, in.readAllBytes());
            }
        }
    }

    @AfterAll
    static void stop() throws Exception {
        project.close();
    }

    private static void manifest(String runtime, String pipelines) throws Exception {
        StringBuilder functions = new StringBuilder("""
                [functions]
                greet_null = { method = "kit.Kit#greet", nulls = true }
                next = { method = "kit.Kit#next", deterministic = false }
                elapsed = "kit.Kit#between"
                size_of = "kit.Kit#size"
                is_direct = "kit.Kit#isDirect"
                absolute = "java.lang.Math#abs"
                abbreviate = "org.apache.commons.lang3.StringUtils#abbreviate"
                or_zero = "kit.ScalaKit#orZero"
                """);
        for (String name :
                "primitives boxed greet either initial flip half later noon lengths totals extend fail".split(" ")) {
            functions.append(name + " = \"kit.Kit#" + name + "\"\n");
        }
        for (String name : List.of("largest", "doubled", "inverted")) {
            functions.append(name + " = \"kit.ScalaKit#" + name + "\"\n");
        }
        project.manifest(runtime, functions + pipelines);
    }

    private static Outcome query(String sql) throws Exception {
        manifest("3.5.5", SQL);
        return project.file("pipelines/query/query.sql", sql).stoker("run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.5.5", "4.3.0"})
    void everyTypeGoesInAndComesBack(String runtime) throws Exception {
        List<String> columns = new ArrayList<>();
        CALLS.keySet().forEach(call -> columns.add("nvl(string(" + call + "), 'none')"));
        manifest(runtime, "[pipelines.calls]\nlanguage = \"java\"\nmain = \"Calls\"\n");
        project.file("calls.txt", String.join("\n", columns));
        project.file("pipelines/calls/src/main/java/Calls.java", """
                import java.nio.file.*;
                import org.apache.spark.sql.*;

                public class Calls {
                    public static void main(String[] args) throws Exception {
                        SparkSession spark = SparkSession.builder().config("spark.sql.extensions", "").getOrCreate();
                        spark.conf().set("spark.sql.codegen.fallback", false);
                        Dataset<Row> rows = spark.range(1, 3, 1, 2).selectExpr("sign(id) AS one").selectExpr("bigint(one) AS one");
                        System.out.println(rows.selectExpr("is_direct(one)").first().get(0));
                        System.out.println(rows.selectExpr("greet(string(one))").columns()[0].startsWith("greet("));
                        for (String mode : new String[] {"CODEGEN_ONLY", "NO_CODEGEN"}) {
                            spark.conf().set("spark.sql.codegen.factoryMode", mode);
                            spark.conf().set("spark.sql.codegen.wholeStage", mode.equals("CODEGEN_ONLY"));
                            Row row = rows.selectExpr(Files.readAllLines(Path.of("calls.txt")).toArray(new String[0])).collectAsList().get(1);
                            System.out.println(row.mkString("\\n"));
                        }
                    }
                }
                """);
        List<String> expected = new ArrayList<>(List.of("true", "true"));
        expected.addAll(CALLS.values());
        expected.addAll(CALLS.values());
        project.stoker("run").succeeds().prints(expected.toArray(new String[0]));
    }

    @ParameterizedTest
    @Tag("full")
    @ValueSource(strings = {"3.4.1", "3.5.1", "4.0.5", "4.1.4", "4.2.1"})
    void soItDoesOnEveryOtherRuntime(String runtime) throws Exception {
        everyTypeGoesInAndComesBack(runtime);
    }

    @Test
    void functionsGroupJoinAndNameTheirColumns() throws Exception {
        assertThat(query("""
                        CREATE TEMPORARY VIEW sizes AS SELECT size_of(id), count(*) AS rows FROM range(5) GROUP BY size_of(id);
                        SELECT sizes.* FROM sizes JOIN range(3, 4) ON size_of(id) = `size_of(id)`
                        """).succeeds().out()).contains("|size_of(id)|rows|", "|LARGE      |3   |");
    }

    @Test
    void failuresNameTheFunction() throws Exception {
        query("SELECT fail(id) FROM range(7, 8)").exitsWith(1).says("function `fail` threw", "no 7");
        query("SELECT boxed(id) FROM range(3000000000, 3000000001)")
                .exitsWith(1)
                .says("CAST_OVERFLOW");
        query("SELECT boxed(1.5)")
                .exitsWith(1)
                .says("`boxed` has no method for (decimal(2,1))", "boxed(int) -> bigint");
        query("SELECT extend(NULL, named_struct('y', 1, 'z', 2))").exitsWith(1).says("`extend` has no method");
    }

    @Test
    void checkReportsEveryMethodThatCannotBeCalled() throws Exception {
        project.manifest("3.5.5", """
                [functions]
                a = "kit.Kat#greet"
                b = "kit.Kit#gret"
                c = "kit.Kit#anything"
                d = "kit.Kit#twice"
                e = "kit.Kit#instance"
                f = "kit.Kit#twice(String)"
                g = "kit.Kit#twice(java.util.List<Integer>)"
                """ + SQL);
        Outcome check = project.file("pipelines/query/query.sql", "SELECT 1")
                .stoker("check")
                .exitsWith(1)
                .says("there is no class `kit.Kat`", "stoker.toml:5", "`greet`", "anything(Thread): java.lang.Thread")
                .says("twice(ArrayList, int)", "twice(Collection, int)", "public static", "no `twice` takes (String)");
        assertThat(check.err()).doesNotContain("`g`");

        project.manifest("3.5.5", "[functions]\n\"a b\" = \"kit.Kit#greet\"\nc = \"kit.Kit.greet\"\n" + SQL);
        project.stoker("check").exitsWith(2).says("not a valid function name", "does not name a method");
    }

    @Test
    void pythonGetsATypedModuleWhoseFunctionsComposeWithSparks() throws Exception {
        manifest("3.5.5", "[pipelines.script]\nlanguage = \"python\"\nmain = \"main.py\"\n");
        project.file("pipelines/script/main.py", """
                from pyspark.sql import SparkSession, functions as F
                from test_functions import abbreviate, greet

                spark = SparkSession.builder.config("spark.sql.extensions", "").getOrCreate()
                names = spark.createDataFrame([("ada",)], ["name"])
                print(*names.select(F.upper(greet("name")), abbreviate(greet(F.col("name")), 6), F.expr("greet(name)")).first())
                """);
        assertThat(project.stoker("run")
                        .succeeds()
                        .prints("HELLO ADA hel... hello ada")
                        .err())
                .doesNotContain("Retired");
        assertThat(project.read("pipelines/script/test_functions.py")).contains("def greet(name: Argument) -> Column:");
    }

    @Test
    void runThatWaitsForPythonUdfsNamesThem() throws Exception {
        manifest("3.5.5", "[pipelines.script]\nlanguage = \"python\"\nmain = \"main.py\"\n");
        project.file("pipelines/script/main.py", """
                import time
                from pyspark.sql import SparkSession, functions as F

                @F.udf
                def ponder(value):
                    time.sleep(3)

                SparkSession.builder.getOrCreate().range(0, 2, 1, 2).select(ponder(F.abs("id"))).collect()
                """);
        project.stoker("run").succeeds().says("waiting for the Python UDF `ponder`;");
    }
}
