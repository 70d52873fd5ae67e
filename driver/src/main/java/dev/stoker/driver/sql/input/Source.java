package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The files of an input.
 *
 * @param roots what its path or pattern names
 * @param files those that Spark will read, none of them empty
 * @param declared the types that the manifest or a receipt states
 * @param partitions the columns that the names of folders give
 * @param own whether Stoker wrote all these files, so that nothing about them is in doubt
 */
record Source(
        SparkSession spark,
        Data data,
        Configuration hadoop,
        List<Path> roots,
        List<DataFile> files,
        Options options,
        StructType declared,
        StructType partitions,
        boolean own) {

    /** Has Spark read the files. A null schema is left to Spark to find. */
    Dataset<Row> load(String format, Options settings, @Nullable StructType columns) {
        // The patterns are already expanded, and a folder may well be named `[2024]`.
        DataFrameReader reader =
                spark.read().format(format).options(settings.values()).option("__globPaths__", false);
        if (columns != null) {
            reader.schema(withPartitions(columns));
        }
        return reader.load(roots.stream().map(Path::toString).toArray(String[]::new));
    }

    StructType withPartitions(StructType columns) {
        StructType all = columns;
        for (StructField partition : partitions.fields()) {
            if (Names.field(columns, partition.name()) == null) {
                all = all.add(partition);
            }
        }
        return all;
    }

    /** Refuses a declared column that the files lack, which Spark would fill with nulls or with another's values. */
    void requireDeclared(List<String> found, String hint) {
        List<String> known = Names.lowerCase(found);
        List<String> absent = Arrays.stream(declared.fieldNames())
                .filter(name -> !known.contains(name.toLowerCase(Locale.ROOT)) && Names.field(partitions, name) == null)
                .toList();
        if (!absent.isEmpty()) {
            throw Diagnostic.of(
                            DataError.WRONG_SCHEMA,
                            "the `schema` of `" + data.name() + "` names " + Names.excerpt(String.join(", ", absent))
                                    + ", which " + data.address() + " does not have")
                    .at(data.location())
                    .note("it has " + Names.excerpt(String.join(", ", found)))
                    .hint(hint)
                    .exception();
        }
    }
}
