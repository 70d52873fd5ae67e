package dev.stoker.runtime;

import dev.stoker.maven.Jar;
import java.util.List;
import java.util.Map;

/**
 * A release of Spark, as an exact list of jars.
 *
 * @param scala the full version
 * @param java the oldest Java release on which Stoker runs it
 * @param digest the SHA-256 of the jars' names and hashes, by which a lock pins it
 * @param jars in the order of their file names
 * @param needs by a jar's {@code Coordinates.key()}, the keys of its dependencies; a jar whose POM names one that the
 *     runtime lacks has no entry
 */
public record SparkRuntime(
        String id,
        String spark,
        String scala,
        String hadoop,
        int java,
        String oldestPython,
        String newestPython,
        String digest,
        List<Jar> jars,
        Map<String, List<String>> needs) {

    /** The version in the names of Scala libraries: {@code 2.12}. */
    public String scalaBinary() {
        return scala.substring(0, scala.lastIndexOf('.'));
    }

    /** The newest Java that Apache supports for this Spark. */
    public int newestJava() {
        return Math.max(java, spark.startsWith("3.") ? 17 : Release.compare(spark, "4.2.0") < 0 ? 21 : 25);
    }

    /** {@code 17}, or {@code 17-21}. */
    public String javaRange() {
        return java == newestJava() ? String.valueOf(java) : java + "-" + newestJava();
    }

    public String pythonRange() {
        return oldestPython + "-" + newestPython;
    }

    /** Coordinates with this runtime's versions in place of {@code {scala}}, {@code {spark}} and the like. */
    public String fill(String coordinates) {
        return coordinates
                .replace("{scala}", scalaBinary())
                .replace("{spark}", spark)
                .replace("{spark-line}", Release.line(spark))
                .replace("{hadoop}", hadoop);
    }

    /** The size of all its jars. */
    public long bytes() {
        long bytes = 0;
        for (Jar jar : jars) {
            bytes += jar.size();
        }
        return bytes;
    }

    @Override
    public String toString() {
        return id;
    }
}
