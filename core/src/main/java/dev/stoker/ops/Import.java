package dev.stoker.ops;

import dev.stoker.adopt.Adoption;
import dev.stoker.adopt.Draft;
import dev.stoker.adopt.Omission;
import dev.stoker.project.Manifest;
import dev.stoker.project.ManifestEditor;
import dev.stoker.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a manifest for what the user already has. No file that is there is touched, but a manifest that gains pipelines. */
public final class Import {
    /** What was or would be written. */
    public record Result(Path file, boolean isNew, String manifest, List<String> pipelines, List<Omission> omissions) {}

    private interface Reading {
        Draft from(Adoption adoption) throws IOException;
    }

    private final Workspace workspace;
    private final Path directory;
    private final @Nullable String runtime;
    private final boolean dryRun;

    /** Relative paths start in {@code directory}, and {@code runtime} replaces any that the user's files would choose. */
    public Import(Workspace workspace, Path directory, @Nullable String runtime, boolean dryRun) {
        this.workspace = workspace;
        this.directory = directory;
        this.runtime = runtime;
        this.dryRun = dryRun;
    }

    /** Whether this operand is a command, and not the name of a file. */
    public static boolean isCommand(String operand) {
        return Adoption.isCommand(operand);
    }

    /** A project's manifest goes into its own folder if {@code inPlace}, and any other into the workspace's. */
    public Result ofPath(Path path, boolean inPlace) throws IOException {
        Path folder = Adoption.projectOf(path);
        if (folder == null) {
            return ofCommands(adoption -> adoption.script(path, directory));
        }
        Path root = inPlace ? folder : workspace.directory();
        return perform(
                root, hasManifest(root) && !dryRun ? Manifest.read(root) : null, adoption -> adoption.project(path));
    }

    public Result ofStandardInput() throws IOException {
        return ofCommands(adoption -> adoption.script(null, directory));
    }

    public Result ofText(String command) throws IOException {
        return ofCommands(adoption -> adoption.pasted(command, directory));
    }

    public Result ofWords(List<String> command) throws IOException {
        return ofCommands(adoption -> adoption.words(command, directory));
    }

    private Result ofCommands(Reading reading) throws IOException {
        Path root = workspace.directory();
        return perform(root, hasManifest(root) ? Manifest.read(root) : null, reading);
    }

    private static boolean hasManifest(Path root) {
        return Files.exists(root.resolve(Project.MANIFEST), LinkOption.NOFOLLOW_LINKS);
    }

    private Result perform(Path root, @Nullable Project existing, Reading reading) throws IOException {
        Draft draft = reading.from(new Adoption(
                root, existing, runtime, workspace.cache(), workspace.policy().offline(), workspace.reporter()));
        Path file = root.resolve(Project.MANIFEST);
        String text;
        if (existing != null && !dryRun) {
            try (Edit edit = new Edit(workspace)) {
                text = draft.writeTo(edit.manifest);
                edit.save(null);
            }
        } else {
            text = draft.writeTo(existing == null ? new ManifestEditor(root, "") : new ManifestEditor(root));
            if (!dryRun) {
                Files.createDirectories(root);
                Files.writeString(file, text, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
            }
        }
        return new Result(file, existing == null, text, draft.pipelines(), draft.omissions());
    }
}
