package dev.stoker.driver;

import dev.stoker.compiler.TreeCompiler;
import dev.stoker.driver.jvm.Activity;
import dev.stoker.protocol.Connection;
import dev.stoker.protocol.DriverFolder;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.Message;
import java.io.IOException;
import java.io.PrintStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/** The driver's process. Its arguments are its folder and the seconds that it may stay idle, 0 for a single run. */
public final class Driver {
    /** How long the command that started this process may take to connect. */
    private static final Duration FIRST_WAIT = Duration.ofMinutes(1);

    private static final long TICK_MILLIS = 1000;
    private static final int TICKS_BEFORE_COLLECTING = 60;

    private final DriverFolder folder;
    private final Duration idle;
    private final Path root = Path.of("").toAbsolutePath();
    private final Object rootKey;
    private final TreeCompiler compiler = new TreeCompiler();
    private boolean used;

    private Driver(DriverFolder folder, Duration idle) throws IOException {
        this.folder = folder;
        this.idle = idle;
        this.rootKey = keyOf(root);
    }

    public static void main(String[] arguments) {
        int status = 1;
        PrintStream ownError = System.err;
        try {
            // The name `main` is for each program's first thread.
            Thread.currentThread().setName("stoker-driver");
            new Driver(new DriverFolder(Path.of(arguments[0])), Duration.ofSeconds(Long.parseLong(arguments[1])))
                    .serve();
            status = 0;
        } catch (Throwable failure) {
            failure.printStackTrace(ownError);
        } finally {
            Activity.end();
            System.exit(status);
        }
    }

    private void serve() throws IOException, ReflectiveOperationException {
        // A command that asks whether a driver lives holds the lease for a moment.
        Lease alive = Lease.acquire(folder.alive(), () -> {});
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
                Selector selector = Selector.open()) {
            server.bind(UnixDomainSocketAddress.of(folder.socket()));
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            boolean stay = awaitCommand(selector, FIRST_WAIT);
            while (stay) {
                try (Connection connection = new Connection(server.accept())) {
                    stay = converse(connection) && !idle.isZero();
                }
                stay = stay && awaitCommand(selector, idle);
            }
        }
        folder.delete();
        alive.close();
    }

    /** False when nobody came in time, or nobody can. */
    private boolean awaitCommand(Selector selector, Duration patience) throws IOException {
        Instant deadline = Instant.now().plus(patience);
        for (int tick = 1; Instant.now().isBefore(deadline); tick++) {
            selector.selectedKeys().clear();
            boolean called = selector.select(TICK_MILLIS) > 0;
            // A project that was deleted and made again is another folder than this process's working directory.
            if (!Files.exists(folder.socket()) || !Files.exists(root) || !Objects.equals(rootKey, keyOf(root))) {
                return false;
            } else if (called) {
                return true;
            } else if (tick == TICKS_BEFORE_COLLECTING) {
                System.gc();
            }
        }
        return false;
    }

    /** Whether this JVM can take another run. */
    private boolean converse(Connection connection) throws IOException, ReflectiveOperationException {
        Message request;
        try {
            connection.send(new Message.Ready());
            for (request = connection.receive();
                    request instanceof Message.Compile trees;
                    request = connection.receive()) {
                connection.send(compiler.compile(trees));
            }
        } catch (IOException commandLeft) {
            return true;
        }
        if (!(request instanceof Message.Run run)) {
            return true;
        }
        Execution execution = new Execution(run, connection, folder);
        String change = idle.isZero() ? null : execution.sharedChange();
        if (change != null && used) {
            execution.decline(change);
            return true;
        }
        used = true;
        return execution.perform(idle.isZero() ? "it was for one run" : change);
    }

    private static Object keyOf(Path folder) throws IOException {
        return Files.readAttributes(folder, BasicFileAttributes.class).fileKey();
    }
}
