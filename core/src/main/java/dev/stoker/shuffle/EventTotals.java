package dev.stoker.shuffle;

import dev.stoker.report.Amounts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The stages that ran, those of them that wrote a shuffle, and what they wrote. */
public record EventTotals(long stages, long shuffles, long shuffleBytes) {
    /** Of a run's folder of event logs. It parses no JSON, and counts what it can read. */
    public static EventTotals of(Path eventLogs) throws IOException {
        long stages = 0;
        long shuffles = 0;
        long bytes = 0;
        for (LogFiles log : LogFiles.in(eventLogs)) {
            for (Tasks tasks : stagesOf(log)) {
                stages++;
                shuffles += tasks.writesShuffle ? 1 : 0;
                bytes += tasks.bytes;
            }
        }
        return new EventTotals(stages, shuffles, bytes);
    }

    private static Collection<Tasks> stagesOf(LogFiles log) throws IOException {
        Map<Long, Tasks> stages = new HashMap<>();
        try (EventStream stream = EventStream.start(log, Set.of(Tasks.SUBMITTED, Tasks.ENDED))) {
            for (List<Event> events = stream.next(); !events.isEmpty(); events = stream.next()) {
                for (Event event : events) {
                    long id = event.number(Tasks.STAGE, 0);
                    Tasks tasks = stages.get(id);
                    if (tasks == null) {
                        tasks = new Tasks();
                        stages.put(id, tasks);
                    }
                    if (event.kind.equals(Tasks.ENDED)) {
                        tasks.add(event);
                    }
                }
            }
        }
        return stages.values();
    }

    @Override
    public String toString() {
        return Amounts.count(stages, "stage") + ", " + Amounts.count(shuffles, "shuffle") + ", "
                + Amounts.bytes(shuffleBytes) + " shuffled";
    }
}
