package dev.stoker.launch;

import dev.stoker.plan.Plan;
import dev.stoker.project.Cluster;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.cluster.ClusterError;
import dev.stoker.protocol.cluster.Manager;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The Spark settings that keep a pipeline's secrets off a cluster's network and out of Spark's UI. */
final class SecretProtection {
    private static final String AUTHENTICATE = "spark.authenticate";
    private static final String ENCRYPT = "spark.network.crypto.enabled";

    private SecretProtection() {}

    /** Returns the settings that apply unless the manifest has others. */
    static Map<String, String> getDefaults(Plan plan, Cluster cluster) {
        Map<String, String> defaults = new HashMap<>();
        if (!plan.pipeline().secrets().isEmpty()) {
            // Spark's redaction reaches neither a query's graph nor an error's message, and its UI asks for no login.
            defaults.put("spark.ui.enabled", "false");
            // YARN and Kubernetes distribute a key for each application. A standalone cluster shares one, and must
            // itself be configured for it.
            if (cluster.manager() != Manager.STANDALONE) {
                defaults.put(AUTHENTICATE, "true");
                defaults.put(ENCRYPT, "true");
            }
        }
        return defaults;
    }

    /** Returns an error if secrets would cross a network unencrypted, and the manifest does not ask for that. */
    static List<Diagnostic> findProblems(Plan plan, Cluster cluster) {
        Map<String, String> conf = getDefaults(plan, cluster);
        plan.conf().forEach((key, text) -> conf.put(key, text.value().strip()));
        // Spark ignores both kinds of RPC encryption without authentication.
        boolean encrypted = Boolean.parseBoolean(conf.get(AUTHENTICATE))
                && Stream.of(ENCRYPT, "spark.authenticate.enableSaslEncryption")
                        .map(conf::get)
                        .anyMatch(Boolean::parseBoolean);
        if (plan.pipeline().secrets().isEmpty()
                || cluster.isOnLoopback()
                || encrypted
                || "false".equalsIgnoreCase(conf.get(ENCRYPT))) {
            return List.of();
        }
        return List.of(Diagnostic.of(
                        ClusterError.CLUSTER_SETUP,
                        "the secrets of `" + plan.name() + "` would reach the executors of cluster `" + cluster.name()
                                + "` unencrypted")
                .at(cluster.location())
                .hint("set \"" + AUTHENTICATE + "\" and \"" + ENCRYPT + "\" to \"true\" in the cluster's `conf`"
                        + (cluster.manager() == Manager.STANDALONE
                                ? ", with its \"spark.authenticate.secret\", as on its master and workers"
                                : "")
                        + "; on a network that you trust, or with TLS for RPC, set \"" + ENCRYPT + "\" to \"false\""));
    }
}
