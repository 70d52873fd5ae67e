package dev.stoker.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.driver.jvm.Activity;
import dev.stoker.driver.sql.storage.Recovery;
import dev.stoker.protocol.Program;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.api.python.Py4JServer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a Python script: a new interpreter, which reaches this JVM through Spark's own gateway. {@code launch.py}
 * is the other end. It asks for input and reports a failure over a Unix socket, and dies when its standard input ends.
 */
final class PythonProcess {
    private static final String BOOT = "import os, sys; sys.path[:] = filter(None, sys.path);"
            + " exec(compile(os.environ.pop('STOKER_LAUNCH'), '<stoker>', 'exec'), {'__name__': 'stoker'})";
    /** For {@code finally} blocks after Ctrl-C. */
    private static final long UNWINDING_SECONDS = 3;

    private static final int MOST_BYTES = 1 << 16;

    private final Program.Python program;
    private final Path socket;
    private final Set<ProcessHandle> earlier =
            ProcessHandle.current().descendants().collect(Collectors.toSet());
    private @Nullable Process process;
    private boolean stopped;
    private volatile List<Pump> pumps = List.of();
    private volatile List<String> failure = List.of();

    PythonProcess(Program.Python program, Path socket) {
        this.program = program;
        this.socket = socket;
    }

    Ending run() throws Exception {
        Recovery.before(program.paths());
        // Threads take after the one that starts them, and none of the gateway's may keep the run alive.
        FutureTask<Py4JServer> opening = new FutureTask<>(() -> {
            Py4JServer server = new Py4JServer(new SparkConf());
            server.start();
            return server;
        });
        inBackground(opening, "stoker-gateway");
        Py4JServer gateway = opening.get();
        try (ServerSocketChannel requests = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            requests.bind(UnixDomainSocketAddress.of(socket));
            inBackground(() -> serve(requests), "stoker-python");
            Process python = start(gateway);

            int status = python.waitFor();
            finishOutput();
            List<String> fields = failure;
            if (status == 0) {
                return new Ending.Returned();
            }
            return fields.isEmpty()
                    ? new Ending.Reported(status, "the program exited with status " + status, "", 0, "")
                    : new Ending.Reported(
                            status, fields.get(1), fields.get(2), Integer.parseInt(fields.get(3)), fields.get(4));
        } finally {
            gateway.shutdown();
            Files.deleteIfExists(socket);
        }
    }

    /** Interrupts the script, as Ctrl-C would, and kills it if that does not end it. */
    synchronized void stop() {
        stopped = true;
        if (process == null || !process.isAlive()) {
            finishOutput();
            return;
        }
        List<ProcessHandle> children = process.descendants().toList();
        try {
            process.getOutputStream().write(0);
            process.getOutputStream().flush();
            process.waitFor(UNWINDING_SECONDS, TimeUnit.SECONDS);
        } catch (IOException | InterruptedException ended) {
            // It is killed either way.
        }
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        finishOutput();
    }

    private void finishOutput() {
        try {
            for (Pump pump : pumps) {
                pump.finish();
            }
        } catch (InterruptedException interrupted) {
            Activity.doubt("the run interrupted the driver");
        }
    }

    /** Spark only asks its workers to end, and does not wait. A child is known as such only while its parent lives. */
    List<ProcessHandle> workers() {
        return ProcessHandle.current()
                .descendants()
                .filter(child -> !earlier.contains(child))
                .toList();
    }

    private synchronized Process start(Py4JServer gateway) throws IOException {
        if (stopped) {
            throw new IOException("the run was stopped");
        }
        String python = Objects.requireNonNull(System.getenv("PYSPARK_DRIVER_PYTHON"));
        List<String> command = new ArrayList<>(List.of(python, "-c", BOOT, socket.toString(), program.script()));
        command.addAll(program.arguments());
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> variables = builder.environment();
        try (InputStream source = Objects.requireNonNull(PythonProcess.class.getResourceAsStream("launch.py"))) {
            variables.put("STOKER_LAUNCH", new String(source.readAllBytes(), UTF_8));
        }
        variables.put("PYSPARK_GATEWAY_PORT", Integer.toString(gateway.getListeningPort()));
        variables.put("PYSPARK_GATEWAY_SECRET", gateway.secret());
        variables.merge(
                "PATH", Path.of(python).resolveSibling("").toString(), (old, own) -> own + File.pathSeparator + old);
        process = builder.start();
        pumps = List.of(new Pump(process.getInputStream(), System.out), new Pump(process.getErrorStream(), System.err));
        return process;
    }

    private void serve(ServerSocketChannel requests) {
        try {
            while (true) {
                SocketChannel request = requests.accept();
                inBackground(() -> answer(request), "stoker-python");
            }
        } catch (IOException closed) {
            // The run is over.
        }
    }

    private void answer(SocketChannel request) {
        try (request) {
            List<String> fields =
                    List.of(new String(Channels.newInputStream(request).readAllBytes(), UTF_8).split("\0", -1));
            if (fields.get(0).equals("input")) {
                byte[] chunk = new byte[(int) Math.min(MOST_BYTES, Long.parseLong(fields.get(1)))];
                Channels.newOutputStream(request).write(chunk, 0, Math.max(0, System.in.read(chunk)));
            } else if (fields.size() == 5) {
                failure = fields;
            }
        } catch (IOException gone) {
            // Nobody waits for the answer.
        }
    }

    private static Thread inBackground(Runnable work, String name) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Copies one of the script's streams to the run's. */
    private static final class Pump {
        private static final long QUIET_MILLIS = 2000;

        private final Thread thread;
        private long chunks;
        private boolean finished;

        Pump(InputStream from, OutputStream to) {
            thread = inBackground(() -> copy(from, to), "stoker-python-output");
        }

        private void copy(InputStream from, OutputStream to) {
            byte[] buffer = new byte[MOST_BYTES];
            try (from) {
                for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
                    synchronized (this) {
                        if (finished) {
                            return;
                        }
                        to.write(buffer, 0, count);
                        chunks++;
                    }
                }
            } catch (IOException closed) {
                // The same as its end.
            }
        }

        /** A process that the script has left behind can hold the stream open. Its output is not the next run's. */
        void finish() throws InterruptedException {
            for (long seen = -1; ; ) {
                synchronized (this) {
                    finished |= chunks == seen || !thread.isAlive();
                    if (finished) {
                        return;
                    }
                    seen = chunks;
                }
                thread.join(QUIET_MILLIS);
            }
        }
    }
}
