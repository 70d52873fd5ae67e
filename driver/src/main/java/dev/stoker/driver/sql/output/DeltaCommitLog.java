package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.PendingWrite;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Tags a Delta commit by its {@code userMetadata}, unless the user sets that, and reverts it with RESTORE. */
final class DeltaCommitLog implements CommitLog {
    private static final String USER_METADATA = "spark.databricks.delta.commitInfo.userMetadata";

    private final SparkSession spark;
    private final String name;
    private final Options options;

    DeltaCommitLog(SparkSession spark, String name, Options options) {
        this.spark = spark;
        this.name = name;
        this.options = options;
    }

    private boolean canTag() {
        return !options.has("userMetadata") && !spark.sessionState().conf().contains(USER_METADATA);
    }

    @Override
    public void runTagged(String transactionId, Action write) throws Exception {
        if (!canTag()) {
            write.run();
            return;
        }
        spark.conf().set(USER_METADATA, transactionId);
        try {
            write.run();
        } finally {
            spark.conf().unset(USER_METADATA);
        }
    }

    @Override
    public PendingWrite.State findWrite(String transactionId) {
        if (!canTag()) {
            return PendingWrite.State.UNKNOWN;
        }
        List<String> tags = listCommits().stream().map(row -> row.getString(1)).toList();
        // The newer of the two tags counts, since a rollback can itself be undone.
        int rollbackIndex = tags.indexOf(CommitLog.createRollbackTag(transactionId));
        return (rollbackIndex < 0 ? tags : tags.subList(0, rollbackIndex)).contains(transactionId)
                ? PendingWrite.State.PRESENT
                : PendingWrite.State.ABSENT;
    }

    @Override
    public boolean rollBack(String transactionId) throws Exception {
        if (isAppendOnly()) {
            return false;
        }
        List<Row> commits = listCommits();
        // Automatic compaction adds a second commit with the same tag.
        int count = 0;
        while (count < commits.size() && transactionId.equals(commits.get(count).getString(1))) {
            count++;
        }
        if (count == 0 || commits.stream().skip(count).anyMatch(row -> transactionId.equals(row.getString(1)))) {
            return false;
        }
        long previousVersion = commits.get(count - 1).getLong(0) - 1;
        String rollbackTag = CommitLog.createRollbackTag(transactionId);
        runTagged(rollbackTag, () -> restoreVersion(previousVersion));

        // RESTORE takes no base version, so it also reverts a commit that another writer has made since the check.
        for (Row commit : listCommits()) {
            if (rollbackTag.equals(commit.getString(1))
                    && commit.getLong(0) > commits.get(0).getLong(0) + 1) {
                runTagged(transactionId, () -> restoreVersion(commit.getLong(0) - 1));
                return false;
            }
        }
        return true;
    }

    private void restoreVersion(long version) {
        spark.sql(version < 0 ? "DELETE FROM " + name : "RESTORE TABLE " + name + " TO VERSION AS OF " + version);
    }

    private boolean isAppendOnly() {
        return spark.sql("SHOW TBLPROPERTIES " + name).collectAsList().stream()
                .anyMatch(row -> row.getString(0).equalsIgnoreCase("delta.appendOnly")
                        && Boolean.parseBoolean(row.getString(1)));
    }

    /** The version and the tag of each commit, newest first. */
    private List<Row> listCommits() {
        return spark.sql("DESCRIBE HISTORY " + name)
                .select("version", "userMetadata")
                .collectAsList();
    }
}
