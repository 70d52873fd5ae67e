package dev.stoker.driver.sql.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Options;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvLayoutTest {
    static final CsvDialect DEFAULT_DIALECT =
            new CsvDialect(",", '"', '"', CsvDialect.NONE, "UTF-8", true, 0, false, false);

    /** A slash in {@code text} is a line break. */
    static CsvSample createSample(String text) throws IOException {
        byte[] bytes = text.replace('/', '\n').getBytes(UTF_8);
        return new CsvSample(new ByteArrayInputStream(bytes), new DataFile(URI.create("file:/t.csv"), "t.csv", 1));
    }

    private static String detectLayout(String text) throws IOException {
        CsvDialect dialect = CsvLayout.detectDialect(createSample(text), DEFAULT_DIALECT, Options.of(Map.of()));
        return dialect == null ? "none" : dialect.separator() + dialect.skipRows();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "->", textBlock = """
            a,b/1,2                                      -> ,0
            a;b/1,5;2                                    -> ;0
            "a";"b"/"x,y";2                              -> ;0
            a|b/1|2                                      -> |0
            id,a;b;c/1,2                                 -> ,0
            ,cents/0,10/1,20                             -> ,0
            Sales//shop,city/north,Oslo                  -> ,2
            Sales/shop,cents/north,10                    -> ,1
            Sales,/shop,city/north,Oslo                  -> ,1
            Sales, 2027;;/;;/shop;day;cents/north;x;1,5  -> ;2
            Report,Sales/Year,2027//shop,day,cents/a,b,1 -> ,3
            Where,,Sums,/shop,city,net,tax/a,b,1,2       -> ,1
            sep=;/Sales//shop;cents/north;10             -> ,3
            name/Smith, John/Doe, Jane                   -> none
            amount/1,5/2,5                               -> none
            tags/a;b/c;d                                 -> none
            shop,cents/north,abc,x/south,20,5            -> none
            """)
    void detectDialectFindsSeparatorAndTitleOnlyWhenEvident(String text, String expected) throws IOException {
        assertThat(detectLayout(text)).isEqualTo(expected);
    }

    @Test
    void detectDialectRejectsFileThatTwoSeparatorsFit() {
        assertThatThrownBy(() -> detectLayout("name;price, EUR/a;1,5")).hasMessageContaining("sep = \";\"");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "->", textBlock = """
            id, name/1, "a, b"/2, c -> true
            id, name/1,a/2, c/3,d   -> false
            """)
    void detectDialectTrimsCellsWhenSpaceFollowsEachSeparator(String text, boolean expected) throws IOException {
        assertThat(CsvLayout.detectDialect(createSample(text), DEFAULT_DIALECT, Options.of(Map.of())))
                .isEqualTo(expected ? DEFAULT_DIALECT.withTrimmedStart() : DEFAULT_DIALECT);
    }

    @ParameterizedTest
    @CsvSource({"'', EUR, true", "'', N/A, false", "north, EUR, false", "'', 5, false"})
    void startsWithUnitsHoldsOnlyForTextAboveValues(String firstCell, String secondCell, boolean expected) {
        assertThat(CsvLayout.startsWithUnits(List.of(List.of(firstCell, secondCell), List.of("south", "20"))))
                .isEqualTo(expected);
    }
}
