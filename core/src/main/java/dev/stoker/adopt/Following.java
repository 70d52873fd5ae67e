package dev.stoker.adopt;

import dev.stoker.maven.Coordinates;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes coordinates so that they follow the runtime, where they followed Spark's or Scala's version. */
final class Following {
    private static final Pattern SCALA = Pattern.compile("_(2\\.1\\d)(?=[:-]|\\.jar|$)");
    private static final Pattern SPARK = Pattern.compile(
            "(?:org\\.apache\\.spark:spark-[^:]+:"
                    + "|org\\.apache\\.iceberg:iceberg-spark-runtime-|org\\.apache\\.hudi:hudi-spark)(\\d+\\.\\d+(?:\\.\\d+)?)");

    private Following() {}

    /** The Scala suffix in coordinates or in a jar's name; empty if there is none. */
    static String scalaOf(String text) {
        Matcher suffix = SCALA.matcher(text);
        return suffix.find() ? suffix.group(1) : "";
    }

    static boolean isSpark(Coordinates library) {
        return library.group().equals("org.apache.spark") && library.artifact().matches("spark-.*_2\\.1\\d");
    }

    /** The version or the line of Spark that these coordinates are made for; empty if they do not say. */
    static String sparkOf(String coordinates) {
        Matcher version = SPARK.matcher(coordinates);
        if (version.lookingAt()) {
            return version.group(1);
        }
        return coordinates.matches("io\\.delta:delta-core_.*:2\\.4\\..*") ? "3.4" : "";
    }

    static String coordinates(Coordinates library) {
        String version = library.version();
        if (isSpark(library)) {
            version = "{spark}";
        } else if (library.group().equals("org.apache.hadoop")
                && library.artifact().matches("hadoop-(aws|azure|azure-datalake|aliyun|cloud-storage)")) {
            // These work only with the very release of Hadoop that Spark ships.
            version = "{hadoop}";
        } else if (library.module().startsWith("io.prophecy:prophecy-libs_")) {
            version = version.replaceFirst("^\\d+\\.\\d+\\.0-", "{spark-line}.0-");
        }
        return new Coordinates(library.group(), scala(library.artifact()), version, library.classifier()).toString();
    }

    static List<String> exclusions(List<String> exclusions) {
        return exclusions.stream().map(Following::scala).distinct().toList();
    }

    private static String scala(String artifact) {
        return artifact.replaceFirst("_2\\.1\\d$", "_{scala}");
    }
}
