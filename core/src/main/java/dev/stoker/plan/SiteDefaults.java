package dev.stoker.plan;

import dev.stoker.project.Cluster;
import dev.stoker.project.Pipeline;
import dev.stoker.protocol.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Selects the settings of {@code spark-defaults.conf} that apply to a pipeline. */
final class SiteDefaults {
    /** The manifest decides where a pipeline runs, on which Spark and Python, and that it is attempted once. */
    private static final Set<String> NEVER_APPLIED = Set.of(
            Cluster.DEPLOY_MODE,
            "spark.app.name",
            "spark.pyspark.python",
            "spark.pyspark.driver.python",
            "spark.driver.userClassPathFirst",
            "spark.executor.userClassPathFirst",
            "spark.yarn.jars",
            "spark.yarn.archive",
            "spark.yarn.maxAppAttempts");

    /** A local run listens on loopback, and its event log is part of the run history. */
    private static final List<String> CLUSTER_ONLY_PREFIXES =
            List.of("spark.driver.host", "spark.driver.bindAddress", "spark.eventLog.");

    private SiteDefaults() {}

    /** Adds the defaults of {@code site} for the keys that {@code conf} lacks. */
    static void addTo(Map<String, Text> conf, SiteConfiguration site, Pipeline pipeline, @Nullable Cluster cluster) {
        for (Map.Entry<String, Text> entry : site.defaults().entrySet()) {
            if (isApplied(entry.getKey(), entry.getValue().value(), pipeline, cluster)) {
                conf.putIfAbsent(entry.getKey(), entry.getValue());
            }
        }
    }

    private static boolean isApplied(String key, String value, Pipeline pipeline, @Nullable Cluster cluster) {
        return switch (key) {
            case Cluster.MASTER -> cluster == null && (value.equals("local") || value.startsWith("local["));
            case "spark.sql.catalogImplementation" -> !pipeline.hive();
            // Only the manifest may lower the protection of secrets.
            case "spark.ui.enabled" -> pipeline.secrets().isEmpty();
            case "spark.authenticate", "spark.network.crypto.enabled" ->
                pipeline.secrets().isEmpty() || Boolean.parseBoolean(value);
            default ->
                !NEVER_APPLIED.contains(key)
                        && (cluster != null || CLUSTER_ONLY_PREFIXES.stream().noneMatch(key::startsWith));
        };
    }
}
