package dev.stoker.driver.sql.storage;

import dev.stoker.protocol.Data;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

/** The options of a data source. As in Spark, the case of their names does not count. */
public record Options(Map<String, String> values) implements Serializable {
    /** Those that decide how CSV and JSON are spelled. None can hold a secret. */
    private static final List<String> SPELLING = List.of(
            "sep",
            "quote",
            "quoteall",
            "escape",
            "header",
            "encoding",
            "linesep",
            "nullvalue",
            "emptyvalue",
            "dateformat",
            "timestampformat",
            "timestampntzformat",
            "timezone",
            "locale");

    public static Options of(Map<String, String> written) {
        Map<String, String> values = new TreeMap<>();
        written.forEach((key, value) -> values.put(canonical(key), value));
        return new Options(values);
    }

    private static String canonical(String key) {
        String lower = key.toLowerCase(Locale.ROOT);
        return switch (lower) {
            case "delimiter" -> "sep";
            case "charset" -> "encoding";
            default -> lower;
        };
    }

    public boolean has(String key) {
        return values.containsKey(canonical(key));
    }

    public String get(String key, String otherwise) {
        return values.getOrDefault(canonical(key), otherwise);
    }

    public boolean flag(String key, boolean otherwise) {
        return Boolean.parseBoolean(get(key, Boolean.toString(otherwise)));
    }

    public Options with(String key, String value) {
        Map<String, String> more = new TreeMap<>(values);
        more.put(canonical(key), value);
        return new Options(more);
    }

    public Options withDefault(String key, String value) {
        return has(key) ? this : with(key, value);
    }

    public Options withDefaults(Map<String, String> defaults) {
        Map<String, String> more = new TreeMap<>(of(defaults).values);
        more.putAll(values);
        return new Options(more);
    }

    public Options without(String... keys) {
        Map<String, String> fewer = new TreeMap<>(values);
        Arrays.stream(keys).map(Options::canonical).forEach(fewer::remove);
        return new Options(fewer);
    }

    /** The options that a reader needs to get back what was written with these. */
    public Map<String, String> spelling() {
        Map<String, String> kept = new TreeMap<>(values);
        kept.keySet().retainAll(SPELLING);
        return kept;
    }

    /** Returns the options that a catalog may store: none that configures a file system or can hold a credential. */
    public static Map<String, String> removeCredentials(Map<String, String> options) {
        Map<String, String> storable = new TreeMap<>(options);
        storable.keySet()
                .removeIf(key -> key.matches("(?is)fs\\..*|.*(secret|password|token|credential|access[._-]?key).*"));
        return storable;
    }

    /** Whether the user chose to keep or drop malformed rows. */
    public boolean isLenient() {
        return List.of("PERMISSIVE", "DROPMALFORMED").contains(get("mode", "").toUpperCase(Locale.ROOT));
    }

    /** Hadoop's settings for a path. Its options go on top, as they do when Spark opens the path. */
    public static Configuration hadoop(SparkSession spark, Data data) {
        Configuration configuration = spark.sessionState().newHadoopConf();
        data.options().forEach(configuration::set);
        return configuration;
    }
}
