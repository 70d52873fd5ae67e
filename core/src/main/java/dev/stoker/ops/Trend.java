package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.history.RunRecord;
import dev.stoker.shuffle.EventTotals;
import dev.stoker.store.Aside;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The time and the shuffles of a pipeline's last runs. */
public final class Trend {
    private static final int RUNS = 60;
    private static final String FILE = "totals-v1";

    private Trend() {}

    /** {@code formerRuntime} is that of the run before, if that was another. */
    public record Point(
            RunRecord run,
            long millis,
            EventTotals totals,
            @Nullable String formerRuntime) {}

    /** The oldest first, of those that have ended. */
    public static List<Point> of(Workspace workspace, String pipeline) throws IOException {
        List<Point> points = new ArrayList<>();
        if (!History.exists(workspace.root())) {
            return points;
        }
        try (History history = History.open(workspace.root(), workspace.cache())) {
            List<RunRecord> runs = new ArrayList<>(history.list(pipeline, RUNS));
            Collections.reverse(runs);
            String former = null;
            for (RunRecord run : runs) {
                Instant finished = run.finished();
                if (finished != null) {
                    points.add(new Point(
                            run,
                            Duration.between(run.started(), finished).toMillis(),
                            totals(history.eventLogs(run.id())),
                            run.runtime().equals(former) ? null : former));
                    former = run.runtime();
                }
            }
        }
        return points;
    }

    /** The log of a run that has ended does not change, so it is read once. */
    private static EventTotals totals(Path eventLogs) throws IOException {
        Path file = eventLogs.resolveSibling(FILE);
        String kept = Files.exists(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "";
        if (kept.matches("\\d{1,18} \\d{1,18} \\d{1,18}")) {
            String[] numbers = kept.split(" ");
            return new EventTotals(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]), Long.parseLong(numbers[2]));
        } else if (!Files.isDirectory(eventLogs)) {
            return new EventTotals(0, 0, 0);
        }
        EventTotals totals = EventTotals.of(eventLogs);
        String text = totals.stages() + " " + totals.shuffles() + " " + totals.shuffleBytes();
        Aside.write(file, text.getBytes(StandardCharsets.UTF_8));
        return totals;
    }
}
