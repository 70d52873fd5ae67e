package dev.stoker.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
    private static final List<String> PUBLISHED =
            List.of("3.3.4", "3.4.4", "3.5.3", "3.5.9", "3.5.10", "4.1.5", "4.3.0", "4.3.1", "4.4.0", "4.4.1", "5.0.0");

    @Test
    void onlyTheLastPatchOfEachNewerMinorReleaseIsNew() {
        assertThat(Discovery.news(PUBLISHED, Catalog.builtIn(), List.of())).containsExactly("4.3.1", "4.4.1", "5.0.0");
    }

    @Test
    void aMinorReleaseInUseGetsItsLastPatch() {
        assertThat(Discovery.news(PUBLISHED, Catalog.builtIn(), List.of("3.5")))
                .containsExactly("3.5.10", "4.3.1", "4.4.1", "5.0.0");
        assertThat(Discovery.news(List.of("3.5.3", "3.5.5"), Catalog.builtIn(), List.of("3.5")))
                .isEmpty();
    }
}
