package dev.stoker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each page's shell examples in order, beside a copy of {@code examples} and the projects that they name. */
@Tag("full")
class DocsIT {
    /** These need a clone, a server, a cluster or cron. The tests of those features run their like. */
    private static final Pattern NEEDS_MORE = Pattern.compile("\\./|mvn |curl |spark-submit |#!");

    static Stream<Path> pages() throws IOException {
        return DocsTest.pages(TestProject.CHECKOUT).stream()
                .filter(page -> !script(page).isEmpty());
    }

    private static String script(Path page) {
        return Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(contentOf(page.toFile(), UTF_8))
                .results()
                .map(block -> block.group(1))
                .filter(block -> !NEEDS_MORE.matcher(block).lookingAt())
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void theExamplesWorkAsWritten(Path page, @TempDir Path folder) throws Exception {
        for (String example : TestProject.CHECKOUT.resolve("examples").toFile().list()) {
            TestProject.example(example, folder.resolve("examples").resolve(example));
        }
        ProphecyIT.sample(folder.resolve("my-prophecy-project"), "");
        new TestProject(folder)
                .file("my-spark-project/requirements.txt", "pyspark==3.5.5\n")
                .file(
                        "my-spark-project/job.py",
                        "from pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\nspark.range(3).show()\n")
                .variable("STOKER_NOW", "2027-01-02T00:00")
                .variable("PATH", TestProject.CHECKOUT + File.pathSeparator + System.getenv("PATH"))
                .startProgram(List.of("sh", "-ec", "trap 'stoker driver stop || true' EXIT\n" + script(page)))
                .finish()
                .succeeds();
    }
}
