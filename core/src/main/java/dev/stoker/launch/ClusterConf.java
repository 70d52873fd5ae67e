package dev.stoker.launch;

import dev.stoker.linkage.Repaired;
import dev.stoker.maven.Platform;
import dev.stoker.plan.Plan;
import dev.stoker.plan.SiteConfiguration;
import dev.stoker.project.Cluster;
import dev.stoker.project.Language;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.cluster.ClusterError;
import dev.stoker.protocol.cluster.Manager;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The configuration and environment of a run on a cluster, and what that cluster must have declared. */
public final class ClusterConf {

    private static final String IMAGE = "spark.kubernetes.container.image";

    private static final String UPLOADS = "spark.kubernetes.file.upload.path";

    private ClusterConf() {}

    public static Map<String, String> of(Plan plan, Cluster cluster, Repaired repaired) {
        Map<String, String> conf = new TreeMap<>();
        boolean python = plan.pipeline().language() == Language.PYTHON;
        conf.put("spark.app.name", plan.name());
        plan.env().forEach((name, value) -> {
            if (isForwarded(name)) {
                variableKeys(cluster, name).forEach(key -> conf.put(key, value));
            }
        });
        conf.putAll(SecretProtection.getDefaults(plan, cluster));
        if (cluster.isOnLoopback()) {
            conf.put("spark.driver.host", "127.0.0.1");
            conf.put("spark.driver.bindAddress", "127.0.0.1");
        }
        if (cluster.manager() == Manager.YARN) {
            // A second attempt would repeat whatever the first had done before it failed.
            conf.put("spark.yarn.maxAppAttempts", "1");
        } else if (cluster.manager() == Manager.KUBERNETES && python) {
            conf.put("spark.kubernetes.memoryOverheadFactor", "0.4");
        }
        if (!repaired.firstOnClassPath().isEmpty()) {
            conf.put("spark.executor.userClassPathFirst", "true");
            conf.put("spark.driver.userClassPathFirst", Boolean.toString(cluster.remoteDriver()));
        }
        conf.putAll(LocalConf.portable(plan, repaired.published()));
        LocalConf.findServices(conf, plan, repaired.published());
        conf.put(Cluster.MASTER, cluster.master());
        conf.put(Cluster.DEPLOY_MODE, cluster.deployMode());
        if (cluster.remoteDriver()) {
            // The submit code's end is how Stoker learns of a driver that died without a word.
            switch (cluster.manager()) {
                case STANDALONE -> {
                    conf.put("spark.standalone.submit.waitAppCompletion", "true");
                    conf.put("spark.master.rest.enabled", "false");
                }
                case YARN -> conf.put("spark.yarn.submit.waitAppCompletion", "true");
                case KUBERNETES -> conf.put("spark.kubernetes.submission.waitAppCompletion", "true");
            }
        }
        return conf;
    }

    /** Whether the nodes get the variable {@code name} of the manifest's {@code env}; the others describe this machine. */
    public static boolean isForwarded(String name) {
        return !SiteConfiguration.HADOOP_VARIABLES.contains(name) && !name.startsWith("SPARK_");
    }

    /** A standalone driver takes the submitter's environment. */
    private static List<String> variableKeys(Cluster cluster, String name) {
        String executors = "spark.executorEnv." + name;
        if (!cluster.remoteDriver() || cluster.manager() == Manager.STANDALONE) {
            return List.of(executors);
        }
        return List.of(
                executors,
                (cluster.manager() == Manager.YARN ? "spark.yarn.appMasterEnv." : "spark.kubernetes.driverEnv.")
                        + name);
    }

    /** The address of Stoker's folder on the cluster's storage, or null if it has none. */
    public static @Nullable String staging(Path root, Cluster cluster, Plan plan) {
        String declared = cluster.staging();
        Text upload = plan.conf().get(UPLOADS);
        if (declared != null) {
            return declared.contains(":/") || declared.startsWith("~/")
                    ? declared
                    : "file:" + root.resolve(declared).normalize();
        } else if (cluster.manager() == Manager.YARN) {
            return "~/.stoker";
        } else if (upload != null) {
            return upload.value() + "/stoker";
        }
        return cluster.isOnLoopback() ? "file:" + StateFolder.of(root).resolve("staging") : null;
    }

    /** All that keeps the plan from being submitted. */
    public static List<Diagnostic> problems(Path root, Cluster cluster, Plan plan) {
        List<Diagnostic> problems = new ArrayList<>(SecretProtection.findProblems(plan, cluster));
        if (cluster.manager() == Manager.YARN
                && SiteConfiguration.HADOOP_VARIABLES.stream()
                        .noneMatch(plan.site().variables()::containsKey)) {
            problems.add(
                    problem(cluster, "needs the folder with its yarn-site.xml")
                            .hint(
                                    "export HADOOP_CONF_DIR, or add env = { HADOOP_CONF_DIR = \"/etc/hadoop/conf\" } to the cluster"));
        }
        if (cluster.manager() == Manager.KUBERNETES
                && plan.conf().keySet().stream()
                        .noneMatch(key -> key.matches("spark\\.kubernetes\\..*(container\\.image|podTemplateFile)"))) {
            problems.add(problem(cluster, "needs an image with Spark and Java 17")
                    .hint("add \"" + IMAGE + "\" to the cluster's `conf`"));
        }
        Text mode = plan.conf().get(Cluster.DEPLOY_MODE);
        if (mode != null && !mode.value().equalsIgnoreCase(cluster.deployMode())) {
            problems.add(problem(cluster, "is in " + cluster.deployMode() + " mode, which `conf` cannot change")
                    .at(mode.location())
                    .hint("set `deploy-mode` in the cluster's table, or declare a second cluster"));
        }
        if (cluster.remoteDriver() && staging(root, cluster, plan) == null) {
            problems.add(problem(cluster, "needs shared storage for cluster mode")
                    .hint("add staging = \"hdfs:///user/you/stoker\", or any folder that its nodes reach too"
                            + (cluster.manager() == Manager.KUBERNETES ? "; or set \"" + UPLOADS + "\"" : "")));
        }
        if (cluster.remoteDriver()
                && cluster.manager() == Manager.STANDALONE
                && plan.pipeline().language() == Language.PYTHON) {
            problems.add(problem(cluster, "is standalone, where Spark refuses Python in cluster mode")
                    .hint("run `" + plan.name() + "` on a cluster with deploy-mode = \"client\""));
        }
        return problems;
    }

    /** The platform of the cluster's nodes: as declared, or else this machine's unless only Linux can be meant. */
    public static Platform platform(@Nullable Cluster cluster) {
        Platform here = Platform.current();
        Text declared = cluster == null ? null : cluster.platform();
        if (declared != null) {
            return Platform.named(declared);
        }
        return cluster == null || cluster.isOnLoopback() || here.id().startsWith("linux")
                ? here
                : Platform.LINUX_X86_64;
    }

    static Map<String, String> variables(
            Cluster cluster, Map<String, String> caller, Map<String, String> manifest, Path sparkHome) {
        if (cluster.isOnLoopback()) {
            return LocalConf.variables(caller, manifest, sparkHome);
        }
        Map<String, String> variables = new HashMap<>(caller);
        variables.put("SPARK_HOME", sparkHome.toString());
        variables.putAll(manifest);
        return variables;
    }

    private static Diagnostic problem(Cluster cluster, String fact) {
        return Diagnostic.of(ClusterError.CLUSTER_SETUP, "cluster `" + cluster.name() + "` " + fact)
                .at(cluster.location());
    }
}
