package dev.stoker.driver.sql.input;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvidenceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            9 10 -3 0                                 | bigint
            9223372036854775807 -9223372036854775808  | bigint
            9223372036854775808                       | decimal(38,0)
            123456789012345678901234567890123456789   | string
            7 007                                     | string
            1 +1                                      | string
            1e5                                       | string
            12E-3                                     | string
            1.10 2.25 3                               | decimal(18,2)
            9.5 10.25                                 | decimal(18,2)
            1.1 1.10                                  | string
            0.5 0.30000000000000004                   | double
            0.5 0.12345678901234567891                | decimal(38,20)
            0.5 1e-05 1.5E10 NaN                      | double
            1.0E999                                   | string
            1,5                                       | string
            5.                                        | string
            -                                         | string
            true false                                | boolean
            TRUE                                      | string
            2024-02-29                                | date
            2023-02-29                                | string
            0001-01-01                                | string
            2024-1-5                                  | string
            2024-02-29 1                              | string
            """)
    void typeAltersNoValueHoweverTheValuesAreDivided(String values, String type) {
        Evidence together = new Evidence();
        Evidence merged = new Evidence();
        for (String value : values.split(" ")) {
            together.add(value);
            Evidence alone = new Evidence();
            alone.add(value);
            merged.merge(alone);
        }
        assertThat(together.type().simpleString()).isEqualTo(type);
        assertThat(merged.type()).isEqualTo(together.type());
    }
}
