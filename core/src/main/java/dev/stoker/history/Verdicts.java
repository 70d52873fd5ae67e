package dev.stoker.history;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.store.Aside;
import dev.stoker.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/** What a pipeline's upgrades have come to, in {@code .stoker/trials}. No row of an output is kept. */
public final class Verdicts {
    private static final int FORMAT = 1;
    private static final int MOST_KEPT = 50;

    private Verdicts() {}

    /**
     * One verdict.
     *
     * @param key stands for the code, libraries and settings of both sides, and after a {@code +} for the data; may be empty
     * @param details the rest of its report
     * @param undo for an upgrade that was made, how to take it back; else empty
     */
    public record Stored(
            String key,
            String from,
            String to,
            String verdict,
            String reason,
            Instant time,
            Map<String, Object> details,
            Map<String, Object> undo) {}

    /** The folder that also has the logs of the pipeline's last trial. */
    public static Path folder(Path root, String pipeline) {
        return StateFolder.of(root).resolve("trials").resolve(pipeline);
    }

    public static @Nullable Stored last(Path root, String pipeline) throws IOException {
        List<Stored> all = all(root, pipeline);
        return all.isEmpty() ? null : all.get(0);
    }

    /** The newest first. */
    public static List<Stored> all(Path root, String pipeline) throws IOException {
        Path file = fileOf(root, pipeline);
        if (!Files.exists(file)) {
            return List.of();
        }
        Map<String, Object> json = Json.object(Files.readAllBytes(file));
        if (!Integer.valueOf(FORMAT).equals(json.get("format"))
                || !(json.get("verdicts") instanceof List<?> verdicts)) {
            throw Diagnostic.of(HistoryError.HISTORY_VERSION, "these verdicts are in a format of a newer Stoker")
                    .at(new Location(root.relativize(file).toString(), 0))
                    .hint("use that Stoker, or delete the file")
                    .exception();
        }
        List<Stored> all = new ArrayList<>();
        for (Object each : verdicts) {
            Map<String, Object> fields = table(each);
            all.add(new Stored(
                    String.valueOf(fields.get("key")),
                    String.valueOf(fields.get("from")),
                    String.valueOf(fields.get("to")),
                    String.valueOf(fields.get("verdict")),
                    String.valueOf(fields.get("reason")),
                    Instant.parse(String.valueOf(fields.get("time"))),
                    table(fields.get("details")),
                    table(fields.get("undo"))));
        }
        return all;
    }

    public static void add(Path root, String pipeline, Stored verdict) throws IOException {
        List<Stored> all = new ArrayList<>(all(root, pipeline));
        all.add(0, verdict);
        List<Map<String, Object>> json = new ArrayList<>();
        for (Stored each : all.subList(0, Math.min(all.size(), MOST_KEPT))) {
            json.add(Map.of(
                    "key", each.key,
                    "from", each.from,
                    "to", each.to,
                    "verdict", each.verdict,
                    "reason", each.reason,
                    "time", each.time.toString(),
                    "details", each.details,
                    "undo", each.undo));
        }
        StateFolder.create(root);
        Aside.write(fileOf(root, pipeline), JSON.std.asBytes(Map.of("format", FORMAT, "verdicts", json)));
    }

    /** A JSON object that {@link #all} has read. */
    public static Map<String, Object> table(@Nullable Object json) {
        Map<String, Object> table = new LinkedHashMap<>();
        if (json instanceof Map<?, ?> map) {
            map.forEach((key, value) -> table.put(key.toString(), value));
        }
        return table;
    }

    private static Path fileOf(Path root, String pipeline) {
        return folder(root, pipeline).resolve("verdicts.json");
    }
}
