package dev.stoker.protocol.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class SqlScriptTest {
    private static List<String> texts(String script, Map<String, String> params) {
        return SqlScript.parse("q.sql", script, params).statements().stream()
                .map(SqlScript.Statement::text)
                .toList();
    }

    @Test
    void splitsOnlyAtSemicolonsInCode() {
        assertThat(texts(
                        "SELECT ';', \"\\\";\", `a;``b`, r'\\'; -- it's;\n;/* a; /* b; */ */ SELECT /*+ COALESCE(1) */ 2;",
                        Map.of()))
                .containsExactly("SELECT ';', \"\\\";\", `a;``b`, r'\\'", "SELECT /*+ COALESCE(1) */ 2");
    }

    @Test
    void statementStartsAtItsFirstWordInAFileFromWindows() {
        assertThat(SqlScript.parse("q.sql", "\uFEFF-- note\r\n\r\nSELECT /* a\r\nb */ 1;\r\nSELECT 2", Map.of())
                        .statements())
                .containsExactly(
                        new SqlScript.Statement("SELECT  \n 1", new Location("q.sql", 3)),
                        new SqlScript.Statement("SELECT 2", new Location("q.sql", 5)));
    }

    @Test
    void compoundStatementStaysWhole() {
        assertThat(texts("SET a=1; BEGIN SELECT 1; SELECT 2; END", Map.of()))
                .containsExactly("SET a=1", "BEGIN SELECT 1; SELECT 2; END");
    }

    @Test
    void colonsOfTypesCastsAndPathsAreNoParameters() {
        String query = "SELECT a::int, v:field, ':x', CAST(s AS STRUCT<a:ARRAY<int>, b :int>) FROM t WHERE n > ";
        assertThat(texts(query + ":n LIMIT :n", Map.of("n", "5"))).containsExactly(query + "'5' LIMIT 5");
    }

    @Test
    void setDefinesAVariable() {
        assertThat(texts(
                        "SET hivevar:from = '${day}'; SELECT ${from}, '${hiveconf:day}', '\\${day}'",
                        Map.of("day", "d")))
                .endsWith("SELECT 'd', 'd', '\\${day}'");
    }

    @Test
    void reportsEveryProblemWithItsLine() {
        assertThatThrownBy(() -> texts("SELECT ${a},\n:b,\n'${c}',\n'open", Map.of("c", "x' OR '1")))
                .isInstanceOfSatisfying(
                        StokerException.class,
                        failure -> assertThat(failure.diagnostics())
                                .map(problem -> problem.code().id() + " " + problem.location())
                                .containsExactly(
                                        "undefined-parameter q.sql:1",
                                        "undefined-parameter q.sql:2",
                                        "unsafe-parameter q.sql:3",
                                        "unclosed-quote q.sql:4"))
                .hasMessageContaining("write :c");
    }

    @Test
    void refusesAnEmptyScriptAndAnOpenComment() {
        assertThatThrownBy(() -> texts(" ; -- nothing", Map.of())).hasMessageContaining("empty-script");
        assertThatThrownBy(() -> texts("SELECT 1 /* /* */", Map.of())).hasMessageContaining("unclosed-comment");
    }

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.strings().withChars("'\"`\\;-/*+${}:rx \n\ré").ofMaxLength(8);
    }

    @Property(seed = "1")
    void boundValueIsAlwaysOneLiteralThatSpellsIt(@ForAll("awkward") String value) {
        assertThat(texts("SELECT :x; SELECT 2", Map.of("x", value)))
                .hasSize(2)
                .first()
                .isIn(
                        value.matches("[^'\\\\\r\n]*") ? "SELECT '" + value + "'" : "",
                        "SELECT CAST(X'" + HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8))
                                + "' AS STRING)");
    }

    @Property(seed = "2", tries = 5000)
    void substitutedValueIsRefusedOrLeavesTheStatementsAsTheyWere(
            @ForAll("awkward") String value, @ForAll("places") String place) {
        List<String> statements;
        try {
            statements = texts("SELECT " + place + " AS kept; SELECT 2", Map.of("x", value));
        } catch (StokerException refused) {
            assertThat(refused).hasMessageContaining("unsafe-parameter");
            return;
        }
        // Spark reads the result afresh. Markers that a value brought are beside the point here.
        String again = String.join(";", statements).replace(':', '_').replace('$', '_');
        assertThat(texts(again, Map.of())).hasSize(2).first().asString().endsWith(" AS kept");
    }

    @Provide
    Arbitrary<String> places() {
        return Arbitraries.of("${x}", "'${x}'", "\"${x}\"", "`${x}`", "r'${x}'", "1-${x}-1", "1/${x}*2", "${x}${x}");
    }

    @Property(seed = "3", tries = 5000)
    void anyTextGivesStatementsOrADiagnostic(@ForAll("awkward") String start, @ForAll("awkward") String end) {
        try {
            assertThat(texts(start + end, Map.of("x", "1"))).isNotEmpty().noneMatch(String::isBlank);
        } catch (StokerException refused) {
            assertThat(refused.status()).isEqualTo(ExitStatus.WRONG_INPUT);
        }
    }
}
