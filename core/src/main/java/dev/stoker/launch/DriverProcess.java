package dev.stoker.launch;

import dev.stoker.protocol.Connection;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.DriverFolder;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.Message;
import dev.stoker.store.Pruning;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A driver's process, which this command or an earlier one has started. */
record DriverProcess(long pid, DriverFolder folder) {
    private static final Duration STOPPING = Duration.ofSeconds(10);
    private static final int MOST_LINES = 12;

    /** A driver that has answered. */
    record Started(DriverProcess process, Connection connection) {}

    /** {@code idle} is how long it waits for another command; zero makes it exit after one. */
    static Started start(Path parent, Jvm jvm, ClassArchive archive, Duration idle) throws IOException {
        Path path = parent.resolve(
                Long.toString(System.nanoTime(), 36) + ProcessHandle.current().pid());
        DriverFolder folder = new DriverFolder(Files.createDirectory(path));
        List<String> classPath = new ArrayList<>(jvm.firstOnClassPath());
        classPath.addAll(jvm.environment().sparkJars());
        classPath.add(jvm.driverJar().toString());
        classPath.addAll(jvm.lastOnClassPath());
        List<String> arguments = JvmOptions.defaults(classPath, jvm.options(), jvm.variables());
        arguments.addAll(archive.option());
        arguments.add("-XX:ErrorFile=.stoker/crash-%p.log");
        arguments.addAll(jvm.options());
        arguments.add("-javaagent:" + jvm.driverJar() + (idle.isZero() ? "=once" : ""));
        arguments.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), "dev.stoker.driver.Driver"));
        arguments.addAll(List.of(path.toString(), Long.toString(idle.toSeconds())));

        ProcessBuilder builder = JavaCommand.detached(JavaCommand.of(jvm.jdk().java(), folder.arguments(), arguments))
                .directory(jvm.root().toFile())
                .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.output().toFile()))
                .redirectError(ProcessBuilder.Redirect.appendTo(folder.error().toFile()));
        Map<String, String> variables = idle.isZero() ? jvm.variables() : jvm.fixedVariables();
        builder.environment().clear();
        builder.environment().putAll(variables);
        Process process = builder.start();
        DriverProcess driver = new DriverProcess(process.pid(), folder);
        while (process.isAlive()) {
            Connection connection = driver.connect();
            if (connection != null) {
                return new Started(driver, connection);
            }
            pause();
        }
        throw driver.explain(Diagnostic.of(LaunchError.DRIVER_START, "Spark's JVM did not start")
                        .hint("check \"spark.driver.memory\" and \"spark.driver.extraJavaOptions\" in `conf`; "
                                + Pruning.MEND))
                .exception();
    }

    /** A connection on which the driver has said that it is ready, or null if it is not there or is leaving. */
    @Nullable
    Connection connect() throws IOException {
        Connection connection = null;
        try {
            connection = new Connection(SocketChannel.open(UnixDomainSocketAddress.of(folder.socket())));
            if (connection.receive() instanceof Message.Ready) {
                return connection;
            }
        } catch (IOException absent) {
            // Told by the result.
        }
        if (connection != null) {
            connection.close();
        }
        return null;
    }

    boolean isAlive() throws IOException {
        return Lease.isHeld(folder.alive());
    }

    /** Ends it and waits. Its lease shows that the process id is still its own. */
    void stop() throws IOException {
        long deadline = System.nanoTime() + STOPPING.toNanos();
        if (isAlive()) {
            ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy);
        }
        while (isAlive() && System.nanoTime() < deadline) {
            pause();
        }
        if (isAlive()) {
            ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
        }
        folder.delete();
    }

    /** {@code error} with the last words of a driver that is gone, whose folder is then deleted. */
    Diagnostic explain(Diagnostic error) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path file : List.of(folder.output(), folder.error())) {
            if (Files.exists(file) && Files.size(file) < (1 << 20)) {
                lines.addAll(new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                        .lines()
                        .toList());
            }
        }
        folder.delete();
        Diagnostic explained = error;
        for (String line : lines.subList(0, Math.min(MOST_LINES, lines.size()))) {
            explained = explained.note(line);
        }
        return explained;
    }

    static void pause() throws InterruptedIOException {
        try {
            Thread.sleep(5);
        } catch (InterruptedException interrupted) {
            throw new InterruptedIOException();
        }
    }
}
