package dev.stoker.template;

import dev.stoker.hub.Packages;
import dev.stoker.plan.Place;
import dev.stoker.project.DeclaredData;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.project.Requirement;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Text;
import dev.stoker.python.Requires;
import dev.stoker.python.WheelName;
import dev.stoker.runtime.SparkRuntime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** What the template of a {@code setup.py} is filled with. */
final class SetupValues {
    private SetupValues() {}

    static void add(Map<String, Object> values, Project project, Pipeline pipeline, SparkRuntime runtime, Lock lock) {
        values.put("version", WheelName.of(pipeline.name(), project.version()).version());
        values.put("python", runtime.oldestPython());
        values.put("pyspark", runtime.spark());
        List<Map<String, Object>> forRuns = List.of();
        List<Map<String, Object>> forTests = new ArrayList<>();
        for (PythonLock packages : lock.python()) {
            if (packages.usedBy().contains("pipeline " + pipeline.name())) {
                forRuns = requirements(packages, project.dependenciesOf(pipeline), runtime);
                values.put("python", packages.oldestPython());
                values.put("pyspark", packages.versionsOf("pyspark").get(0));
            }
            if (packages.usedBy().contains("tests of " + pipeline.name())) {
                forTests.addAll(requirements(packages, project.devDependenciesOf(pipeline), runtime));
            }
        }
        for (Map<String, Object> entry : forRuns) {
            forTests.removeIf(other -> String.valueOf(other.get("requirement")).equals(entry.get("requirement")));
        }
        values.put("requirements", forRuns);
        values.put("testRequirements", forTests);
        Path folder = project.folderOf(pipeline);
        List<String> sources = new ArrayList<>(List.of("."));
        for (List<Text> listed : List.of(pipeline.sources(), project.sources())) {
            listed.forEach(each -> sources.add(
                    folder.relativize(project.root().resolve(each.value()).normalize())
                            .toString()));
        }
        values.put("sources", sources);
        List<String> data = dataAmong(sources, project, pipeline);
        values.put("hasData", !data.isEmpty());
        values.put("data", data);
        Set<String> packages = new LinkedHashSet<>();
        for (Lock.Resolution resolution : lock.resolutions()) {
            if (resolution.usedBy().contains("pipeline " + pipeline.name())) {
                resolution
                        .roots()
                        .forEach(root -> packages.addAll(root.packages().keySet()));
            }
        }
        values.put("hasPackages", !packages.isEmpty());
        values.put(
                "packages",
                packages.stream()
                        .map(lock.artifacts()::get)
                        .filter(Objects::nonNull)
                        .map(jar -> folder.relativize(Packages.folderOf(project.root(), jar.sha256()))
                                .toString())
                        .toList());
    }

    /** As globs from the pipeline's folder. A path that is open from its start says nothing of where the data is. */
    private static List<String> dataAmong(List<String> sources, Project project, Pipeline pipeline) {
        Path folder = project.folderOf(pipeline);
        List<Path> roots = sources.stream()
                .map(source -> folder.resolve(source).normalize())
                .toList();
        Set<String> globs = new TreeSet<>();
        for (Data each : DeclaredData.of(project, pipeline)) {
            Path local = each.address().startsWith("{") ? null : new Place(project.root(), each).local();
            if (local != null && !roots.contains(local) && roots.stream().anyMatch(local::startsWith)) {
                globs.add(folder.relativize(local).toString().replaceAll("(\\{[^{}]*}|\\*)+", "*"));
            }
        }
        return List.copyOf(globs);
    }

    private static List<Map<String, Object>> requirements(
            PythonLock packages, List<Dependency> asked, SparkRuntime runtime) {
        List<Map<String, Object>> all = new ArrayList<>();
        for (PythonLock.Pin pin : packages.pins()) {
            if (!Requires.PROVIDED.contains(pin.name())) {
                boolean indirect = asked.stream()
                        .filter(dependency -> dependency.type() == Dependency.Type.PYPI)
                        .noneMatch(
                                dependency -> Requirement.of(dependency).key().equals(pin.name()));
                String requirement = Requires.of(pin, runtime);
                all.add(Map.of("requirement", requirement, "indirect", indirect));
            }
        }
        return all;
    }
}
