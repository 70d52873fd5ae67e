package dev.stoker.protocol.trial;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The file in which a comparison answers. The command that asked reads it, so its form needs no version. */
public final class Findings {
    private Findings() {}

    public static void write(Path file, List<Finding> findings) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
            out.writeObject(findings.toArray(new Finding[0]));
        }
    }

    public static List<Finding> read(Path file) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(file))) {
            return List.of((Finding[]) in.readObject());
        } catch (ClassNotFoundException foreign) {
            throw new IOException(file + " is not the answer of a comparison", foreign);
        }
    }
}
