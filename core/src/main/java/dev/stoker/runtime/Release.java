package dev.stoker.runtime;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.Locale;

/**
 * What is known of a runtime without reading its list of jars. Releases are ordered by Spark version, and Apache's own
 * comes after a vendor's of the same version.
 *
 * @param spark three numbers, without a vendor's suffix
 * @param date the day on which its jars were built
 */
public record Release(String id, String spark, LocalDate date, Origin origin) implements Comparable<Release> {
    /** Where a runtime came from. */
    public enum Origin {
        BUILT_IN,
        /** Generated from Apache's release in a Maven repository. */
        REPOSITORY,
        /** Copied from a vendor's or a company's distribution. */
        SPARK_HOME;

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public boolean isApache() {
        return origin != Origin.SPARK_HOME;
    }

    public boolean isNewerThan(String version) {
        return compare(spark, version) > 0;
    }

    /** Whether this is how Apache numbers a stable release. */
    public static boolean isVersion(String text) {
        return text.matches("(0|[1-9]\\d{0,3})(\\.(0|[1-9]\\d{0,3})){2}");
    }

    /** The minor release: {@code 3.5}. */
    public static String line(String version) {
        return version.substring(0, version.lastIndexOf('.'));
    }

    /** Of two versions that have only numbers. */
    public static int compare(String version, String other) {
        return Arrays.compare(numbers(version), numbers(other));
    }

    private static int[] numbers(String version) {
        String[] parts = version.split("\\.", -1);
        int[] numbers = new int[parts.length];
        for (int index = 0; index < parts.length; index++) {
            numbers[index] = Integer.parseInt(parts[index]);
        }
        return numbers;
    }

    @Override
    public int compareTo(Release other) {
        int order = compare(spark, other.spark);
        order = order != 0 ? order : Boolean.compare(isApache(), other.isApache());
        return order != 0 ? order : id.compareTo(other.id);
    }
}
