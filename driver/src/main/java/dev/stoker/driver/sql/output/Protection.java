package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.Recovery;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Keeps an output's folder apart from the project, the inputs and the other outputs, wherever links may lead. */
final class Protection {
    private final Map<Data, Path> inputs = new LinkedHashMap<>();
    private final Map<Data, PathPattern> patterns = new LinkedHashMap<>();
    private final Map<Path, Data> outputs = new LinkedHashMap<>();

    Protection(SparkSession spark, List<Data> inputs) throws IOException {
        for (Data input : inputs) {
            if (input.kind() == Data.Kind.PATH) {
                Configuration hadoop = Options.hadoop(spark, input);
                Path path = Locations.real(Locations.qualified(input.address(), hadoop));
                this.inputs.put(input, path);
                FileSystem fileSystem = Locations.fileSystem(path, hadoop);
                if (Recovery.isPattern(path.toString()) && !fileSystem.exists(path)) {
                    patterns.put(input, new PathPattern(fileSystem, path));
                }
            }
        }
    }

    /** @param path without symbolic links */
    void admit(Data output, Path path) throws IOException {
        if (path.getParent() == null || Locations.holds(path, Locations.project())) {
            throw refusal(output, path.getParent() == null ? "is the root of its file system" : "holds the project");
        }
        for (Map.Entry<Data, Path> input : inputs.entrySet()) {
            Path read = input.getValue();
            if (read.equals(path)) {
                // A pipeline may read its own output.
                continue;
            }
            if (output.mode() == Data.Mode.REPLACE && Locations.holds(path, read)) {
                throw refusal(output, "holds the input `" + input.getKey().name() + "`");
            }
            if (Locations.holds(read, path) && !path.getName().contains("=")) {
                throw refusal(
                        output, "lies inside the input `" + input.getKey().name() + "`, so the next run would read it");
            }
        }
        if (!path.getName().contains("=")) {
            rejectMatch(output, path, path);
        }
        for (Map.Entry<Path, Data> other : outputs.entrySet()) {
            if (Locations.holds(path, other.getKey()) || Locations.holds(other.getKey(), path)) {
                throw refusal(output, "overlaps the output `" + other.getValue().name() + "`");
            }
        }
        outputs.put(path, output);
    }

    /** Refuses staged files that a pattern such as <code>data/*&#47;*.csv</code> would match once they are published. */
    void rejectMatchedFiles(Data output, Path path, List<DataFile> files) throws IOException {
        if (!path.getName().contains("=")) {
            for (DataFile file : files) {
                rejectMatch(output, path, Locations.child(path, file.name()));
            }
        }
    }

    private void rejectMatch(Data output, Path root, Path written) throws IOException {
        for (Map.Entry<Data, PathPattern> input : patterns.entrySet()) {
            // A pattern that names the output's directory reads it on purpose.
            if (!Locations.holds(root, Objects.requireNonNull(inputs.get(input.getKey())))
                    && input.getValue().includes(written)) {
                throw refusal(
                        output,
                        "matches the pattern " + input.getKey().address() + " of the input `"
                                + input.getKey().name() + "`, so the next run would read it");
            }
        }
    }

    private static StokerException refusal(Data output, String fact) {
        return DataError.UNSAFE_OUTPUT.at(
                output,
                "output `" + output.name() + "` cannot go to " + output.address() + ": it " + fact,
                "give it a folder of its own, such as out/" + output.name());
    }
}
