package dev.stoker.plan;

import dev.stoker.project.Cluster;
import dev.stoker.project.Pipeline;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Text;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline with every placeholder filled in, for one profile, run time and set of parameters.
 *
 * @param cluster null on this machine
 * @param conf the manifest's settings, those that its other keys imply, and the defaults of {@code site}
 * @param env what the manifest adds to the caller's environment
 */
public record Plan(
        Pipeline pipeline,
        @Nullable String profile,
        @Nullable Cluster cluster,
        Instant time,
        Program program,
        List<Data> inputs,
        List<Data> outputs,
        Map<String, String> params,
        Map<String, Text> conf,
        Map<String, String> env,
        SiteConfiguration site) {

    /** Returns a local plan without data or settings, for work that needs only the pipeline's code and libraries. */
    public static Plan ofProgram(Pipeline pipeline, Instant time, Program program) {
        return new Plan(
                pipeline,
                null,
                null,
                time,
                program,
                List.of(),
                List.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                SiteConfiguration.NONE);
    }

    public String name() {
        return pipeline.name();
    }

    public Plan withConf(Map<String, Text> other) {
        return new Plan(pipeline, profile, cluster, time, program, inputs, outputs, params, other, env, site);
    }

    /** Returns the plan for another machine, whose spark-submit adds its own site's defaults. */
    public Plan withoutSiteDefaults() {
        Map<String, Text> portable = new LinkedHashMap<>(conf);
        portable.values().removeIf(SiteConfiguration::isOriginOf);
        return withConf(portable);
    }

    @Override
    public String toString() {
        return name();
    }
}
