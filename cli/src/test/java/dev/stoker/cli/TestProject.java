package dev.stoker.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A throw-away project, driven through the real launcher. A warm driver belongs to one root, so the tests of a class
 * share one project and rewrite its files.
 */
final class TestProject implements AutoCloseable {
    static final Path CHECKOUT = Path.of(System.getProperty("stoker.checkout")).normalize();
    private static final Duration PATIENCE = Duration.ofMinutes(Long.getLong("stoker.patience", 8));

    private final Path root;
    private final Map<String, String> environment = new HashMap<>();

    TestProject(Path root) throws IOException {
        this.root = Files.createDirectories(root).toRealPath();
        // Neither the day nor the runtimes that the developer or another test has added may change what a command says.
        variable("STOKER_NOW", "2023-07-01T00:00");
        variable(
                "STOKER_DATA_DIR",
                CHECKOUT.resolve("target/data-" + UUID.randomUUID()).toString());
    }

    /** A copy of {@code examples/<name>}, without anything that running it has left. */
    static TestProject example(String name, Path root) throws IOException {
        Path example = CHECKOUT.resolve("examples").resolve(name);
        TestProject project = new TestProject(root);
        try (Stream<Path> files = Files.walk(example)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path relative = example.relativize(file);
                if (!List.of(".stoker", "out", "dist")
                        .contains(relative.getName(0).toString())) {
                    project.file(relative.toString(), Files.readAllBytes(file));
                }
            }
        }
        return project;
    }

    Path path(String relative) {
        return root.resolve(relative);
    }

    TestProject file(String relative, String text) throws IOException {
        return file(relative, text.getBytes(StandardCharsets.UTF_8));
    }

    TestProject file(String relative, byte[] bytes) throws IOException {
        Files.createDirectories(path(relative).getParent());
        Files.write(path(relative), bytes);
        return this;
    }

    String read(String relative) throws IOException {
        return Files.readString(path(relative));
    }

    /** Writes a manifest: a {@code [project]} table on its first three lines, then {@code rest}. */
    TestProject manifest(String runtime, String rest) throws IOException {
        return file("stoker.toml", "[project]\nname = \"test\"\nruntime = \"" + runtime + "\"\n" + rest);
    }

    /** Sets an environment variable for later commands; null unsets it. */
    TestProject variable(String name, String value) {
        environment.put(name, value);
        return this;
    }

    Outcome stoker(String... arguments) throws IOException, InterruptedException {
        return start(arguments).finish();
    }

    Started start(String... arguments) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(CHECKOUT.resolve("stoker").toString()));
        command.addAll(List.of(arguments));
        return startProgram(command);
    }

    /** Starts any program in the project's root. */
    Started startProgram(List<String> command) throws IOException {
        Path out = Files.createTempFile("stoker-test", ".out");
        Path err = Files.createTempFile("stoker-test", ".err");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(root.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        environment.forEach((name, value) -> builder.environment().compute(name, (key, old) -> value));
        return new Started(builder.start(), out, err);
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
        while (!condition.call()) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError("waited in vain for " + what);
            }
            Thread.sleep(50);
        }
    }

    /** Stops this project's warm drivers. */
    @Override
    public void close() throws IOException {
        try {
            stoker("driver", "stop");
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** A command that is still running. */
    record Started(Process process, Path out, Path err) {
        Started awaitOutput(String text) throws Exception {
            await(text, () -> !process.isAlive() || Files.readString(out).contains(text));
            return this;
        }

        Outcome finish() throws IOException, InterruptedException {
            process.getOutputStream().close();
            if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                process.destroyForcibly();
                throw new AssertionError("the command did not end:\n" + Files.readString(err));
            }
            Outcome outcome = new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
            Files.delete(out);
            Files.delete(err);
            return outcome;
        }
    }
}
