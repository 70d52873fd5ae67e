package dev.stoker.runtime;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.store.Sha256;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A runtime as text: lines of a name and a value, then a line for each jar. A jar's line has its coordinates, size,
 * SHA-256 and dependencies, or {@code ?} where the runtime lacks one of those.
 */
final class Listing {
    private static final String FORMAT = "1";

    private Listing() {}

    static SparkRuntime read(String text) {
        Map<String, String> facts = new HashMap<>();
        List<Jar> jars = new ArrayList<>();
        Map<String, List<String>> needs = new LinkedHashMap<>();
        for (String line : text.replace("\r", "").split("\n")) {
            List<String> words = List.of(line.split(" "));
            if (words.size() == 2) {
                facts.put(words.get(0), words.get(1));
                continue;
            }
            Jar jar = new Jar(Coordinates.parse(words.get(0)), Long.parseLong(words.get(1)), words.get(2));
            jars.add(jar);
            if (!line.endsWith("?")) {
                needs.put(jar.coordinates().key(), words.subList(3, words.size()));
            }
        }
        return new SparkRuntime(
                fact(facts, "id"),
                fact(facts, "spark"),
                fact(facts, "scala"),
                fact(facts, "hadoop"),
                Integer.parseInt(fact(facts, "java")),
                fact(facts, "oldest-python"),
                fact(facts, "newest-python"),
                fact(facts, "digest"),
                List.copyOf(jars),
                Collections.unmodifiableMap(needs));
    }

    /** Reads no further than the facts. A listing in another format is refused. */
    static Release release(BufferedReader lines) throws IOException {
        Map<String, String> facts = new HashMap<>();
        for (String line = lines.readLine(); line != null && line.indexOf(':') < 0; line = lines.readLine()) {
            String[] words = line.split(" ");
            facts.put(words[0], words[1]);
        }
        if (!FORMAT.equals(facts.get("format")) || !Release.isVersion(fact(facts, "spark"))) {
            throw new IOException("not a listing in format " + FORMAT);
        }
        boolean copied = fact(facts, "origin").equals(Release.Origin.SPARK_HOME.id());
        return new Release(
                fact(facts, "id"),
                fact(facts, "spark"),
                date(fact(facts, "released")),
                copied ? Release.Origin.SPARK_HOME : Release.Origin.REPOSITORY);
    }

    /** {@code LocalDate.parse} would build the JDK's formatters in every command. */
    static LocalDate date(String text) {
        String[] parts = text.split("-");
        return LocalDate.of(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
    }

    private static String fact(Map<String, String> facts, String name) {
        return Objects.requireNonNull(facts.get(name), name);
    }

    /** For a built-in runtime, whose date is in the index. */
    static String write(SparkRuntime runtime) {
        return write(runtime, List.of());
    }

    static String write(SparkRuntime runtime, Release release) {
        return write(
                runtime,
                List.of(
                        "released " + release.date(),
                        "origin " + release.origin().id()));
    }

    private static String write(SparkRuntime runtime, List<String> moreFacts) {
        List<String> lines = new ArrayList<>(List.of(
                "format " + FORMAT,
                "id " + runtime.id(),
                "spark " + runtime.spark(),
                "scala " + runtime.scala(),
                "hadoop " + runtime.hadoop(),
                "java " + runtime.java(),
                "oldest-python " + runtime.oldestPython(),
                "newest-python " + runtime.newestPython(),
                "digest " + runtime.digest()));
        lines.addAll(moreFacts);
        for (Jar jar : runtime.jars()) {
            List<String> needs = runtime.needs().getOrDefault(jar.coordinates().key(), List.of("?"));
            lines.add((jar.coordinates() + " " + jar.size() + " " + jar.sha256() + " " + String.join(" ", needs))
                    .strip());
        }
        return String.join("\n", lines) + "\n";
    }

    static String digest(List<Jar> jars) {
        StringBuilder text = new StringBuilder();
        jars.forEach(jar ->
                text.append(jar.sha256()).append("  ").append(jar.fileName()).append('\n'));
        return Sha256.of(text.toString());
    }
}
