package dev.stoker.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.protocol.Lease;
import dev.stoker.protocol.RunDirectory;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
    @TempDir
    Path folder;

    private Path root;
    private Cache cache;

    @BeforeEach
    void locate() {
        root = folder.resolve("50% off? #1");
        cache = Cache.locate(Map.of("STOKER_CACHE_DIR", folder.resolve("cache").toString()));
    }

    private static History.Start start(String pipeline) {
        return new History.Start(pipeline, "3.5.5", null, Instant.EPOCH, Map.of("name", "O'Neil \"x\""), Map.of());
    }

    @Test
    void runsAreFoundByIdOrPipelineNewestFirst() throws IOException {
        try (History history = History.open(root, cache)) {
            for (String pipeline : new String[] {"a", "b", "a"}) {
                try (History.Entry entry = history.begin(start(pipeline))) {
                    entry.finish(Status.SUCCEEDED, true, 0, null);
                }
            }
            assertThat(history.list(null, 10)).extracting(RunRecord::id).containsExactly(3L, 2L, 1L);
            assertThat(history.find("b").id()).isEqualTo(2);
            assertThat(history.find("1").params()).containsEntry("name", "O'Neil \"x\"");
        }
        assertThat(root.resolve(".stoker/history.db")).isNotEmptyFile();
    }

    @Test
    void aRunIsRunningOnlyWhileItsEntryIsHeld() throws IOException {
        try (History history = History.open(root, cache)) {
            History.Entry entry = history.begin(start("a"));
            assertThat(statusOnOpening()).isEqualTo(Status.RUNNING);
            entry.close();
            assertThat(statusOnOpening()).isEqualTo(Status.ABORTED);
        }
    }

    @Test
    void openWaitsForTheDriverOfAKilledCommandAndRecordsItsSuccess() throws IOException {
        try (History history = History.open(root, cache)) {
            History.Entry entry = history.begin(start("a"));
            RunDirectory directory = history.getRunDirectory(entry.id());
            Lease driver = Lease.acquire(directory.driverLease(), () -> {});
            try (driver) {
                entry.close();
                assertThat(statusOnOpening()).isEqualTo(Status.RUNNING);
                Files.createFile(directory.successMarker());
            }
            assertThat(statusOnOpening()).isEqualTo(Status.SUCCEEDED);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "status = 'running', params = '{oops', environment = '[1'",
                "params = '[1]'",
                "params = ''",
                "environment = 'null'",
                "environment = x'ff00', status = 'oops', started = 'never', finished = 'never'"
            })
    void historyStaysUsableWhenAColumnIsCorrupt(String assignments) throws Exception {
        try (History history = History.open(root, cache);
                History.Entry entry = history.begin(start("a"))) {
            entry.finish(Status.SUCCEEDED, true, 0, null);
        }
        try (Connection database =
                        Sqlite.open(root.resolve(".stoker/history.db").toUri().toString(), cache);
                Statement statement = database.createStatement()) {
            statement.execute("UPDATE runs SET " + assignments);
        }
        try (History history = History.open(root, cache);
                History.Entry entry = history.begin(start("a"))) {
            assertThat(history.list(null, 10)).extracting(RunRecord::id).containsExactly(2L, 1L);
            assertThat(history.environment(entry.id())).isEmpty();
            assertThatThrownBy(() -> history.environment(1)).hasMessageContainingAll("error[history]", "is corrupt");
        }
    }

    private Status statusOnOpening() throws IOException {
        try (History history = History.open(root, cache)) {
            return history.find(null).status();
        }
    }

    @Test
    void aNewerOrDamagedHistoryIsLeftAloneWithAMessage() throws Exception {
        History.open(root, cache).close();
        Path file = root.resolve(".stoker/history.db");
        try (Connection database = Sqlite.open(file.toUri().toString(), cache);
                Statement statement = database.createStatement()) {
            statement.execute("PRAGMA user_version = 99");
        }
        assertThatThrownBy(() -> History.open(root, cache)).hasMessageContaining("error[history-version]");
        Files.writeString(file, "not a database, though long enough to hold the header of one".repeat(9));
        assertThatThrownBy(() -> History.open(root, cache)).hasMessageContaining("move .stoker aside");
    }

    @Test
    void aNewHistoryDoesNotTakeOverTheLogsOfADeletedOne() throws IOException {
        try (History history = History.open(root, cache);
                History.Entry entry = history.begin(start("a"))) {
            Files.writeString(history.eventLogs(entry.id()).resolve("old"), "");
        }
        Files.delete(root.resolve(".stoker/history.db"));
        try (History history = History.open(root, cache);
                History.Entry entry = history.begin(start("b"))) {
            assertThat(entry.id()).isEqualTo(2);
            assertThat(history.eventLogs(entry.id())).isEmptyDirectory();
        }
    }
}
