package dev.stoker.protocol.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dbtable              | sales."Order lines"                                  | false
            fetchSize            | 1000                                                 | false
            url                  | jdbc:postgresql://db:5432/shop?sslmode=require&user=a | false
            url                  | jdbc:sqlserver://db;databaseName=shop;encrypt=true   | false
            sessionInitStatement | DELETE FROM t                                        | true
            prepareQuery         | WITH x AS (SELECT 1)                                 | true
            query                | SELECT nextval(1)                                    | true
            dbtable              | (SELECT nextval(1)) t                                | true
            partitionColumn      | nextval(1)                                           | true
            url                  | jdbc:h2:./shop;INIT=RUNSCRIPT FROM x                 | true
            url                  | jdbc:mysql://db/shop?user=a&sessionVariables=x=1     | true
            """)
    void findStatementOptionNamesOptionsThatMayHoldSql(String name, String value, boolean holdsSql) {
        assertThat(JdbcOptions.findStatementOption(Map.of(name, value))).isEqualTo(holdsSql ? name : null);
    }
}
