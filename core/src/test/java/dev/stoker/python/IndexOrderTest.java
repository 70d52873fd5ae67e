package dev.stoker.python;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tomlj.Toml;

class IndexOrderTest {
    /** Each URL is the name of its kind, and an optional digit. */
    private static IndexOrder computeOrder(Map<String, String> variables, String uvToml) throws IOException {
        return IndexOrder.compute(
                variables,
                List.of(Toml.parse(uvToml)),
                url -> IndexOrder.Kind.valueOf(url.replaceAll("\\d", "").toUpperCase(Locale.ROOT)));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            private, public,         private public
            public,  private,        private public
            proxy,   public private, private proxy public
            '',      public private, private public
            """)
    void computePutsPrivateIndexFirstWhicheverSettingNamesIt(String indexUrl, String extraUrls, String expected)
            throws IOException {
        IndexOrder order = computeOrder(Map.of("UV_DEFAULT_INDEX", indexUrl, "UV_EXTRA_INDEX_URL", extraUrls), "");

        assertThat(order.toUvVariables()).isEqualTo(Map.of("UV_INDEX", expected));
        assertThat(order.isAmbiguous()).isFalse();
    }

    @Test
    void computeReadsPipStyleKeysOfUvToml() throws IOException {
        assertThat(computeOrder(Map.of(), "[pip]\nindex-url = 'private'\nextra-index-url = ['public']")
                        .toUvVariables())
                .isEqualTo(Map.of("UV_INDEX", "private public"));
    }

    @Test
    void computeKeepsExplicitOrder() throws IOException {
        assertThat(computeOrder(Map.of("UV_INDEX", "public", "UV_EXTRA_INDEX_URL", "private"), "")
                        .toUvVariables())
                .isEmpty();
    }
}
