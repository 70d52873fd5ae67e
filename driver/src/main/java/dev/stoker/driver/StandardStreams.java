package dev.stoker.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * The JVM's standard streams, which lead to whichever run is under way. They are the same objects in every run, because
 * Scala's {@code Console}, through which {@code Dataset.show} prints, keeps the first that it sees.
 */
final class StandardStreams {
    private static final Redirected OUT = new Redirected();
    private static final Redirected ERR = new Redirected();
    private static final PrintStream PRINT_OUT = printing(OUT);
    private static final PrintStream PRINT_ERR = printing(ERR);
    private static volatile InputStream input = InputStream.nullInputStream();

    private static final InputStream IN = new InputStream() {
        @Override
        public int read() throws IOException {
            return input.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return input.read(bytes, offset, length);
        }
    };

    private StandardStreams() {}

    static void leadTo(InputStream in, OutputStream out, OutputStream err) {
        input = in;
        OUT.target = out;
        ERR.target = err;
        System.setIn(IN);
        System.setOut(PRINT_OUT);
        System.setErr(PRINT_ERR);
    }

    private static PrintStream printing(OutputStream out) {
        return new PrintStream(out, true, UTF_8) {
            /* A program may close its own, but not the next one's. */
            @Override
            public void close() {
                flush();
            }
        };
    }

    private static final class Redirected extends OutputStream {
        volatile OutputStream target = OutputStream.nullOutputStream();

        @Override
        public void write(int value) throws IOException {
            target.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            target.write(bytes, offset, length);
        }
    }
}
