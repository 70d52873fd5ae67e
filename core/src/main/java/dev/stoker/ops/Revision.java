package dev.stoker.ops;

import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The hash of a file that someone has been shown, by which an edit that was made against it is refused once it is stale. */
public final class Revision {
    /** A variable, so that it reaches a {@link Child} too. */
    private static final String EXPECTED = "STOKER_MANIFEST_SHA256";

    private Revision() {}

    public static String of(Path file) throws IOException {
        return Files.exists(file) ? Sha256.of(file) : "none";
    }

    public static String ofManifest(Workspace workspace) throws IOException {
        return of(workspace.root().resolve(Project.MANIFEST));
    }

    /** A workspace in which an edit goes ahead only if the manifest has this revision once the edit has its turn. */
    public static Workspace expecting(Workspace workspace, String revision) {
        Map<String, String> variables = new HashMap<>(workspace.variables());
        variables.put(EXPECTED, revision);
        return new Workspace(
                workspace.directory(), variables, workspace.policy(), workspace.reporter(), workspace.driverJar());
    }

    public static boolean isStale(Diagnostic failure) {
        return failure.code() == EditError.MANIFEST_CHANGED;
    }

    /** Throws if the workspace expects another manifest than the one on disk. */
    public static void requireExpected(Workspace workspace) throws IOException {
        String expected = workspace.variables().get(EXPECTED);
        if (expected != null) {
            require(workspace.root(), workspace.root().resolve(Project.MANIFEST), expected);
        }
    }

    static void require(Path root, Path file, String expected) throws IOException {
        if (!of(file).equals(expected)) {
            throw Diagnostic.of(
                            EditError.MANIFEST_CHANGED,
                            root.relativize(file) + " has changed on disk since this edit was begun")
                    .note("nothing was changed")
                    .hint("load the page again to see the change, then repeat your edit")
                    .exception();
        }
    }
}
