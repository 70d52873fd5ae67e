package dev.stoker.project;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a dependency is listed: for the project, for its tests, or for one pipeline. */
public record Scope(String kind, @Nullable String pipeline) {
    public static final Scope PROJECT = new Scope("project", null);
    public static final Scope DEV = new Scope("dev", null);

    public static Scope of(String pipeline) {
        return new Scope("pipeline", pipeline);
    }

    /** The pipelines that a dependency here can reach. */
    public List<Pipeline> pipelinesOf(Project project) {
        return pipeline == null ? List.copyOf(project.pipelines().values()) : List.of(project.pipeline(pipeline));
    }

    /** The keys that lead to its table in the manifest. */
    List<String> path() {
        return pipeline != null
                ? List.of("pipelines", pipeline, "dependencies")
                : List.of(equals(DEV) ? "dev-dependencies" : "dependencies");
    }

    @Override
    public String toString() {
        return pipeline == null ? kind : kind + " " + pipeline;
    }
}
