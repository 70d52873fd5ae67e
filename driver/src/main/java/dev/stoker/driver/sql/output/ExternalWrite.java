package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.output.ExternalDestination.Reversibility;
import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Notice;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.PendingWrite;
import dev.stoker.driver.sql.storage.PendingWrite.State;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.RunDirectory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * One write to an {@link ExternalDestination}, which counts only if the whole run commits. Otherwise this run, or after
 * a kill the next one, rolls it back. An append that cannot be rolled back stays on record, and the retry skips it.
 */
final class ExternalWrite {
    private final Data data;
    private final @Nullable RunDirectory run;
    private final @Nullable Path file;
    private final String transactionId = "stoker:" + UUID.randomUUID();

    /** An earlier run's append that stays in the output, or may. */
    private @Nullable PendingWrite leftover;

    private boolean skipped;
    private boolean started;
    private boolean completed;

    /**
     * @param script the pipeline's file
     * @param run null if the run has no directory, and so keeps no record
     */
    ExternalWrite(String script, Data data, @Nullable RunDirectory run) {
        this.data = data;
        this.run = run;
        // A URL's user information and parameters can hold a password.
        String database = Options.of(data.options())
                .get("url", "")
                .replaceAll("(?s)[?;].*", "")
                .replaceFirst("(?s).*@", "");
        String key = String.join("\n", script, data.name(), data.address(), database);
        this.file = run == null
                ? null
                : run.pendingWrites()
                        .resolve(UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8))
                                .toString());
    }

    /** Whether an earlier run has left a record for {@link #recover}. */
    boolean hasRecord() {
        return file != null && Files.exists(file);
    }

    /** Rolls back the write of an earlier run that did not commit. Call it before the inputs are read. */
    void recover(ExternalDestination destination) throws Exception {
        PendingWrite previous = file == null ? null : PendingWrite.read(file);
        if (previous == null || run == null || file == null) {
            return;
        }
        RunDirectory writer = new RunDirectory(run.path().resolveSibling(previous.run()));
        if (writer.isDriverActive()) {
            // That driver outlived its command, and is still committing or rolling back.
            Lease.acquire(writer.driverLease(), () -> {}).close();
            previous = PendingWrite.read(file);
        }
        if (previous == null || writer.hasSucceeded()) {
            deleteRecord();
            return;
        }
        State state = destination.findWrite(previous.transactionId());
        // Without its directory, nothing shows that the run did not succeed.
        if (state == State.PRESENT
                && Files.isDirectory(writer.path())
                && destination.rollBack(previous.transactionId())) {
            Notice.show("Reverted", "the write of run " + previous.run() + " to " + data.address());
            state = State.ABSENT;
        }
        if (state == State.ABSENT || data.mode() != Data.Mode.APPEND) {
            deleteRecord();
        } else {
            leftover = new PendingWrite(
                    previous.run(),
                    previous.transactionId(),
                    state == State.UNKNOWN ? previous.state() : state,
                    previous.fingerprint());
        }
    }

    /** Decides, before anything is written, whether the staged rows are those that an earlier run has left. */
    void checkLeftover(ExternalDestination destination) {
        if (leftover == null || file == null) {
            return;
        }
        skipped = leftover.state() == State.PRESENT
                && leftover.fingerprint().equals(computeFingerprint(destination.getRows()));
        if (!skipped) {
            throw DataError.UNSAFE_OUTPUT.at(
                    data,
                    "run " + leftover.run() + " did not succeed, but "
                            + (leftover.state() == State.PRESENT ? "has" : "may have") + " appended rows to "
                            + data.address() + " that Stoker cannot roll back, and this run's rows "
                            + (leftover.fingerprint().isEmpty() ? "may repeat them" : "differ from them"),
                    "delete those rows if this run replaces them; then delete "
                            + Locations.shown(new org.apache.hadoop.fs.Path(file.toUri())) + " and run again");
        }
    }

    void write(ExternalDestination destination) throws Exception {
        if (leftover != null && skipped) {
            // From now on, this run's success settles the record.
            writeRecord(leftover.transactionId(), State.PRESENT, leftover.fingerprint());
            return;
        }
        if (destination.getReversibility() == Reversibility.TAGGED_COMMIT) {
            writeRecord(transactionId, State.UNKNOWN, "");
        }
        started = true;
        destination.write(transactionId);
        if (destination.getReversibility() != Reversibility.TRANSACTION) {
            markCompleted();
        }
    }

    /** After a failure of {@link #write}: whether the commit was made all the same, as when a later cleanup failed. */
    boolean hasCommitted(ExternalDestination destination) throws Exception {
        if (started && destination.findWrite(transactionId) == State.PRESENT) {
            markCompleted();
        }
        return completed;
    }

    /** Comes before the first {@link #commit} of the run, since outputs can share a transaction. */
    void prepareCommit() throws IOException {
        if (started && !completed) {
            writeRecord(transactionId, State.UNKNOWN, "");
        }
    }

    void commit(ExternalDestination destination) throws Exception {
        if (started && !completed) {
            destination.commit();
            markCompleted();
        }
    }

    private void markCompleted() throws IOException {
        completed = true;
        writeRecord(transactionId, State.PRESENT, "");
    }

    /** Call it when the run has committed. */
    void finish(ExternalDestination destination) throws Exception {
        deleteRecord();
        if (skipped) {
            Notice.show("Skipped", data.address() + ": an earlier run has appended the same rows");
        } else {
            destination.afterCommit();
        }
    }

    /** Returns whether the output is as it was before the run. */
    boolean rollBack(ExternalDestination destination) throws Exception {
        if (!started) {
            return true;
        }
        State state = destination.findWrite(transactionId);
        if (state == State.PRESENT || (state == State.UNKNOWN && completed)) {
            boolean reverted = false;
            try {
                reverted = state == State.PRESENT && destination.rollBack(transactionId);
            } finally {
                if (!reverted && data.mode() == Data.Mode.APPEND) {
                    writeRecord(transactionId, State.PRESENT, computeFingerprint(destination.getRows()));
                }
            }
            if (!reverted) {
                return false;
            }
            Notice.show("Reverted", "the write to " + data.address());
        } else if (state == State.UNKNOWN && destination.getReversibility() == Reversibility.TRANSACTION) {
            return false;
        }
        deleteRecord();
        return true;
    }

    /** A digest of the rows that does not depend on their order. */
    private static String computeFingerprint(Dataset<Row> rows) {
        Column json = functions.to_json(
                functions.struct(Stream.of(rows.columns()).map(Names::column).toArray(Column[]::new)),
                Map.of(
                        "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
                        "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"));
        Column hash = functions.xxhash64(json).cast(DataTypes.createDecimalType(28, 0));
        return rows.agg(functions.count(functions.lit(1)), functions.sum(hash))
                .first()
                .mkString(":");
    }

    private void writeRecord(String tag, State state, String fingerprint) throws IOException {
        if (run != null && file != null) {
            new PendingWrite(String.valueOf(run.path().getFileName()), tag, state, fingerprint).write(file);
        }
    }

    private void deleteRecord() throws IOException {
        if (file != null) {
            Files.deleteIfExists(file);
        }
    }
}
