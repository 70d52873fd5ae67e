package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.Receipt;
import dev.stoker.protocol.Data;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;

/**
 * A table of files in the metastore. Its directory is swapped as that of a path is, since Spark's own overwrite deletes
 * first and cannot read the table that it writes. A partition with a location elsewhere joins the same swap.
 */
final class FileTable implements Destination {
    private final SparkSession spark;
    private final Data data;
    private final Definition definition;
    private final FolderOpener opener;
    private final TablePartitions partitions;

    /** The table's directory, and then those of the written partitions that lie outside it. */
    private final List<Folder> folders = new ArrayList<>();

    private PartitionPlan plan = new PartitionPlan(Map.of(), List.of(), List.of(), List.of());
    private List<CatalogTablePartition> droppedPartitions = List.of();
    private boolean addedPartitions;
    private StructType schema = new StructType();
    private long rowCount;

    /**
     * The table, as it exists or as the run will create it.
     *
     * @param name the catalog, the database and the table
     * @param options those of the table and of the output
     */
    record Definition(
            List<String> name,
            @Nullable CatalogTable existing,
            String format,
            Map<String, String> options,
            List<String> partitionColumns) {}

    /** Locks a location of the table. */
    interface FolderOpener {
        Folder open(Path location) throws IOException, InterruptedException;
    }

    FileTable(SparkSession spark, Data data, Definition definition, Path location, FolderOpener opener)
            throws IOException, InterruptedException {
        this.spark = spark;
        this.data = data;
        this.definition = definition;
        this.opener = opener;
        this.partitions = new TablePartitions(spark, definition.name());
        folders.add(opener.open(location));
    }

    /** The rows with the table's columns. */
    static Dataset<Row> fitted(Data data, Dataset<Row> rows, CatalogTable table) {
        Columns.requireTablePartitions(data, List.of(table.partitionSchema().fieldNames()));
        return new TableColumns(data, false).fit(rows, table.schema());
    }

    @Override
    public void stage(Dataset<Row> given, boolean alone) throws Exception {
        CatalogTable existing = definition.existing();
        Folder root = folders.get(0);
        Folder.Contents before = root.readContents();
        Dataset<Row> rows = existing == null ? given : fitted(data, given, existing);
        List<String> columns = existing == null ? Columns.partitions(data, rows) : definition.partitionColumns();
        schema = rows.schema();
        Options options = Options.of(definition.options());
        String timeZone = options.get("timeZone", spark.sessionState().conf().sessionLocalTimeZone());
        write(PartitionValues.rejectAmbiguous(rows, columns, timeZone), columns, root.prepareStaging());

        List<DataFile> written = root.listStagedFiles();
        boolean listed = existing != null && !columns.isEmpty() && isTrackingPartitions();
        plan = PartitionPlan.create(
                data, existing, root.getPath(), listed ? partitions.listPartitions() : List.of(), written);
        Set<String> replaced = new TreeSet<>(data.mode() == Data.Mode.REPLACE ? Set.of("") : Set.of());
        Map<Path, Path> relocations = new LinkedHashMap<>();
        // Locks are taken in one order, to rule out deadlock.
        for (Map.Entry<String, Path> entry : plan.locations().entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.comparing(Path::toString)))
                .toList()) {
            Path staged = Locations.child(root.swap().staging(), entry.getKey());
            if (!Locations.holds(root.getPath(), entry.getValue())) {
                stageExternalPartition(staged, entry.getValue());
                continue;
            }
            String name = Locations.relative(root.getPath(), entry.getValue());
            if (!name.equals(entry.getKey())) {
                // Two steps, since the destination may be the default directory of another staged partition.
                Path temporary = Locations.child(root.swap().staging(), ".relocated-" + relocations.size());
                moveStaged(root.getFileSystem(), staged, root.getFileSystem(), temporary);
                relocations.put(temporary, Locations.child(root.swap().staging(), name));
            }
            if (data.mode() == Data.Mode.REPLACE_PARTITIONS) {
                replaced.add(name);
            }
        }
        for (Map.Entry<Path, Path> relocation : relocations.entrySet()) {
            moveStaged(root.getFileSystem(), relocation.getKey(), root.getFileSystem(), relocation.getValue());
        }
        root.planSwap(
                before,
                replaced,
                files -> new Receipt(definition.format(), schema, columns, options.spelling(), files));
    }

    private void write(Dataset<Row> rows, List<String> partitionColumns, Path staging) throws Exception {
        CatalogTable existing = definition.existing();
        rowCount = RowCounter.written(spark, () -> {
            if (existing != null
                    && (Tables.isHiveFormat(existing) || existing.bucketSpec().isDefined())) {
                StagingTable.write(spark, existing, rows, staging);
            } else {
                rows.write()
                        .format(definition.format())
                        .options(definition.options())
                        .mode(SaveMode.ErrorIfExists)
                        .partitionBy(partitionColumns.toArray(String[]::new))
                        .save(staging.toString());
            }
        });
    }

    private void stageExternalPartition(Path staged, Path location) throws IOException, InterruptedException {
        Folder root = folders.get(0);
        Folder folder = opener.open(location);
        folders.add(folder);
        root.swap().addDependent(folder.swap());
        Folder.Contents before = folder.readContents();
        moveStaged(root.getFileSystem(), staged, folder.getFileSystem(), folder.prepareStaging());
        StructType fileSchema = new StructType();
        for (String name : schema.fieldNames()) {
            fileSchema = definition.partitionColumns().contains(name) ? fileSchema : fileSchema.add(schema.apply(name));
        }
        StructType recordedSchema = fileSchema;
        folder.planSwap(
                before,
                data.mode() == Data.Mode.APPEND ? Set.of() : Set.of(""),
                files -> new Receipt(
                        definition.format(),
                        recordedSchema,
                        List.of(),
                        Options.of(definition.options()).spelling(),
                        files));
    }

    /** Copies if a rename is not possible, as between file systems. */
    private static void moveStaged(FileSystem source, Path from, FileSystem target, Path to) throws IOException {
        target.mkdirs(to.getParent());
        boolean renamed = source.getUri().equals(target.getUri()) && source.rename(from, to);
        if (!renamed && !FileUtil.copy(source, from, target, to, true, source.getConf())) {
            throw new IOException("cannot move " + Locations.shown(from) + " to " + Locations.shown(to));
        }
    }

    private boolean isTrackingPartitions() {
        CatalogTable existing = definition.existing();
        boolean managed = spark.sessionState().conf().manageFilesourcePartitions();
        return existing == null
                ? managed
                : Tables.isHiveFormat(existing) || (managed && existing.tracksPartitionsInCatalog());
    }

    @Override
    public void prepare() {
        if (definition.existing() == null) {
            List<String> columns = definition.partitionColumns();
            spark.sql("CREATE TABLE " + Names.quoted(definition.name()) + " ("
                    + schema.asNullable().toDDL() + ") USING " + Names.quoted(definition.format())
                    + formatProperties("OPTIONS", Options.removeCredentials(definition.options()))
                    + (columns.isEmpty()
                            ? ""
                            : columns.stream()
                                    .map(Names::quoted)
                                    .collect(Collectors.joining(", ", " PARTITIONED BY (", ")"))));
        }
    }

    static String formatProperties(String keyword, Map<String, String> properties) {
        return properties.isEmpty()
                ? ""
                : properties.entrySet().stream()
                        .map(entry -> Names.quoteLiteral(entry.getKey()) + " " + Names.quoteLiteral(entry.getValue()))
                        .collect(Collectors.joining(", ", " " + keyword + " (", ")"));
    }

    @Override
    public List<Folder> getFolders() {
        return folders;
    }

    /**
     * A partition whose directory an undo takes away reads as empty, while a directory with no partition would be lost.
     * Likewise a partition under the table's directory is emptied by the swap, and dropped only after the commit.
     */
    @Override
    public void beforeCommit() throws Exception {
        if (isTrackingPartitions()) {
            addedPartitions = true;
            partitions.addPartitions(plan.added());
        }
        List<CatalogTablePartition> stillReadable = new ArrayList<>();
        for (CatalogTablePartition partition : plan.dropped()) {
            Path location = PartitionPlan.resolveLocation(folders.get(0).getPath(), partition);
            if (data.mode() != Data.Mode.REPLACE
                    || !Locations.holds(folders.get(0).getPath(), location)
                    || folders.get(0).getFileSystem().exists(location)) {
                stillReadable.add(partition);
            }
        }
        droppedPartitions = stillReadable;
        partitions.dropPartitions(droppedPartitions);
    }

    @Override
    public void revertMetadata() throws Exception {
        partitions.restorePartitions(droppedPartitions);
        if (addedPartitions && !plan.added().isEmpty()) {
            Set<List<String>> keys = plan.added().stream()
                    .map(values -> PartitionValues.createKey(values, schema))
                    .collect(Collectors.toSet());
            partitions.dropPartitions(partitions.listPartitions().stream()
                    .filter(partition -> keys.contains(
                            PartitionValues.createKey(JavaConverters.mapAsJavaMap(partition.spec()), schema)))
                    .toList());
        }
    }

    @Override
    public void afterCommit() throws Exception {
        RowCounter.report(data, rowCount);
        List<CatalogTablePartition> emptied = new ArrayList<>(plan.dropped());
        emptied.removeAll(new HashSet<>(droppedPartitions));
        partitions.dropPartitions(emptied);
        // The statistics that the planner trusts describe the old files.
        CatalogTable existing = definition.existing();
        partitions.clearStatistics(plan.updated());
        if (existing != null && (existing.stats().isDefined() || Tables.isHiveFormat(existing))) {
            spark.sessionState().catalog().alterTableStats(existing.identifier(), Option.empty());
        }
        spark.catalog().refreshTable(Names.quoted(definition.name()));
    }

    /** The table's own directory comes last, since its recovery waits for the others. */
    @Override
    public void close() throws IOException {
        IOException failure = null;
        for (int position = folders.size() - 1; position >= 0; position--) {
            try {
                folders.get(position).close();
            } catch (IOException exception) {
                failure = exception;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
