package dev.stoker.python;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackagingTest {
    @ParameterizedTest
    @CsvSource({
        "load, 1.0.0, load-1.0.0",
        "daily-load.v2, 1.0.0-SNAPSHOT, daily_load_v2-1.0.0.dev0",
        "_Load_, v2027.01, Load-2027.1",
        "café, 1.0-RC1, cafue9-1.0rc1",
        "load, 1.0-beta.2-SNAPSHOT, load-1.0b2.dev0",
        "load, 1.0.post3, load-1.0.post3",
        "load, 1.0-2, load-1.0.post2",
        "load, 1.0-cloud_1, load-1.0+cloud.1",
        "load, 1.0-acme, load-1.0+acme",
        "load, 1.0-prod, load-1.0+prod",
        "load, 1.0+build.7, load-1.0+build.7",
        "_, latest, pipeline-0+latest"
    })
    void everyNameAndVersionGetsASpellingThatPipAccepts(String pipeline, String version, String stem) {
        assertThat(WheelName.of(pipeline, version).stem()).isEqualTo(stem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                                                             | ""
            python_full_version < '3.12'                                   | ""
            python_full_version < '3.9'                                    | python_full_version < '3.9'
            python_full_version == '3.11.*'                                | python_full_version >= '3.11'
            python_full_version >= '3.9' and python_full_version < '3.12'  | python_full_version >= '3.9'
            (python_full_version < '3.12' and os_name == 'nt') or os_name == 'x' | os_name == 'nt' or os_name == 'x'
            """)
    void requirementsAlsoHoldOnPythonsNewerThanTheLocks(String locked, String recorded) {
        assertThat(Requires.withoutCeiling(locked, "3.11")).isEqualTo(recorded);
    }
}
