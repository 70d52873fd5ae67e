package dev.stoker.project;

import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.placeholder.LogicalTime;
import dev.stoker.report.Spelling;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One {@code [jobs.x]} table: pipelines that run as one.
 *
 * @param schedule a cron expression, not yet parsed
 * @param parallel how many of its pipelines may run at once
 * @param catchUp whether every time that was missed is run, and not the last alone
 */
public record Job(
        String name,
        List<String> pipelines,
        Map<String, Text> params,
        @Nullable String cluster,
        @Nullable String profile,
        @Nullable Text schedule,
        ZoneId zone,
        int parallel,
        boolean catchUp,
        Location location) {

    /** The names that a job may refer to. */
    record Known(Set<String> pipelines, Set<String> clusters, Set<String> profiles) {}

    static Job read(String name, Section section, Known known) {
        if (known.pipelines.contains(name)) {
            section.invalid(
                    section.location(), "`" + name + "` is the name of a job and of a pipeline", "rename the job");
        }
        List<Text> pipelines = section.list("pipelines");
        if (pipelines.isEmpty()) {
            section.invalid(section.location(), "job `" + name + "` has no pipelines", "add pipelines = [\"...\"]");
        }
        pipelines.forEach(pipeline -> named(section, pipeline, known.pipelines, "pipeline"));
        Text cluster = section.text("cluster");
        Text parallel = section.count("parallel");
        if (parallel != null && !parallel.value().matches("[1-9]\\d?")) {
            section.invalid(parallel.location(), "`parallel` must be from 1 to 99", "write parallel = 2");
            parallel = null;
        }
        return new Job(
                name,
                pipelines.stream().map(Text::value).distinct().toList(),
                section.section("params").values(),
                cluster != null && cluster.value().equals(Cluster.LOCAL)
                        ? null
                        : named(section, cluster, known.clusters, "cluster"),
                named(section, section.text("profile"), known.profiles, "profile"),
                section.text("schedule"),
                zone(section),
                parallel == null ? 2 : Integer.parseInt(parallel.value()),
                section.flag("catch-up", false),
                section.location());
    }

    private static @Nullable String named(Section section, @Nullable Text name, Set<String> known, String kind) {
        if (name != null && !known.contains(name.value())) {
            section.invalid(
                    name.location(),
                    "there is no " + kind + " `" + name.value() + "`",
                    Spelling.hint(name.value(), known, kind + "s"));
        }
        return name == null ? null : name.value();
    }

    private static ZoneId zone(Section section) {
        Text typed = section.text("timezone");
        ZoneId zone = typed == null ? null : LogicalTime.findZone(typed.value());
        if (typed != null && zone == null) {
            section.invalid(
                    typed.location(),
                    "`" + typed.value() + "` is not a time zone",
                    "name a region, as in \"Europe/Berlin\", or write \"UTC\"");
        }
        return zone == null ? ZoneId.of("UTC") : zone;
    }
}
