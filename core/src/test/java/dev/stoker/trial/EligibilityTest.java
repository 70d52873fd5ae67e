package dev.stoker.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.plan.PlanFixture;
import dev.stoker.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EligibilityTest {
    @TempDir
    Path root;

    private String findObjection(String keys, String script) throws IOException {
        Project project =
                PlanFixture.createSqlProject(root, keys + "\n[functions]\nticket = \"shop.Tickets#next\"", script);
        return Eligibility.objection(project, PlanFixture.createPlan(project, Map.of()), project.functions());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', emptyValue = "", textBlock = """
            ~~ | SELECT TICKET /* next */ ()
            ~~ | SELECT`ticket`()
            ~~ | SELECT IDENTIFIER('tick' 'et')()
            ~~ | CREATE TEMPORARY VIEW t USING jdbc OPTIONS (url 'jdbc:h2:x', dbtable 't'); SELECT 1
            ~~ | SET spark.sql.catalog.db = com.example.Catalog; SELECT 1
            ~~ | WITH x AS (SELECT 1) UPDATE `db`.`t` SET a = 1
            inputs.t = { table = "t", format = "jdbc", options = { sessionInitStatement = "x" } } | SELECT 1
            inputs.t = { table = "(SELECT nextval(1)) t", format = "jdbc" }                       | SELECT 1
            inputs.t = { path = "t", format = "snowflake" }                                       | SELECT 1
            conf = { "spark.extraListeners" = "com.example.Notifier" }                            | SELECT 1
            """)
    void objectionRequiresTrialKeyWhenSqlCanRunUserCodeOrStatements(String keys, String script) throws IOException {
        assertThat(findObjection(keys, script)).contains("set trial = true");
        assertThat(findObjection(keys + "\ntrial = true", script)).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', emptyValue = "", textBlock = """
            ~~ | SELECT ticket, 'ticket()' FROM a JOIN b USING (ticket)
            ~~ | CREATE TEMPORARY VIEW t USING csv OPTIONS (path 't.csv'); SELECT 1
            inputs.t = { table = "shop.t", format = "jdbc", options = { url = "jdbc:h2:x", user = "a" } } | SELECT 1
            conf = { "spark.sql.catalog.lake" = "org.apache.iceberg.spark.SparkCatalog" }                 | SELECT 1
            """)
    void objectionAcceptsPlainQueries(String keys, String script) throws IOException {
        assertThat(findObjection(keys, script)).isNull();
    }
}
