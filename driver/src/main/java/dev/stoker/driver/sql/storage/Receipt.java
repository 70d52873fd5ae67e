package dev.stoker.driver.sql.storage;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What Stoker wrote into an output folder, kept there in a file that Spark passes over. It tells Stoker's files from
 * the user's, and gives back the types that CSV, JSON and the names of partition folders lose.
 *
 * @param options those that decide how the files are spelled
 * @param files the size of each data file, by name
 */
public record Receipt(
        String format,
        StructType schema,
        List<String> partitionBy,
        Map<String, String> options,
        Map<String, String> files) {
    private static final String PREFIX = "_stoker-";

    /** The receipt among the files of a folder. */
    public static @Nullable Receipt find(FileSystem fileSystem, List<DataFile> listing) throws IOException {
        for (DataFile file : listing) {
            if (isReceipt(file)) {
                Ledger ledger = Ledger.read(fileSystem, file.path());
                return new Receipt(
                        ledger.values("format").get(0),
                        (StructType) DataType.fromJson(ledger.values("schema").get(0)),
                        ledger.values("partition"),
                        ledger.pairs("option"),
                        ledger.pairs("file"));
            }
        }
        return null;
    }

    public static boolean isReceipt(DataFile file) {
        return file.name().startsWith(PREFIX) && file.folder().isEmpty();
    }

    /** Whether the file is the note of some tool about other files, and so no loss. */
    public static boolean isBookkeeping(DataFile file) {
        String name = file.baseName();
        return isReceipt(file)
                || List.of("_SUCCESS", ".DS_Store", "_metadata", "_common_metadata")
                        .contains(name)
                || (name.startsWith(".") && name.endsWith(".crc"));
    }

    /** Whether Stoker wrote this file, and it still has the size that it had then. */
    public boolean covers(DataFile file) {
        return Long.toString(file.size()).equals(files.get(file.name()));
    }

    /** Each receipt has a name of its own, so that undoing a swap cannot take the old one for the new. */
    public void write(FileSystem fileSystem, Path folder) throws IOException {
        Ledger ledger = new Ledger().add("format", format).add("schema", schema.json());
        partitionBy.forEach(column -> ledger.add("partition", column));
        options.forEach((key, value) -> ledger.add("option", key, value));
        files.forEach((name, size) -> ledger.add("file", name, size));
        ledger.write(fileSystem, new Path(folder, PREFIX + UUID.randomUUID()));
    }
}
