package dev.stoker.driver.sql.input;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTotalsTest {
    /** Each row is added as a part of its own, which also tests merging. */
    private static CsvTotals addRows(String rows) throws IOException {
        CsvScanner scanner = CsvLayoutTest.createSample(rows).openScanner(CsvLayoutTest.DEFAULT_DIALECT);
        CsvTotals totals = new CsvTotals("t.csv", 3);
        while (scanner.next()) {
            CsvTotals part = new CsvTotals("t.csv", 3);
            part.addRow(scanner, scanner.rowLine());
            totals.merge(part);
        }
        return totals;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '=', textBlock = """
            a,10/b,20/Total,30                                = 3
            a,"1,5"/b,"2,5"/Summe:,"4,0"                      = 3
            1,a,0.1/2,b,0.2/,GRAND TOTAL,0.3                  = 3
            Total,30/a,10/b,20                                = 1
            a,1/a,2/a total,3/b,4/b,5/b total,9/c,0           = 3
            a,10/b,20/Total of 2 shops,30                     = 3
            a,10/b,-20/,-10                                   = 3
            a,1,5/b,2,6/c,4,7/Yekun,7,18                      = 4
            """)
    void rejectTotalsNamesLineOfTotal(String rows, int line) {
        assertThatThrownBy(() -> addRows(rows).rejectTotals()).hasMessageContainingAll("total", "t.csv:" + line);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,1/b,2/c,3",
                "Esso,10/Total,25/Shell,20",
                "Esso,10/Shell,20/Total Energies,25",
                "2027,count,2/2027,total,30/2027,count,3/2027,total,40",
                "a,0/b,0/,0"
            })
    void rejectTotalsAcceptsOrdinaryRows(String rows) {
        assertThatCode(() -> addRows(rows).rejectTotals()).doesNotThrowAnyException();
    }
}
