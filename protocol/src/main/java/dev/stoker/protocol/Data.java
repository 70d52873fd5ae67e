package dev.stoker.protocol;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An input or output of a pipeline.
 *
 * @param address a table's name; or a Hadoop URI, or a path relative to the project's root
 * @param format in lower case, when the manifest states one
 * @param schema Spark DDL, when the manifest states one
 * @param defaultMode whether {@code mode} is the default, because the manifest states none
 */
public record Data(
        String name,
        Kind kind,
        String address,
        @Nullable String format,
        Map<String, String> options,
        @Nullable String schema,
        List<String> partitionBy,
        Mode mode,
        Location location,
        boolean defaultMode)
        implements Serializable {

    /** Data whose {@code mode} is stated. */
    public Data(
            String name,
            Kind kind,
            String address,
            @Nullable String format,
            Map<String, String> options,
            @Nullable String schema,
            List<String> partitionBy,
            Mode mode,
            Location location) {
        this(name, kind, address, format, options, schema, partitionBy, mode, location, false);
    }

    public enum Kind {
        PATH,
        TABLE
    }

    /** What happens to the rows that an output already holds. */
    public enum Mode {
        REPLACE,
        REPLACE_PARTITIONS,
        APPEND
    }

    public Data at(String other) {
        return new Data(name, kind, other, format, options, schema, partitionBy, mode, location, defaultMode);
    }

    /** This data with the placeholders in its address and options filled in. */
    public Data expand(UnaryOperator<String> placeholders) {
        Map<String, String> expanded = new LinkedHashMap<>();
        options.forEach((key, value) -> expanded.put(key, placeholders.apply(value)));
        String filled = placeholders.apply(address);
        return new Data(name, kind, filled, format, expanded, schema, partitionBy, mode, location, defaultMode);
    }
}
