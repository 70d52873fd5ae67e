package dev.stoker.web;

import dev.stoker.history.Verdicts;
import dev.stoker.ops.Child;
import dev.stoker.trial.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/** A command that a page has started. Its answer, which may have rows of the user's data, is kept in memory alone. */
public final class Activity {
    /**
     * What it is for.
     *
     * @param back the page to return to
     * @param pipelines those whose runs it makes; none if it makes no run
     * @param lastRun the id of the last run before it
     */
    public record Purpose(String title, String back, List<String> pipelines, long lastRun) {
        static Purpose of(String title, String back) {
            return new Purpose(title, back, List.of(), 0);
        }
    }

    private static final int MOST_ANSWER = 16 << 20;

    private final long id;
    private final Purpose purpose;
    private final Instant started = Instant.now();
    final Child child;
    final Path log;
    final CompletableFuture<?> ended;
    private volatile @Nullable Object answer;
    private volatile @Nullable String error;

    Activity(long id, Purpose purpose, Child child, Path log, Path output) {
        this.id = id;
        this.purpose = purpose;
        this.child = child;
        this.log = log;
        this.ended = child.onExit().thenRun(() -> collect(output));
    }

    public long id() {
        return id;
    }

    public Purpose purpose() {
        return purpose;
    }

    public Instant started() {
        return started;
    }

    public boolean isRunning() {
        return !ended.isDone();
    }

    public String status() {
        return isRunning() ? "running" : child.wasInterrupted() ? "stopped" : error == null ? "finished" : "failed";
    }

    /** Null unless it has failed. */
    public @Nullable String error() {
        return error;
    }

    /** The JSON that it printed, once it has ended. */
    public @Nullable Object answer() {
        return answer;
    }

    /** Those in the answer of {@code upgrade}, {@code debug} or {@code update --try}. */
    public List<Verdict> verdicts() {
        Map<String, Object> table = Verdicts.table(answer);
        List<Map<String, Object>> all =
                table.containsKey("verdict") ? List.of(table) : Show.tables(table.getOrDefault("verdicts", answer));
        return all.stream()
                .filter(each -> each.containsKey("verdict"))
                .map(each -> new Verdict(
                        String.valueOf(each.get("pipeline")),
                        String.valueOf(each.get("from")),
                        String.valueOf(each.get("to")),
                        String.valueOf(each.get("verdict")),
                        String.valueOf(each.get("reason")),
                        each,
                        Show.texts(each.get("examples"))))
                .toList();
    }

    private void collect(Path output) {
        try {
            byte[] json;
            try (InputStream in = Files.newInputStream(output)) {
                json = in.readNBytes(MOST_ANSWER);
            } finally {
                Files.deleteIfExists(output);
            }
            error = Objects.equals(child.exitStatus(), 0) || child.wasInterrupted() ? null : child.error();
            answer = json.length == 0 ? null : JSON.std.anyFrom(json);
        } catch (IOException | JacksonException unreadable) {
            error = Objects.requireNonNullElse(error, "its answer cannot be read: " + unreadable.getMessage());
        }
    }
}
