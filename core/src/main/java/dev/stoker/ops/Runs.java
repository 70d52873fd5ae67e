package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.history.Observation;
import dev.stoker.history.RunRecord;
import dev.stoker.history.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Questions to the history. They do not read the manifest, so they are answered while it is broken too. */
public final class Runs {
    private Runs() {}

    public static List<RunRecord> list(Workspace workspace, @Nullable String pipeline, long limit) throws IOException {
        if (!History.exists(workspace.root())) {
            return List.of();
        }
        try (History history = open(workspace)) {
            return history.list(pipeline, limit);
        }
    }

    /** As {@link History#page}. */
    public static List<RunRecord> page(
            Workspace workspace, @Nullable String pipeline, @Nullable Status status, long before, int limit)
            throws IOException {
        if (!History.exists(workspace.root())) {
            return List.of();
        }
        try (History history = open(workspace)) {
            return history.page(pipeline, status, before, limit);
        }
    }

    /** The runtime that {@link Debug} takes by default; null if the pipeline has succeeded on no other. */
    public static @Nullable String lastGoodRuntime(Workspace workspace, RunRecord run) throws IOException {
        try (History history = open(workspace)) {
            RunRecord other = history.lastSuccessElsewhere(run.pipeline(), run.runtime());
            return other == null ? null : other.runtime();
        }
    }

    public record Log(RunRecord run, Path file) {}

    /** {@code run} is an id, a pipeline for its last run, or null for the last of all. */
    public static Log log(Workspace workspace, @Nullable String run) throws IOException {
        try (History history = open(workspace)) {
            RunRecord found = history.find(run);
            return new Log(found, history.log(found.id()));
        }
    }

    public static Map<String, Object> environment(Workspace workspace, @Nullable String run) throws IOException {
        try (History history = open(workspace)) {
            RunRecord found = history.find(run);
            Map<String, Object> environment = new LinkedHashMap<>();
            environment.put("id", Long.toString(found.id()));
            environment.put("pipeline", found.pipeline());
            environment.put("profile", found.profile());
            environment.put("runTime", found.runTime().toString());
            environment.put("params", found.params());
            environment.putAll(Observation.over(history.environment(found.id()), history.eventLogs(found.id())));
            environment.put("eventLogs", history.eventLogs(found.id()).toString());
            return environment;
        }
    }

    /** One row for each value. An item of a list is a row of its own, so that a difference names it. */
    public static Map<String, String> flatten(Map<String, Object> environment) {
        Map<String, String> flat = new LinkedHashMap<>();
        environment.forEach((name, value) -> {
            if (name.equals(Observation.ORIGINS)) {
                return;
            } else if (value instanceof Map<?, ?> inner) {
                inner.forEach((key, item) -> flat.put(name + " " + key, String.valueOf(item)));
            } else if (value instanceof Collection<?> items) {
                items.forEach(item -> flat.put(name + " " + item, "yes"));
            } else if (value != null) {
                flat.put(name, value.toString());
            }
        });
        return flat;
    }

    /** A value is null where that run does not have it. */
    public record Difference(
            String name, @Nullable String first, @Nullable String second) {}

    public static List<Difference> differences(Map<String, Object> first, Map<String, Object> second) {
        Map<String, String> before = flatten(first);
        Map<String, String> after = flatten(second);
        Set<String> names = new LinkedHashSet<>(before.keySet());
        names.addAll(after.keySet());
        names.removeIf(name -> name.equals("eventLogs") || Objects.equals(before.get(name), after.get(name)));
        return names.stream()
                .map(name -> new Difference(name, before.get(name), after.get(name)))
                .toList();
    }

    private static History open(Workspace workspace) throws IOException {
        return History.open(workspace.root(), workspace.cache());
    }
}
