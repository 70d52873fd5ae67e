package dev.stoker.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteConfigurationTest {
    @TempDir
    Path root;

    private void writeFile(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }

    private Plan createPlan(String keys, Map<String, String> variables) throws IOException {
        return PlanFixture.createPlan(PlanFixture.createSqlProject(root, keys, "SELECT 1"), variables);
    }

    private static Map<String, String> getConf(Plan plan) {
        Map<String, String> conf = new HashMap<>();
        plan.conf().forEach((key, text) -> conf.put(key, text.value()));
        return conf;
    }

    @Test
    void planAppliesDefaultsUnderManifestAndKeepsRunLocal() throws IOException {
        writeFile("spark/conf/spark-defaults.conf", """
                # comment
                spark.first    {params.x}\s
                spark.second=site
                spark.master yarn
                spark.submit.deployMode cluster
                spark.driver.host 192.0.2.1
                spark.eventLog.dir hdfs:///history
                spark.sql.catalogImplementation in-memory
                other.key 1
                """);

        Plan plan =
                createPlan("hive = true\nconf = { \"spark.second\" = \"manifest\" }", Map.of("SPARK_HOME", "spark"));

        assertThat(getConf(plan)).isEqualTo(Map.of("spark.first", "{params.x}", "spark.second", "manifest"));
        assertThat(getConf(plan.withoutSiteDefaults())).containsOnlyKeys("spark.second");
    }

    @Test
    void planIgnoresDirectoryThatManifestSetsEmpty() throws IOException {
        writeFile("spark/conf/spark-defaults.conf", "spark.first site");

        Plan plan = createPlan(
                "env = { SPARK_CONF_DIR = \"\", HADOOP_CONF_DIR = \"\" }",
                Map.of("SPARK_HOME", "spark", "HADOOP_CONF_DIR", "spark/conf"));

        assertThat(plan.conf()).isEmpty();
        assertThat(plan.site().getDirectories()).isEmpty();
    }

    @Test
    void planKeepsPathsLocalWhenSparkEnvNamesRemoteFileSystem() throws IOException {
        writeFile(
                "spark/spark-env.sh", "echo noise\nHADOOP_CONF_DIR=${HADOOP_CONF_DIR:-" + root.resolve("hadoop") + "}");
        writeFile(
                "hadoop/core-site.xml",
                "<configuration><property><name>fs.defaultFS</name><value>hdfs://lake</value></property></configuration>");

        Plan plan = createPlan("outputs.o = { path = \"out/o\" }", Map.of("SPARK_CONF_DIR", "spark"));

        assertThat(plan.site().listFiles())
                .containsExactly(root.resolve("hadoop/core-site.xml").toString());
        assertThat(plan.outputs().getFirst().address()).isEqualTo("file:" + root.resolve("out/o"));
    }

    @Test
    void planRejectsMalformedCoreSite() throws IOException {
        writeFile("hadoop/core-site.xml", "<configuration>");

        assertThatThrownBy(() -> createPlan("", Map.of("HADOOP_CONF_DIR", "hadoop")))
                .hasMessageContainingAll("error[invalid-conf]", "core-site.xml");
    }
}
