package dev.stoker.driver.compare;

import dev.stoker.driver.guard.WriteNotes;
import dev.stoker.driver.sql.input.Input;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.Receipt;
import dev.stoker.protocol.Data;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads what one run left at an output's path. A program may have put several tables there, and none is passed over. */
final class Output {
    private static final String TEXT = "text";
    private static final String BYTES = "binaryFile";
    private static final int SAMPLE = 1 << 16;

    /** What Spark and Hadoop number, or name afresh in every run. Any other file is a table of its own. */
    private static final Pattern PART_FILE =
            Pattern.compile("part[-._].*|\\d+_\\d+.*|.*\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}.*");

    private final SparkSession spark;
    private final Data data;
    private final Configuration hadoop;
    private final Path root;
    private final FileSystem fileSystem;

    /** Its message holds none of the data. */
    static final class Unreadable extends IOException {
        private static final long serialVersionUID = 1;

        Unreadable(String reason) {
            super(reason);
        }
    }

    private Output(SparkSession spark, Data data) throws IOException {
        this.spark = spark;
        this.data = data;
        this.hadoop = Options.hadoop(spark, data);
        this.root = Locations.qualified(data.address(), hadoop);
        this.fileSystem = Locations.fileSystem(root, hadoop);
    }

    /** Each table, by a pattern for its files. */
    static Map<String, Rows> tables(SparkSession spark, Data data) throws Exception {
        return data.kind() == Data.Kind.TABLE
                ? Map.of("*", Rows.of(Input.read(spark, data, false).rows()))
                : new Output(spark, data).tables();
    }

    /** Whether the run has written a row, given that the output has some: they may all be from its initial copy. */
    static boolean hasWrittenRows(SparkSession spark, Data data) throws IOException {
        return data.kind() == Data.Kind.TABLE || new Output(spark, data).hasWrittenRows();
    }

    private boolean hasWrittenRows() throws IOException {
        Set<Path> written = InitialOutputs.findWrittenFiles(fileSystem, root);
        if (written == null) {
            return true;
        }
        Map<String, List<DataFile>> groups = DataFile.list(fileSystem, root).stream()
                .filter(file -> !file.isHidden() && file.size() > 0 && written.contains(file.path()))
                .collect(Collectors.groupingBy(this::pattern));
        for (List<DataFile> group : groups.values()) {
            if (!read(group, false).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private Map<String, Rows> tables() throws Exception {
        if (!fileSystem.exists(root)) {
            throw new Unreadable("it was not written");
        }
        List<DataFile> listing = DataFile.list(fileSystem, root);
        if (Receipt.find(fileSystem, listing) != null) {
            Data asWritten = new Data(
                    data.name(),
                    data.kind(),
                    data.address(),
                    null,
                    Map.of(),
                    null,
                    List.of(),
                    data.mode(),
                    data.location());
            return Map.of("*", Rows.of(Input.read(spark, asWritten, false).rows()));
        }
        String log = Formats.committed(data, fileSystem, root);
        String format = log != null ? log : data.format();
        if (format != null && !Formats.isFiles(spark, data, Formats.source(format))) {
            return Map.of("*", Rows.of(spark.read().format(format).load(root.toString())));
        }
        return ofFiles(listing);
    }

    private Map<String, Rows> ofFiles(List<DataFile> listing) throws IOException {
        Map<String, Rows> tables = new TreeMap<>();
        List<String> logged = listing.stream()
                .map(DataFile::folder)
                .filter(folder -> folder.endsWith("/_delta_log"))
                .map(folder -> folder.substring(0, folder.lastIndexOf('/') + 1))
                .distinct()
                .toList();
        for (String folder : logged) {
            tables.put(
                    folder + "*",
                    Rows.of(spark.read()
                            .format(Formats.DELTA)
                            .load(Locations.child(root, folder).toString())));
        }
        Map<String, List<DataFile>> groups = listing.stream()
                .filter(file -> !file.isHidden() && file.size() > 0)
                .filter(file -> logged.stream().noneMatch(file.name()::startsWith))
                .collect(Collectors.groupingBy(this::pattern));
        for (Map.Entry<String, List<DataFile>> group : groups.entrySet()) {
            tables.put(group.getKey(), Rows.of(read(group.getValue(), groups.size() == 1 && logged.isEmpty())));
        }
        return tables;
    }

    private String pattern(DataFile file) {
        if (file.path().equals(root)) {
            return "*";
        }
        if (!PART_FILE.matcher(file.baseName()).matches()) {
            return file.name();
        }
        String extension = Formats.extension(file.name());
        return base(file) + "*" + (extension == null ? "" : "." + extension);
    }

    /** The folder above a file's partition folders, with its slash. */
    private static String base(DataFile file) {
        return (file.folder().isEmpty() ? "" : file.folder() + "/").replaceFirst("(?:(?<=^|/)[^/=]++=[^/]*+/)++$", "");
    }

    private Dataset<Row> read(List<DataFile> files, boolean alone) throws IOException {
        DataFile first = files.get(0);
        boolean single = first.path().equals(root);
        Path folder = single ? root.getParent() : Locations.child(root, base(first));
        Receipt note = single ? null : WriteNotes.find(folder);
        String spelling = note != null ? note.format() : spelling(first, alone);
        String format = Formats.source(spelling);
        DataFrameReader reader = spark.read().option("__globPaths__", false).option("basePath", folder.toString());
        Set<String> partitions = first.partitions().keySet();
        switch (format) {
            case Formats.CSV -> TextFormats.csv(reader, note, Options.of(data.options()), spelling, partitions);
            case Formats.JSON -> TextFormats.json(reader, note, sample(first), partitions);
            case TEXT, BYTES -> reader.format(format);
            case "xml" -> reader.format(TEXT).option("wholetext", true);
            default -> reader.format(format).option("mergeSchema", true);
        }
        // Spark starts a job to look at a long list of files.
        Dataset<Row> rows = reader.load(
                alone && !single
                        ? new String[] {folder.toString()}
                        : files.stream().map(file -> file.path().toString()).toArray(String[]::new));
        return format.equals(BYTES) ? rows.drop("path", "modificationTime") : rows;
    }

    private String spelling(DataFile file, boolean alone) throws IOException {
        String extension = Formats.extension(file.name());
        if (data.format() != null && (alone || extension == null)) {
            return data.format();
        } else if (extension != null) {
            return extension;
        }
        String start = sample(file);
        boolean binary = start.indexOf(0) >= 0;
        if (binary && start.startsWith("PAR1")) {
            return Formats.PARQUET;
        } else if (binary && start.startsWith("ORC")) {
            return "orc";
        } else if (start.startsWith("Obj\1")) {
            return "avro";
        }
        return binary ? BYTES : TEXT;
    }

    /** The first bytes, one to a character. */
    private String sample(DataFile file) throws IOException {
        CompressionCodec codec = new CompressionCodecFactory(hadoop).getCodec(file.path());
        try (InputStream stored = fileSystem.open(file.path());
                InputStream plain = codec == null ? stored : codec.createInputStream(stored)) {
            return new String(plain.readNBytes(SAMPLE), StandardCharsets.ISO_8859_1);
        }
    }
}
