package dev.stoker.linkage;

import dev.stoker.maven.Coordinates;
import dev.stoker.runtime.SparkRuntime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Guesses which other coordinates might end a refusal. Only a check can tell. */
public final class Candidates {

    private static final Pattern SPARK = Pattern.compile("(?<=[-_]|spark)[2-4]\\.\\d(?=[-_]|$)");
    /** Connectors that went on under a new name, which their POMs do not tell. */
    private static final Map<String, String> SUCCESSORS = Map.of("delta-core_", "delta-spark_");

    private Candidates() {}

    /** The stable versions of a library, the newest first. */
    public interface Listing {
        List<String> of(Coordinates library) throws IOException;
    }

    /** The most promising first. */
    public static List<Coordinates> of(Coordinates current, Refusal refusal, SparkRuntime runtime, Listing listing)
            throws IOException {
        if (refusal.diagnostic().code() == LinkError.MISSING_CLASS) {
            return List.of();
        }
        String spark = series(runtime.spark(), 2);
        String fitted = Flaws.SCALA_SUFFIX.matcher(current.artifact()).replaceFirst("_" + runtime.scalaBinary());
        Set<String> names = new LinkedHashSet<>();
        if (refusal.diagnostic().code() != LinkError.CLASS_VERSION) {
            SUCCESSORS.forEach((old, now) -> names.add(fitted.replace(old, now)));
            names.remove(fitted);
            names.add(SPARK.matcher(fitted).replaceFirst(spark));
        }
        names.add(fitted);
        Set<Coordinates> candidates = new LinkedHashSet<>();
        for (String name : names) {
            Coordinates library = new Coordinates(current.group(), name, current.version(), current.classifier());
            for (String version : versions(library, listing.of(library), refusal, runtime)) {
                candidates.add(library.withVersion(version));
            }
        }
        candidates.remove(current);
        return List.copyOf(candidates);
    }

    /** As in {@code runtime-3.5_2.12}, {@code spark3.5-bundle}, {@code 2.0.7-spark-3.5} and {@code excel_2.12-3.5.0_0.20}. */
    static boolean namesSpark(String jarName, SparkRuntime runtime) {
        String spark = Pattern.quote(series(runtime.spark(), 2));
        return jarName.matches("(?i).*(spark[-_]?" + spark + "\\D|[-_]" + spark + "(\\.\\d+)?_).*");
    }

    private static List<String> versions(
            Coordinates library, List<String> published, Refusal refusal, SparkRuntime runtime) {
        if (library.group().equals("org.apache.spark")) {
            return List.of(runtime.spark());
        }
        String spark = series(runtime.spark(), 2);
        List<String> versions = new ArrayList<>();
        if (!refusal.version().isEmpty()) {
            versions.add(refusal.version());
        }
        published.stream()
                .filter(version -> version.matches("(?i)(.*spark[-_]?" + spark + "\\b.*|" + spark + "\\.\\d+_.*)"))
                .findFirst()
                .ifPresent(versions::add);
        if (published.isEmpty() || published.contains(library.version())) {
            versions.add(library.version());
        }
        if (refusal.diagnostic().code() == LinkError.CLASS_VERSION) {
            // A library raises the Java that it needs in a major release, or at least in a minor one.
            List<String> older = published.subList(published.indexOf(library.version()) + 1, published.size());
            newestOfEach(older, 1, library.version()).stream().limit(2).forEach(versions::add);
            versions.addAll(newestOfEach(older, 2, library.version()));
        } else {
            String own = series(library.version(), 2);
            published.stream()
                    .filter(version -> series(version, 2).equals(own))
                    .limit(1)
                    .forEach(versions::add);
            versions.addAll(newestOfEach(published, 2, ""));
        }
        return versions;
    }

    /** The newest version of each series but that of {@code except}. */
    private static List<String> newestOfEach(List<String> versions, int parts, String except) {
        Set<String> seen = new HashSet<>(Set.of(series(except, parts)));
        return versions.stream()
                .filter(version -> seen.add(series(version, parts)))
                .toList();
    }

    private static String series(String version, int parts) {
        List<String> numbers = List.of(version.split("[-._]"));
        return String.join(".", numbers.subList(0, Math.min(parts, numbers.size())));
    }
}
