package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.project.Project;
import dev.stoker.project.ProjectError;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.report.Amounts;
import dev.stoker.store.Cache;
import dev.stoker.store.Pruning;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Bounds what the cache and a project's history take of the disk. */
public final class Retention {

    public static final String CACHE_DAYS = "STOKER_CACHE_DAYS";

    private static final Duration USUAL = Duration.ofDays(30);
    private static final Duration BETWEEN_ROUNDS = Duration.ofDays(1);

    private Retention() {}

    /** The cache's folder, and what it holds by kind. */
    public record Contents(Path folder, Map<String, Pruning.Amount> kinds) {}

    /** See {@link Pruning#use}. */
    public static @Nullable Closeable use(Map<String, String> variables) {
        return Pruning.use(Cache.locate(variables));
    }

    public static Contents contents(Workspace workspace) throws IOException {
        return new Contents(workspace.cache().root(), Pruning.measure(workspace.cache()));
    }

    /** {@code days} is as the user typed it, or null for the usual. */
    public static Pruning.Amount prune(Workspace workspace, @Nullable String days, boolean dryRun) throws IOException {
        String set = days != null ? days : workspace.variables().getOrDefault(CACHE_DAYS, "");
        if (days == null && set.isEmpty()) {
            return Pruning.prune(workspace.cache(), USUAL, dryRun);
        } else if (!set.matches("\\d{1,6}")) {
            throw Diagnostic.of(ProjectError.INVALID_VALUE, "`" + set + "` is not a number of days")
                    .at(new Location(days == null ? CACHE_DAYS : "--days", 0))
                    .hint("write a whole number, as in 30")
                    .exception();
        }
        return Pruning.prune(workspace.cache(), Duration.ofDays(Long.parseLong(set)), dryRun);
    }

    /** After a run, once a day, what the user's settings ask for. Its failure is not the run's. */
    static void apply(Workspace workspace, Project project, History history) {
        Duration kept = project.retention();
        try {
            if (kept != null
                    && isDue(StateFolder.of(project.root()).resolve("retention"), kept.toString(), workspace.now())) {
                int runs = history.forget(workspace.now().minus(kept));
                if (runs > 0) {
                    workspace.reporter().status("Deleted", Amounts.count(runs, "run") + " past `retention-days`");
                }
            }
            String days = workspace.variables().getOrDefault(CACHE_DAYS, "");
            if (!days.isEmpty() && isDue(workspace.cache().root().resolve("retention"), days, workspace.now())) {
                Pruning.Amount freed = prune(workspace, null, false);
                if (freed.entries() > 0) {
                    workspace.reporter().status("Pruned", Amounts.bytes(freed.bytes()) + " from the cache");
                }
            }
        } catch (IOException | StokerException failure) {
            workspace.reporter().warn("cannot delete what is old: " + failure.getMessage());
        }
    }

    /** Whether this is the first time on this day with this setting. */
    private static boolean isDue(Path note, String setting, Instant now) throws IOException {
        String state = now.toEpochMilli() / BETWEEN_ROUNDS.toMillis() + " " + setting;
        if (Files.exists(note) && Files.readString(note).equals(state)) {
            return false;
        }
        Files.writeString(note, state);
        return true;
    }
}
