package dev.stoker.store;

import dev.stoker.protocol.Diagnostic;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Downloads files, and tries again after a failure that may pass. Many threads may use it; it serves one command. */
public final class Downloader {
    /** The most requests in flight. */
    public static final int CONNECTIONS = 16;

    private static final int ATTEMPTS = 4;
    private static final Duration ABANDONED = Duration.ofDays(1);

    /**
     * How long to wait.
     *
     * @param silence for a connection, and for the next byte
     * @param firstPause before the second attempt; each later pause is twice as long
     * @param longestPause the longest {@code Retry-After} that is waited for
     */
    public record Patience(Duration silence, Duration firstPause, Duration longestPause) {
        public static final Patience USUAL =
                new Patience(Duration.ofSeconds(30), Duration.ofMillis(250), Duration.ofSeconds(60));
    }

    private final Path scratch;
    private final Connector connector;
    private final Patience patience;
    private final Semaphore connections = new Semaphore(CONNECTIONS, true);
    private final Map<String, Instant> pausedUntil = new ConcurrentHashMap<>();
    private final Map<String, Diagnostic> givenUp = new ConcurrentHashMap<>();

    public Downloader(Cache cache, Connector connector, Patience patience) throws IOException {
        this.scratch = cache.scratch();
        this.connector = connector;
        this.patience = patience;
        // By default the JDK keeps only five connections to a host open.
        System.getProperties().putIfAbsent("http.maxConnections", Integer.toString(CONNECTIONS));
        sweep();
    }

    /** Deletes what killed processes left. */
    private void sweep() throws IOException {
        long before = Instant.now().minus(ABANDONED).toEpochMilli();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(scratch)) {
            for (Path file : files) {
                long modified = file.toFile().lastModified();
                if (modified > 0 && modified < before) {
                    Aside.delete(file);
                }
            }
        }
    }

    /**
     * Downloads one file. A failure of the remote is a {@code StokerException}; once a remote has been given up, every
     * later call for it fails at once in the same way.
     *
     * @param progress is told of bytes as they arrive, and of a negative number when an attempt is thrown away
     * @return null if the remote says that it has no such file
     * @throws IOException if the local disk fails
     */
    public @Nullable Download get(Remote remote, String path, long mostBytes, LongConsumer progress)
            throws IOException {
        return perform(remote, path, transfer -> transfer.into(Aside.name(scratch, "download"), mostBytes, progress));
    }

    /** Uploads one file over HTTP, as patiently. Returns false if it was not to {@code replace} one, and one is there. */
    public boolean put(Remote remote, String path, Path file, boolean replace) throws IOException {
        return Boolean.TRUE.equals(perform(remote, path, transfer -> transfer.put(file, replace)));
    }

    private interface Attempt<T> {
        @Nullable
        T make(Transfer transfer) throws IOException, Transfer.Setback;
    }

    private <T> @Nullable T perform(Remote remote, String path, Attempt<T> request) throws IOException {
        try {
            connections.acquire();
            try {
                return attempts(remote, new Transfer(remote, path, connector, patience.silence()), request);
            } finally {
                connections.release();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the transfer of " + path + " was interrupted");
        }
    }

    private <T> @Nullable T attempts(Remote remote, Transfer transfer, Attempt<T> request)
            throws IOException, InterruptedException {
        String key = remote.base().toString();
        for (int attempt = 1; ; attempt++) {
            Diagnostic earlier = givenUp.get(key);
            if (earlier != null) {
                throw earlier.exception();
            }
            long paused = Duration.between(Instant.now(), pausedUntil.getOrDefault(key, Instant.EPOCH))
                    .toMillis();
            if (paused > 0) {
                Thread.sleep(paused);
            }
            try {
                return request.make(transfer);
            } catch (Transfer.Setback setback) {
                Duration asked = setback.retryAfter();
                if (attempt == ATTEMPTS || asked.compareTo(patience.longestPause()) > 0) {
                    throw givenUp.computeIfAbsent(key, _ -> giveUp(remote, transfer.path(), setback))
                            .exception();
                }
                pausedUntil.merge(key, Instant.now().plus(asked), (one, other) -> one.isAfter(other) ? one : other);
                Thread.sleep(patience.firstPause().toMillis() << (attempt - 1));
            }
        }
    }

    private Diagnostic giveUp(Remote remote, String path, Transfer.Setback setback) {
        if (setback.retryAfter().compareTo(patience.longestPause()) > 0) {
            return Diagnostic.of(
                            StoreError.RATE_LIMITED,
                            "repository " + remote + " asks for a pause of "
                                    + setback.retryAfter().toSeconds() + " seconds")
                    .hint("try again after that, or set a mirror in ~/.m2/settings.xml");
        }
        Diagnostic failure = setback.status() == 429
                ? Diagnostic.of(StoreError.RATE_LIMITED, "repository " + remote + " refuses further requests")
                        .hint("try again later, or set a mirror in ~/.m2/settings.xml")
                : Diagnostic.of(StoreError.UNREACHABLE, "repository " + remote + " is unreachable")
                        .hint("check its address and the network; mirrors and proxies are set in ~/.m2/settings.xml");
        return failure.note(path + ": " + setback.getMessage() + ", after " + ATTEMPTS + " attempts");
    }
}
