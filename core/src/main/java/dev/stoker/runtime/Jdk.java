package dev.stoker.runtime;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A Java installation on this machine.
 *
 * @param feature its release: 17
 * @param version all of it: {@code 17.0.15}
 */
public record Jdk(Path home, int feature, String version) {
    private static final Jdk OWN = new Jdk(
            Path.of(System.getProperty("java.home")), Runtime.version().feature(), System.getProperty("java.version"));

    private static final String HOME = "JAVA_HOME";

    /** A command asks several times for each pipeline. */
    private static final Map<String, Jdk> CHOSEN = new ConcurrentHashMap<>();

    private static final List<String> SYSTEM_FOLDERS = List.of(
            "/usr/lib/jvm",
            "/usr/lib64/jvm",
            "/usr/java",
            "/opt/java",
            "/Library/Java/JavaVirtualMachines",
            "/opt/homebrew/opt",
            "/usr/local/opt");

    private static final List<String> USER_FOLDERS = List.of(
            ".sdkman/candidates/java",
            ".jdks",
            ".gradle/jdks",
            ".asdf/installs/java",
            ".local/share/mise/installs/java",
            "Library/Java/JavaVirtualMachines");

    /** Where the home is in an installation's folder: macOS bundles and Homebrew put it deeper. */
    private static final List<String> INSIDE = List.of("", "Contents/Home", "libexec/openjdk.jdk/Contents/Home");

    /** The one that runs this process. */
    public static Jdk own() {
        return OWN;
    }

    /** That of {@code JAVA_HOME} if the runtime runs on it. Otherwise the oldest that it runs on. */
    public static Jdk forRuntime(SparkRuntime runtime, Map<String, String> variables) {
        String named = variables.getOrDefault(HOME, "");
        String question = runtime.javaRange() + " " + named;
        Jdk jdk = CHOSEN.get(question);
        if (jdk == null || !jdk.compiles()) {
            jdk = named.isEmpty() ? null : at(Path.of(named));
            if (jdk == null || !jdk.fits(runtime) || !jdk.compiles()) {
                jdk = among(homes(variables), runtime);
            }
            CHOSEN.put(question, jdk);
        }
        return jdk;
    }

    public String java() {
        return home.resolve("bin/java").toString();
    }

    @Override
    public String toString() {
        return home + " " + version;
    }

    private boolean fits(SparkRuntime runtime) {
        return feature >= runtime.java() && feature <= runtime.newestJava();
    }

    private boolean compiles() {
        return Files.isExecutable(home.resolve("bin/javac"));
    }

    /** The first of the oldest that fit. */
    static Jdk among(List<Path> homes, SparkRuntime runtime) {
        Set<String> passedOver = new LinkedHashSet<>();
        Jdk oldest = null;
        for (Path home : homes) {
            Jdk jdk = at(home);
            if (jdk == null) {
                continue;
            }
            if (!jdk.fits(runtime) || !jdk.compiles()) {
                passedOver.add(jdk.home + " is Java " + jdk.feature + (jdk.compiles() ? "" : ", with no compiler"));
            } else if (jdk.feature == runtime.java()) {
                return jdk;
            } else if (oldest == null || jdk.feature < oldest.feature) {
                oldest = jdk;
            }
        }
        if (oldest != null) {
            return oldest;
        }
        throw new Diagnostic(
                        RuntimeError.NO_JDK,
                        "runtime " + runtime.id() + " needs JDK " + runtime.javaRange() + ", and none was found",
                        null,
                        List.copyOf(passedOver),
                        "install JDK " + runtime.java()
                                + " with your package manager or SDKMAN, or set JAVA_HOME to the one that you have")
                .exception();
    }

    static List<Path> homes(Map<String, String> variables) {
        List<Path> homes = new ArrayList<>();
        // Hosted CI names its JDKs JAVA_HOME_17_X64 and the like.
        for (Map.Entry<String, String> variable : new TreeMap<>(variables).entrySet()) {
            if (variable.getKey().startsWith(HOME) && !variable.getValue().isEmpty()) {
                homes.add(Path.of(variable.getValue()));
            }
        }
        Path onPath = Cache.onPath("java", variables);
        try {
            homes.addAll(
                    onPath == null ? List.of() : List.of(onPath.toRealPath().resolveSibling("..")));
        } catch (IOException gone) {
            // Then it is no candidate.
        }
        List<Path> folders = new ArrayList<>();
        if (variables.containsKey("SDKMAN_DIR")) {
            folders.add(Path.of(variables.get("SDKMAN_DIR"), "candidates/java"));
        }
        for (String folder : USER_FOLDERS) {
            folders.add(Path.of(variables.getOrDefault("HOME", System.getProperty("user.home")), folder));
        }
        for (String folder : SYSTEM_FOLDERS) {
            folders.add(Path.of(folder));
        }
        for (Path folder : folders) {
            String[] names = folder.toFile().list();
            if (names != null) {
                Arrays.sort(names);
                for (String name : names) {
                    for (String inside : INSIDE) {
                        homes.add(folder.resolve(name).resolve(inside));
                    }
                }
            }
        }
        homes.add(OWN.home);
        return homes;
    }

    private static @Nullable Jdk at(Path home) {
        if (!Files.isExecutable(home.resolve("bin/java"))) {
            return null;
        }
        try (InputStream in = Files.newInputStream(home.resolve("release"))) {
            Properties facts = new Properties();
            facts.load(in);
            String version = facts.getProperty("JAVA_VERSION", "").replace("\"", "");
            int feature = Integer.parseInt(version.replaceFirst("^1\\.", "").split("\\D", -1)[0]);
            return new Jdk(home.toRealPath(), feature, version);
        } catch (IOException | IllegalArgumentException notJava) {
            return null;
        }
    }
}
