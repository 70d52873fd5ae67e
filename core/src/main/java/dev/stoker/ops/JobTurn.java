package dev.stoker.ops;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Lease;
import dev.stoker.report.Reporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps a job from overlapping itself, whoever has started it. */
final class JobTurn {
    private JobTurn() {}

    static Lease acquire(Path root, String job, Reporter reporter) throws IOException {
        Files.createDirectories(StateFolder.create(root).resolve("jobs"));
        return Lease.acquire(file(root, job), () -> reporter.status("Waiting", "for another run of job `" + job + "`"));
    }

    static boolean isTaken(Path root, String job) throws IOException {
        return Lease.isHeld(file(root, job));
    }

    private static Path file(Path root, String job) {
        return StateFolder.of(root).resolve("jobs").resolve(job + ".lease");
    }
}
