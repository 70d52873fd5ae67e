package dev.stoker.ops;

import dev.stoker.history.Observation;
import dev.stoker.plan.Plan;
import dev.stoker.plan.SiteConfiguration;
import dev.stoker.project.Legacy;
import dev.stoker.project.Pin;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Text;
import java.time.LocalDate;
import java.util.Map;

/**
 * Why the runs of one command have their runtime and their settings.
 *
 * @param flagged whether the command line names the runtime
 */
record Provenance(Project project, boolean flagged, LocalDate today) {
    void describeSelection(Pipeline pipeline, Map<String, Object> environment) {
        Pin pin = flagged ? null : project.pinOf(pipeline, today);
        String manifest = pipeline.runtime().equals(project.runtime()) ? "project" : "pipeline";
        environment.put("selectedBy", flagged ? "flag" : pin != null ? "pin" : manifest);
        if (pin != null) {
            environment.put("pinnedUntil", pin.until().toString());
            environment.put("pinReason", pin.reason());
        }
    }

    String originOf(String key, Plan plan) {
        Text value = plan.conf().get(key);
        if (value == null) {
            return key.equals("spark.sql.catalogImplementation") ? "pipeline" : Observation.STOKER;
        } else if (SiteConfiguration.isOriginOf(value)) {
            return "site";
        } else if (value.location().file().equals(Legacy.KEY)) {
            return Legacy.KEY;
        } else if (value.location().file().startsWith("--")) {
            return "command-line";
        } else if (plan.pipeline().settings().conf().containsKey(key)) {
            return "pipeline";
        } else if (plan.cluster() != null && plan.cluster().settings().conf().containsKey(key)) {
            return "cluster";
        } else if (plan.profile() != null
                && project.profile(plan.profile()).conf().containsKey(key)) {
            return "profile";
        }
        // What is left comes from other keys of the pipeline, as `spark.files` does.
        return project.settings().conf().containsKey(key) ? "project" : "pipeline";
    }
}
