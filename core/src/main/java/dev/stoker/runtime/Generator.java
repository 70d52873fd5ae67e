package dev.stoker.runtime;

import dev.stoker.maven.Graph;
import dev.stoker.maven.Jar;
import dev.stoker.maven.Need;
import dev.stoker.maven.Pom;
import dev.stoker.maven.Poms;
import dev.stoker.maven.Repositories;
import dev.stoker.protocol.StokerException;
import dev.stoker.store.Cache;
import dev.stoker.store.Tasks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;

/** Makes a runtime from a Spark release in the repositories, by the rules of {@link Assembly}. */
public final class Generator {
    private static final int JAVA = 17;

    private final Repositories repositories;
    private final Poms poms;

    public Generator(Repositories repositories) {
        this.repositories = repositories;
        this.poms = new Poms(repositories);
    }

    /** Adds one runtime to the built-in catalog, or writes it again. */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 4) {
            System.err.println("usage: Generator CATALOG_FOLDER SPARK_VERSION OLDEST_PYTHON NEWEST_PYTHON");
            System.exit(2);
        }
        Cache cache = Cache.locate(System.getenv());
        Repositories repositories = new Repositories(cache, Map.of(), false);
        SparkRuntime runtime = new Generator(repositories).generate(arguments[1], arguments[2], arguments[3]);
        Path folder = Path.of(arguments[0]);
        Files.writeString(folder.resolve(runtime.id() + ".txt"), Listing.write(runtime));
        Set<String> lines = new TreeSet<>(Comparator.comparing(line -> line.split(" ")[0], Release::compare));
        lines.add(runtime.id() + " " + BuildInfo.of(runtime, cache).date());
        lines.addAll(Files.readAllLines(folder.resolve(Catalog.INDEX)));
        Files.writeString(folder.resolve(Catalog.INDEX), String.join("\n", lines) + "\n");
    }

    /** With the Python versions of the nearest built-in release. */
    public SparkRuntime generate(String spark) throws IOException {
        SparkRuntime relative = Catalog.relativeOf(spark);
        return generate(spark, relative.oldestPython(), relative.newestPython());
    }

    /** Downloads every jar, to hash it. No POM states the Python versions; they are in the release's notes. */
    public SparkRuntime generate(String spark, String oldestPython, String newestPython) throws IOException {
        Assembly assembly = new Assembly(spark, poms, repositories);
        Map<String, Graph.Node> nodes = assembly.nodes();
        Tasks<Optional<Jar>> downloads = new Tasks<>();
        nodes.forEach((key, node) -> downloads.start(key, download(node)));
        List<Jar> jars = new ArrayList<>();
        for (Graph.Node node : nodes.values()) {
            StokerException.throwIfAny(node.problems());
            Optional<Jar> jar = downloads.get(node.coordinates().key(), download(node));
            Pom pom = node.pom();
            if (jar.isPresent()) {
                jars.add(jar.get());
            } else if (pom == null || !pom.packaging().equals("pom")) {
                throw repositories.missing(node.coordinates(), null).exception();
            }
        }
        jars.sort(Comparator.comparing(Jar::fileName));
        return new SparkRuntime(
                spark,
                spark,
                version(nodes, "org.scala-lang:scala-library"),
                version(nodes, "org.apache.hadoop:hadoop-client-api"),
                Math.max(JAVA, assembly.java()),
                oldestPython,
                newestPython,
                Listing.digest(jars),
                List.copyOf(jars),
                needs(jars, nodes));
    }

    private Callable<Optional<Jar>> download(Graph.Node node) {
        return () -> Optional.ofNullable(repositories.discover(node.coordinates(), null, bytes -> {}));
    }

    private static String version(Map<String, Graph.Node> nodes, String key) {
        return Objects.requireNonNull(nodes.get(key), key).coordinates().version();
    }

    private static Map<String, List<String>> needs(List<Jar> jars, Map<String, Graph.Node> nodes) {
        Provision provision = new Provision(jars);
        Map<String, List<String>> needs = new LinkedHashMap<>();
        for (Jar jar : jars) {
            Pom pom = Objects.requireNonNull(nodes.get(jar.coordinates().key())).pom();
            List<Need> declared = pom == null ? List.of() : pom.needs();
            List<Jar> shipped = declared.stream()
                    .map(need -> provision.counterpart(need.coordinates()))
                    .filter(Objects::nonNull)
                    .toList();
            if (shipped.size() == declared.size()) {
                needs.put(
                        jar.coordinates().key(),
                        shipped.stream()
                                .map(each -> each.coordinates().key())
                                .distinct()
                                .toList());
            }
        }
        return needs;
    }
}
