package dev.stoker.linkage;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.resolve.Environment;
import dev.stoker.runtime.Jdk;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Cache;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The classes that a runtime ships. */
public final class Shipment implements Closeable {
    /** The makers of Spark's API. Spark finds its plug-ins by these types, so there can be only one copy of each. */
    private static final Set<String> FIXED = Set.of(
            "org.apache.spark",
            "org.scala-lang",
            "org.apache.hadoop",
            "org.apache.hive",
            "org.slf4j",
            "org.apache.logging.log4j");

    final SparkRuntime runtime;
    final Jars jars;
    final JdkClasses jdk;

    /** The release of the JDK that runs it, which need not be Stoker's own. */
    final int java;

    private final Map<Path, Coordinates> coordinates = new HashMap<>();

    public Shipment(Environment environment, Cache cache) throws IOException {
        runtime = environment.runtime();
        Jdk chosen = Jdk.forRuntime(runtime, cache.environment());
        java = chosen.feature();
        jdk = new JdkClasses(chosen, cache);
        Path folder = environment.sparkHome().resolve("jars");
        List<Path> files = new ArrayList<>();
        for (Jar jar : runtime.jars()) {
            Path file = folder.resolve(jar.fileName());
            files.add(file);
            coordinates.put(file, jar.coordinates());
        }
        jars = Jars.indexed(files, Stored.in(cache, "indexes").resolve(runtime.digest()), java);
    }

    /** Whether a jar's entry is a class that the runtime or the JDK would be asked for first, and has. */
    public boolean shadows(String entry) {
        String name = Names.classOf(entry);
        return name != null && (jdk.hasPackage(Names.folderOf(name)) || jars.find(name) != null);
    }

    boolean has(Path jar) {
        return coordinates.containsKey(jar);
    }

    Coordinates coordinatesOf(Path jar) {
        return Objects.requireNonNull(coordinates.get(jar));
    }

    /** The name of the group of classes that collide with this jar's. */
    String groupOf(Path jar) {
        return coordinatesOf(jar).key();
    }

    /** A group's jar, in a few words. */
    String describe(String group) {
        for (Jar jar : runtime.jars()) {
            if (jar.coordinates().key().equals(group)) {
                return jar.coordinates().artifact() + " " + jar.coordinates().version();
            }
        }
        return group;
    }

    /** Whether a package can never be renamed. A class that Spark has put into another library's package is no reason. */
    boolean isFixed(String folder) {
        List<Path> holders = jars.holding(folder);
        int fixed = 0;
        for (Path jar : holders) {
            fixed += FIXED.contains(coordinatesOf(jar).group()) ? 1 : 0;
        }
        boolean theirs =
                folder.startsWith("scala") || folder.startsWith(Names.SPARK) || folder.startsWith("org/apache/hadoop");
        return fixed > 0 && (theirs || fixed == holders.size());
    }

    /** The runtime's add-ons to one of its jars: those of the same maker that work with it, as Netty's transports do. */
    List<Path> addOnsOf(Path jar) {
        List<Path> found = new ArrayList<>();
        for (Path other : jars.files()) {
            String group = groupOf(other);
            if (makerOf(other).equals(makerOf(jar))
                    && (!runtime.needs().containsKey(group) || withNeeds(group).contains(groupOf(jar)))) {
                found.add(other);
            }
        }
        return found;
    }

    private String makerOf(Path jar) {
        List<String> parts = List.of(coordinatesOf(jar).group().split("\\."));
        return String.join(".", parts.subList(0, Math.min(3, parts.size())));
    }

    /** A group, and those whose runtime's copies the runtime's copy of it works with. */
    Set<String> withNeeds(String group) {
        List<String> found = new ArrayList<>(List.of(group));
        for (int index = 0; index < found.size(); index++) {
            for (String need : runtime.needs().getOrDefault(found.get(index), List.of())) {
                if (!found.contains(need)) {
                    found.add(need);
                }
            }
        }
        return new TreeSet<>(found);
    }

    @Override
    public void close() throws IOException {
        try (jdk) {
            jars.close();
        }
    }
}
