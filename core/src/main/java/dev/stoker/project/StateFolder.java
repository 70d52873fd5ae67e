package dev.stoker.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A project's {@code .stoker} folder: history, logs and compiled code, and none of the user's data. */
public final class StateFolder {
    private StateFolder() {}

    public static Path of(Path root) {
        return root.resolve(".stoker");
    }

    /** The folder, made if need be so that git ignores it. */
    public static Path create(Path root) throws IOException {
        Path ignore = of(root).resolve(".gitignore");
        if (!Files.exists(ignore)) {
            Files.createDirectories(of(root));
            Files.writeString(ignore, "*\n");
        }
        return of(root);
    }
}
