package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.input.Input;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.EmptyText;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.Receipt;
import dev.stoker.protocol.Data;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** An output that is a path to a directory of part files. */
final class DirectoryOutput implements Destination {
    private static final String TIME_ZONE = "timezone";

    private final SparkSession spark;
    private final Data data;
    private final Folder folder;
    private final Protection protection;
    private long rowCount;

    DirectoryOutput(SparkSession spark, Data data, Folder folder, Protection protection) {
        this.spark = spark;
        this.data = data;
        this.folder = folder;
        this.protection = protection;
    }

    @Override
    public void stage(Dataset<Row> given, boolean alone) throws Exception {
        Folder.Contents before = folder.readContents();
        List<DataFile> existing = before.listDataFiles();
        String spelling = chooseFormat(before.receipt(), existing);
        String format = Formats.source(spelling);
        Formats.isFiles(spark, data, format);
        boolean joins = data.mode() != Data.Mode.REPLACE && !existing.isEmpty();
        Receipt previous = joins ? before.receipt() : null;
        Options stated = createOptions(spelling);
        Dataset<Row> rows = joins ? conform(given, previous, existing, format, stated) : given;
        List<String> partitions = Columns.partitions(data, rows);
        String sessionZone = spark.sessionState().conf().sessionLocalTimeZone();
        // A directory name has no offset, so all runs and readers must use the zone of the first.
        Options options = PartitionValues.hasTimestampColumn(rows.schema(), partitions)
                ? stated.withDefault(
                        TIME_ZONE,
                        previous == null ? sessionZone : previous.options().getOrDefault(TIME_ZONE, sessionZone))
                : stated;
        rows = PartitionValues.rejectAmbiguous(rows, partitions, options.get(TIME_ZONE, sessionZone));
        boolean ambiguousCsv =
                format.equals(Formats.CSV) && EmptyText.isAmbiguous(options, rows.columns().length - partitions.size());
        rows = ambiguousCsv ? rows.localCheckpoint() : rows;
        StructType schema = ambiguousCsv
                ? EmptyText.annotateSchema(data, rows, partitions, previous == null ? null : previous.schema())
                : rows.schema();
        write(rows, format, options, partitions);

        List<DataFile> written = folder.listStagedFiles();
        protection.rejectMatchedFiles(data, folder.getPath(), written);
        folder.planSwap(
                before,
                listReplacedDirectories(existing, written, schema),
                files -> new Receipt(format, schema, partitions, options.spelling(), files));
    }

    private Set<String> listReplacedDirectories(List<DataFile> existing, List<DataFile> written, StructType schema) {
        if (data.mode() != Data.Mode.REPLACE_PARTITIONS) {
            return data.mode() == Data.Mode.REPLACE ? Set.of("") : Set.of();
        }
        Set<String> directories = new LinkedHashSet<>();
        written.forEach(file -> directories.add(file.folder()));
        Set<List<String>> keys = written.stream()
                .map(file -> PartitionValues.createKey(file.partitions(), schema))
                .collect(Collectors.toSet());
        for (DataFile file : existing) {
            if (keys.contains(PartitionValues.createKey(file.partitions(), schema))) {
                directories.add(file.folder());
            }
        }
        return directories;
    }

    private String chooseFormat(@Nullable Receipt before, List<DataFile> existing) {
        String stated = data.format() != null
                ? data.format()
                : Formats.extension(folder.getPath().getName());
        if (stated != null) {
            return stated;
        }
        if (before != null) {
            return before.format();
        }
        String held =
                existing.isEmpty() ? null : Formats.extension(existing.get(0).name());
        return held == null ? Formats.PARQUET : held;
    }

    /** Spark's own defaults trim cells, escape with a backslash, and drop null fields and microseconds. */
    private Options createOptions(String spelling) {
        Options options = Options.of(data.options());
        String format = Formats.source(spelling);
        if (!(format.equals(Formats.CSV) || format.equals(Formats.JSON))) {
            return options;
        }
        options = options.withDefault("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
                .withDefault("timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");
        return format.equals(Formats.JSON)
                ? options.withDefault("ignoreNullFields", "false")
                : options.withDefault("header", "true")
                        .withDefault("sep", spelling.equals("tsv") ? "\t" : ",")
                        .withDefault("escape", options.get("quote", "\""))
                        .withDefault("ignoreLeadingWhiteSpace", "false")
                        .withDefault("ignoreTrailingWhiteSpace", "false");
    }

    private Dataset<Row> conform(
            Dataset<Row> rows, @Nullable Receipt before, List<DataFile> existing, String format, Options options)
            throws Exception {
        boolean mayGrow = !format.equals(Formats.CSV);
        if (before != null && existing.stream().allMatch(before::covers)) {
            if (!before.format().equals(format)) {
                throw Columns.mismatch(data, "holds " + before.format() + ", not " + format, "make `format` the same");
            }
            Options previous = Options.of(before.options());
            if (!(options.has(TIME_ZONE) ? previous : previous.without(TIME_ZONE))
                    .values()
                    .equals(options.spelling())) {
                throw Columns.mismatch(
                        data, "was written with the options " + before.options(), "make `options` the same");
            }
            Columns.requirePartitions(data, before.partitionBy());
            return Columns.conform(data, rows, before.schema(), mayGrow);
        }
        for (DataFile file : existing) {
            String extension = Formats.extension(file.name());
            if (extension != null && !Formats.source(extension).equals(format)) {
                throw Columns.mismatch(
                        data, "holds " + file.name() + ", which is not " + format, "move that file away");
            }
            Columns.requirePartitions(data, List.copyOf(file.partitions().keySet()));
        }
        // Text and the names of folders carry no types, so those of the new rows stand unless the values are unrelated.
        boolean typeless = format.equals(Formats.CSV) || format.equals(Formats.JSON);
        StructType held = new StructType();
        for (StructField field : Input.read(spark, data, false).rows().schema().fields()) {
            StructField fresh = Names.field(rows.schema(), field.name());
            boolean partition =
                    Names.lowerCase(data.partitionBy()).contains(field.name().toLowerCase(Locale.ROOT));
            held = held.add(
                    field.name(),
                    fresh != null && (typeless || partition) && canShareTextColumn(fresh, field)
                            ? fresh.dataType()
                            : field.dataType());
        }
        return Columns.conform(data, rows, held, mayGrow);
    }

    private static boolean canShareTextColumn(StructField fresh, StructField inferred) {
        TypeFamily freshFamily = TypeFamily.of(fresh.dataType());
        TypeFamily inferredFamily = TypeFamily.of(inferred.dataType());
        return freshFamily == inferredFamily || freshFamily == TypeFamily.TEXT || inferredFamily == TypeFamily.TEXT;
    }

    private void write(Dataset<Row> rows, String format, Options options, List<String> partitions) throws Exception {
        DataFrameWriter<Row> writer =
                rows.write().format(format).options(options.values()).mode(SaveMode.ErrorIfExists);
        if (format.equals(Formats.CSV) && rows.columns().length == partitions.size() + 1 && !options.has("nullValue")) {
            // A null would make an empty line, which Spark leaves out.
            writer.option("nullValue", options.get("quote", "\"").repeat(2));
        }
        if (!partitions.isEmpty()) {
            writer.partitionBy(partitions.toArray(String[]::new));
        }
        Path staging = folder.prepareStaging();
        rowCount = RowCounter.written(spark, () -> writer.save(staging.toString()));
    }

    @Override
    public List<Folder> getFolders() {
        return List.of(folder);
    }

    @Override
    public void afterCommit() {
        RowCounter.report(data, rowCount);
    }

    @Override
    public void close() throws IOException {
        folder.close();
    }
}
