package dev.stoker.ops;

import dev.stoker.protocol.ExitStatus;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A Stoker command in a process of its own, with no input, and its output in files. */
public final class Child {
    /** A run takes at most 20 seconds to stop its driver and record that. */
    static final int STOPPING_SECONDS = 25;

    private static final int MOST_ERROR = 500;
    private static final int TERMINATED = 143;

    private final Process process;
    private final Path log;

    private Child(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    /**
     * Starts a command in the workspace's project, with its variables, {@code --offline} and {@code --locked}.
     *
     * @param stoker the words that start this same Stoker
     * @param log receives standard error
     * @param output receives standard output; it may be the log
     */
    public static Child start(Workspace workspace, List<String> stoker, List<String> arguments, Path log, Path output)
            throws IOException {
        List<String> command = new ArrayList<>(stoker);
        command.addAll(workspace.policy().offline() ? List.of("--offline") : List.of());
        command.addAll(workspace.policy().locked() ? List.of("--locked") : List.of());
        command.addAll(arguments);
        Files.createDirectories(Objects.requireNonNull(log.getParent()));
        Files.createDirectories(Objects.requireNonNull(output.getParent()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(workspace.root().toFile())
                .redirectOutput(output.toFile())
                .redirectError(log.toFile())
                .redirectErrorStream(log.equals(output));
        builder.environment().putAll(workspace.variables());
        Process process = builder.start();
        process.getOutputStream().close();
        return new Child(process, log);
    }

    /** Null while it runs. */
    public @Nullable Integer exitStatus() {
        return process.isAlive() ? null : process.exitValue();
    }

    /** Completes when it has ended. */
    public CompletableFuture<?> onExit() {
        return process.onExit();
    }

    /** Whether it has ended through Ctrl-C, {@link #stop} or {@code stoker cancel}. */
    public boolean wasInterrupted() {
        Integer status = exitStatus();
        return status != null && (status == ExitStatus.INTERRUPTED.number() || status == TERMINATED);
    }

    /** For one that has failed: the first line of its first error, or else its exit status. */
    public String error() throws IOException {
        String otherwise = "it ended with status " + exitStatus();
        if (!Files.exists(log)) {
            return otherwise;
        }
        // Unlike the reader of `Files`, this one takes bytes that are not UTF-8, which a program may print.
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(Files.newInputStream(log), StandardCharsets.UTF_8))) {
            return lines.lines()
                    .filter(line -> line.startsWith("error[") && line.contains("]: "))
                    .map(line -> line.substring(line.indexOf("]: ") + "]: ".length()))
                    .map(line -> line.substring(0, Math.min(line.length(), MOST_ERROR)))
                    .findFirst()
                    .orElse(otherwise);
        }
    }

    /** Stops it as Ctrl-C would, and kills it later if that has not. It does not wait. */
    public void stop() {
        process.destroy();
        CompletableFuture.delayedExecutor(STOPPING_SECONDS, TimeUnit.SECONDS).execute(process::destroyForcibly);
    }
}
