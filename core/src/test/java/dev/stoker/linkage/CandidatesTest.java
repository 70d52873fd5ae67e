package dev.stoker.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.maven.Coordinates;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.runtime.Catalog;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CandidatesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SCALA_VERSION | a:b_2.13:1.0                        | 2.0 1.0                | a:b_2.12:1.0
            SCALA_VERSION | org.apache.spark:spark-x_2.13:4.0.1 | 4.0.1 3.5.6            | org.apache.spark:spark-x_2.12:3.5.5
            SPARK_VERSION | a:b-3.4_2.12:1.0                    | 2.1 2.0                | a:b-3.5_2.12:2.1
            SPARK_VERSION | a:b:2-spark-3.4                     | 3-spark-4.0 2-spark-3.5 | a:b:2-spark-3.5
            SPARK_VERSION | a:b:1.0.0                           | 2.0.0 1.0.1 1.0.0      | a:b:1.0.1
            CLASS_VERSION | a:b:10.1                            | 11.0 10.1 10.0 9.9 9.8 | a:b:9.9
            """)
    void theMostPromisingComesFirst(LinkError code, String current, String published, String first) throws IOException {
        List<Coordinates> candidates = Candidates.of(
                Coordinates.parse(current),
                new Refusal(Diagnostic.of(code, ""), List.of(), ""),
                Catalog.builtIn().get("3.5.5", null),
                library -> List.of(published.split(" ")));
        assertThat(candidates).first().hasToString(first);
    }
}
