package dev.stoker.project;

import dev.stoker.protocol.Text;
import dev.stoker.report.Spelling;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the manifest may say of PyPI requirements. */
final class PythonKeys {
    private PythonKeys() {}

    static Dependency dependency(String name, Section section) {
        Text typed = section.text("pypi");
        if (typed != null && Requirement.read(typed.value()) == null) {
            section.invalid(
                    typed.location(),
                    "invalid requirement in `" + name + "`",
                    "write a name and versions, as in \"pandas>=2,<3\"; an address or a path cannot be locked");
        }
        for (String key : List.of("maven", "jar", "hub", "exclude", "install")) {
            if (section.has(key)) {
                section.invalid(section.locationOf(key), "`" + key + "` does not go with `pypi`", "remove one of them");
            }
        }
        Dependency dependency = new Dependency(
                name,
                Dependency.Type.PYPI,
                typed == null ? "" : typed.value(),
                section.string("repository"),
                List.of(),
                false,
                section.flag("validated", true),
                section.location());
        section.rejectOtherKeys();
        return dependency;
    }

    static void checkScope(Pipeline pipeline, Section section) {
        for (Dependency dependency : pipeline.dependencies()) {
            if (dependency.type() == Dependency.Type.PYPI && pipeline.language() != Language.PYTHON) {
                section.invalid(
                        dependency.location(),
                        "pipeline `" + pipeline.name() + "` is not written in Python, so it cannot use `"
                                + dependency.name() + "`",
                        "give the requirement to a Python pipeline");
            }
        }
    }

    /** The repositories without those that serve only PyPI requirements, which Maven is not to ask. */
    static Map<String, Text> mavenRepositories(Map<String, Text> all, List<Dependency> dependencies, Section manifest) {
        Map<String, Text> kept = new LinkedHashMap<>(all);
        for (Dependency dependency : dependencies) {
            String id = dependency.repository();
            if (id == null || dependency.type() != Dependency.Type.PYPI) {
                continue;
            } else if (!all.containsKey(id)) {
                manifest.invalid(
                        dependency.location(),
                        "there is no repository `" + id + "`",
                        Spelling.hint(id, all.keySet(), "repositories"));
            }
            if (dependencies.stream()
                    .noneMatch(other -> other.type().hasCoordinates() && id.equals(other.repository()))) {
                kept.remove(id);
            }
        }
        return Collections.unmodifiableMap(kept);
    }
}
