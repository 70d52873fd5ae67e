package dev.stoker.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JdkTest {
    @TempDir
    Path home;

    @Test
    void aRuntimeGetsTheNamedJdkIfItRunsOnThat() throws IOException {
        Path named = install("named", "25.0.1", "java", "javac");
        Path managed = install(".sdkman/candidates/java/17-tem", "17.0.9", "java", "javac");
        Map<String, String> variables = Map.of("JAVA_HOME", named.toString(), "HOME", home.toString());
        assertThat(Jdk.forRuntime(Catalog.builtIn().get("3.5.5", null), variables)
                        .home())
                .isEqualTo(managed);
        assertThat(Jdk.forRuntime(Catalog.builtIn().get("4.3.0", null), variables)
                        .home())
                .isEqualTo(named);
    }

    @Test
    void otherwiseItGetsTheOldestThatItRunsOn() throws IOException {
        List<Path> homes = List.of(
                install("newest", "25", "java", "javac"),
                install("newer", "21.0.4", "java", "javac"),
                install("old", "11.0.2", "java", "javac"));
        assertThat(Jdk.among(homes, Catalog.builtIn().get("4.3.0", null)).feature())
                .isEqualTo(21);
    }

    @Test
    void anAbsentJdkIsExplainedByThoseThatAreThere() throws IOException {
        List<Path> homes = List.of(
                install("old", "1.8.0_402", "java", "javac"),
                install("bare", "17.0.9", "java"),
                install("new", "21", "java", "javac"));
        assertThatThrownBy(() -> Jdk.among(homes, Catalog.builtIn().get("3.5.5", null)))
                .hasMessageContainingAll("needs JDK 17", "is Java 8", "Java 17, with no compiler", "is Java 21");
    }

    private Path install(String name, String version, String... programs) throws IOException {
        Path bin = Files.createDirectories(home.resolve(name).resolve("bin"));
        for (String program : programs) {
            assertThat(Files.createFile(bin.resolve(program)).toFile().setExecutable(true))
                    .isTrue();
        }
        Files.writeString(bin.resolveSibling("release"), "JAVA_VERSION=\"" + version + "\"\n");
        return home.resolve(name).toRealPath();
    }
}
