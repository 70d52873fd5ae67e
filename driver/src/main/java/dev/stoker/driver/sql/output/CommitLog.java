package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.PendingWrite;

/** Tags the commits of a table, so that one can be found and reverted after its run has failed or was killed. */
sealed interface CommitLog permits DeltaCommitLog, IcebergCommitLog {
    /** Runs {@code write}, whose commits get the tag {@code transactionId}. */
    void runTagged(String transactionId, Action write) throws Exception;

    /** As {@link ExternalDestination#findWrite}. */
    PendingWrite.State findWrite(String transactionId) throws Exception;

    /** As {@link ExternalDestination#rollBack}. */
    boolean rollBack(String transactionId) throws Exception;

    /** The tag of the commit that reverts {@code transactionId}. */
    static String createRollbackTag(String transactionId) {
        return "rollback of " + transactionId;
    }
}
