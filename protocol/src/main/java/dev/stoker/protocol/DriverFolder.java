package dev.stoker.protocol;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files by which a command finds a driver. Only the user can enter the folder. */
public record DriverFolder(Path path) {
    public Path socket() {
        return path.resolve("socket");
    }

    /** The socket by which a Python script's process reaches the driver. */
    public Path python() {
        return path.resolve("python");
    }

    /** Leased by the driver for as long as it lives. */
    public Path alive() {
        return path.resolve("alive");
    }

    /** The process's own standard output, which native code and child processes write to. */
    public Path output() {
        return path.resolve("output");
    }

    /** The process's own standard error. */
    public Path error() {
        return path.resolve("error");
    }

    /** The arguments with which the JVM was started. */
    public Path arguments() {
        return path.resolve("arguments");
    }

    /** The driver and the command both call this, since either may be killed. */
    public void delete() throws IOException {
        for (Path file : List.of(socket(), python(), alive(), output(), error(), arguments(), path)) {
            Files.deleteIfExists(file);
        }
    }
}
