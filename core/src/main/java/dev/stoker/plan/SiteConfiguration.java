package dev.stoker.plan;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.FileStamp;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The configuration that {@code spark-submit} would find on this machine: Spark's and Hadoop's directories, with
 * {@code spark-defaults.conf}, {@code hive-site.xml} and {@code core-site.xml} in them.
 *
 * @param variables the environment variables that name the directories, with absolute paths, in class path order
 * @param defaults the settings of {@code spark-defaults.conf}
 * @param remoteFileSystem whether {@code core-site.xml} makes a path without a scheme refer to other storage than the
 *     local disk
 */
public record SiteConfiguration(Map<String, String> variables, Map<String, Text> defaults, boolean remoteFileSystem) {
    public static final SiteConfiguration NONE = new SiteConfiguration(Map.of(), Map.of(), false);
    public static final List<String> HADOOP_VARIABLES = List.of("HADOOP_CONF_DIR", "YARN_CONF_DIR");

    private static final String SPARK_VARIABLE = "SPARK_CONF_DIR";
    private static final String DEFAULTS_FILE = "spark-defaults.conf";

    /** A variable of {@code manifestEnv} wins over {@code spark-env.sh} and {@code callerEnv}; an empty one names nothing. */
    static SiteConfiguration read(Path root, Map<String, String> callerEnv, Map<String, String> manifestEnv)
            throws IOException {
        Map<String, String> environment = new HashMap<>(callerEnv);
        environment.putAll(manifestEnv);
        if (!environment.getOrDefault("SPARK_HOME", "").isEmpty()) {
            environment.putIfAbsent(SPARK_VARIABLE, environment.get("SPARK_HOME") + "/conf");
        }
        Map<String, String> variables = new LinkedHashMap<>();
        Map<String, Text> defaults = Map.of();
        Path sparkDirectory = findDirectory(root, environment.get(SPARK_VARIABLE));
        if (sparkDirectory != null) {
            variables.put(SPARK_VARIABLE, sparkDirectory.toString());
            defaults = readDefaults(sparkDirectory.resolve(DEFAULTS_FILE));
            environment.putAll(readHadoopVariables(sparkDirectory.resolve("spark-env.sh"), environment));
            environment.putAll(manifestEnv);
        }
        for (String name : HADOOP_VARIABLES) {
            Path directory = findDirectory(root, environment.get(name));
            if (directory != null) {
                variables.put(name, directory.toString());
            }
        }
        for (String directory : variables.values()) {
            Path coreSite = Path.of(directory, "core-site.xml");
            if (Files.isRegularFile(coreSite)) {
                return new SiteConfiguration(variables, defaults, CoreSite.hasRemoteFileSystem(coreSite));
            }
        }
        return new SiteConfiguration(variables, defaults, false);
    }

    /** Whether the environment variable {@code name} has a part in locating the directories. */
    public static boolean isLocatedBy(String name) {
        return name.equals("SPARK_HOME") || name.equals(SPARK_VARIABLE) || HADOOP_VARIABLES.contains(name);
    }

    /** Whether {@code value} was read from a {@code spark-defaults.conf}. */
    public static boolean isOriginOf(Text value) {
        return value.location().file().endsWith("/" + DEFAULTS_FILE);
    }

    public List<String> getDirectories() {
        return List.copyOf(new LinkedHashSet<>(variables.values()));
    }

    /** Returns the files that Spark, Hadoop and Hive read their settings from. */
    public List<String> listFiles() {
        List<String> files = new ArrayList<>();
        for (String directory : getDirectories()) {
            for (String name :
                    new TreeSet<>(List.of(Objects.requireNonNullElse(new File(directory).list(), new String[0])))) {
                if (name.endsWith(".xml") || name.equals(DEFAULTS_FILE)) {
                    files.add(directory + "/" + name);
                }
            }
        }
        return files;
    }

    /** Returns a text that changes when one of {@link #listFiles} is saved, added or removed. */
    public String computeStamp() throws IOException {
        StringBuilder stamp = new StringBuilder();
        for (String file : listFiles()) {
            stamp.append(file).append(' ').append(FileStamp.read(Path.of(file))).append('\n');
        }
        return stamp.toString();
    }

    private static @Nullable Path findDirectory(Path root, @Nullable String name) {
        Path directory =
                name == null || name.isEmpty() ? null : root.resolve(name).normalize();
        return directory != null && Files.isDirectory(directory) ? directory : null;
    }

    private static Map<String, Text> readDefaults(Path file) throws IOException {
        Properties properties = new Properties();
        if (Files.isRegularFile(file)) {
            try (Reader reader = new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8)) {
                properties.load(reader);
            } catch (IllegalArgumentException malformed) {
                throw Diagnostic.of(PlanError.INVALID_CONF, "cannot parse Spark's defaults: " + malformed.getMessage())
                        .at(new Location(file.toString(), 0))
                        .hint("write each backslash in a value twice")
                        .exception();
            }
        }
        Map<String, Text> defaults = new TreeMap<>();
        for (String key : properties.stringPropertyNames()) {
            if (key.startsWith("spark.")) {
                defaults.put(key, new Text(properties.getProperty(key).strip(), new Location(file.toString(), 0)));
            }
        }
        return defaults;
    }

    /** Most distributions name Hadoop's directory only in {@code spark-env.sh}, which spark-submit sources with Bash. */
    private static Map<String, String> readHadoopVariables(Path script, Map<String, String> environment)
            throws IOException {
        if (!Files.isRegularFile(script)) {
            return Map.of();
        }
        ProcessBuilder builder = new ProcessBuilder(
                        "bash",
                        "-c",
                        ". \"$0\" >/dev/null; printf '%s\\0' \"${HADOOP_CONF_DIR-}\" \"${YARN_CONF_DIR-}\"",
                        script.toString())
                .redirectInput(new File("/dev/null"))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().putAll(environment);
        String[] values;
        try (Reader output = builder.start().inputReader()) {
            values = output.readAllAsString().split("\0", -1);
        }
        if (values.length <= HADOOP_VARIABLES.size()) {
            throw Diagnostic.of(
                            PlanError.INVALID_CONF, "this script exits before its end, so HADOOP_CONF_DIR is unknown")
                    .at(new Location(script.toString(), 0))
                    .hint(
                            "run it with bash to see its error, or ignore the directory with env = { SPARK_CONF_DIR = \"\" }")
                    .exception();
        }
        return Map.of(HADOOP_VARIABLES.get(0), values[0], HADOOP_VARIABLES.get(1), values[1]);
    }
}
