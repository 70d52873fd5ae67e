package dev.stoker.web;

import dev.stoker.project.Dependency;
import dev.stoker.project.Project;
import dev.stoker.project.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A line of the list. {@code version} is the locked one; like {@code update} it is null until it has been looked up. */
public record DependencyRow(
        Scope scope,
        Dependency dependency,
        @Nullable String version,
        @Nullable String update) {
    /** {@code listed} is what {@code deps --json} prints, if it has been asked. */
    static List<DependencyRow> allOf(Project project, @Nullable Object listed) {
        Map<String, Map<String, Object>> byKey = new HashMap<>();
        for (Map<String, Object> each : Show.tables(listed)) {
            Scope scope = new Scope(String.valueOf(each.get("scope")), (String) each.get("pipeline"));
            byKey.putIfAbsent(scope + "/" + each.get("name"), each);
        }
        List<DependencyRow> rows = new ArrayList<>();
        project.scopes().forEach((scope, dependencies) -> {
            for (Dependency dependency : dependencies) {
                Map<String, Object> found = byKey.getOrDefault(scope + "/" + dependency.name(), Map.of());
                rows.add(new DependencyRow(
                        scope, dependency, (String) found.get("version"), (String) found.get("update")));
            }
        });
        return rows;
    }

    /** False for one that a build file of the user's declares. */
    public boolean isInManifest() {
        return dependency.location().file().equals(Project.MANIFEST);
    }
}
