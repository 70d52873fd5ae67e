package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.PendingWrite;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** An output that another system stores and commits, so that the run's swap cannot undo a write to it. */
sealed interface ExternalDestination extends Destination permits JdbcTable, CommitTable, Connector {
    /** How a write is taken back. Outputs are written in this order, so a failure has the least to undo. */
    enum Reversibility {
        /** The write stays invisible until {@link #commit}. */
        TRANSACTION,
        /** The write is a tagged commit, which {@link #rollBack} reverts. */
        TAGGED_COMMIT,
        NONE
    }

    Reversibility getReversibility();

    /** The staged rows. */
    Dataset<Row> getRows();

    void write(String transactionId) throws Exception;

    /** Ends the transaction that {@link #write} began, if it began one. */
    default void commit() throws Exception {}

    /** Whether the output holds the rows of this write. It may be the write of an earlier run. */
    default PendingWrite.State findWrite(String transactionId) throws Exception {
        return PendingWrite.State.UNKNOWN;
    }

    /** Reverts a write that {@link #findWrite} has found. Returns false if that would also revert another's commit. */
    default boolean rollBack(String transactionId) throws Exception {
        return false;
    }
}
