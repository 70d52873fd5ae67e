package dev.stoker.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            the statement failed: [CAST_INVALID_INPUT] The value 'SMITH' is bad (q.sql:1) | INVALID
            cannot write `totals`: [DIVIDE_BY_ZERO] in SMITH (q.sql:1)                    | ZERO
            IllegalStateException: no stock for [SMITH] (Job.java:3)                      | IllegalStateException
            column `day` is declared DATE, and holds `SMITH` (days.csv:2)                 | column
            column `day` is declared DATE, and holds `SMITH: [SMITH]` (days.csv:2)        | column
            `SMITH` looks like a title above the header: the rows are wider (days.csv:1)  | it fails
            `excel` is built for Scala 2.12                                               | excel
            """)
    void pullRequestGetsTheKindOfAnErrorAndNoneOfItsValues(String error, String kind) {
        Outcome failed = Outcome.of(Outcome.Kind.FAILED, "on 4.1.4 it fails: " + error);
        assertThat(Reports.markdown(List.of(Verdict.of("totals", "3.5.5", "4.1.4", failed)), false))
                .contains(kind)
                .doesNotContain("SMITH");
    }
}
