package dev.stoker.testing;

import dev.stoker.maven.Coordinates;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Project;
import dev.stoker.protocol.Location;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Environments;
import dev.stoker.resolve.Library;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The launcher and the engines that JUnit tests need and seldom declare, in the release of the API that they use. */
public final class JunitPlatform {
    /** For tests that have none of the platform, as those of JUnit 4 do. */
    static final String JUPITER = "5.14.5";

    static final String ENGINE = "org.junit.platform:junit-platform-engine:";

    private final Project project;
    private final Environments environments;
    private final Cache cache;

    public JunitPlatform(Project project, Environments environments, Cache cache) {
        this.project = project;
        this.environments = environments;
        this.cache = cache;
    }

    /** What {@code environment} lacks of them. */
    public List<Library> missingFrom(Environment environment, JvmTests tests) throws IOException {
        // JUnit 5.x goes with platform 1.x. From 6 on they have one number.
        String platform = platformOf(environment);
        String release = platform.replaceFirst("^1\\.", "5.");
        List<String> tools = new ArrayList<>(List.of("org.junit.platform:junit-platform-console:" + platform));
        if (tests.uses(JvmTests.Api.JUPITER)) {
            tools.add("org.junit.jupiter:junit-jupiter-engine:" + release);
        }
        if (tests.uses(JvmTests.Api.JUNIT_4)) {
            tools.add("org.junit.vintage:junit-vintage-engine:" + release);
        }
        Map<String, Library> missing = new LinkedHashMap<>();
        for (String tool : tools) {
            for (Library library : lacks(environment, tool) ? withNeeds(tool, environment) : List.<Library>of()) {
                if (lacks(environment, library.coordinates())) {
                    missing.putIfAbsent(Coordinates.parse(library.coordinates()).key(), library);
                }
            }
        }
        return List.copyOf(missing.values());
    }

    static String platformOf(Environment environment) {
        return Objects.requireNonNullElse(
                versionOf("org.junit.platform:junit-platform-commons:", environment), "1" + JUPITER.substring(1));
    }

    /** That of the first library whose coordinates start so. */
    static @Nullable String versionOf(String prefix, Environment environment) {
        for (Library library : environment.libraries()) {
            if (library.coordinates().startsWith(prefix)) {
                return Coordinates.parse(library.coordinates()).version();
            }
        }
        return null;
    }

    private static boolean lacks(Environment environment, String coordinates) {
        return versionOf(Coordinates.parse(coordinates).module() + ":", environment) == null;
    }

    /** It is resolved once, and then known from a list in the cache of each jar's coordinates and hash. */
    private List<Library> withNeeds(String tool, Environment environment) throws IOException {
        Path list = cache.root()
                .resolve("test-tools-v1")
                .resolve(Coordinates.parse(tool).fileName() + ".txt");
        List<Library> libraries = new ArrayList<>();
        boolean whole = Files.exists(list);
        for (String line : whole ? Files.readAllLines(list) : List.<String>of()) {
            String[] fields = line.split(" ", 2);
            Path jar = cache.jar(fields[1], Coordinates.parse(fields[0]).fileName());
            whole &= Files.exists(jar);
            libraries.add(new Library(fields[0], fields[1], jar, List.of(), List.of(), List.of()));
        }
        if (whole) {
            return libraries;
        }
        Dependency dependency = new Dependency(
                Coordinates.parse(tool).artifact(),
                Dependency.Type.MAVEN,
                tool,
                null,
                List.of(),
                false,
                true,
                new Location(Lock.FILE, 0));
        libraries =
                environments.alone(project, dependency, environment.runtime()).libraries();
        StringBuilder text = new StringBuilder();
        libraries.forEach(library -> text.append(library.coordinates() + " " + library.sha256() + "\n"));
        Aside.write(list, text.toString().getBytes(StandardCharsets.UTF_8));
        return libraries;
    }
}
