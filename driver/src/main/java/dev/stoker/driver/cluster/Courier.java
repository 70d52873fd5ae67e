package dev.stoker.driver.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** On a driver in the cluster: posts what is added to the files of a local folder, and notices when it is to stop. */
public final class Courier {

    public static final String OUTPUT = "output";
    public static final String ERROR = "error";
    public static final String LOG = "log";
    public static final String EVENTS = "events";
    public static final String GUARD = "guard";
    public static final String ANSWER = "answer";

    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);
    private static final int MOST_BYTES = 8 << 20;

    private final Mailbox mailbox;
    private final Path folder;
    private final Map<String, Long> sent = new HashMap<>();
    private Instant lastPost = Instant.EPOCH;
    private boolean finished;

    public Courier(Mailbox mailbox, Path folder, Runnable stop) {
        this.mailbox = mailbox;
        this.folder = folder;
        Thread thread = new Thread(() -> makeRounds(stop), "stoker-courier");
        thread.setDaemon(true);
        thread.start();
    }

    /** Posts the rest, and then the report. Only the first call does. */
    public synchronized void finish(Mailbox.Report report) throws IOException {
        boolean reported = finished;
        finished = true;
        if (!reported && mailbox.exists()) {
            postAll();
            mailbox.post(new Mailbox.Letter(Map.of(), report));
        }
    }

    private void makeRounds(Runnable stop) {
        while (makeRound(stop)) {
            LockSupport.parkNanos(ROUND.toNanos());
        }
    }

    private synchronized boolean makeRound(Runnable stop) {
        try {
            if (finished || mailbox.isWithdrawn()) {
                stop.run();
                return false;
            }
            postAll();
        } catch (IOException | UncheckedIOException passing) {
            // Nothing counts as sent, and storage that falters is no reason to stop a job.
            LoggerFactory.getLogger("stoker").warn("Cannot report to the submitter: {}", passing.toString());
        }
        return true;
    }

    private void postAll() throws IOException {
        boolean more = true;
        while (more) {
            Map<String, byte[]> news = news();
            if (!news.isEmpty() || lastPost.plus(LONGEST_SILENCE).isBefore(Instant.now())) {
                mailbox.post(new Mailbox.Letter(news, null));
                lastPost = Instant.now();
            }
            news.forEach((name, bytes) -> sent.merge(name, (long) bytes.length, Long::sum));
            more = news.values().stream().anyMatch(bytes -> bytes.length == MOST_BYTES);
        }
    }

    private Map<String, byte[]> news() throws IOException {
        Map<String, byte[]> news = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                // Spark renames an event log when it is complete.
                String name = folder.relativize(file).toString().replace(".inprogress", "");
                try (InputStream in = Files.newInputStream(file)) {
                    in.skipNBytes(sent.getOrDefault(name, 0L));
                    news.put(name, in.readNBytes(MOST_BYTES));
                }
            }
        }
        news.values().removeIf(bytes -> bytes.length == 0);
        return news;
    }
}
