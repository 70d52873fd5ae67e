package dev.stoker.schedule;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.store.Aside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/** All that the scheduler remembers: {@code .stoker/schedule/ledger.json}. Anyone may read it; the scheduler writes. */
public final class Ledger {
    private static final int FORMAT = 1;
    private static final Location FILE = new Location(".stoker/schedule/ledger.json", 0);

    final Map<String, Track> tracks = new LinkedHashMap<>();

    /** When new runtimes were last looked for. */
    @Nullable
    Instant updated;

    private final Path root;

    private Ledger(Path root) {
        this.root = root;
    }

    public static Ledger read(Path root) throws IOException {
        Ledger ledger = new Ledger(root);
        Path file = root.resolve(FILE.file());
        if (!Files.exists(file)) {
            return ledger;
        }
        try {
            Object document = JSON.std.anyFrom(Files.readAllBytes(file));
            int format = field(document, "format", Integer.class);
            if (format > FORMAT) {
                throw Diagnostic.of(
                                ScheduleError.LEDGER_VERSION,
                                "the scheduler's ledger is in format " + format + ", of a newer Stoker")
                        .at(FILE)
                        .hint("use that Stoker, or a newer one")
                        .exception();
            }
            ledger.updated = timeIfAny(document, "updated");
            Map<?, ?> jobs = field(document, "jobs", Map.class);
            jobs.forEach((job, fields) -> ledger.tracks.put(job.toString(), track(fields)));
            return ledger;
        } catch (JacksonException | IllegalArgumentException | DateTimeException damaged) {
            throw Diagnostic.of(ScheduleError.LEDGER_DAMAGED, "the scheduler's ledger is damaged")
                    .at(FILE)
                    .note(String.valueOf(damaged.getMessage()))
                    .hint("restore it; or delete it, and every schedule starts from now")
                    .exception();
        }
    }

    /** The newest first. */
    public List<Firing> firings(String job) {
        List<Firing> firings = new ArrayList<>(tracks.getOrDefault(job, new Track()).firings);
        Collections.reverse(firings);
        return firings;
    }

    /** The job's first time after {@code now} that has not run. */
    public Instant next(String job, Schedule schedule, Instant now) {
        return tracks.getOrDefault(job, new Track()).next(schedule, now);
    }

    /** What a firing has printed. It is kept for as long as the firing is. */
    public Path log(String job, Instant due) {
        return logs(job).resolve(due.toString().replace(":", "") + ".log");
    }

    Path logs(String job) {
        return root.resolve(FILE.file()).resolveSibling("logs").resolve(job);
    }

    void write() throws IOException {
        Map<String, Object> jobs = new LinkedHashMap<>();
        tracks.forEach((job, track) -> jobs.put(job, json(track)));
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("format", FORMAT);
        document.put("updated", Objects.toString(updated, null));
        document.put("jobs", jobs);
        StateFolder.create(root);
        Aside.write(root.resolve(FILE.file()), JSON.std.asBytes(document));
    }

    private static Map<String, @Nullable Object> json(Track track) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("schedule", track.schedule);
        fields.put("since", track.since.toString());
        fields.put("cursor", track.cursor.toString());
        fields.put("proven", track.proven);
        fields.put("upgraded", Objects.toString(track.upgraded, null));
        List<Object> started = new ArrayList<>();
        for (Track.Span span : track.started) {
            Map<String, String> ends = new LinkedHashMap<>();
            ends.put("first", span.first().toString());
            ends.put("last", span.last().toString());
            started.add(ends);
        }
        fields.put("started", started);
        List<Object> firings = new ArrayList<>();
        for (Firing firing : track.firings) {
            Map<String, @Nullable String> entry = new LinkedHashMap<>();
            entry.put("due", firing.due().toString());
            entry.put("state", firing.state().id());
            entry.put("error", firing.error());
            firings.add(entry);
        }
        fields.put("firings", firings);
        return fields;
    }

    private static Track track(Object fields) {
        Track track = new Track();
        track.schedule = field(fields, "schedule", String.class);
        track.since = time(fields, "since");
        track.cursor = time(fields, "cursor");
        track.proven = field(fields, "proven", Boolean.class);
        track.upgraded = timeIfAny(fields, "upgraded");
        for (Object span : field(fields, "started", List.class)) {
            track.started.add(new Track.Span(time(span, "first"), time(span, "last")));
        }
        for (Object firing : field(fields, "firings", List.class)) {
            track.firings.add(new Firing(
                    time(firing, "due"),
                    Firing.State.valueOf(field(firing, "state", String.class).toUpperCase(Locale.ROOT)),
                    Objects.toString(((Map<?, ?>) firing).get("error"), null)));
        }
        return track;
    }

    private static Instant time(Object fields, String name) {
        return Instant.parse(field(fields, name, String.class));
    }

    private static @Nullable Instant timeIfAny(Object fields, String name) {
        return ((Map<?, ?>) fields).get(name) == null ? null : time(fields, name);
    }

    private static <T> T field(Object fields, String name, Class<T> type) {
        Object value = fields instanceof Map<?, ?> map ? map.get(name) : null;
        if (value == null || !type.isInstance(value)) {
            throw new IllegalArgumentException("`" + name + "` is missing or of another type");
        }
        return type.cast(value);
    }
}
