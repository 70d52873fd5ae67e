package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmountsTest {
    @ParameterizedTest
    @CsvSource({"0, 0.0 kB", "1250, 1.3 kB", "407000000, 407.0 MB", "1000000000, 1.0 GB", "2500000000000000, 2500.0 TB"
    })
    void bytesAreInTheLargestUnitThatFits(long bytes, String shown) {
        assertThat(Amounts.bytes(bytes)).isEqualTo(shown);
    }
}
