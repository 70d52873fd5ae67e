package dev.stoker.ops;

import dev.stoker.plan.Place;
import dev.stoker.plan.Plan;
import dev.stoker.project.Language;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.RunDirectory;
import dev.stoker.report.Reporter;
import dev.stoker.store.Json;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/**
 * A run's sole right to write its outputs: in {@code .stoker/writers}, a list of them and a lease, both named for the
 * run. A run takes all its outputs in one step or none, so no two can wait for each other. A program
 * overwrites a directory in place, so a second list has the outputs that no other run may start to read meanwhile.
 */
final class Claim implements Closeable {
    private static final long RETRY_NANOS = 100_000_000;
    private static final String LEASE = ".lease";
    private static final String UNREADABLE = ".unreadable";

    private final Lease lease;

    private Claim(Lease lease) {
        this.lease = lease;
    }

    /** Waits until no other run writes the plan's outputs or overwrites its inputs. Null if it has neither, or was cancelled. */
    static @Nullable Claim acquire(Path root, Plan plan, long run, Reporter reporter, BooleanSupplier cancelled)
            throws IOException {
        if (plan.outputs().isEmpty() && plan.inputs().isEmpty()) {
            return null;
        }
        Path folder = Files.createDirectories(StateFolder.create(root).resolve("writers"));
        String announced = null;
        while (!cancelled.getAsBoolean()) {
            String rival;
            Lease gate = Lease.acquire(folder.resolve("gate"), () -> {});
            try (gate) {
                rival = rival(root, folder, plan);
                if (rival == null) {
                    writeLocations(folder.resolve(Long.toString(run)), root, plan.outputs());
                    writeLocations(folder.resolve(run + UNREADABLE), root, listOutputsWrittenInPlace(plan));
                    return new Claim(Lease.acquire(folder.resolve(run + LEASE), () -> {}));
                }
            }
            if (!rival.equals(announced)) {
                reporter.status("Waiting", rival);
                announced = rival;
            }
            LockSupport.parkNanos(RETRY_NANOS);
        }
        return null;
    }

    /** Whom to wait for, in words. It deletes the files of the runs that have ended. */
    private static @Nullable String rival(Path root, Path folder, Plan plan) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                if (!name.endsWith(LEASE)) {
                    continue;
                }
                Path list = folder.resolve(name.substring(0, name.length() - LEASE.length()));
                Path unreadable = list.resolveSibling(list.getFileName() + UNREADABLE);
                RunDirectory run =
                        new RunDirectory(folder.resolveSibling("runs").resolve(list.getFileName()));
                if (!Lease.isHeld(file) && !Lease.isHeld(run.programLease())) {
                    Files.deleteIfExists(list);
                    Files.deleteIfExists(unreadable);
                    Files.delete(file);
                    continue;
                }
                Data output = findOverlap(root, plan.outputs(), readLocations(list));
                if (output != null) {
                    return "for run " + list.getFileName() + ", which writes where `" + plan.name()
                            + "` puts its output `" + output.name() + "`";
                }
                Data input = findOverlap(root, plan.inputs(), readLocations(unreadable));
                if (input != null && !hasCommitLog(new Place(root, input).local())) {
                    return "for run " + list.getFileName() + ", which overwrites the input `" + input.name() + "` of `"
                            + plan.name() + "`";
                }
            }
        }
        return null;
    }

    /** Stoker swaps a SQL pipeline's outputs in. A table format, and a stream that appends, can be read at any time. */
    private static List<Data> listOutputsWrittenInPlace(Plan plan) {
        List<Data> outputs = new ArrayList<>();
        for (Data output : plan.pipeline().language() == Language.SQL ? List.<Data>of() : plan.outputs()) {
            if (output.kind() == Data.Kind.PATH
                    && output.mode() != Data.Mode.APPEND
                    && !"delta".equals(output.format())
                    && !"iceberg".equals(output.format())) {
                outputs.add(output);
            }
        }
        return outputs;
    }

    private static boolean hasCommitLog(@Nullable Path directory) {
        return directory != null
                && (Files.exists(directory.resolve("_delta_log"))
                        || Files.exists(directory.resolve("_spark_metadata")));
    }

    private static @Nullable Data findOverlap(Path root, List<Data> declared, List<Place> locations) {
        for (Data data : declared) {
            if (locations.stream().anyMatch(new Place(root, data)::reads)) {
                return data;
            }
        }
        return null;
    }

    private static void writeLocations(Path file, Path root, List<Data> outputs) throws IOException {
        List<List<String>> locations = new ArrayList<>();
        for (Data output : outputs) {
            locations.add(new Place(root, output).parts());
        }
        Files.write(file, JSON.std.asBytes(locations));
    }

    private static List<Place> readLocations(Path file) throws IOException {
        List<Place> locations = new ArrayList<>();
        for (Object parts : Files.exists(file) ? Json.list(Files.readAllBytes(file)) : List.of()) {
            locations.add(
                    Place.of(((List<?>) parts).stream().map(String::valueOf).toList()));
        }
        return locations;
    }

    @Override
    public void close() throws IOException {
        lease.close();
    }
}
