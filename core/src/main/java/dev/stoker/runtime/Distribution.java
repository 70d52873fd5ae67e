package dev.stoker.runtime;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Makes a runtime from the {@code jars} folder of a vendor's or a company's own Spark. */
public final class Distribution {
    private static final int MOST_JARS = 5000;
    private static final String UNKNOWN_GROUP = "unknown";
    private static final Pattern NAME = Pattern.compile("(.+?)-(\\d.*)");
    private static final Pattern VERSION = Pattern.compile("\\d{1,4}\\.\\d{1,4}\\.\\d{1,4}");

    private final Path home;
    private final Cache cache;

    public Distribution(Path home, Cache cache) {
        this.home = home;
        this.cache = cache;
    }

    /** Copies its jars into the cache. With no {@code name}, the id is its version with the vendor's suffix. */
    public SparkRuntime read(@Nullable String name) throws IOException {
        List<Path> files = files();
        String version = BuildInfo.in(files).version();
        String id = name != null ? name : Release.isVersion(version) ? version + "-local" : version;
        if (!AddedRuntimes.isId(id) || Release.isVersion(id)) {
            throw Diagnostic.of(RuntimeError.INVALID_RUNTIME_NAME, "`" + id + "` cannot be the name of this runtime")
                    .note("a name has up to 64 letters, digits and . _ - +, and a bare version is Apache's release")
                    .hint("give a name such as --name acme-3.5")
                    .exception();
        }
        String spark = numbersOf(version);
        SparkRuntime relative = Catalog.relativeOf(spark);
        List<Jar> known = new ArrayList<>(relative.jars());
        Catalog.builtIn().all().forEach(runtime -> known.addAll(runtime.jars()));
        Map<String, Jar> byName = new HashMap<>();
        for (Path file : files) {
            Jar jar = copy(file, known);
            Jar twin = byName.put(jar.fileName(), jar);
            if (twin != null && !twin.equals(jar)) {
                throw wrong("two different jars are both " + jar.fileName(), "remove one of them");
            }
        }
        List<Jar> jars = byName.values().stream()
                .sorted(Comparator.comparing(Jar::fileName))
                .toList();
        versionOf(jars, "spark-launcher_");
        versionOf(jars, "spark-sql_");
        return new SparkRuntime(
                id,
                spark,
                versionOf(jars, "scala-library"),
                versionOf(jars, "hadoop-client-api", "hadoop-common"),
                relative.java(),
                relative.oldestPython(),
                relative.newestPython(),
                Listing.digest(jars),
                jars,
                needs(jars, relative));
    }

    private List<Path> files() throws IOException {
        if (!Files.isDirectory(home.resolve("jars"))) {
            throw wrong("there is no folder `jars` in it", "name the folder that holds bin/spark-submit and jars/");
        }
        try (Stream<Path> all = Files.list(home.resolve("jars"))) {
            List<Path> files = all.filter(file -> file.getFileName().toString().matches("[^.].*\\.jar"))
                    .limit(MOST_JARS + 1)
                    .sorted()
                    .toList();
            if (files.size() > MOST_JARS) {
                throw wrong("it has more than " + MOST_JARS + " jars", "name a folder that holds one Spark");
            }
            for (Path file : files) {
                if (!Files.isRegularFile(file)) {
                    throw wrong(file.getFileName() + " leads to no file", "copy the home with its links resolved");
                }
            }
            return files;
        }
    }

    private Jar copy(Path file, List<Jar> known) throws IOException {
        try {
            Cache.Copy copy = cache.addCopy(file);
            String name = file.getFileName().toString();
            Path copied = cache.usableJar(copy.sha256(), name);
            Jar jar = new Jar(coordinates(name, copy.sha256(), copied, known), copy.size(), copy.sha256());
            if (!jar.isIn(cache)) {
                SparkHome.link(cache.jar(copy.sha256(), name), jar.in(cache));
            }
            return jar;
        } catch (ZipException damaged) {
            throw wrong(file.getFileName() + " is not a jar", "replace it with a sound copy, or remove it");
        }
    }

    /** A jar's name lacks the group. That is taken from the jar's own POM, or from Apache's jar of the same artifact. */
    private static Coordinates coordinates(String file, String sha256, Path content, List<Jar> known)
            throws IOException {
        String name = file.substring(0, file.length() - ".jar".length()).replaceAll("[^A-Za-z0-9._+-]", "_");
        Coordinates namesake = null;
        for (Jar jar : known) {
            Coordinates other = jar.coordinates();
            String artifact = other.artifact();
            if (jar.sha256().equals(sha256)) {
                return other;
            } else if (name.startsWith(artifact + "-")
                    && NAME.matcher(name.substring(artifact.length() - 1)).matches()
                    && Character.isDigit(name.charAt(artifact.length() + 1))
                    && (other.classifier().isEmpty() || name.endsWith("-" + other.classifier()))
                    && (namesake == null || specificity(other) > specificity(namesake))) {
                namesake = other;
            }
        }
        Coordinates stated = stated(name, content);
        if (stated != null) {
            return stated;
        } else if (namesake != null) {
            String classifier = namesake.classifier();
            int end = name.length() - (classifier.isEmpty() ? 0 : classifier.length() + 1);
            return namesake.withVersion(name.substring(namesake.artifact().length() + 1, end));
        }
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? new Coordinates(UNKNOWN_GROUP, parts.group(1), parts.group(2), "")
                : new Coordinates(UNKNOWN_GROUP, name, "0", "");
    }

    private static int specificity(Coordinates coordinates) {
        return coordinates.artifact().length() + coordinates.classifier().length();
    }

    /** A shaded jar has the POMs of all that is in it, so only the one that gives the jar's name counts. */
    private static @Nullable Coordinates stated(String name, Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().startsWith("META-INF/maven/")
                        && entry.getName().endsWith("/pom.properties")) {
                    Properties facts = new Properties();
                    facts.load(zip.getInputStream(entry));
                    String group = facts.getProperty("groupId", "");
                    String artifact = facts.getProperty("artifactId", "");
                    String version = facts.getProperty("version", "");
                    if (group.matches("\\w[\\w.-]*")
                            && (name.equals(artifact + "-" + version) || name.equals(artifact))
                            && version.matches("\\w[\\w.+-]*")) {
                        return new Coordinates(group, artifact, version, "");
                    }
                }
            }
        }
        return null;
    }

    /** Known only for the jars that are Apache's own, where all that they need is here too. */
    private static Map<String, List<String>> needs(List<Jar> jars, SparkRuntime relative) {
        Set<String> keys = jars.stream().map(jar -> jar.coordinates().key()).collect(Collectors.toSet());
        Set<Jar> same = Set.copyOf(relative.jars());
        Map<String, List<String>> needs = new LinkedHashMap<>();
        for (Jar jar : jars) {
            List<String> needed = relative.needs().get(jar.coordinates().key());
            if (same.contains(jar) && needed != null && keys.containsAll(needed)) {
                needs.put(jar.coordinates().key(), needed);
            }
        }
        return needs;
    }

    private String versionOf(List<Jar> jars, String... artifacts) {
        for (String artifact : artifacts) {
            for (Jar jar : jars) {
                if (jar.coordinates().artifact().startsWith(artifact)) {
                    return numbersOf(jar.coordinates().version());
                }
            }
        }
        throw wrong(
                "it has no " + artifacts[0].replace("_", "") + " jar",
                "copy into jars/ all that Spark gets from elsewhere, as through SPARK_DIST_CLASSPATH");
    }

    /** Connectors and PySpark are published under Apache's numbers, so a vendor's suffix is dropped. */
    private String numbersOf(String version) {
        Matcher numbers = VERSION.matcher(version);
        if (!numbers.lookingAt()) {
            throw wrong("the version `" + version + "` does not start with three numbers", "use a released build");
        }
        return numbers.group();
    }

    private RuntimeException wrong(String fact, String hint) {
        return Diagnostic.of(RuntimeError.NOT_A_SPARK_HOME, "this Spark home cannot be added: " + fact)
                .at(new Location(home.toString(), 0))
                .hint(hint)
                .exception();
    }
}
