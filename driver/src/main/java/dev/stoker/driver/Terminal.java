package dev.stoker.driver;

import dev.stoker.driver.jvm.Activity;
import dev.stoker.protocol.Connection;
import dev.stoker.protocol.DriverFolder;
import dev.stoker.protocol.Message;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * A run's standard streams and log, carried to and from the command. Only this class's threads touch the socket, since
 * an interrupt of a thread that does so would close it.
 */
final class Terminal {
    private static final int MOST_WAITING_BYTES = 1 << 20;
    private static final long LOG_DELAY_MILLIS = 100;

    private final Connection connection;
    private final Runnable abort;
    private final List<Descriptor> descriptors;
    private final BlockingQueue<byte[]> input = new LinkedBlockingQueue<>();
    private final Thread sender = daemon(this::send, "stoker-send");

    private List<Message> waiting = new ArrayList<>();
    private final ByteArrayOutputStream last = new ByteArrayOutputStream();
    private Message.Stream lastStream = Message.Stream.LOG;
    private int waitingBytes;
    private boolean urgent;
    private boolean finished;

    /** {@code abort} is called when the command asks for that, or is gone. */
    Terminal(Connection connection, DriverFolder folder, Runnable abort) throws IOException {
        this.connection = connection;
        this.abort = abort;
        this.descriptors = List.of(
                new Descriptor(Message.Stream.OUTPUT, folder.output()),
                new Descriptor(Message.Stream.ERROR, folder.error()));
        sender.start();
        daemon(this::receive, "stoker-receive").start();
    }

    void install() {
        StandardStreams.leadTo(new Input(), new Output(Message.Stream.OUTPUT), new Output(Message.Stream.ERROR));
    }

    OutputStream log() {
        return new Output(Message.Stream.LOG);
    }

    /** Sends all that was written and then the verdict. Anything written later is dropped. */
    void finish(Message.Finished verdict) throws IOException {
        synchronized (this) {
            collectDescriptors();
            enqueue(verdict);
            finished = true;
        }
        try {
            sender.join();
        } catch (InterruptedException interrupted) {
            throw new InterruptedIOException();
        }
        for (Descriptor descriptor : descriptors) {
            descriptor.file.close();
        }
    }

    private synchronized void write(Message.Stream stream, byte[] bytes, int offset, int length) throws IOException {
        boolean interrupted = false;
        while (waitingBytes > MOST_WAITING_BYTES && !finished) {
            urgent = true;
            notifyAll();
            try {
                wait();
            } catch (InterruptedException later) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (!finished) {
            if (stream != Message.Stream.LOG) {
                descriptors.get(stream == Message.Stream.OUTPUT ? 0 : 1).collect();
                urgent = true;
                notifyAll();
            }
            append(stream, bytes, offset, length);
        }
    }

    private void append(Message.Stream stream, byte[] bytes, int offset, int length) {
        if (stream != lastStream) {
            closeChunk();
            lastStream = stream;
        }
        last.write(bytes, offset, length);
        waitingBytes += length;
    }

    private synchronized void enqueue(Message message) {
        closeChunk();
        waiting.add(message);
        urgent = true;
        notifyAll();
    }

    private void closeChunk() {
        if (last.size() > 0) {
            waiting.add(new Message.Bytes(lastStream, last.toByteArray()));
            last.reset();
        }
    }

    private void collectDescriptors() throws IOException {
        for (Descriptor descriptor : descriptors) {
            descriptor.collect();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Waking early only sends the log sooner.
    private synchronized List<Message> take() throws IOException, InterruptedException {
        if (!urgent) {
            wait(LOG_DELAY_MILLIS);
        }
        if (!finished) {
            collectDescriptors();
        }
        closeChunk();
        List<Message> batch = waiting;
        waiting = new ArrayList<>();
        waitingBytes = 0;
        urgent = false;
        notifyAll();
        return batch;
    }

    private void send() {
        try {
            while (true) {
                for (Message message : take()) {
                    connection.send(message);
                    if (message instanceof Message.Finished) {
                        return;
                    }
                }
            }
        } catch (IOException | InterruptedException commandLeft) {
            abort.run();
            synchronized (this) {
                finished = true;
                notifyAll();
            }
        }
    }

    private void receive() {
        try {
            while (connection.receive() instanceof Message.Bytes bytes) {
                input.add(bytes.content());
            }
        } catch (IOException commandLeft) {
            // The same as being told to stop.
        }
        synchronized (this) {
            if (!finished) {
                abort.run();
            }
        }
    }

    private static Thread daemon(Runnable work, String name) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    /** The file behind one of the process's real descriptors, to which native code and child processes append. */
    private final class Descriptor {
        private final Message.Stream stream;
        private final RandomAccessFile file;
        private long position;

        Descriptor(Message.Stream stream, Path path) throws IOException {
            this.stream = stream;
            this.file = new RandomAccessFile(path.toFile(), "rw");
            file.setLength(0);
        }

        void collect() throws IOException {
            for (long left = file.length() - position; left > 0; left = file.length() - position) {
                byte[] bytes = new byte[(int) Math.min(left, MOST_WAITING_BYTES)];
                file.readFully(bytes);
                position += bytes.length;
                append(stream, bytes, 0, bytes.length);
            }
        }
    }

    private final class Output extends OutputStream {
        private final Message.Stream stream;

        Output(Message.Stream stream) {
            this.stream = stream;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            Terminal.this.write(stream, bytes, offset, length);
        }
    }

    /** Takes nothing from the command's standard input until the program asks for it. */
    private final class Input extends InputStream {
        private @Nullable InputStream chunk = InputStream.nullInputStream();

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
            if (chunk != null && chunk.available() == 0) {
                // Scala's Console would hand the next run what it has buffered of this one's.
                Activity.doubt("the run read its standard input");
                enqueue(new Message.InputWanted());
                try {
                    byte[] next = input.take();
                    chunk = next.length == 0 ? null : new ByteArrayInputStream(next);
                } catch (InterruptedException interrupted) {
                    throw new InterruptedIOException();
                }
            }
            return chunk == null ? -1 : chunk.read(bytes, offset, length);
        }
    }
}
