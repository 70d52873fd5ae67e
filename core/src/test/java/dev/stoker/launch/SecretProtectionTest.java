package dev.stoker.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.plan.Plan;
import dev.stoker.plan.PlanFixture;
import dev.stoker.plan.SiteConfiguration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretProtectionTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            spark://master:7077    | ''                                                                     | false | true
            spark://master:7077    | "spark.network.crypto.enabled" = "true"                                | false | true
            spark://master:7077    | "spark.network.crypto.enabled" = "true", "spark.authenticate" = "true" | false | false
            spark://master:7077    | "spark.network.crypto.enabled" = "false"                               | false | false
            spark://127.0.0.1:7077 | ''                                                                     | false | false
            yarn                   | ''                                                                     | true  | false
            yarn                   | "spark.authenticate" = "false"                                         | true  | true
            k8s://https://api:6443 | ''                                                                     | true  | false
            """)
    void secretsAreEncryptedOrRefusedWhateverTheSiteSets(
            String master, String conf, boolean encryptedByDefault, boolean refused) throws IOException {
        Files.writeString(
                root.resolve("spark-defaults.conf"), "spark.network.crypto.enabled false\nspark.ui.enabled true");
        String keys = "secrets = [\"KEY\"]\n[clusters.prod]\nmaster = \"" + master + "\"\nconf = { " + conf + " }";
        Plan plan = PlanFixture.createPlan(
                PlanFixture.createSqlProject(root, keys, "SELECT 1"), Map.of("SPARK_CONF_DIR", "."));

        assertThat(plan.conf().values()).noneMatch(SiteConfiguration::isOriginOf);
        assertThat(SecretProtection.getDefaults(plan, plan.cluster())
                        .keySet()
                        .containsAll(List.of("spark.authenticate", "spark.network.crypto.enabled")))
                .isEqualTo(encryptedByDefault);
        assertThat(SecretProtection.findProblems(plan, plan.cluster())).hasSize(refused ? 1 : 0);
    }
}
