package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.Notice;
import dev.stoker.driver.sql.storage.RunOutcome;
import dev.stoker.driver.sql.storage.Swap;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.slf4j.LoggerFactory;

/**
 * Publishes the staged outputs of a run, all or none:
 *
 * <ol>
 *   <li>External outputs are written, the most reversible first.
 *   <li>The directories are swapped, and the metastore learns of their partitions.
 *   <li>The databases commit.
 *   <li>The run commits, with the swap's commit file and the marker in its directory.
 * </ol>
 *
 * <p>A failure before the last step rolls back the external outputs here. Closing the directories undoes their swap.
 */
final class Publication {
    private final SparkSession spark;
    private final RunOutcome outcome;
    private final Map<Data, Destination> staged;
    private final List<ExternalOutput> externalOutputs = new ArrayList<>();
    private final List<Folder> folders = new ArrayList<>();

    private record ExternalOutput(Data data, ExternalDestination destination, ExternalWrite write) {}

    Publication(
            SparkSession spark, RunOutcome outcome, Map<Data, Destination> staged, Map<Data, ExternalWrite> writes) {
        this.spark = spark;
        this.outcome = outcome;
        this.staged = staged;
        staged.forEach((data, destination) -> {
            folders.addAll(destination.getFolders());
            if (destination instanceof ExternalDestination external) {
                externalOutputs.add(new ExternalOutput(data, external, Objects.requireNonNull(writes.get(data))));
            }
        });
        externalOutputs.sort(Comparator.comparing(output -> output.destination().getReversibility()));
    }

    void publish() throws Exception {
        for (Folder folder : folders) {
            folder.verify();
        }
        for (ExternalOutput output : externalOutputs) {
            output.write().checkLeftover(output.destination());
        }
        try {
            commit();
        } catch (Exception exception) {
            if (!outcome.hasSucceeded()) {
                rollBack();
                throw exception;
            }
            LoggerFactory.getLogger(Publication.class).warn("Cannot sync the record of the commit", exception);
        }
        for (ExternalOutput output : externalOutputs) {
            runCleanup(() -> output.write().finish(output.destination()));
        }
        for (Destination destination : listSwappedDestinations()) {
            runCleanup(destination::afterCommit);
        }
    }

    private void commit() throws Exception {
        for (Destination destination : staged.values()) {
            destination.prepare();
        }
        for (ExternalOutput output : externalOutputs) {
            write(output);
        }
        Path pendingMarker = folders.isEmpty() ? null : outcome.createPendingMarker();
        for (Folder folder : folders) {
            folder.requireLock();
            folder.apply(folders.get(0).swap(), pendingMarker);
        }
        for (Destination destination : staged.values()) {
            destination.beforeCommit();
        }
        for (ExternalOutput output : externalOutputs) {
            output.write().prepareCommit();
        }
        for (ExternalOutput output : externalOutputs) {
            output.write().commit(output.destination());
        }
        if (!folders.isEmpty()) {
            Swap.commit(folders.stream().map(Folder::swap).toList());
        }
        outcome.recordSuccess();
    }

    private void write(ExternalOutput output) throws Exception {
        outcome.setCancellation(() -> spark.sparkContext().cancelAllJobs());
        try {
            output.write().write(output.destination());
        } catch (Exception exception) {
            outcome.setCancellation(null);
            if (!hasCommitted(output)) {
                StokerException invalidValue = ValueChecks.findDiagnostic(output.data(), exception);
                throw invalidValue == null ? exception : invalidValue;
            }
            LoggerFactory.getLogger(Publication.class).warn("A write failed after its commit", exception);
        } finally {
            outcome.setCancellation(null);
        }
    }

    private static boolean hasCommitted(ExternalOutput output) {
        try {
            return output.write().hasCommitted(output.destination());
        } catch (Exception exception) {
            LoggerFactory.getLogger(Publication.class).warn("Cannot read the table's log", exception);
            return false;
        }
    }

    private void rollBack() {
        List<ExternalOutput> reversed = new ArrayList<>(externalOutputs);
        Collections.reverse(reversed);
        for (ExternalOutput output : reversed) {
            boolean reverted = false;
            try {
                reverted = output.write().rollBack(output.destination());
            } catch (Exception exception) {
                LoggerFactory.getLogger(Publication.class).warn("Cannot roll back a write", exception);
            }
            if (reverted) {
                runCleanup(output.destination()::revertMetadata);
            } else {
                Notice.show("Kept", "the write to " + output.data().address() + ", which cannot be rolled back now");
            }
        }
        for (Destination destination : listSwappedDestinations()) {
            runCleanup(destination::revertMetadata);
        }
    }

    private List<Destination> listSwappedDestinations() {
        return staged.values().stream()
                .filter(destination -> !(destination instanceof ExternalDestination))
                .toList();
    }

    /** To fail after the commit would invite a second append, and in a rollback it would hide the first failure. */
    private static void runCleanup(Action step) {
        try {
            step.run();
        } catch (Exception exception) {
            LoggerFactory.getLogger(Publication.class).warn("Cannot clean up an output", exception);
        }
    }
}
