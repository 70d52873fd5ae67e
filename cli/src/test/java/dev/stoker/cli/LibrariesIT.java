package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Programs that really use popular libraries, from {@code resources/libraries}. Comments at the top of each say what it
 * needs, and what it prints or which error refuses it. A line may be for one major version of Spark alone.
 */
@Tag("full")
class LibrariesIT {
    private static final Path PROGRAMS = TestProject.CHECKOUT.resolve("cli/src/test/resources/libraries");

    static Stream<Arguments> programs() throws IOException {
        try (Stream<Path> files = Files.list(PROGRAMS)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList().stream()
                    .flatMap(name -> Stream.of(Arguments.of(name, "3.5.5"), Arguments.of(name, "4.1.4")));
        }
    }

    private static List<String> said(String program, String what, String runtime) {
        return program.lines()
                .filter(line -> line.startsWith("// " + what + ": ")
                        || line.startsWith("// " + what + " on " + runtime.charAt(0) + ": "))
                .map(line -> line.substring(line.indexOf(": ") + 2))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("programs")
    void worksOrIsRefusedBeforeItRuns(String name, String runtime, @TempDir Path folder) throws Exception {
        String program = Files.readString(PROGRAMS.resolve(name));
        StringBuilder manifest = new StringBuilder(Programs.PIPELINE + "[dependencies]\n");
        for (String coordinates : said(program, "needs", runtime)) {
            manifest.append("library%d = { maven = \"%s\" }\n".formatted(manifest.length(), coordinates));
        }
        try (TestProject project = new TestProject(folder)) {
            project.manifest(runtime, manifest.toString()).file("pipelines/job/src/main/java/Use.java", program);
            Programs.write(
                    project, "say(Use.run(spark(), new java.io.File(\"out\").getAbsolutePath())); System.exit(0);");
            Files.createDirectory(project.path("out"));
            Outcome outcome = project.stoker("run", "--cold");
            List<String> refusal = said(program, "refused", runtime);
            if (refusal.isEmpty()) {
                assertThat(outcome.succeeds().out().lines())
                        .endsWith(said(program, "prints", runtime).get(0));
            } else {
                outcome.exitsWith(1).says(refusal.toArray(String[]::new));
                assertThat(outcome.err()).doesNotContain("Running");
            }
        }
    }
}
