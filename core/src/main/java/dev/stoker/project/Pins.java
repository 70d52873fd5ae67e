package dev.stoker.project;

import dev.stoker.protocol.Text;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The manifest's {@code pin} keys, expired ones too. */
public record Pins(@Nullable Pin project, Map<String, Pin> pipelines) {
    private static final String EXAMPLE = "write pin = { until = YYYY-MM-DD, reason = \"audit\" }, or use `stoker pin`";

    static Pins read(Section header, Map<String, Section> tables) {
        Map<String, Pin> pipelines = new LinkedHashMap<>();
        for (Map.Entry<String, Section> table : tables.entrySet()) {
            Pin pin = read(table.getValue());
            if (pin != null) {
                pipelines.put(table.getKey(), pin);
            }
        }
        return new Pins(read(header), pipelines);
    }

    private static @Nullable Pin read(Section owner) {
        if (!owner.has("pin")) {
            return null;
        }
        Section section = owner.section("pin");
        if (!owner.isTable("pin")) {
            return null;
        }
        section.has("until");
        String reason = section.string("reason");
        section.rejectOtherKeys();
        Text until = section.values().get("until");
        if (until == null || reason == null || reason.isBlank()) {
            section.invalid(section.location(), "a pin needs `until` and `reason`", EXAMPLE);
            return null;
        }
        try {
            return new Pin(LocalDate.parse(until.value().strip()), reason, section.location());
        } catch (DateTimeParseException wrong) {
            section.invalid(until.location(), "`" + until.value() + "` is not a year, month and day", EXAMPLE);
            return null;
        }
    }

    /** The pipeline's own pin or the project's, whichever holds longer; null if neither holds. */
    @Nullable
    Pin inForce(String pipeline, LocalDate today) {
        Pin own = pipelines.get(pipeline);
        Pin longer = own == null || (project != null && project.until().isAfter(own.until())) ? project : own;
        return longer != null && longer.holdsOn(today) ? longer : null;
    }
}
