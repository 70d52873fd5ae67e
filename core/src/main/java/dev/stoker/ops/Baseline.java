package dev.stoker.ops;

import dev.stoker.plan.Choices;
import dev.stoker.project.Lock;
import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pipelines as the saved manifest has them. The project is resolved once for each text, and not for each pipeline. */
final class Baseline {
    private final Workspace workspace;
    private final Choices choices;
    private final Linking.Compiler compiler;
    private @Nullable Resolved last;

    private record Resolved(String text, Project project, Lock lock) {}

    Baseline(Workspace workspace, Choices choices, Linking.Compiler compiler) {
        this.workspace = workspace;
        this.choices = choices;
        this.compiler = compiler;
    }

    Side side(String name) throws IOException {
        String text = Manifest.text(workspace.root());
        if (last == null || !last.text.equals(text)) {
            Project project = workspace.ownFiles().addTo(Manifest.parse(workspace.root(), text));
            last = new Resolved(text, project, workspace.silent().environments().resolve(project, Set.of()));
        }
        return new Side(workspace, last.project, last.lock, name, choices, compiler);
    }

    /** The same from all files as they are now, local jars and the user's own build files too. */
    Side fresh(String name) throws IOException {
        last = null;
        return side(name);
    }

    /** Starts from the manifest of the last {@link #side}, so it cannot be saved over an edit that came since. */
    Refit refit(String name) {
        return new Refit(workspace, name, choices, compiler, Objects.requireNonNull(last).text);
    }
}
