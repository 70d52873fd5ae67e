package dev.stoker.launch;

import dev.stoker.protocol.Connection;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.Program;
import dev.stoker.resolve.Library;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sole use of a driver, for any number of compilations and then one run. */
public final class Session implements Closeable {
    private final Jvm jvm;
    private final DriverProcess process;
    private final Connection connection;
    private final List<String> residents;
    private final Kind kind;
    private final @Nullable Lease lease;
    private volatile boolean aborted;

    public enum Kind {
        /** A JVM for this run alone. */
        ONCE,
        /** A driver that was started for this run and is to stay. */
        NEW,
        /** A driver that was there. */
        WARM
    }

    Session(Jvm jvm, DriverProcess.Started driver, List<String> residents, Kind kind, @Nullable Lease lease) {
        this.jvm = jvm;
        this.process = driver.process();
        this.connection = driver.connection();
        this.residents = residents;
        this.kind = kind;
        this.lease = lease;
    }

    public Kind kind() {
        return kind;
    }

    public Message.Compiled compile(Message.Compile request) throws IOException {
        try {
            connection.send(request);
            return (Message.Compiled) connection.receive();
        } catch (IOException gone) {
            throw died().exception();
        }
    }

    /** What is particular to one run. {@code code} is the user's jars, and {@code secrets} the values to mask. */
    public record Work(
            Program program,
            List<String> code,
            List<String> sourceFolders,
            Map<String, String> conf,
            List<String> secrets) {}

    /** Runs it to its end. The answer is {@link Message.Finished}, or from a used driver {@link Message.Declined}. */
    public Message run(Work work, Transcript transcript, InputStream input) throws IOException {
        List<String> libraries = new ArrayList<>();
        for (Library library : jvm.environment().libraries()) {
            libraries.add(library.file().toString());
        }
        libraries.removeAll(residents);
        Message message = exchange(new Message.Run(
                work.program(),
                work.code(),
                libraries,
                residents,
                work.sourceFolders(),
                work.conf(),
                jvm.variables(),
                work.secrets()));
        while (!(message instanceof Message.Finished || message instanceof Message.Declined)) {
            if (message instanceof Message.Bytes bytes) {
                transcript.write(bytes);
            } else {
                Thread reader = new Thread(() -> forward(input), "stoker-input");
                reader.setDaemon(true);
                reader.start();
            }
            message = exchange(null);
        }
        if (message instanceof Message.Finished finished && finished.retirement() != null) {
            // Its locks and ports are free only once it is gone, and the next pipeline may need them.
            while (process.isAlive()) {
                DriverProcess.pause();
            }
        }
        return message;
    }

    /** Asks the driver to stop the run, which then returns. It is called from another thread. */
    public void abort() {
        aborted = true;
        try {
            connection.send(new Message.Abort());
        } catch (IOException gone) {
            // Then it has stopped already.
        }
    }

    /** Kills a driver that has not answered {@link #abort}. */
    public void kill() {
        ProcessHandle.of(process.pid()).ifPresent(ProcessHandle::destroyForcibly);
    }

    @Override
    public void close() throws IOException {
        try (lease) {
            connection.close();
        }
    }

    private Message exchange(@Nullable Message request) throws IOException {
        try {
            if (request != null) {
                connection.send(request);
            }
            return connection.receive();
        } catch (IOException gone) {
            Diagnostic error = died();
            return new Message.Finished(-1, aborted, aborted ? List.of() : List.of(error), null);
        }
    }

    private Diagnostic died() throws IOException {
        return process.explain(Diagnostic.of(LaunchError.DRIVER_DIED, "the driver (process " + process.pid() + ") died")
                .hint("it crashed or was killed, perhaps for want of memory; the next run starts a new one"));
    }

    private void forward(InputStream input) {
        byte[] buffer = new byte[1 << 16];
        int count;
        try {
            count = Math.max(0, input.read(buffer));
        } catch (IOException closed) {
            count = 0;
        }
        try {
            connection.send(new Message.Bytes(Message.Stream.INPUT, Arrays.copyOf(buffer, count)));
        } catch (IOException ended) {
            // The run is over, and nobody waits for the input.
        }
    }
}
