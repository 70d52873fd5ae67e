package dev.stoker.runtime;

import dev.stoker.maven.Collector;
import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Graph;
import dev.stoker.maven.Knowledge;
import dev.stoker.maven.Need;
import dev.stoker.maven.Platform;
import dev.stoker.maven.Pom;
import dev.stoker.maven.Poms;
import dev.stoker.maven.Repositories;
import dev.stoker.protocol.Diagnostic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rules by which Apache assembles a distribution. Its assembly POM is not published, but it is a child of
 * {@code spark-parent}, so every version here is read from that.
 */
final class Assembly {
    private static final String SPARK = "org.apache.spark";
    private static final String GUAVA = "com.google.guava:guava";
    private static final String FAILURE_ACCESS = "com.google.guava:failureaccess";
    private static final String OBJENESIS = "org.objenesis:objenesis";

    /** In the assembly's order, which settles ties between versions. */
    private static final List<String> MODULES = List.of(
            "core", "mllib", "streaming", "graphx", "sql", "repl", "yarn", "kubernetes", "hive", "hive-thriftserver");

    /** Published POMs name these, but no distribution has them. */
    private static final List<String> NEVER_SHIPPED =
            List.of("org.spark-project.spark:unused", "javax.annotation:javax.annotation-api");

    private final String spark;
    private final String scala;
    private final Poms poms;
    private final Repositories repositories;
    private final Pom parent;
    private final Map<String, Need> managed = new LinkedHashMap<>();

    Assembly(String spark, Poms poms, Repositories repositories) throws IOException {
        this.spark = spark;
        this.scala = spark.startsWith("3.") ? "2.12" : "2.13";
        this.poms = poms;
        this.repositories = repositories;
        this.parent = required(module("parent"));
        parent.managed().forEach(need -> managed.putIfAbsent(need.coordinates().key(), need));
    }

    /** The distribution's libraries, by key. */
    Map<String, Graph.Node> nodes() throws IOException {
        List<Need> roots = new ArrayList<>();
        for (String name : MODULES) {
            boolean served = poms.read(module(name), Platform.LINUX_X86_64, null) != null;
            roots.addAll(served ? List.of(Need.of(module(name))) : librariesOf(name));
        }
        roots.addAll(additions());
        if (!managed.containsKey(OBJENESIS)) {
            managed.put(OBJENESIS, objenesisOfMockito());
        }
        List<String> leftOut = new ArrayList<>(NEVER_SHIPPED);
        parent.managedScopes().forEach((key, scope) -> {
            if ((scope.equals("test") || scope.equals("provided")) && key.split(":").length == 2) {
                leftOut.add(key);
            }
        });
        List<Need> requests = new ArrayList<>();
        for (Need root : roots) {
            List<String> exclude = new ArrayList<>(root.exclude());
            exclude.addAll(leftOut);
            requests.add(new Need(root.coordinates(), exclude));
        }
        return new Collector(poms, Knowledge.NONE, Platform.LINUX_X86_64, Map.of())
                .collect(requests, List.copyOf(managed.values()), Collector.Choice.NEAREST)
                .nodes();
    }

    /** The Java release that it is compiled for. */
    int java() {
        return Integer.parseInt(property("java.version").replaceFirst("^1\\.", ""));
    }

    /** What a module brings when the repositories lack the module itself: on a cluster, those libraries collide. */
    private List<Need> librariesOf(String name) {
        return switch (name) {
            case "repl" -> List.of(managed("org.scala-lang:scala-compiler"));
            // Its libraries are Hadoop's client, which the core brings too.
            case "yarn" -> List.of();
            case "kubernetes" ->
                List.of(
                        library("io.fabric8:kubernetes-client", "kubernetes-client.version"),
                        library(
                                "com.fasterxml.jackson.dataformat:jackson-dataformat-yaml",
                                "fasterxml.jackson.version"));
            case "hive-thriftserver" ->
                List.of(
                        managed("org.apache.hive:hive-cli"),
                        managed("org.apache.hive:hive-jdbc"),
                        managed("org.apache.hive:hive-beeline"),
                        managed("org.apache.hive:hive-service-rpc"),
                        alone("net.sf.jpam:jpam"));
            default -> throw repositories.missing(module(name), null).exception();
        };
    }

    /** What the assembly adds although the modules take it as provided. */
    private List<Need> additions() {
        // A parent that lists the one dependency which Guava cannot do without leaves out the others.
        List<Need> additions = new ArrayList<>(
                managed.containsKey(FAILURE_ACCESS)
                        ? List.of(alone(GUAVA), alone(FAILURE_ACCESS))
                        : List.of(managed(GUAVA)));
        if (spark.startsWith("3.")) {
            additions.add(managed("org.apache.hadoop:hadoop-yarn-server-web-proxy"));
        } else if (spark.startsWith("4.0.")) {
            additions.add(managed("org.bouncycastle:bcprov-jdk18on"));
        }
        return additions;
    }

    /** Where the parent does not manage Objenesis, the version that its tests use is nearer than Kryo's, and wins. */
    private Need objenesisOfMockito() throws IOException {
        return required(managed("org.mockito:mockito-core").coordinates()).needs().stream()
                .filter(need -> need.coordinates().key().equals(OBJENESIS))
                .findFirst()
                .orElseThrow();
    }

    private Coordinates module(String name) {
        return new Coordinates(SPARK, "spark-" + name + "_" + scala, spark, "");
    }

    private Pom required(Coordinates coordinates) throws IOException {
        Pom pom = poms.read(coordinates, Platform.LINUX_X86_64, null);
        if (pom == null) {
            throw repositories.missing(coordinates, null).exception();
        }
        return pom;
    }

    private Need managed(String key) {
        return stated(managed.get(key), key);
    }

    private Need alone(String key) {
        return new Need(managed(key).coordinates(), List.of("*:*"));
    }

    private Need library(String module, String versionProperty) {
        return Need.of(Coordinates.parse(module + ":" + property(versionProperty)));
    }

    private String property(String name) {
        return stated(parent.properties().get(name), name);
    }

    private <T> T stated(@Nullable T value, String name) {
        if (value == null) {
            throw Diagnostic.of(RuntimeError.UNSUPPORTED_SPARK, "Spark " + spark + " is assembled in an unknown way")
                    .note("its parent POM lacks `" + name + "`")
                    .hint("unpack Apache's distribution, and run `stoker runtime add --from FOLDER`")
                    .exception();
        }
        return value;
    }
}
