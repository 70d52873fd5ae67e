package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.FolderLock;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.Receipt;
import dev.stoker.driver.sql.storage.RunOutcome;
import dev.stoker.driver.sql.storage.Swap;
import dev.stoker.driver.sql.storage.TableLogs;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.slf4j.LoggerFactory;

/**
 * The outputs of one run. Folders are locked from the start, so that a pipeline that reads its own output never works
 * from rows that another run is about to replace. Closing undoes whatever was not published.
 */
public final class Outputs implements Closeable {
    private final SparkSession spark;
    private final String script;
    private final RunOutcome outcome = RunOutcome.getCurrent();
    private final Protection protection;
    private final Tables tables;
    private final Map<Data, Destination> destinations = new LinkedHashMap<>();
    private final Map<Data, Destination> staged = new LinkedHashMap<>();
    private final Map<Data, ExternalWrite> writes = new LinkedHashMap<>();

    /** @param script the pipeline's file, which identifies its records of pending writes */
    public Outputs(SparkSession spark, String script, List<Data> inputs) throws IOException {
        this.spark = spark;
        this.script = script;
        this.protection = new Protection(spark, inputs);
        this.tables = new Tables(spark, protection);
    }

    /** Opens a path before the script runs. To rule out deadlock, every run opens them in the order of their addresses. */
    public void open(Data data) throws Exception {
        destinations.put(data, data.kind() == Data.Kind.TABLE ? tables.open(data) : path(data));
    }

    /** Rolls back what a run that did not commit has written to a table. Call it before the inputs are read. */
    public void recover(Data data) throws Exception {
        ExternalWrite write = getWrite(data);
        if (!write.hasRecord()) {
            return;
        }
        // A table is opened for the run only after the script, which may alter it.
        try (Destination table = destinations.containsKey(data)
                ? null
                : new Tables(spark, new Protection(spark, List.of())).open(data)) {
            if (destinations.getOrDefault(data, table) instanceof ExternalDestination external) {
                write.recover(external);
            }
        }
    }

    private ExternalWrite getWrite(Data data) {
        return writes.computeIfAbsent(data, output -> new ExternalWrite(script, output, outcome.getDirectory()));
    }

    private Destination path(Data data) throws IOException, InterruptedException {
        Configuration hadoop = Options.hadoop(spark, data);
        Path path = Locations.real(Locations.qualified(data.address(), hadoop));
        FileSystem fileSystem = Locations.fileSystem(path, hadoop);
        protection.admit(data, path);
        String log = Formats.committed(data, fileSystem, path);
        String format = log != null ? log : data.format() == null ? null : Formats.source(data.format());
        if (format == null || Formats.isFiles(spark, data, format)) {
            return new DirectoryOutput(spark, data, Folder.open(data, fileSystem, path, Folder.Owner.PATH), protection);
        }
        Swap.recover(path, hadoop);
        boolean commits = format.equals(Formats.DELTA) || format.equals(Formats.ICEBERG);
        Folder.rejectStreamingSink(data, TableLogs.findStreamingSink(fileSystem, path));
        if (log != null && !commits && (data.format() == null || data.mode() != Data.Mode.APPEND)) {
            throw DataError.UNSAFE_OUTPUT.at(
                    data,
                    data.address() + " is a " + log + " table, whose definition Spark's connector would replace",
                    "set format = \"" + log + "\" and mode = \"append\", or choose another path for the output");
        }
        if (!commits) {
            if (data.mode() != Data.Mode.APPEND) {
                rejectForeignFiles(data, fileSystem, path, format, false);
            }
            return Connector.of(data, format, "path", path.toString());
        }
        FolderLock lock = CommitTable.needsLock(format, path) ? FolderLock.acquire(fileSystem, path) : null;
        boolean opened = false;
        try {
            // The run that held the lock may have created the table.
            boolean exists = log != null || (lock != null && Formats.committed(data, fileSystem, path) != null);
            if (!exists) {
                rejectForeignFiles(data, fileSystem, path, format, true);
            }
            CommitTable table =
                    CommitTable.at(spark, data, path, format, exists).withLock(lock);
            opened = true;
            return table;
        } finally {
            if (!opened && lock != null) {
                lock.close();
            }
        }
    }

    private static void rejectForeignFiles(Data data, FileSystem fileSystem, Path path, String format, boolean commits)
            throws IOException {
        // A first write that failed leaves a table's data files behind, but no _SUCCESS.
        for (DataFile file : DataFile.list(fileSystem, path)) {
            if (!commits
                    || !(Receipt.isBookkeeping(file)
                            || file.name().endsWith(".parquet")
                            || file.name().endsWith(".avro"))
                    || file.name().equals("_SUCCESS")) {
                throw DataError.UNSAFE_OUTPUT.at(
                        data,
                        data.address() + " holds " + file.shown() + ", which is no part of a " + format
                                + " table that Stoker can vouch for",
                        "move it away, or choose another path for the output");
            }
        }
    }

    /** Computes an output, where no reader sees it yet. */
    public void stage(Data data, Dataset<Row> rows) throws Exception {
        Destination destination = Objects.requireNonNull(destinations.get(data));
        long externalCount = destinations.values().stream()
                .filter(ExternalDestination.class::isInstance)
                .count();
        try {
            destination.stage(rows, externalCount == 1);
        } catch (Exception exception) {
            StokerException invalidValue = ValueChecks.findDiagnostic(data, exception);
            throw invalidValue == null ? exception : invalidValue;
        }
        getWrite(data);
        staged.put(data, destination);
    }

    /** Publishes what is staged. An abort now waits until this is closed. */
    public void publish() throws Exception {
        outcome.beginPublication();
        new Publication(spark, outcome, staged, writes).publish();
    }

    /** What cannot be tidied now, the next run tidies. To fail after the commit would invite a second append. */
    @Override
    public void close() {
        try {
            for (Destination destination : destinations.values()) {
                try {
                    destination.close();
                } catch (IOException failure) {
                    LoggerFactory.getLogger(Outputs.class).warn("Cannot tidy up an output", failure);
                }
            }
        } finally {
            outcome.endPublication();
        }
    }
}
