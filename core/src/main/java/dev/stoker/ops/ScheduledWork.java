package dev.stoker.ops;

import dev.stoker.project.Cluster;
import dev.stoker.project.Job;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Lease;
import dev.stoker.schedule.Firing.State;
import dev.stoker.schedule.Work;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Does the scheduler's work by the commands that a user would type. {@code profile} replaces those of the jobs. */
record ScheduledWork(
        Workspace workspace, List<String> stoker, @Nullable String profile) implements Work {
    private static final long MOMENT_NANOS = 500_000_000;
    private static final int MOST_MOMENTS = 10;

    @Override
    public Task run(Job job, Instant due, Path log) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("run", job.name(), "--at", due.toString()));
        arguments.addAll(option("--profile", profile));
        return new Command(Child.start(workspace, stoker, arguments, log, log));
    }

    @Override
    public @Nullable Task update() throws IOException {
        return workspace.policy().offline() || workspace.policy().locked()
                ? null
                : upkeep("update", List.of("runtime", "update"));
    }

    @Override
    public @Nullable Task upgrade(Job job, Instant due) throws IOException {
        if (workspace.policy().locked()) {
            return null;
        }
        List<String> arguments = new ArrayList<>(List.of("upgrade", "--unattended", "--at", due.toString()));
        arguments.addAll(job.pipelines());
        arguments.addAll(option("--timezone", job.zone().getId()));
        arguments.addAll(option("--profile", profile != null ? profile : job.profile()));
        arguments.addAll(option("--cluster", Objects.requireNonNullElse(job.cluster(), Cluster.LOCAL)));
        job.params().forEach((name, value) -> arguments.addAll(option("--param", name + "=" + value.value())));
        return upkeep("upgrade-" + job.name(), arguments);
    }

    @Override
    public boolean isRunning(Job job) throws IOException {
        return JobTurn.isTaken(workspace.root(), job.name());
    }

    private static List<String> option(String name, @Nullable String value) {
        return value == null ? List.of() : List.of(name, value);
    }

    private Task upkeep(String name, List<String> arguments) throws IOException {
        Path state = StateFolder.create(workspace.root());
        Path output = state.resolve("schedule").resolve(name + ".txt");
        Command command =
                new Command(Child.start(workspace, stoker, arguments, output.resolveSibling(name + ".log"), output));
        return new Task() {
            @Override
            public @Nullable End end() throws IOException {
                End end = command.end();
                if (end != null && end.state() == State.SUCCEEDED && Files.exists(output)) {
                    // The indented lines are details, which may show rows.
                    new String(Files.readAllBytes(output), StandardCharsets.UTF_8)
                            .lines()
                            .filter(line -> !line.isBlank() && !line.startsWith(" "))
                            .forEach(line -> workspace.reporter().status("Verdict", line));
                }
                return end;
            }

            @Override
            public void stop() throws IOException {
                stopBetweenEdits(command, state.resolve("edit.lease"));
            }
        };
    }

    /**
     * An upgrade saves the manifest and the lock under that lease. With the lease held it cannot begin to, and is given
     * a moment to end. An edit that lasts longer than this waits is another command's.
     */
    private static void stopBetweenEdits(Command command, Path file) throws IOException {
        for (int moments = 0; moments < MOST_MOMENTS; moments++) {
            try (Lease turn = Lease.tryAcquire(file)) {
                LockSupport.parkNanos(MOMENT_NANOS);
                if (turn != null) {
                    command.stop();
                    for (int more = 0; more < MOST_MOMENTS && command.child.exitStatus() == null; more++) {
                        LockSupport.parkNanos(MOMENT_NANOS / 5);
                    }
                    return;
                }
            }
        }
        command.stop();
    }

    private record Command(Child child) implements Task {
        @Override
        public @Nullable End end() throws IOException {
            Integer status = child.exitStatus();
            if (status == null) {
                return null;
            } else if (status == 0) {
                return new End(State.SUCCEEDED, null);
            }
            return child.wasInterrupted()
                    ? new End(State.INTERRUPTED, "it was stopped")
                    : new End(State.FAILED, child.error());
        }

        @Override
        public void stop() {
            child.stop();
        }
    }
}
