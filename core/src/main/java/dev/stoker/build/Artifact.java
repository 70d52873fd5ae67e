package dev.stoker.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.FileStamp;
import dev.stoker.store.Aside;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A file in {@code dist/}, with a note in {@code .stoker/} of what it was made from. */
final class Artifact {
    private final Path file;
    private final Path stamp;
    private final String inputs;

    /** {@code inputs} is any text that changes when the file's content would. */
    Artifact(Path root, Path file, String inputs) {
        this.file = file;
        this.stamp = StateFolder.of(root).resolve("dist").resolve(file.getFileName());
        this.inputs = Sha256.of(inputs);
    }

    boolean isFresh() throws IOException {
        return holds(stamp, state().getBytes(UTF_8));
    }

    void write(Aside.Writer writer) throws IOException {
        Aside.create(file, writer);
        Files.createDirectories(stamp.resolveSibling(""));
        Files.writeString(stamp, state());
    }

    /** A small file needs no note: it is left alone if it has this text. */
    static void writeText(Path file, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        if (!holds(file, bytes)) {
            Aside.write(file, bytes);
        }
    }

    private static boolean holds(Path file, byte[] bytes) throws IOException {
        return Files.exists(file) && Arrays.equals(Files.readAllBytes(file), bytes);
    }

    /** Also tells whether something else has replaced or deleted the file. */
    private String state() throws IOException {
        return inputs + " " + FileStamp.read(file);
    }
}
