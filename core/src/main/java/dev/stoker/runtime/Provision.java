package dev.stoker.runtime;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of a runtime's jars answers a request for a library. */
public final class Provision {
    private static final String SLF4J = "org.slf4j:slf4j-api";
    private static final String LOG4J = "org.apache.logging.log4j:";
    private static final String HADOOP = "org.apache.hadoop:";

    /** Libraries whose types cross Spark's API, so that there can be only one copy. Spark's own modules are such too. */
    private static final Set<String> SINGLE = Set.of(
            "org.scala-lang:scala-library",
            "org.scala-lang:scala-reflect",
            "org.scala-lang:scala-compiler",
            HADOOP + "hadoop-client-api",
            HADOOP + "hadoop-client-runtime",
            SLF4J,
            "org.slf4j:jcl-over-slf4j",
            "org.slf4j:jul-to-slf4j",
            LOG4J + "log4j-api",
            LOG4J + "log4j-core",
            LOG4J + "log4j-1.2-api",
            LOG4J + "log4j-slf4j2-impl",
            LOG4J + "log4j-layout-template-json");

    /** Libraries whose classes, or whose job, one of those has under another name. */
    private static final Map<String, String> SUBSTITUTES = substitutes();

    private final Map<String, Jar> byKey = new HashMap<>();

    public Provision(List<Jar> jars) {
        jars.forEach(jar -> byKey.put(jar.coordinates().key(), jar));
        for (Jar jar : jars) {
            byKey.putIfAbsent(sparkModule(jar.coordinates()), jar);
        }
    }

    private static Map<String, String> substitutes() {
        Map<String, String> substitutes = new HashMap<>();
        for (String part : List.of(
                "client",
                "common",
                "auth",
                "annotations",
                "hdfs-client",
                "mapreduce-client-core",
                "mapreduce-client-common",
                "mapreduce-client-jobclient",
                "yarn-api",
                "yarn-client",
                "yarn-common")) {
            substitutes.put(HADOOP + "hadoop-" + part, HADOOP + "hadoop-client-api");
        }
        for (String binding : List.of(
                "org.slf4j:slf4j-log4j12",
                "org.slf4j:slf4j-reload4j",
                "org.slf4j:slf4j-simple",
                "org.slf4j:slf4j-nop",
                "org.slf4j:slf4j-jdk14",
                "org.slf4j:slf4j-jcl",
                "ch.qos.logback:logback-classic",
                LOG4J + "log4j-slf4j-impl",
                LOG4J + "log4j-slf4j18-impl")) {
            substitutes.put(binding, LOG4J + "log4j-slf4j2-impl");
        }
        for (String old : List.of("log4j:log4j", "ch.qos.reload4j:reload4j", "org.slf4j:log4j-over-slf4j")) {
            substitutes.put(old, LOG4J + "log4j-1.2-api");
        }
        substitutes.put(LOG4J + "log4j-to-slf4j", LOG4J + "log4j-core");
        substitutes.put("commons-logging:commons-logging", "org.slf4j:jcl-over-slf4j");
        return Map.copyOf(substitutes);
    }

    /** The jar that is used whatever version is asked for, or null if the library may have its own copy. */
    public @Nullable Jar imposed(Coordinates asked) {
        String key = asked.key();
        if (SINGLE.contains(key) || asked.group().equals("org.apache.spark")) {
            return byKey.get(sparkModule(asked));
        }
        String substitute = SUBSTITUTES.get(key);
        return substitute == null ? null : byKey.getOrDefault(key, byKey.get(substitute));
    }

    /** The jar that is imposed, or else the same library in whatever version the runtime ships. */
    public @Nullable Jar counterpart(Coordinates asked) {
        Jar imposed = imposed(asked);
        return imposed != null ? imposed : byKey.get(asked.key());
    }

    /** The key, and for a module of Spark's without its Scala suffix. */
    private static String sparkModule(Coordinates coordinates) {
        int suffix = coordinates.artifact().lastIndexOf("_2.");
        return suffix > 0 && coordinates.group().equals("org.apache.spark")
                ? coordinates.group() + ":" + coordinates.artifact().substring(0, suffix) + ":"
                        + coordinates.classifier()
                : coordinates.key();
    }
}
