package dev.stoker.ops;

import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.project.Requirement;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.python.Fitness;
import dev.stoker.python.PythonError;
import dev.stoker.python.PythonLocks;
import dev.stoker.runtime.SparkRuntime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The part of {@code add} and {@code update} that is particular to PyPI requirements. */
final class PythonEdits {
    private PythonEdits() {}

    /** In a project without Python, a word alone is more likely coordinates that lack their group. */
    static boolean isRequirement(String spec, Project project) {
        Requirement requirement = Requirement.read(spec);
        return requirement != null
                && (!requirement.name().equals(spec)
                        || project.pipelines().values().stream()
                                .anyMatch(pipeline -> pipeline.language() == Language.PYTHON));
    }

    /** Whether {@code typed} is the entry's package, and the name of none of {@code all}. */
    static boolean isFor(Dependency dependency, String typed, List<Edit.Entry> all) {
        Requirement named = Requirement.read(typed);
        return named != null
                && dependency.type() == Dependency.Type.PYPI
                && Requirement.of(dependency).key().equals(named.key())
                && all.stream().noneMatch(entry -> entry.dependency().name().equals(typed));
    }

    /** Saves the entry if it resolves to versions that Spark can use, or if it is forced. Returns it as it was saved. */
    static Dependency add(Workspace workspace, Edit edit, Add.Request request, Dependency dependency)
            throws IOException {
        if (request.manual()
                || request.classifier() != null
                || !request.exclude().isEmpty()) {
            throw Diagnostic.of(
                            PythonError.INVALID_REQUIREMENT,
                            "--manual, --classifier and --exclude are for Maven libraries")
                    .hint("leave them out")
                    .exception();
        }
        edit.manifest.put(request.scope(), dependency);
        Lock lock;
        try {
            lock = edit.resolve(Set.of());
        } catch (StokerException failure) {
            Diagnostic first = failure.diagnostics().get(0);
            if (!(first.code() instanceof PythonError) || !request.force()) {
                boolean outOfReach = first.code() == PythonError.UNSATISFIABLE || first.code() == PythonError.UV_FAILED;
                throw unchanged(outOfReach ? first.hint(first.hint() + ";\n      " + Add.SAVE_ANYWAY) : first);
            }
            workspace.reporter().warn(first.message() + "; `" + dependency.name() + "` is saved as unvalidated");
            edit.manifest.put(request.scope(), dependency.unvalidated());
            edit.save(edit.resolve(Set.of()));
            return dependency.unvalidated();
        }
        Project project = edit.project();
        for (Pipeline pipeline : request.scope().pipelinesOf(project)) {
            if (pipeline.language() == Language.PYTHON && !request.force()) {
                SparkRuntime runtime = workspace.runtimeOf(pipeline);
                PythonLock packages =
                        workspace.environments().python(project, lock).of(pipeline, runtime, lock.python());
                Diagnostic unfit = new Fitness(project, pipeline, runtime, packages)
                        .withSpark()
                        .get(Requirement.of(dependency).key());
                if (unfit != null) {
                    throw unchanged(unfit);
                }
            }
        }
        edit.save(lock);
        return dependency;
    }

    /** The line is that of a manifest that was never written. */
    private static StokerException unchanged(Diagnostic error) {
        return error.at(null).note("nothing was changed").exception();
    }

    /**
     * Moves the exact requirements among {@code entries} to their newest versions, and returns the packages to release
     * from their locked ones: those of the entries or, with {@code everything}, all.
     */
    static Set<String> loosen(Workspace workspace, Edit edit, List<Edit.Entry> entries, boolean everything, Lock lock)
            throws IOException {
        List<Edit.Entry> packages = entries.stream()
                .filter(entry -> entry.dependency().type() == Dependency.Type.PYPI)
                .toList();
        Map<Dependency, String> newer = workspace
                .environments()
                .python(edit.before, lock)
                .updates(packages.stream().map(Edit.Entry::dependency).toList(), lock.python());
        Set<String> names = new TreeSet<>(everything ? versions(lock).keySet() : Set.of());
        for (Edit.Entry entry : packages) {
            Requirement typed = Requirement.of(entry.dependency());
            String version = newer.get(entry.dependency());
            names.add(typed.key());
            if (version != null && typed.isExact()) {
                edit.manifest.put(
                        entry.scope(),
                        entry.dependency()
                                .withSource(typed.withVersions("==" + version).toString()));
            }
        }
        return Set.copyOf(
                names.stream().map(name -> PythonLocks.RELEASED + name).toList());
    }

    static List<Change.Update> moved(Lock before, Lock after) {
        List<Change.Update> moved = new ArrayList<>();
        Map<String, Set<String>> now = versions(after);
        versions(before).forEach((name, from) -> {
            Set<String> to = now.getOrDefault(name, from);
            if (!to.equals(from)) {
                moved.add(new Change.Update(name, String.join(", ", from), String.join(", ", to)));
            }
        });
        return moved;
    }

    private static Map<String, Set<String>> versions(Lock lock) {
        Map<String, Set<String>> versions = new TreeMap<>();
        for (PythonLock packages : lock.python()) {
            packages.pins()
                    .forEach(pin -> versions.computeIfAbsent(pin.name(), name -> new TreeSet<>())
                            .add(pin.version()));
        }
        return versions;
    }
}
