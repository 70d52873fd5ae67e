package dev.stoker.driver.rules;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.FileTable;

/**
 * Decides whether two leaves of a plan are known to have the same rows. Spark's {@code sameResult} is not enough: it relies
 * on each connector's {@code equals}, and Iceberg's ignores the snapshot and the branch.
 *
 * <p>A connector that is not listed here never qualifies. A database, for example, evaluates a pushed filter with its own
 * collation, so a filter that a rule moves into Spark would select other rows.
 */
@SuppressWarnings("ReferenceEquality")
final class Relations {
    private static final Set<String> IN_MEMORY_LEAVES = Set.of("LocalRelation", "LogicalRDD", "Range");
    private static final String ICEBERG_TABLE = "org.apache.iceberg.spark.source.SparkTable";
    private static final Set<String> DELTA_FILE_INDEXES = Set.of(
            "org.apache.spark.sql.delta.files.TahoeLogFileIndex",
            "org.apache.spark.sql.delta.stats.PreparedDeltaFileIndex");

    private Relations() {}

    /** The caller has checked that {@code left.sameResult(right)}. */
    static boolean areIdentical(LogicalPlan left, LogicalPlan right) {
        if (left instanceof LogicalRelation first && right instanceof LogicalRelation second) {
            return first.relation() instanceof HadoopFsRelation firstFiles
                    && second.relation() instanceof HadoopFsRelation secondFiles
                    && firstFiles.options().equals(secondFiles.options())
                    && listSameFiles(firstFiles.location(), secondFiles.location());
        }
        if (left instanceof DataSourceV2Relation first && right instanceof DataSourceV2Relation second) {
            return first.options().equals(second.options()) && areSameTable(first.table(), second.table());
        }
        if (left instanceof HiveTableRelation first && right instanceof HiveTableRelation second) {
            return first.tableMeta().storage().equals(second.tableMeta().storage())
                    && !first.tableMeta().properties().contains("storage_handler");
        }
        if (left instanceof InMemoryRelation first && right instanceof InMemoryRelation second) {
            return first.cacheBuilder() == second.cacheBuilder();
        }
        return IN_MEMORY_LEAVES.contains(Catalyst.kind(left));
    }

    private static boolean areSameTable(Table left, Table right) {
        if (left instanceof FileTable first && right instanceof FileTable second) {
            return listSameFiles(first.fileIndex(), second.fileIndex());
        }
        // A query loads a table once for each name and version, and the object holds the snapshot or branch.
        return left == right && left.getClass().getName().equals(ICEBERG_TABLE);
    }

    private static boolean listSameFiles(FileIndex left, FileIndex right) {
        if (left == right || left instanceof CatalogFileIndex) {
            return true;
        }
        if (DELTA_FILE_INDEXES.contains(left.getClass().getName())) {
            return left.getClass() == right.getClass() && getDeltaVersion(left).equals(getDeltaVersion(right));
        }
        // Spark takes two listings of a directory for equal, even if files were added or deleted between them.
        return left instanceof PartitioningAwareFileIndex
                && new HashSet<>(Arrays.asList(left.inputFiles()))
                        .equals(new HashSet<>(Arrays.asList(right.inputFiles())));
    }

    private static Object getDeltaVersion(FileIndex index) {
        try {
            return index.getClass().getMethod("version").invoke(index);
        } catch (ReflectiveOperationException exception) {
            throw new Declined();
        }
    }
}
