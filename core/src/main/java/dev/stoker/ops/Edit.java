package dev.stoker.ops;

import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.ManifestEditor;
import dev.stoker.project.Project;
import dev.stoker.project.Scope;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.Location;
import dev.stoker.report.Spelling;
import dev.stoker.resolve.Environments;
import dev.stoker.store.Aside;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One change to the manifest and its lock. Nothing is written until all of it resolves, and edits take turns. */
final class Edit implements Closeable {
    final ManifestEditor manifest;
    final Project before;
    private final Workspace workspace;
    private final Lease turn;

    /** Build files that have been handed over are taken first, so that the edit sees their dependencies. */
    static Edit of(Workspace workspace) throws IOException {
        workspace.project();
        return new Edit(workspace);
    }

    static void requireUnlocked(Workspace workspace) {
        if (workspace.policy().locked()) {
            throw Diagnostic.of(EditError.EDIT_FORBIDDEN, "this command changes the lock, and --locked forbids that")
                    .hint("leave out --locked")
                    .exception();
        }
    }

    /** Saves changes that took too long to make for other edits to wait. It fails if one has come between. */
    static void commit(Workspace workspace, ManifestEditor changed, Lock lock) throws IOException {
        commit(workspace, changed, lock, () -> {});
    }

    /** {@code first} is written ahead of the manifest, once nothing but a crash can keep that from being saved. */
    static void commit(Workspace workspace, ManifestEditor changed, Lock lock, Environments.Writing first)
            throws IOException {
        try (Edit edit = new Edit(workspace, changed)) {
            edit.save(lock, first);
        }
    }

    Edit(Workspace workspace) throws IOException {
        this(workspace, null);
    }

    private Edit(Workspace workspace, @Nullable ManifestEditor changed) throws IOException {
        requireUnlocked(workspace);
        this.workspace = workspace;
        this.turn = Lease.acquire(
                StateFolder.create(workspace.root()).resolve("edit.lease"),
                () -> workspace.reporter().status("Waiting", "for another command to finish its edit"));
        try {
            this.manifest = changed != null ? changed : new ManifestEditor(workspace.root());
            Revision.requireExpected(workspace);
            this.before = manifest.project();
        } catch (IOException | RuntimeException unreadable) {
            turn.close();
            throw unreadable;
        }
    }

    /** A dependency and where it is listed. */
    record Entry(Scope scope, Dependency dependency) {}

    static List<Entry> entries(Project project) {
        List<Entry> entries = new ArrayList<>();
        project.scopes().forEach((scope, all) -> all.forEach(dependency -> entries.add(new Entry(scope, dependency))));
        return entries;
    }

    /** The entries with this name, {@code group:artifact} or package, in one scope or in all. There is at least one. */
    List<Entry> find(String name, @Nullable Scope scope) {
        if (scope != null) {
            scope.pipelinesOf(before);
        }
        List<Entry> all = entries(before);
        List<Entry> named = all.stream()
                .filter(entry -> entry.dependency().name().equals(name)
                        || PythonEdits.isFor(entry.dependency(), name, all)
                        || (name.contains(":")
                                && (entry.dependency().source() + ":")
                                        .startsWith(name.replaceFirst("^hub:(?=.*:)", "") + ":")))
                .toList();
        List<Entry> found = named.stream()
                .filter(entry -> scope == null || entry.scope().equals(scope))
                .toList();
        if (found.isEmpty()) {
            List<String> names = all.stream()
                    .map(entry -> entry.dependency().name())
                    .distinct()
                    .toList();
            throw Diagnostic.of(
                            EditError.UNKNOWN_DEPENDENCY,
                            "there is no dependency `" + name + "`" + (scope == null ? "" : " at " + scope + " scope"))
                    .hint(
                            named.isEmpty()
                                    ? Spelling.hint(name, names, "dependencies")
                                            + (before.hasOwnBuildFiles()
                                                    ? "; with templates = false, edit pom.xml or setup.py yourself"
                                                    : "")
                                    : "it is at " + named.get(0).scope() + " scope: "
                                            + flagFor(named.get(0).scope()))
                    .exception();
        }
        return found;
    }

    private static String flagFor(Scope scope) {
        return scope.pipeline() != null
                ? "add --pipeline " + scope.pipeline()
                : scope.equals(Scope.DEV) ? "add --dev" : "leave out --pipeline and --dev";
    }

    /** The lock for the manifest as it now stands. {@code released} is as in {@link Environments#resolve}. */
    Lock resolve(Set<String> released) throws IOException {
        return workspace.environments().resolve(project(), released);
    }

    /** As {@link Workspace#project} would give it after saving. */
    Project project() throws IOException {
        return workspace.ownFiles().addTo(manifest.project());
    }

    /** The manifest goes first: a lock that is left behind by a crash is brought up to date by the next command. */
    void save(@Nullable Lock lock) throws IOException {
        save(lock, () -> {});
    }

    private void save(@Nullable Lock lock, Environments.Writing first) throws IOException {
        if (manifest.isOutOfDate()) {
            throw Diagnostic.of(
                            EditError.MANIFEST_CHANGED,
                            "the manifest was saved by someone else meanwhile, and is left as it is")
                    .at(new Location(Project.MANIFEST, 0))
                    .hint("run the command again")
                    .exception();
        }
        Environments.Writing both = () -> {
            first.perform();
            writeManifest();
        };
        if (lock == null) {
            both.perform();
        } else {
            workspace.environments().save(project(), lock, both);
        }
    }

    private void writeManifest() throws IOException {
        Path file = before.root().resolve(Project.MANIFEST).toRealPath();
        if (!manifest.text().equals(Files.readString(file))) {
            Aside.create(file, aside -> {
                // The copy is for its permissions.
                Files.copy(file, aside, StandardCopyOption.COPY_ATTRIBUTES);
                Files.writeString(
                        aside, manifest.text(), StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.SYNC);
            });
        }
    }

    @Override
    public void close() throws IOException {
        turn.close();
    }
}
