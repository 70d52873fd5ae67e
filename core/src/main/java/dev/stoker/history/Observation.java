package dev.stoker.history;

import dev.stoker.protocol.Secrets;
import dev.stoker.shuffle.EventObjects;
import dev.stoker.shuffle.Fields;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a run's driver really had, from the event logs that it wrote: the versions and settings of each SparkContext,
 * and the session's settings at each query. A run pays nothing for it, and a killed one has it too.
 */
public final class Observation {
    public static final String CONF = "conf";
    public static final String ORIGINS = "confOrigins";
    public static final String CLUSTER = "cluster";
    public static final String STOKER = "stoker";

    private static final String LOG_START = "SparkListenerLogStart";
    private static final String ENVIRONMENT = "SparkListenerEnvironmentUpdate";
    private static final String QUERY = "SparkListenerSQLExecutionStart";
    private static final String REDACTED = "*********(redacted)";
    private static final List<String> SENSITIVE =
            List.of("secret", "password", "token", "access.key", "accesskey", "account.key");

    /** Spark or the driver writes these for its own use, and most differ in every run. Only the user's value shows. */
    private static final Set<String> BOOKKEEPING = Set.of(
            "spark.app.id",
            "spark.app.startTime",
            "spark.app.submitTime",
            "spark.app.initial.jar.urls",
            "spark.app.initial.file.urls",
            "spark.driver.port",
            "spark.driver.extraJavaOptions",
            "spark.executor.id",
            "spark.executor.extraJavaOptions",
            "spark.eventLog.dir",
            "spark.jars",
            "spark.archives",
            "spark.app.initial.archive.urls",
            "spark.repl.local.jars",
            "spark.yarn.dist.jars",
            "spark.yarn.dist.archives",
            "spark.yarn.secondary.jars",
            "spark.redaction.string.regex");

    /** The defaults that a driver adds to those that the history records. */
    private static final Map<String, String> OF_DRIVERS = Map.of(
            "spark.eventLog.enabled", "true",
            "spark.eventLog.compress", "false",
            "spark.eventLog.rolling.enabled", "false",
            "spark.hadoop.fs.stoker.impl", "dev.stoker.driver.EventLogFiles",
            "spark.hadoop.fs.file.impl", "dev.stoker.driver.LocalFiles",
            "spark.sql.variable.substitute", "false",
            "spark.sql.csv.parser.columnPruning.enabled", "false",
            "hive.exec.dynamic.partition.mode", "nonstrict",
            "spark.diskStore.subDirectories", "4");

    /** Spark and PySpark write these out where nobody has set them. */
    private static final Map<String, String> OF_SPARK = Map.of(
            "spark.scheduler.mode", "FIFO",
            "spark.rdd.compress", "True",
            "spark.serializer.objectStreamReset", "100",
            "spark.hadoop.fs.s3a.vectored.read.min.seek.size", "128K",
            "spark.hadoop.fs.s3a.vectored.read.max.merged.size", "2M");

    private final Map<String, String> versions = new LinkedHashMap<>();
    private final Map<String, String> seen = new TreeMap<>();

    private Observation() {}

    /** As Spark does, a value is hidden when its name says that it is a credential. */
    public static boolean isCredential(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        for (String word : SENSITIVE) {
            if (lower.contains(word)) {
                return true;
            }
        }
        return false;
    }

    /** {@code recorded} as it was when the run started, corrected by all that the logs in this folder show. */
    public static Map<String, Object> over(Map<String, Object> recorded, Path eventLogs) throws IOException {
        Observation observation = new Observation();
        EventObjects.read(eventLogs, Set.of(LOG_START, ENVIRONMENT, QUERY), observation::add);
        Map<String, String> conf = texts(recorded.get(CONF));
        Map<String, String> origins = texts(recorded.get(ORIGINS));
        observation.seen.forEach((key, value) -> {
            String given = conf.get(key);
            boolean hidden = value.equals(REDACTED) || isCredential(key);
            if (!BOOKKEEPING.contains(key) && !value.equals(given) && !(hidden && given != null)) {
                conf.put(key, hidden ? Secrets.MASK : value);
                origins.put(key, given == null ? originOf(key, value, recorded.get(CLUSTER) != null) : "program");
            }
        });
        Map<String, Object> environment = new LinkedHashMap<>(recorded);
        environment.putAll(observation.versions);
        environment.put(CONF, conf);
        environment.put(ORIGINS, origins);
        environment.put("observed", !observation.seen.isEmpty());
        return environment;
    }

    /** On a cluster, what the program set cannot be told from what the cluster manager did. */
    private static String originOf(String key, String value, boolean onCluster) {
        if (value.equals(OF_DRIVERS.get(key))) {
            return STOKER;
        }
        return value.equals(OF_SPARK.get(key)) ? "spark" : onCluster ? "program or cluster" : "program";
    }

    private void add(String kind, Fields event) {
        switch (kind) {
            case LOG_START -> version("sparkVersion", event.text("Spark Version"));
            case ENVIRONMENT -> {
                Fields jvm = event.object("JVM Information");
                version("javaVersion", jvm.text("Java Version"));
                version("scalaVersion", jvm.text("Scala Version"));
                // Spark sends this again for each file that is added, and queries may have come between.
                texts(event.object("Spark Properties").values()).forEach(seen::putIfAbsent);
            }
            default -> seen.putAll(texts(event.object("modifiedConfigs").values()));
        }
    }

    /** Spark writes {@code 17.0.15 (Debian)} and {@code version 2.12.18}. */
    private void version(String name, String text) {
        if (!text.isEmpty()) {
            versions.put(name, text.replaceFirst("^version ", "").split(" ", -1)[0]);
        }
    }

    private static Map<String, String> texts(@Nullable Object map) {
        Map<String, String> texts = new TreeMap<>();
        if (map instanceof Map<?, ?> entries) {
            entries.forEach((key, value) -> texts.put(String.valueOf(key), String.valueOf(value)));
        }
        return texts;
    }
}
