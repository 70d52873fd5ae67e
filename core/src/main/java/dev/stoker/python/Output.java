package dev.stoker.python;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** How a tool ended, and what it printed on both its streams. */
record Output(int status, String text) {
    private static final int MOST_LINES = 30;

    /** Runs a command to its end, with exactly these variables and no input. */
    static Output of(List<String> command, Path directory, Map<String, String> variables) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(variables);
        Process process = builder.start();
        process.getOutputStream().close();
        try (InputStream printed = process.getInputStream()) {
            String text = new String(printed.readAllBytes(), StandardCharsets.UTF_8);
            return new Output(process.waitFor(), text.strip());
        } catch (InterruptedException interrupted) {
            process.destroy();
            throw new InterruptedIOException();
        }
    }

    boolean failed() {
        return status != 0;
    }

    /** The end of it, where tools say what went wrong. */
    String tail() {
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - MOST_LINES), lines.size()));
    }
}
