package dev.stoker.launch;

import dev.stoker.plan.Plan;
import dev.stoker.project.Language;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The configuration and environment of a run on this machine: Stoker's defaults under the user's settings. */
public final class LocalConf {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String EXTENSIONS = "spark.sql.extensions";

    private LocalConf() {}

    public static Map<String, String> of(Plan plan, Environment environment) {
        Text master = plan.conf().get("spark.master");
        if (master != null && !master.value().equals("local") && !master.value().startsWith("local[")) {
            throw Diagnostic.of(LaunchError.INVALID_CONF, "`spark.master` names a cluster, which `conf` cannot")
                    .at(master.location())
                    .hint("declare it as [clusters.NAME] and use --cluster NAME; or set it to local[N]")
                    .exception();
        }
        Map<String, String> conf = defaults(plan.name());
        conf.putAll(portable(plan, environment));
        findServices(conf, plan, environment);
        return conf;
    }

    /** Makes PySpark 3 find the extensions of Stoker's that every other Spark program finds by itself. */
    public static void findServices(Map<String, String> conf, Plan plan, Environment environment) {
        if (plan.pipeline().language() == Language.PYTHON
                && environment.runtime().spark().startsWith("3.")) {
            append(conf, "spark.extraListeners", "dev.stoker.driver.functions.ServiceExtensions");
        }
    }

    static Map<String, String> defaults(String application) {
        Map<String, String> conf = new TreeMap<>();
        conf.put("spark.master", "local[*]");
        conf.put("spark.app.name", application);
        conf.put("spark.submit.deployMode", "client");
        conf.put("spark.driver.host", LOOPBACK);
        conf.put("spark.driver.bindAddress", LOOPBACK);
        conf.put("spark.ui.enabled", "false");
        return conf;
    }

    /** The settings that hold wherever the pipeline runs: the user's, and those that its libraries need. */
    public static Map<String, String> portable(Plan plan, Environment environment) {
        Map<String, String> conf = new TreeMap<>();
        if (plan.pipeline().hive()) {
            conf.put("spark.sql.catalogImplementation", "hive");
        }
        plan.conf().forEach((key, text) -> conf.put(key, text.value()));
        for (Library library : environment.libraries()) {
            String name = library.coordinates();
            if (name.startsWith("io.delta:delta-spark_") || name.startsWith("io.delta:delta-core_")) {
                append(conf, EXTENSIONS, "io.delta.sql.DeltaSparkSessionExtension");
                conf.putIfAbsent("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
            } else if (name.startsWith("org.apache.iceberg:iceberg-spark-runtime-")) {
                append(conf, EXTENSIONS, "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
            }
        }
        return conf;
    }

    /** {@code conf} with an event log in {@code folder}, as one plain file, unless the user has placed it elsewhere. */
    public static Map<String, String> withEventLog(Map<String, String> conf, Path folder) {
        Map<String, String> logged = new TreeMap<>();
        logged.put("spark.eventLog.enabled", "true");
        logged.put("spark.eventLog.dir", "stoker://" + folder.toUri().getRawPath());
        logged.put("spark.eventLog.compress", "false");
        logged.put("spark.eventLog.rolling.enabled", "false");
        logged.put("spark.hadoop.fs.stoker.impl", "dev.stoker.driver.EventLogFiles");
        logged.putAll(conf);
        return logged;
    }

    /** The caller's environment as the program sees it. */
    public static Map<String, String> variables(
            Map<String, String> caller, Map<String, String> manifest, Path sparkHome) {
        Map<String, String> variables = new HashMap<>(caller);
        variables.put("SPARK_HOME", sparkHome.toString());
        variables.put("SPARK_LOCAL_IP", LOOPBACK);
        variables.put("SPARK_LOCAL_HOSTNAME", "localhost");
        variables.putAll(manifest);
        return variables;
    }

    private static void append(Map<String, String> conf, String key, String className) {
        String present = conf.getOrDefault(key, "");
        if (!present.contains(className)) {
            conf.put(key, present.isBlank() ? className : present + "," + className);
        }
    }
}
