package dev.stoker.driver.sql.output;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Where an output's rows go. Every output of a run is staged before any is published. */
sealed interface Destination extends Closeable permits DirectoryOutput, FileTable, ExternalDestination {
    /**
     * Checks the rows against what is there, and does all that no reader can see.
     *
     * @param alone whether no other output is published outside the swap, where it could change what these rows read
     */
    void stage(Dataset<Row> rows, boolean alone) throws Exception;

    /** Comes after every output is staged and before any is written: creates a missing table, and checks the locks. */
    default void prepare() throws Exception {}

    /** The directories that join the run's swap. */
    default List<Folder> getFolders() {
        return List.of();
    }

    /** Called when the files are in place, and may still be taken back. */
    default void beforeCommit() throws Exception {}

    /** Reverts the changes to the table's definition and partition list of a run that does not commit. */
    default void revertMetadata() throws Exception {}

    void afterCommit() throws Exception;

    @Override
    default void close() throws IOException {}
}
