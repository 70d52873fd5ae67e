package dev.stoker.driver.sql.storage;

import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Which format a name or a folder points to, and which library that format needs. */
public final class Formats {
    public static final String CSV = "csv";
    public static final String JSON = "json";
    public static final String PARQUET = "parquet";
    public static final String DELTA = "delta";
    public static final String ICEBERG = "iceberg";
    public static final String EXCEL = "excel";

    private static final Pattern EXTENSION = Pattern.compile(
            "\\.(csv|tsv|json|jsonl|ndjson|parquet|orc|avro|xml|txt)(\\.(gz|bz2|deflate|lz4|snappy|zst))?$");

    private Formats() {}

    /** The extension of a file or folder, before that of its compression, if it tells a format. */
    public static @Nullable String extension(String name) {
        Matcher matcher = EXTENSION.matcher(name.toLowerCase(Locale.ROOT));
        return matcher.find() ? matcher.group(1) : null;
    }

    /** Whether the name has the extension of an Excel workbook. */
    public static boolean isWorkbook(String name) {
        return name.matches("(?is).*\\.xls[xm]?");
    }

    /** Spark's name for an extension, or for a {@code format} of the manifest. */
    public static String source(String spelling) {
        return switch (spelling) {
            case "tsv" -> CSV;
            case "jsonl", "ndjson" -> JSON;
            case "txt" -> "text";
            case "xlsx", "xls" -> EXCEL;
            default -> spelling;
        };
    }

    /**
     * The format that keeps a log of commits in this folder, if one does.
     *
     * @throws StokerException if the manifest states another format, or the path is only a part of such a table
     */
    public static @Nullable String committed(Data data, FileSystem fileSystem, Path path) throws IOException {
        for (Path folder = path; folder.getParent() != null; folder = folder.getParent()) {
            String format = TableLogs.findFormat(fileSystem, folder);
            if (format != null && !folder.equals(path)) {
                throw partOfTable(data, format, folder);
            }
            if (format != null && data.format() != null && !format.equals(data.format())) {
                throw DataError.WRONG_FORMAT.at(
                        data,
                        "`" + data.address() + "` is a table in " + format + " format, not " + data.format() + " files",
                        "remove `format`: only the table's log tells which of its files count");
            }
            if (format != null) {
                return format;
            }
        }
        return null;
    }

    /** Refuses a listing that reaches into a table with a log. */
    public static void rejectTables(Data data, List<DataFile> listing) {
        for (DataFile file : listing) {
            TableLogs.Table table = TableLogs.findTable(file);
            if (table != null) {
                throw partOfTable(data, table.format(), table.root());
            }
        }
    }

    private static StokerException partOfTable(Data data, String format, Path table) {
        return DataError.WRONG_FORMAT.at(
                data,
                "`" + data.address() + "` reaches into the " + format + " table " + Locations.shown(table),
                format.equals(TableLogs.HIVE_ACID_FORMAT)
                        ? "Spark cannot tell which files of a transactional Hive table count; export the table from Hive"
                        : "name the table's own folder: only its log tells which of its files count");
    }

    /** Whether Spark itself reads and writes this format as a folder of files. Fails if its library is missing. */
    public static boolean isFiles(SparkSession spark, Data data, String format) {
        Class<?> source;
        try {
            source = DataSource.lookupDataSource(format, spark.sessionState().conf());
        } catch (Exception missing) {
            LoggerFactory.getLogger(Formats.class).error("No data source {}", format, missing);
            throw DataError.MISSING_LIBRARY.at(
                    data,
                    "`" + data.name() + "` is in " + format + " format, and no dependency provides that",
                    libraryHint(format, spark.version()));
        }
        return FileFormat.class.isAssignableFrom(source) || FileDataSourceV2.class.isAssignableFrom(source);
    }

    /** The dependency that gives this version of Spark this format. */
    public static String libraryHint(String format, String version) {
        String line = version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
        String coordinates = switch (format) {
            case "avro" -> "org.apache.spark:spark-avro";
            case "kafka" -> "org.apache.spark:spark-sql-kafka-0-10";
            case "xml" -> "com.databricks:spark-xml";
            case ICEBERG -> "org.apache.iceberg:iceberg-spark-runtime-" + line;
            case "hudi" -> "org.apache.hudi:hudi-spark" + line + "-bundle";
            case "paimon" -> "org.apache.paimon:paimon-spark-" + line;
            case EXCEL -> line.startsWith("3.") ? "com.crealytics:spark-excel" : "dev.mauch:spark-excel";
            case DELTA ->
                switch (line) {
                    case "3.4" -> "io.delta:delta-core";
                    case "3.5", "4.0" -> "io.delta:delta-spark";
                    default -> "io.delta:delta-spark_" + line;
                };
            default -> null;
        };
        return coordinates == null
                ? "use csv, json, parquet or orc, or add the format's library to [dependencies]"
                : "stoker add " + coordinates;
    }
}
