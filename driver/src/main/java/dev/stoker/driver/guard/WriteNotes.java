package dev.stoker.driver.guard;

import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.Receipt;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.jspecify.annotations.Nullable;

/**
 * How a program had Spark write a folder. CSV and JSON do not tell their header, separator or types, so the guard notes
 * them for the comparison, in scratch space but outside the folder, which Spark is about to replace.
 */
public final class WriteNotes {
    private static final String FOLDER = ".stoker-writes";

    private WriteNotes() {}

    static void leave(Path scratch, InsertIntoHadoopFsRelationCommand write) throws IOException {
        if (!(write.fileFormat() instanceof org.apache.spark.sql.sources.DataSourceRegister format)
                || !List.of(Formats.CSV, Formats.JSON).contains(format.shortName())) {
            return;
        }
        Map<String, String> options = new HashMap<>();
        write.options().foreach(option -> options.put(option._1(), option._2()));
        Path note = place(scratch, Locations.real(write.outputPath()));
        FileSystem files = fileSystem(note);
        files.delete(note, true);
        files.mkdirs(note);
        new Receipt(
                        format.shortName(),
                        write.query().schema(),
                        List.of(),
                        Options.of(options).spelling(),
                        Map.of())
                .write(files, note);
    }

    /** The note on the last write to this folder, if a guard saw one. */
    public static @Nullable Receipt find(Path folder) throws IOException {
        FileSystem files = fileSystem(folder);
        Path real = Locations.real(folder);
        for (Path above = real.getParent(); above != null; above = above.getParent()) {
            Path note = place(above, real);
            if (files.exists(note)) {
                return Receipt.find(files, DataFile.list(files, note));
            }
        }
        return null;
    }

    private static Path place(Path scratch, Path folder) {
        byte[] name = Locations.relative(scratch, folder).getBytes(StandardCharsets.UTF_8);
        return new Path(scratch, FOLDER + "/" + UUID.nameUUIDFromBytes(name));
    }

    private static FileSystem fileSystem(Path path) throws IOException {
        return Locations.fileSystem(
                path, org.apache.spark.SparkContext$.MODULE$.getActive().get().hadoopConfiguration());
    }
}
