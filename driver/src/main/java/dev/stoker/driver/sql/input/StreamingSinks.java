package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.TableLogs;
import dev.stoker.protocol.Data;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Reads the directory of a streaming file sink by its log, which omits the files of failed and unfinished batches. */
final class StreamingSinks {
    private StreamingSinks() {}

    /**
     * Returns {@code listing} without the uncommitted files of a sink. Spark consults the log only for a path that names
     * the sink itself, so any other path or pattern that reaches an uncommitted file is refused.
     */
    static List<DataFile> retainCommitted(
            SparkSession spark, Data data, FileSystem fileSystem, List<Path> roots, List<DataFile> listing)
            throws IOException {
        Set<Path> sinks = new LinkedHashSet<>(TableLogs.findStreamingSinks(listing));
        Set<Path> parents = new HashSet<>();
        for (Path root : roots) {
            Path parent = Locations.real(root).getParent();
            Path sink = parent != null && parents.add(parent) ? TableLogs.findStreamingSink(fileSystem, parent) : null;
            if (sink != null) {
                sinks.add(sink);
            }
        }
        List<DataFile> retained = listing;
        for (Path sink : sinks) {
            retained = filterByLog(spark, data, sink, roots.equals(List.of(sink)), retained);
        }
        return retained;
    }

    private static List<DataFile> filterByLog(
            SparkSession spark, Data data, Path sink, boolean readsLog, List<DataFile> listing) throws IOException {
        Path realSink = Locations.real(sink);
        Set<Path> committed = new HashSet<>();
        for (String uri : spark.read()
                .options(data.options())
                .option("__globPaths__", false)
                .text(sink.toString())
                .inputFiles()) {
            Path file = Locations.real(new Path(URI.create(uri)));
            if (!Locations.holds(realSink, file)) {
                throw DataError.UNREADABLE_INPUT.at(
                        data,
                        "the streaming log of " + Locations.shown(sink) + " lists " + Locations.shown(file)
                                + ", which is outside that directory",
                        "read the directory that the streaming query wrote; its log holds absolute paths");
            }
            committed.add(file);
        }
        List<DataFile> retained = new ArrayList<>();
        for (DataFile file : listing) {
            Path path = Locations.real(file.path());
            if (file.isHidden() || !Locations.holds(realSink, path) || committed.contains(path)) {
                retained.add(file);
            } else if (!readsLog) {
                throw DataError.WRONG_FORMAT.at(
                        data,
                        "`" + data.address() + "` includes " + file.shown() + ", which the streaming query that writes "
                                + Locations.shown(sink) + " has not committed",
                        "set path = \"" + Locations.shown(sink) + "\", and filter its rows in the query");
            }
        }
        return retained;
    }
}
