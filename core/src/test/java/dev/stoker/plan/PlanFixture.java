package dev.stoker.plan;

import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import dev.stoker.project.Settings;
import dev.stoker.protocol.placeholder.LogicalTime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Plans the pipeline {@code job} of a manifest, with {@code KEY} among the environment variables. */
public final class PlanFixture {
    private PlanFixture() {}

    public static Project parseProject(Path root, String tables) {
        return Manifest.parse(root, "[project]\nname = \"shop\"\nruntime = \"3.5.5\"\n" + tables);
    }

    /** {@code keys} follow those of the SQL pipeline, and may go on with other tables. */
    public static Project createSqlProject(Path root, String keys, String script) throws IOException {
        Files.writeString(root.resolve("job.sql"), script);
        return parseProject(root, "[pipelines.job]\nlanguage = \"sql\"\nmain = \"job.sql\"\n" + keys);
    }

    /** The plan is for the project's first cluster, if it has one. */
    public static Plan createPlan(Project project, Map<String, String> variables) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("KEY", "hunter2");
        String cluster = project.clusters().keySet().stream().findFirst().orElse(null);
        Choices choices = new Choices(List.of(), null, cluster, Settings.NONE, LogicalTime.of(Instant.EPOCH));
        return new Planner(project, choices, environment).plan(project.pipeline("job"));
    }
}
