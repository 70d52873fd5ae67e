package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.EmptyText;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.Receipt;
import dev.stoker.driver.sql.storage.Recovery;
import dev.stoker.protocol.Data;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Finds the files that a path names, and their format. */
final class PathInput {
    private final SparkSession spark;
    private final Data data;
    private final Configuration hadoop;
    private final Path path;
    private final FileSystem fileSystem;
    private final Options stated;

    private PathInput(SparkSession spark, Data data) throws IOException {
        this.spark = spark;
        this.data = data;
        this.hadoop = Options.hadoop(spark, data);
        this.path = Locations.qualified(data.address(), hadoop);
        this.fileSystem = Locations.fileSystem(path, hadoop);
        this.stated = Options.of(data.options());
    }

    static Input read(SparkSession spark, Data data, StructType declared, boolean alsoWritten)
            throws IOException, InterruptedException {
        return new PathInput(spark, data).read(declared, alsoWritten);
    }

    private Input read(StructType declared, boolean alsoWritten) throws IOException, InterruptedException {
        Recovery.recoverPattern(path, hadoop);
        String log = Formats.committed(data, fileSystem, Locations.real(path));
        String format = log != null ? log : data.format();
        boolean ofFiles = format == null || Formats.isFiles(spark, data, Formats.source(format));
        List<Path> roots = roots();
        if (roots.isEmpty()) {
            if (alsoWritten) {
                return Input.empty(spark, data, declared, "is not written yet");
            }
            throw DataError.MISSING_INPUT.at(
                    data,
                    "input `" + data.name() + "` does not exist: " + data.address(),
                    "mend its path, or run the pipeline that writes it first");
        }
        if (!ofFiles) {
            return Input.typed(
                    spark.read().format(format).options(data.options()).load(path.toString()), data, declared);
        }
        List<DataFile> listing = new ArrayList<>();
        for (Path root : roots) {
            if (!root.equals(path) && Formats.committed(data, fileSystem, root) != null) {
                throw DataError.WRONG_FORMAT.at(
                        data,
                        "the pattern `" + data.address() + "` matches the table " + Locations.shown(root),
                        "make each table an input of its own");
            }
            listing.addAll(DataFile.list(fileSystem, root));
        }
        if (Recovery.recoverListed(listing, hadoop)) {
            return read(declared, alsoWritten);
        }
        Formats.rejectTables(data, listing);
        listing = StreamingSinks.retainCommitted(spark, data, fileSystem, roots, listing);
        List<DataFile> files = visible(listing);
        if (format == null && !files.isEmpty() && files.stream().allMatch(file -> Formats.isWorkbook(file.name()))) {
            return readWorkbooks(declared);
        }
        return files(roots, listing, declared);
    }

    private Input readWorkbooks(StructType declared) {
        Formats.isFiles(spark, data, Formats.EXCEL);
        Dataset<Row> rows = spark.read()
                .format(Formats.EXCEL)
                .option("header", true)
                // By default, spark-excel returns each number as its cell displays it, and infers from ten rows.
                .option("inferSchema", true)
                .option("excerptSize", Integer.MAX_VALUE)
                .option("usePlainNumberFormat", true)
                .options(data.options())
                .load(path.toString());
        return Input.typed(rows, data, declared);
    }

    private List<Path> roots() throws IOException {
        if (fileSystem.exists(path) || !Recovery.isPattern(path.toString())) {
            return fileSystem.exists(path) ? List.of(path) : List.of();
        }
        return glob(path).stream()
                .filter(root -> !new DataFile(root.toUri(), root.getName(), 0).isHidden())
                .toList();
    }

    private List<Path> glob(Path pattern) throws IOException {
        FileStatus[] matches = fileSystem.globStatus(pattern);
        return matches == null
                ? List.of()
                : Arrays.stream(matches).map(FileStatus::getPath).toList();
    }

    private Input files(List<Path> roots, List<DataFile> listing, StructType declared) throws IOException {
        List<DataFile> files = visible(listing);
        Receipt receipt = roots.size() == 1 ? Receipt.find(fileSystem, listing) : null;
        if (receipt != null
                && (receipt.format().equals("hive") || !files.stream().allMatch(receipt::covers))) {
            receipt = null;
        }
        StructType known = receipt == null ? declared : receipt.schema();
        if (files.isEmpty()) {
            if (listing.size() == 1
                    && listing.get(0).path().equals(path)
                    && listing.get(0).size() > 0) {
                throw DataError.UNREADABLE_INPUT.at(
                        data,
                        "Spark passes over " + data.address() + ", as its name starts with `_` or `.`",
                        "rename the file");
            }
            return Input.typed(Input.empty(spark, data, known, "holds no data").rows(), data, declared);
        }
        String spelling =
                data.format() != null ? data.format() : receipt != null ? receipt.format() : evidentFormat(files);
        String format = Formats.source(spelling);
        Formats.isFiles(spark, data, format);
        boolean own = receipt != null && receipt.format().equals(format);
        Options options = receipt != null && own ? stated.withDefaults(receipt.options()) : stated;
        if (spelling.equals("tsv")
                || (format.equals(Formats.CSV)
                        && "tsv".equals(Formats.extension(files.get(0).name())))) {
            options = options.withDefault("sep", "\t");
        }
        if (options.has("basePath")) {
            Path base = Locations.qualified(options.get("basePath", ""), hadoop);
            files = files.stream()
                    .map(file -> Locations.holds(base, file.path())
                            ? new DataFile(file.uri(), Locations.relative(base, file.path()), file.size())
                            : file)
                    .toList();
        }
        StructType types = own ? known : declared;
        StructType partitions =
                options.flag("recursiveFileLookup", false) ? new StructType() : Partitions.of(data, files, types);
        if (partitions.isEmpty() && files.stream().anyMatch(Partitions::isNested)) {
            options = options.with("recursiveFileLookup", "true");
        }
        Source source = new Source(spark, data, hadoop, roots, files, options, types, partitions, own);
        Input input = switch (format) {
            case Formats.CSV -> CsvInput.read(source);
            case Formats.JSON -> JsonInput.read(source);
            default -> selfDescribing(source, format);
        };
        Dataset<Row> rows =
                own && format.equals(Formats.CSV) ? EmptyText.restoreEmptyStrings(input.rows(), known) : input.rows();
        return new Input(Input.typed(rows, data, declared).rows(), input.texts());
    }

    private List<DataFile> visible(List<DataFile> listing) throws IOException {
        GlobFilter filter = new GlobFilter(stated.get("pathGlobFilter", "*"));
        return listing.stream()
                .filter(file -> !file.isHidden() && file.size() > 0 && filter.accept(file.path()))
                .toList();
    }

    private String evidentFormat(List<DataFile> files) {
        String ofPath = Formats.extension(path.getName());
        DataFile first = files.get(0);
        String evident =
                Objects.requireNonNullElse(Formats.extension(first.name()), ofPath == null ? Formats.PARQUET : ofPath);
        for (DataFile file : files) {
            if (Formats.isWorkbook(file.name()) != Formats.isWorkbook(first.name())
                    || !Objects.equals(sourceOf(file), sourceOf(first))) {
                throw DataError.WRONG_FORMAT.at(
                        data,
                        "`" + data.name() + "` holds files of several kinds: " + first.shown() + " and " + file.shown(),
                        "choose one kind with a pattern, as in path = \"" + data.address()
                                + "/*.csv\", or state the `format` of all");
            }
        }
        return evident;
    }

    private static @Nullable String sourceOf(DataFile file) {
        String extension = Formats.extension(file.name());
        return extension == null ? null : Formats.source(extension);
    }

    /** Spark would take the columns of whichever file it opened first. */
    private static Input selfDescribing(Source source, String format) {
        Options options = source.options().withDefault("mergeSchema", "true");
        if (source.own()) {
            return new Input(source.load(format, options, source.declared()));
        }
        Dataset<Row> rows = source.load(format, options, null);
        return new Input(
                source.partitions().isEmpty()
                        ? rows
                        : source.load(
                                format,
                                options,
                                rows.drop(source.partitions().fieldNames()).schema()));
    }
}
