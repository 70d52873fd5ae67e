package dev.stoker.project;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The ways in which Spark's releases changed a result, each with the setting that takes the change back. */
public final class Legacy {
    /** The manifest's key, and the file in the location of each setting that it supplies. */
    public static final String KEY = "behave-like";

    private Legacy() {}

    /**
     * One change.
     *
     * @param since a minor release
     * @param hazardous whether the setting restores a bug or changes more than it restores, so that only the user may
     *     apply it
     * @param note what Spark does since
     */
    public record Change(String since, boolean hazardous, String key, String value, String note) {}

    /** Those after one version of Spark and up to another, oldest first. Within a release the commonest come first. */
    public static List<Change> between(String fromSpark, String toSpark) {
        List<Change> changes = new ArrayList<>();
        try (InputStream in = Objects.requireNonNull(Legacy.class.getResourceAsStream("legacy.tsv"))) {
            for (String line : new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\r?\n")) {
                String[] fields = line.split("\t");
                if (minor(fields[0]) > minor(fromSpark) && minor(fields[0]) <= minor(toSpark)) {
                    changes.add(new Change(fields[0], fields[1].equals("hazard"), fields[2], fields[3], fields[4]));
                }
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        return changes;
    }

    /** The settings that take back either the safe or the hazardous ones among those. */
    public static Map<String, String> settings(String fromSpark, String toSpark, boolean hazardous) {
        Map<String, String> settings = new LinkedHashMap<>();
        for (Change change : between(fromSpark, toSpark)) {
            if (change.hazardous() == hazardous) {
                // A default that changed twice gets the value that `fromSpark` had.
                settings.putIfAbsent(change.key(), change.value());
            }
        }
        return settings;
    }

    /** The name under which the lock has a pipeline's settings. */
    public static String nameOf(String behaveLike, String runtime) {
        return behaveLike + " on " + runtime;
    }

    private static int minor(String version) {
        String[] numbers = version.split("\\D", 3);
        return Integer.parseInt(numbers[0]) * 1000 + Integer.parseInt(numbers[1]);
    }
}
