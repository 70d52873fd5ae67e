package dev.stoker.store;

import static dev.stoker.store.TestRepository.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DownloaderTest {
    private static final String CONTENT = "0123456789".repeat(20_000);

    private final AtomicLong counted = new AtomicLong();
    private TestRepository repository;
    private Cache cache;
    private Downloader downloader;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        repository = new TestRepository().file("a", CONTENT);
        cache = Cache.locate(Map.of("STOKER_CACHE_DIR", folder.toString()));
        downloader = downloader(Duration.ofSeconds(30));
    }

    @AfterEach
    void stop() {
        repository.close();
    }

    private Downloader downloader(Duration silence) throws IOException {
        return new Downloader(
                cache,
                Connector.DEFAULT,
                new Downloader.Patience(silence, Duration.ofMillis(1), Duration.ofSeconds(5)));
    }

    private Download get(String path) throws IOException {
        Remote remote = new Remote("corp", repository.address(), Map.of("Authorization", "Bearer hush"));
        return downloader.get(remote, path, 1 << 20, counted::addAndGet);
    }

    private void assertWhole(Download download) throws IOException {
        try (download) {
            assertThat(download.file()).hasContent(CONTENT);
            assertThat(download.sha256()).isEqualTo(Sha256.of(CONTENT));
        }
        assertThat(counted).hasValue(CONTENT.length());
        assertThat(cache.scratch()).isEmptyDirectory();
    }

    @Test
    void aMissingFileIsAskedForOnce() throws IOException {
        assertThat(get("absent")).isNull();
        assertThat(repository.paths()).containsExactly("absent");
    }

    @Test
    void serverErrorsAndTruncationAreTriedAgain() throws IOException {
        repository.first("a", status(500), repository::truncate, status(503));
        assertWhole(get("a"));
    }

    @Test
    void aStalledDownloadIsTriedAgain() throws IOException {
        downloader = downloader(Duration.ofSeconds(1));
        repository.first("a", repository::stall);
        assertWhole(get("a"));
    }

    @Test
    void aRepositoryThatKeepsFailingIsGivenUpForAllFiles() throws IOException {
        repository.always(repository::truncate);
        assertThatThrownBy(() -> get("a")).hasMessageContainingAll("error[unreachable]", "`corp`", "4 attempts");
        assertThatThrownBy(() -> get("b")).hasMessageContaining("error[unreachable]");
        assertThat(repository.paths()).containsExactly("a", "a", "a", "a");
        assertThat(cache.scratch()).isEmptyDirectory();
    }

    @Test
    void retryAfterIsWaitedFor() throws IOException {
        AtomicReference<Instant> opens = new AtomicReference<>();
        repository.always(exchange -> {
            opens.compareAndSet(null, Instant.now().plusMillis(900));
            if (Instant.now().isBefore(opens.get())) {
                status(429, "Retry-After", "1").handle(exchange);
            } else {
                repository.serve(exchange);
            }
        });
        assertWhole(get("a"));
        assertThat(repository.paths()).hasSize(2);
    }

    @Test
    void aLongRetryAfterStopsAtOnce() {
        repository.always(status(429, "Retry-After", "3600"));
        assertThatThrownBy(() -> get("a")).hasMessageContainingAll("error[rate-limited]", "3600 seconds");
        assertThat(repository.paths()).hasSize(1);
    }

    @Test
    void retryAfterMayBeADate() {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                Instant.now().plusSeconds(3600).atOffset(ZoneOffset.UTC));
        repository.always(status(503, "Retry-After", date));
        assertThatThrownBy(() -> get("a")).hasMessageContaining("asks for a pause of 35");
    }

    @Test
    void aRefusalIsFinalAndKeepsTheCredentialsOutOfTheMessage() {
        repository.require("Authorization", "Bearer other");
        assertThatThrownBy(() -> get("a"))
                .hasMessageContainingAll("error[unauthorized]", "HTTP 401", "<id>corp</id>")
                .hasMessageNotContaining("hush");
        assertThat(repository.paths()).hasSize(1);
    }

    @Test
    void credentialsFollowARedirectOnlyToTheirOwnHost() throws IOException {
        try (TestRepository storage = new TestRepository().file("blob", CONTENT)) {
            repository.first("a", status(301, "Location", "/b"));
            repository.first("b", status(307, "Location", storage.address() + "blob?signature=1"));
            assertWhole(get("a"));
            assertThat(repository.requests())
                    .hasSize(2)
                    .allMatch(request -> request.headers().containsKey("Authorization"));
            assertThat(storage.requests())
                    .hasSize(1)
                    .noneMatch(request -> request.headers().containsKey("Authorization"));
        }
    }

    @Test
    void redirectsMayNotLoopOrLeaveHttp() throws IOException {
        repository.always(status(302, "Location", "/a"));
        assertThatThrownBy(() -> get("a")).hasMessageContaining("redirects more than 10 times");
        Path own = Files.writeString(cache.root().resolve("own"), "text");
        repository.always(status(302, "Location", own.toUri().toString()));
        assertThatThrownBy(() -> get("a")).hasMessageContaining("not HTTPS");
    }

    @Test
    void aFileOverTheLimitIsRefused() throws IOException {
        repository.file("large", new byte[2 << 20]);
        assertThatThrownBy(() -> get("large")).hasMessageContaining("sends more than 1 MiB");
        assertThat(cache.scratch()).isEmptyDirectory();
    }

    @Test
    void whatAKilledProcessLeftIsSweptButRunningDownloadsAreNot() throws IOException {
        Path old = Files.writeString(cache.scratch().resolve("old"), "half");
        Files.setLastModifiedTime(old, FileTime.from(Instant.now().minus(Duration.ofDays(2))));
        Path running = Files.writeString(cache.scratch().resolve("running"), "half");
        downloader = downloader(Duration.ofSeconds(1));
        assertThat(old).doesNotExist();
        assertThat(running).exists();
    }
}
