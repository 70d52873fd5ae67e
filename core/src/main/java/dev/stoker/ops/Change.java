package dev.stoker.ops;

import dev.stoker.launch.Compilers;
import dev.stoker.maven.Coordinates;
import dev.stoker.plan.Choices;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.LockFile;
import dev.stoker.project.Project;
import dev.stoker.project.Scope;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.trial.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Removes, moves and updates the dependencies that a manifest has. */
public final class Change {
    private Change() {}

    /** It goes even if the rest does not resolve, since removing one of two broken entries is progress. */
    public static void remove(Workspace workspace, String name, Scope scope) throws IOException {
        try (Edit edit = Edit.of(workspace)) {
            List<Edit.Entry> entries = edit.find(name, scope);
            entries.forEach(
                    entry -> edit.manifest.remove(scope, entry.dependency().name()));
            Lock lock = null;
            try {
                lock = edit.resolve(Set.of());
            } catch (StokerException others) {
                workspace
                        .reporter()
                        .warn("the lock is out of date: "
                                + others.diagnostics().get(0).message());
            }
            edit.save(lock);
            entries.forEach(entry ->
                    workspace.reporter().status("Removed", entry.dependency().source() + " from " + scope + " scope"));
        }
    }

    /** {@code from} is needed only if several scopes have the name. */
    public static void move(Workspace workspace, String name, @Nullable Scope from, Scope to) throws IOException {
        try (Edit edit = Edit.of(workspace)) {
            to.pipelinesOf(edit.before);
            List<Edit.Entry> entries = edit.find(name, from);
            Edit.Entry entry = entries.get(0);
            if (entries.size() > 1) {
                throw Diagnostic.of(
                                EditError.NAME_TAKEN,
                                "`" + name + "` is at several scopes: "
                                        + entries.stream()
                                                .map(Edit.Entry::scope)
                                                .toList())
                        .hint("name one with --from")
                        .exception();
            }
            for (Dependency other : edit.before.scopes().getOrDefault(to, List.of())) {
                if (other.name().equals(entry.dependency().name())) {
                    throw Diagnostic.of(EditError.NAME_TAKEN, to + " scope has `" + other.name() + "` already")
                            .at(other.location())
                            .hint("remove that entry first, or name another scope with --pipeline or --dev")
                            .exception();
                }
            }
            edit.manifest.move(entry.dependency(), entry.scope(), to);
            edit.save(edit.resolve(Set.of()));
            workspace
                    .reporter()
                    .status(
                            "Moved",
                            "`" + entry.dependency().name() + "` from " + entry.scope() + " to " + to + " scope");
        }
    }

    /** A library that the lock had in one version and has in another. */
    public record Update(String library, String from, String to) {}

    /** The updates that were found, and what became of them. */
    public record Updated(List<Update> updates, List<Verdict> verdicts, boolean saved) {}

    /**
     * Moves dependencies to the newest stable version that fits the runtime. A range or a snapshot stays as it is
     * written, and moves in the lock. With no name it takes all, and with no scope every scope.
     *
     * @param tried if given, nothing is saved unless a trial passes for every pipeline that it concerns
     */
    public static Updated update(
            Workspace workspace, @Nullable String name, @Nullable Scope scope, boolean dryRun, @Nullable Choices tried)
            throws IOException {
        try (Edit edit = Edit.of(workspace)) {
            if (scope != null) {
                scope.pipelinesOf(edit.before);
            }
            List<Edit.Entry> entries = name != null
                    ? edit.find(name, scope)
                    : Edit.entries(edit.before).stream()
                            .filter(entry -> scope == null || entry.scope().equals(scope))
                            .toList();
            Versions versions = new Versions(workspace, edit.before);
            Lock before = lockBefore(edit);
            Set<String> released = new TreeSet<>();
            List<Update> updates = new ArrayList<>();
            for (Edit.Entry entry : entries) {
                Dependency dependency = entry.dependency();
                if (!dependency.type().hasCoordinates() || dependency.mayBeOutOfReach()) {
                    continue;
                }
                Coordinates present = Coordinates.parse(dependency.source());
                if (present.isRange() || present.version().endsWith("SNAPSHOT")) {
                    versions.runtimes(entry.scope()).forEach(runtime -> released.add(runtime.fill(present.module())));
                    continue;
                }
                String newest = versions.newest(dependency, entry.scope());
                if (newest != null) {
                    edit.manifest.put(
                            entry.scope(),
                            dependency.withSource(present.withVersion(newest).toString()));
                    updates.add(new Update(present.key(), present.version(), newest));
                }
            }
            Set<String> all = new TreeSet<>(released);
            all.addAll(PythonEdits.loosen(workspace, edit, entries, name == null && scope == null, before));
            Lock after = edit.resolve(all);
            updates.addAll(moved(before, after, released));
            updates.addAll(PythonEdits.moved(before, after));
            List<Verdict> verdicts = tried == null ? List.of() : tryOut(workspace, edit, after, tried);
            boolean saves =
                    !dryRun && verdicts.stream().allMatch(each -> each.verdict().equals(Verdict.UPGRADE));
            if (saves) {
                edit.save(after);
            }
            return new Updated(updates, verdicts, saves);
        }
    }

    /** What there is to compare with, also in a project that has never been locked. */
    private static Lock lockBefore(Edit edit) throws IOException {
        Lock stored = LockFile.read(edit.before.root());
        try {
            return stored != null ? stored : edit.resolve(Set.of());
        } catch (StokerException unresolved) {
            // The update may be what mends it.
            return Lock.EMPTY;
        }
    }

    /** A verdict for each pipeline whose libraries would change. */
    private static List<Verdict> tryOut(Workspace workspace, Edit edit, Lock after, Choices choices)
            throws IOException {
        Project project = workspace.ownFiles().addTo(edit.before);
        Lock before = workspace.environments().resolve(project, Set.of());
        List<Verdict> verdicts = new ArrayList<>();
        try (Compilers compiler = workspace.compilers()) {
            for (String name : project.pipelines().keySet()) {
                Side old = new Side(workspace, project, before, name, choices, compiler::compile);
                Side candidate = new Side(workspace, edit.project(), after, name, choices, compiler::compile);
                if (!old.key().equals(candidate.key())) {
                    try (Trial trial = new Trial(workspace, old)) {
                        verdicts.add(Verdict.of(
                                name, old.runtime.id(), old.runtime.id(), trial.against(candidate, Map.of())));
                    }
                }
            }
        }
        return verdicts;
    }

    private static List<Update> moved(Lock before, Lock after, Set<String> modules) {
        List<Update> moved = new ArrayList<>();
        for (String module : modules) {
            String from = versionsIn(before, module);
            String to = versionsIn(after, module);
            if (!from.equals(to)) {
                moved.add(new Update(module, from, to));
            }
        }
        return moved;
    }

    private static String versionsIn(Lock lock, String module) {
        return String.join(
                ", ",
                lock.artifacts().keySet().stream()
                        .filter(library -> library.startsWith(module + ":"))
                        .map(library -> Coordinates.parse(library).version())
                        .distinct()
                        .toList());
    }
}
