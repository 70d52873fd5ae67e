package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.PendingWrite;
import dev.stoker.driver.sql.storage.Reflection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Tags an Iceberg snapshot by a property of its summary, and reverts it by moving the branch back to its parent. */
final class IcebergCommitLog implements CommitLog {
    private static final String PROPERTY = "stoker.transaction-id";

    private final SparkSession spark;
    private final String name;
    private final Options options;

    IcebergCommitLog(SparkSession spark, String name, Options options) {
        this.spark = spark;
        this.name = name;
        this.options = options;
    }

    /** Whether the table has ever had another partition spec, whose files a dynamic overwrite would leave. */
    boolean hasEvolvedPartitioning() throws Exception {
        return ((Map<?, ?>) Reflection.invoke(loadTable(), "specs")).size() > 1;
    }

    @Override
    public void runTagged(String transactionId, Action write) throws Exception {
        // Iceberg wraps what the callable throws.
        Callable<@Nullable Exception> callable = () -> {
            try {
                write.run();
                return null;
            } catch (Exception exception) {
                return exception;
            }
        };
        Object failure = Reflection.invokeNullable(
                Reflection.loadClass("org.apache.iceberg.spark.CommitMetadata"),
                "withCommitProperties",
                new HashMap<>(Map.of(PROPERTY, transactionId)),
                callable,
                RuntimeException.class);
        if (failure instanceof Exception exception) {
            throw exception;
        }
    }

    @Override
    public PendingWrite.State findWrite(String transactionId) throws Exception {
        if (options.has("branch")
                || spark.sessionState().conf().contains("spark.wap.branch")
                || spark.sessionState().conf().contains("spark.wap.id")) {
            return PendingWrite.State.UNKNOWN;
        }
        Object table = loadTable();
        Object snapshot = Reflection.invokeNullable(table, "currentSnapshot");
        while (snapshot != null && !CommitLog.createRollbackTag(transactionId).equals(getTag(snapshot))) {
            if (transactionId.equals(getTag(snapshot))) {
                return PendingWrite.State.PRESENT;
            }
            Object parentId = Reflection.invokeNullable(snapshot, "parentId");
            snapshot = parentId == null ? null : Reflection.invokeNullable(table, "snapshot", parentId);
        }
        return PendingWrite.State.ABSENT;
    }

    @Override
    public boolean rollBack(String transactionId) throws Exception {
        Object table = loadTable();
        // This fixes the base of the update, so a commit that comes after the following check makes it fail.
        Object update = Reflection.invoke(table, "manageSnapshots");
        Object snapshot = Reflection.invoke(table, "currentSnapshot");
        if (!transactionId.equals(getTag(snapshot))) {
            return false;
        }
        Object parentId = Reflection.invokeNullable(snapshot, "parentId");
        if (parentId == null) {
            runTagged(CommitLog.createRollbackTag(transactionId), () -> spark.sql("DELETE FROM " + name));
        } else {
            update.getClass()
                    .getMethod("replaceBranch", String.class, long.class)
                    .invoke(update, "main", parentId);
            Reflection.invokeNullable(update, "commit");
        }
        spark.catalog().refreshTable(name);
        return true;
    }

    private static @Nullable Object getTag(Object snapshot) throws Exception {
        return Reflection.invokeNullable(snapshot, "summary") instanceof Map<?, ?> summary
                ? summary.get(PROPERTY)
                : null;
    }

    private Object loadTable() throws Exception {
        Object table = Reflection.invoke(
                Reflection.loadClass("org.apache.iceberg.spark.Spark3Util"), "loadIcebergTable", spark, name);
        Reflection.invokeNullable(table, "refresh");
        return table;
    }
}
