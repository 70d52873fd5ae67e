package dev.stoker.driver.sql.output;

import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.lit;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Fails a write at the first value that the output cannot store, in the pass that writes the rows. */
final class ValueChecks {
    private static final int MAX_VALUE_LENGTH = 100;
    private static final String PREFIX = "stoker value check in partition ";
    private static final Pattern MESSAGE = Pattern.compile(PREFIX + "\\d+: <<(.*?)>> <<(.*?)>>", Pattern.DOTALL);

    private ValueChecks() {}

    /** Returns {@code rows} with a filter that fails where {@code invalid} is true. The message ends in {@code value}. */
    static Dataset<Row> reject(Dataset<Row> rows, Column invalid, String message, Column value, String hint) {
        // The partition id makes the filter nondeterministic, so that Spark cannot push it below a join or a filter.
        Column error = functions.raise_error(concat(
                lit(PREFIX),
                functions.spark_partition_id().cast(DataTypes.StringType),
                lit(": <<" + message + " `"),
                functions.substring(value.cast(DataTypes.StringType), 1, MAX_VALUE_LENGTH),
                lit("`>> <<" + hint + ">>")));
        return rows.where(functions.when(invalid, error).otherwise(true));
    }

    /** Returns the diagnostic of the check that caused {@code failure}, or null if none did. */
    static @Nullable StokerException findDiagnostic(Data data, Throwable failure) {
        Set<Throwable> visited = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure; cause != null && visited.add(cause); cause = cause.getCause()) {
            Matcher matcher = MESSAGE.matcher(String.valueOf(cause.getMessage()));
            if (matcher.find()) {
                return DataError.OUTPUT_MISMATCH.at(data, data.address() + " " + matcher.group(1), matcher.group(2));
            }
        }
        return null;
    }
}
