package dev.stoker.shuffle;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import tools.jackson.core.JacksonException;

/** Events of a few kinds as JSON objects without their plans, from a folder of event logs. */
public final class EventObjects {
    private static final Set<String> PLANS = Set.of("physicalPlanDescription", "sparkPlanInfo");

    private EventObjects() {}

    /** Gives the reader each event that can be read, with its kind: its class's name, without the package. */
    public static void read(Path eventLogs, Set<String> kinds, BiConsumer<String, Fields> reader) throws IOException {
        for (LogFiles log : LogFiles.in(eventLogs)) {
            try (EventStream stream = EventStream.start(log, kinds)) {
                for (List<Event> events = stream.next(); !events.isEmpty(); events = stream.next()) {
                    for (Event event : events) {
                        try {
                            reader.accept(event.kind, Fields.parse(event.bytes, PLANS));
                        } catch (JacksonException cut) {
                            // A killed run's log ends in mid-line.
                        }
                    }
                }
            }
        }
    }
}
