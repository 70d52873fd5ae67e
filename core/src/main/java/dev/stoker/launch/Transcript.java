package dev.stoker.launch;

import dev.stoker.protocol.Message;
import dev.stoker.protocol.Secrets;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Takes all that a run writes, masks its secrets, and passes it to the log and to the user. */
public final class Transcript implements Closeable {
    private final OutputStream file;
    private final OutputStream output;
    private final OutputStream error;
    private final OutputStream log;
    private @Nullable IOException lost;

    public Transcript(Path logFile, Streams streams, Secrets secrets) throws IOException {
        this.file = Files.newOutputStream(logFile);
        this.output = secrets.mask(new Copy(streams.output()));
        this.error = secrets.mask(new Copy(streams.error()));
        this.log = secrets.mask(new Copy(OutputStream.nullOutputStream()));
    }

    void write(Message.Bytes bytes) throws IOException {
        switch (bytes.stream()) {
            case OUTPUT -> output.write(bytes.content());
            case ERROR -> error.write(bytes.content());
            default -> log.write(bytes.content());
        }
    }

    /** Adds a line to the log alone. */
    public void note(String line) throws IOException {
        log.write((line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /** Why the log is incomplete, or null. A full disk here is no reason to stop a job. */
    public @Nullable IOException lost() {
        return lost;
    }

    @Override
    public void close() throws IOException {
        try (file) {
            output.close();
            error.close();
            log.close();
        }
    }

    private final class Copy extends OutputStream {
        private final OutputStream user;

        Copy(OutputStream user) {
            this.user = user;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            user.write(bytes, offset, length);
            user.flush();
            try {
                file.write(bytes, offset, length);
            } catch (IOException failure) {
                lost = failure;
            }
        }
    }
}
