package dev.stoker.resolve;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.maven.MavenError;
import dev.stoker.maven.PackagePom;
import dev.stoker.maven.Platform;
import dev.stoker.maven.Pom;
import dev.stoker.maven.Poms;
import dev.stoker.maven.Releases;
import dev.stoker.maven.Repositories;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.StokerException;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Cache;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Finds the newest stable version of a library that was built for a runtime's Spark, Scala and Java. */
public final class Newest {
    private static final int MOST_CANDIDATES = 40;
    private static final int CLASS_VERSION_OF_JAVA_0 = 44;
    private static final Pattern SERIES = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");
    /** As in {@code 3.5.1_0.20.4} and {@code 2.0.7-spark-3.5}. */
    private static final Pattern SPARK_IN_VERSION = Pattern.compile("^([2-9]\\.\\d)\\.\\d+_|spark[-_]?([2-9]\\.\\d)");

    private final Cache cache;
    private final Repositories repositories;
    private final Poms poms;

    /** Decides on a version that was built for an older Spark than the runtime's, which may or may not link. */
    public interface Trial {
        boolean links(String source, SparkRuntime runtime) throws IOException;
    }

    public Newest(Cache cache, Repositories repositories) {
        this.cache = cache;
        this.repositories = repositories;
        this.poms = new Poms(repositories);
    }

    /**
     * The newest version that fits all the runtimes, or null.
     *
     * @param library may hold placeholders; its version, unless empty, is the one to beat
     * @param only the id of the one repository to ask, or null for all
     */
    public @Nullable String of(Coordinates library, @Nullable String only, List<SparkRuntime> runtimes, Trial trial)
            throws IOException {
        Coordinates first = Coordinates.parse(runtimes.get(0).fill(library.toString()));
        List<String> candidates = candidates(Releases.of(first, repositories, only), library.version());
        Set<String> failedSeries = new HashSet<>();
        int tried = 0;
        for (String version : candidates) {
            if (failedSeries.contains(seriesOf(version))) {
                continue;
            } else if (++tried > MOST_CANDIDATES) {
                break;
            }
            boolean fits = true;
            for (SparkRuntime runtime : runtimes) {
                fits = fits && fits(library.withVersion(version).toString(), only, runtime, trial);
            }
            if (fits) {
                return version;
            }
            // A library changes the Spark or Java that it needs in a minor release at the least.
            failedSeries.add(seriesOf(version));
        }
        return null;
    }

    /** Keeps to the flavour of the present version, as {@code -jre} and {@code -android} are. */
    private static List<String> candidates(List<String> published, String present) {
        List<String> newer = new ArrayList<>();
        for (String version : published) {
            if (present.isEmpty() || Releases.compare(version, present) > 0) {
                newer.add(version);
            }
        }
        String flavour = flavourOf(present);
        boolean isKept = published.stream()
                .anyMatch(version ->
                        !version.equals(present) && flavourOf(version).equals(flavour));
        boolean modern = newer.stream().anyMatch(version -> !version.matches("\\d{8}.*"));
        // Some libraries were once numbered by date, which sorts above every later number.
        boolean dated = present.matches("\\d{8}.*") || (present.isEmpty() && !modern);
        newer.removeIf(version -> (!dated && version.matches("\\d{8}.*"))
                || (!present.isEmpty()
                        && !flavour.isEmpty()
                        && isKept
                        && !flavourOf(version).equals(flavour)));
        return newer;
    }

    private static String flavourOf(String version) {
        return version.replaceAll("[\\d.]", "");
    }

    private static String seriesOf(String version) {
        Matcher series = SERIES.matcher(version);
        return series.lookingAt() ? series.group() + sparkIn(version) : version;
    }

    private static @Nullable String sparkIn(String version) {
        Matcher spark = SPARK_IN_VERSION.matcher(version);
        return !spark.find() ? null : spark.group(1) != null ? spark.group(1) : spark.group(2);
    }

    private boolean fits(String source, @Nullable String only, SparkRuntime runtime, Trial trial) throws IOException {
        Coordinates coordinates = Coordinates.parse(runtime.fill(source));
        try {
            Pom pom = poms.read(coordinates, Platform.current(), only);
            if (pom == null || !PackagePom.suits(pom, runtime.scalaBinary())) {
                return false;
            }
            String named = sparkIn(coordinates.version());
            int age = ageOf(named != null ? named : pom.spark(), runtime);
            return age >= 0 && suitsJava(coordinates, only, runtime) && (age == 0 || trial.links(source, runtime));
        } catch (StokerException unusable) {
            if (unusable.status() == ExitStatus.OUTSIDE
                    && unusable.diagnostics().get(0).code() != MavenError.INVALID_POM) {
                throw unusable;
            }
            return false;
        }
    }

    /** Zero for the runtime's own minor release of Spark, or for no Spark; less for a newer one. */
    private static int ageOf(@Nullable String spark, SparkRuntime runtime) {
        Matcher built = SERIES.matcher(spark == null ? "" : spark);
        Matcher own = SERIES.matcher(runtime.spark());
        return built.find() && own.find() ? Releases.compare(own.group(), built.group()) : 0;
    }

    private boolean suitsJava(Coordinates coordinates, @Nullable String only, SparkRuntime runtime) throws IOException {
        Jar jar = repositories.discover(coordinates, only, bytes -> {});
        if (jar == null) {
            return coordinates.classifier().isEmpty();
        }
        try (ZipFile zip =
                new ZipFile(cache.usableJar(jar.sha256(), jar.fileName()).toFile())) {
            List<? extends ZipEntry> classes = zip.stream()
                    .filter(entry -> entry.getName().endsWith(".class")
                            && !entry.getName().startsWith("META-INF/")
                            && !entry.getName().endsWith("-info.class"))
                    .toList();
            if (classes.isEmpty()) {
                return true;
            }
            // One from the middle speaks for the jar: the odd class for a newer Java is loaded only there.
            try (DataInputStream in = new DataInputStream(zip.getInputStream(classes.get(classes.size() / 2)))) {
                in.skipNBytes(6);
                return in.readUnsignedShort() - CLASS_VERSION_OF_JAVA_0 <= runtime.java();
            }
        }
    }
}
