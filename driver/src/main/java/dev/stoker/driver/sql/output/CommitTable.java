package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.FolderLock;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Notice;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.PendingWrite;
import dev.stoker.protocol.Data;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.CreateTableWriter;
import org.apache.spark.sql.DataFrameWriterV2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A table that changes by commits of its own, such as Delta's and Iceberg's. Its files are never touched from here, and
 * its definition changes only by added columns.
 */
final class CommitTable implements ExternalDestination {
    private final SparkSession spark;
    private final Data data;
    private final String name;
    private final @Nullable String format;
    private final Options options;

    private @Nullable TableDescription existing;
    private @Nullable FolderLock lock;
    private @Nullable Dataset<Row> rows;
    private Map<List<String>, DataType> addedColumns = Map.of();
    private boolean alteredSchema;
    private boolean replacesByKey;

    /** @param format null to leave it to the catalog */
    CommitTable(SparkSession spark, Data data, String name, @Nullable String format, boolean exists) {
        this.spark = spark;
        this.data = data;
        this.name = name;
        this.existing = exists ? TableDescription.load(spark, name) : null;
        this.format = existing == null || existing.provider().isEmpty() ? format : existing.provider();
        this.options = Options.of(data.options());
    }

    /** The table in a folder, which no catalog need know. */
    static CommitTable at(SparkSession spark, Data data, Path path, String format, boolean exists) {
        if (format.equals(Formats.DELTA)) {
            return new CommitTable(spark, data, Names.quoted(List.of(Formats.DELTA, path.toString())), format, exists);
        }
        // Iceberg creates a table only through a catalog, so the folder above becomes one.
        String catalog = "stoker_" + UUID.randomUUID().toString().replace("-", "");
        spark.conf().set("spark.sql.catalog." + catalog, "org.apache.iceberg.spark.SparkCatalog");
        spark.conf().set("spark.sql.catalog." + catalog + ".type", "hadoop");
        spark.conf()
                .set(
                        "spark.sql.catalog." + catalog + ".warehouse",
                        path.getParent().toString());
        return new CommitTable(spark, data, Names.quoted(List.of(catalog, path.getName())), format, exists);
    }

    /**
     * Whether two concurrent commits at {@code location} could overwrite each other. Iceberg without a catalog service
     * needs a rename that fails if its target exists, which only HDFS has. Delta's default log store for S3 excludes
     * only the writers in one JVM.
     */
    static boolean needsLock(String format, Path location) {
        String scheme = String.valueOf(location.toUri().getScheme());
        return format.equals(Formats.ICEBERG) ? !scheme.equals("hdfs") : scheme.matches("s3[an]?");
    }

    /** Takes over {@code tableLock} until {@link #close}. */
    CommitTable withLock(@Nullable FolderLock tableLock) {
        this.lock = tableLock;
        return this;
    }

    @Override
    public void stage(Dataset<Row> given, boolean alone) throws Exception {
        Dataset<Row> fitted = given;
        List<String> partitionColumns = Columns.partitions(data, given);
        if (existing != null) {
            existing = TableDescription.load(spark, name);
            partitionColumns = existing.listPartitionColumns(true);
            // Buckets only spread the files of a partition, so `partition-by` may leave them out.
            List<String> withoutBuckets = existing.listPartitionColumns(false);
            Columns.requireTablePartitions(
                    data, withoutBuckets.size() == data.partitionBy().size() ? withoutBuckets : partitionColumns);
            TableColumns columns =
                    new TableColumns(data, data.mode() == Data.Mode.REPLACE || options.flag("mergeSchema", false));
            fitted = columns.fit(given, spark.table(name).schema());
            addedColumns = columns.getAddedColumns();
            replacesByKey = data.mode() == Data.Mode.REPLACE_PARTITIONS && needsKeyedReplacement(existing);
        }
        if (isFormat(Formats.DELTA)) {
            fitted = PartitionValues.rejectAmbiguous(
                    fitted, partitionColumns, spark.sessionState().conf().sessionLocalTimeZone());
        }
        boolean singleCommit = isFormat(Formats.DELTA) || (isFormat(Formats.ICEBERG) && addedColumns.isEmpty());
        rows = alone && singleCommit && !replacesByKey ? fitted : fitted.localCheckpoint();
    }

    private boolean needsKeyedReplacement(TableDescription table) throws Exception {
        if (isFormat(Formats.ICEBERG)) {
            return !table.hasOnlyIdentityPartitions()
                    || new IcebergCommitLog(spark, name, options).hasEvolvedPartitioning();
        } else if (!table.hasOnlyIdentityPartitions()) {
            throw DataError.OUTPUT_MISMATCH.at(
                    data,
                    data.address() + " is partitioned by a transform, so `replace-partitions` would also delete rows"
                            + " with other values of " + data.partitionBy(),
                    "replace the rows with a MERGE statement in the script");
        }
        return false;
    }

    private boolean isFormat(String expected) {
        return expected.equals(format);
    }

    private @Nullable CommitLog getCommitLog() {
        if (isFormat(Formats.DELTA)) {
            return new DeltaCommitLog(spark, name, options);
        }
        return isFormat(Formats.ICEBERG) ? new IcebergCommitLog(spark, name, options) : null;
    }

    @Override
    public Reversibility getReversibility() {
        return getCommitLog() == null ? Reversibility.NONE : Reversibility.TAGGED_COMMIT;
    }

    @Override
    public Dataset<Row> getRows() {
        return Objects.requireNonNull(rows);
    }

    @Override
    public void write(String transactionId) throws Exception {
        if (lock != null) {
            Folder.requireLock(data, lock);
        }
        CommitLog log = getCommitLog();
        if (log == null) {
            writeRows();
        } else {
            log.runTagged(transactionId, this::writeRows);
        }
    }

    private void writeRows() throws Exception {
        DataFrameWriterV2<Row> writer = getRows().writeTo(name);
        if (existing == null) {
            create(writer.options(Options.removeCredentials(data.options())));
            return;
        }
        writer = writer.options(options.without("overwriteSchema").values());
        if (!addedColumns.isEmpty() && isFormat(Formats.DELTA)) {
            writer = writer.option("mergeSchema", "true");
        } else if (!addedColumns.isEmpty()) {
            spark.sql("ALTER TABLE " + name + " ADD COLUMNS ("
                    + addedColumns.entrySet().stream()
                            .map(column -> Names.quoted(column.getKey()) + " "
                                    + column.getValue().asNullable().sql())
                            .collect(Collectors.joining(", "))
                    + ")");
            alteredSchema = true;
        }
        if (data.mode() == Data.Mode.APPEND) {
            writer.append();
        } else if (data.mode() == Data.Mode.REPLACE) {
            writer.option("partitionOverwriteMode", "static").overwrite(functions.lit(true));
        } else if (replacesByKey) {
            String branch = options.has("branch") ? "." + Names.quoted("branch_" + options.get("branch", "")) : "";
            KeyedReplacement.merge(spark, name + branch, getRows(), Columns.partitions(data, getRows()));
        } else {
            writer.overwritePartitions();
        }
    }

    private void create(DataFrameWriterV2<Row> writer) throws Exception {
        CreateTableWriter<Row> table = format == null ? writer : writer.using(format);
        Column[] columns =
                Columns.partitions(data, getRows()).stream().map(Names::column).toArray(Column[]::new);
        if (columns.length > 0) {
            table = writer.partitionedBy(columns[0], Arrays.copyOfRange(columns, 1, columns.length));
        }
        table.create();
    }

    @Override
    public PendingWrite.State findWrite(String transactionId) throws Exception {
        CommitLog log = getCommitLog();
        try {
            return log == null ? PendingWrite.State.UNKNOWN : log.findWrite(transactionId);
        } catch (AnalysisException exception) {
            if (existing != null) {
                throw exception;
            }
            // The table was not created.
            return PendingWrite.State.ABSENT;
        }
    }

    @Override
    public boolean rollBack(String transactionId) throws Exception {
        CommitLog log = getCommitLog();
        return log != null && log.rollBack(transactionId);
    }

    @Override
    public void revertMetadata() {
        if (alteredSchema) {
            spark.sql("ALTER TABLE " + name + " DROP COLUMNS ("
                    + addedColumns.keySet().stream().map(Names::quoted).collect(Collectors.joining(", ")) + ")");
        }
    }

    @Override
    public void afterCommit() {
        Notice.show("Wrote", data.address());
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
        }
    }
}
