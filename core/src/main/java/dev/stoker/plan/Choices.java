package dev.stoker.plan;

import dev.stoker.project.Cluster;
import dev.stoker.project.Job;
import dev.stoker.project.Settings;
import dev.stoker.protocol.placeholder.LogicalTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a command says about the pipelines that it takes.
 *
 * @param pipelines their names, or none for all
 * @param cluster a cluster's name, or {@code local}; null if the command does not say
 * @param overrides settings that win over the manifest's
 */
public record Choices(
        List<String> pipelines,
        @Nullable String profile,
        @Nullable String cluster,
        Settings overrides,
        LogicalTime time) {

    /** Selects every pipeline, with the manifest's settings alone. */
    public static Choices ofDefaults(Instant time) {
        return new Choices(List.of(), null, null, Settings.NONE, LogicalTime.of(time));
    }

    public Choices of(List<String> others) {
        return new Choices(others, profile, cluster, overrides, time);
    }

    /** With no cluster named, these would be tried on that of a job. */
    public Choices locallyUnlessNamed() {
        return new Choices(pipelines, profile, cluster == null ? Cluster.LOCAL : cluster, overrides, time);
    }

    public Choices at(Instant other) {
        return new Choices(pipelines, profile, cluster, overrides, time.withInstant(other));
    }

    /** Selects the pipelines of {@code job}, with its profile, cluster, parameters and zone unless these name others. */
    public Choices withJob(Job job) {
        return new Choices(
                job.pipelines(),
                profile != null ? profile : job.profile(),
                cluster != null ? cluster : job.cluster(),
                new Settings(Map.of(), job.params(), Map.of()).overriddenBy(overrides),
                time.withDefaultZone(job.zone()));
    }
}
