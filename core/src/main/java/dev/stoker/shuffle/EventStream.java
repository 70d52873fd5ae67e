package dev.stoker.shuffle;

import dev.stoker.report.Amounts;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** The wanted events of one log. A second thread decompresses and splits the files while the caller takes events. */
final class EventStream implements Runnable, AutoCloseable {
    /** A line is held twice, and its buffer doubles. */
    private static final int LONGEST_LINE =
            (int) Math.min(256 << 20, Long.highestOneBit(Runtime.getRuntime().maxMemory() / 4));

    private static final int BLOCK = 1 << 18;
    private static final int LONGEST_HEAD = 200;
    private static final byte[] EVENT = Event.key("Event");

    private final LogFiles log;
    private final Set<String> wanted;
    private final BlockingQueue<List<Event>> batches = new ArrayBlockingQueue<>(4);
    private final Thread reader = new Thread(this, "event-log");

    private List<Event> batch = new ArrayList<>();
    private boolean isLog;
    private int damaged;
    private @Nullable String failure;
    private volatile @Nullable Error crash;

    private EventStream(LogFiles log, Set<String> wanted) {
        this.log = log;
        this.wanted = wanted;
    }

    /** {@code wanted} are the events' class names, without their packages. */
    static EventStream start(LogFiles log, Set<String> wanted) {
        EventStream stream = new EventStream(log, wanted);
        stream.reader.setDaemon(true);
        stream.reader.start();
        return stream;
    }

    /** Empty at the end. Only then may the caller ask how the reading went. */
    List<Event> next() throws IOException {
        try {
            List<Event> events = batches.take();
            Error fatal = crash;
            if (fatal != null) {
                throw fatal;
            }
            return events;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    boolean isLog() {
        return isLog;
    }

    int damagedLines() {
        return damaged;
    }

    /** Why a file could not be read to its end. */
    @Nullable
    String failure() {
        return failure;
    }

    @Override
    public void close() {
        reader.interrupt();
    }

    @Override
    public void run() {
        try {
            for (Path part : log.parts()) {
                try (InputStream input = LogFiles.open(part)) {
                    split(input);
                } catch (IOException | RuntimeException unreadable) {
                    // Codecs report damage in both ways.
                    failure = part.getFileName() + ": " + unreadable.getMessage();
                } catch (Error fatal) {
                    crash = fatal;
                }
                flush();
            }
            batches.put(List.of());
        } catch (InterruptedException closed) {
            // The caller has stopped reading.
        }
    }

    private void split(InputStream input) throws IOException, InterruptedException {
        byte[] buffer = new byte[BLOCK];
        int end = 0;
        for (int count; (count = input.read(buffer, end, buffer.length - end)) > 0; ) {
            int start = 0;
            int scanned = end;
            end += count;
            for (int stop; (stop = lineEnd(buffer, scanned, end)) < end; scanned = start) {
                line(buffer, start, stop);
                start = stop + 1;
            }
            if (!isLog && (damaged > 0 || (end >= LONGEST_HEAD && kind(buffer, start, end) == null))) {
                return;
            }
            if (start > 0) {
                System.arraycopy(buffer, start, buffer, 0, end - start);
                end -= start;
                flush();
            } else if (end == LONGEST_LINE) {
                throw new IOException("an event is longer than " + Amounts.bytes(LONGEST_LINE));
            } else if (end == buffer.length) {
                buffer = Arrays.copyOf(buffer, end * 2);
            }
        }
        line(buffer, 0, end);
    }

    private static int lineEnd(byte[] buffer, int from, int to) {
        int at = from;
        while (at < to && buffer[at] != '\n') {
            at++;
        }
        return at;
    }

    private void line(byte[] buffer, int start, int stop) {
        int end = stop;
        while (end > start && (buffer[end - 1] == '\r' || buffer[end - 1] == ' ')) {
            end--;
        }
        if (end == start) {
            return;
        }
        String kind = kind(buffer, start, end);
        if (!isLog && kind != null && kind.contains("Listener")) {
            isLog = true;
        }
        if (kind == null || buffer[end - 1] != '}') {
            damaged++;
        } else if (wanted.contains(kind)) {
            batch.add(new Event(kind, Arrays.copyOfRange(buffer, start, end)));
        }
    }

    private static @Nullable String kind(byte[] buffer, int start, int end) {
        int at = Event.after(buffer, EVENT, start, Math.min(end, start + LONGEST_HEAD));
        if (at < 0) {
            return null;
        }
        while (at < end && buffer[at] != '"') {
            at++;
        }
        int name = ++at;
        for (; at < end && buffer[at] != '"'; at++) {
            name = buffer[at] == '.' ? at + 1 : name;
        }
        return at < end ? new String(buffer, name, at - name, StandardCharsets.ISO_8859_1) : null;
    }

    private void flush() throws InterruptedException {
        if (!batch.isEmpty()) {
            batches.put(batch);
            batch = new ArrayList<>();
        }
    }
}
