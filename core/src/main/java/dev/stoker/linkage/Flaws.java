package dev.stoker.linkage;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.project.Lock;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import dev.stoker.runtime.SparkRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/** Finds the libraries that are built for another Java or Scala, or for another release of a library. */
final class Flaws {
    static final Pattern SCALA_SUFFIX = Pattern.compile("_(2\\.1\\d|3)$");
    private static final int SAMPLED_CLASSES = 5;

    /** Libraries that, when they start, reject any other minor release of a second one. No reference shows this. */
    private static final Map<String, String> IN_STEP =
            Map.of("com.fasterxml.jackson.module:jackson-module-scala", "com.fasterxml.jackson.core:jackson-databind");

    private Flaws() {}

    /** {@code kept} has the groups for which the library uses the runtime's copy. */
    static @Nullable Flaw of(
            Library library, Environment environment, Jars libraries, Set<String> kept, int sparksJava) {
        SparkRuntime runtime = environment.runtime();
        int java = javaOf(library, libraries);
        if (java > sparksJava) {
            return new Flaw(library.coordinates(), LinkError.CLASS_VERSION, needsJava(java, sparksJava), "");
        } else if (library.coordinates().startsWith(Lock.LOCAL)) {
            return null;
        }
        Coordinates coordinates = Coordinates.parse(library.coordinates());
        Matcher suffix = SCALA_SUFFIX.matcher(coordinates.module());
        String scala = suffix.find() ? suffix.group(1) : scalaOf(library, runtime);
        if (!runsOn(scala, runtime.scalaBinary())) {
            String fact = "is built for Scala " + scala + ", and runtime " + runtime.id() + " runs Scala "
                    + runtime.scalaBinary();
            return new Flaw(library.coordinates(), LinkError.SCALA_VERSION, fact, "");
        }
        String partner = IN_STEP.get(suffix.replaceFirst(""));
        Coordinates seen = partner == null ? null : seen(partner, environment, kept);
        if (seen != null && !minorOf(seen.version()).equals(minorOf(coordinates.version()))) {
            String fact = "accepts only " + seen.artifact() + " " + minorOf(coordinates.version())
                    + ".x when it starts, and gets `" + seen + "`";
            return new Flaw(library.coordinates(), LinkError.VERSION_MISMATCH, fact, seen.version());
        }
        return null;
    }

    static String needsJava(int java, int sparksJava) {
        return "is compiled for Java " + java + ", and Spark runs on Java " + sparksJava;
    }

    /** For a library whose name does not say. */
    private static String scalaOf(Library library, SparkRuntime runtime) {
        for (Lock.Provided provided : library.provided()) {
            if (provided.asked().startsWith("org.scala-lang:scala-library:2.")) {
                return minorOf(Coordinates.parse(provided.asked()).version());
            }
        }
        return runtime.scalaBinary();
    }

    private static boolean runsOn(String built, String running) {
        return built.equals(running) || (built.equals("3") && running.equals("2.13"));
    }

    /** The oldest among a few of its classes: a jar may well have some for a newer Java, which it loads with care. */
    private static int javaOf(Library library, Jars libraries) {
        return libraries.open(library.file()).stream()
                .map(ZipEntry::getName)
                .filter(name -> !name.startsWith("META-INF/") && Names.classOf(name) != null)
                .limit(SAMPLED_CLASSES)
                .map(name -> Pool.of(libraries.read(library.file(), name)))
                .mapToInt(pool -> pool == null ? 0 : pool.java())
                .min()
                .orElse(0);
    }

    private static @Nullable Coordinates seen(String module, Environment environment, Set<String> kept) {
        List<String> candidates = new ArrayList<>();
        if (!kept.contains(module)) {
            environment.libraries().forEach(library -> candidates.add(library.coordinates()));
        }
        for (Jar jar : environment.runtime().jars()) {
            candidates.add(jar.coordinates().toString());
        }
        return candidates.stream()
                .filter(name -> name.startsWith(module + ':'))
                .map(Coordinates::parse)
                .findFirst()
                .orElse(null);
    }

    private static String minorOf(String version) {
        String[] parts = version.split("[.-]");
        return parts.length < 2 ? version : parts[0] + '.' + parts[1];
    }
}
