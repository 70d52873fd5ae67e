package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.protocol.Data;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The columns in the names of folders, as in {@code day=2027-01-01/hour=07}. */
final class Partitions {
    private Partitions() {}

    /** The columns, typed by the rule for cells: Spark's own would make 7 of {@code id=007}. */
    static StructType of(Data data, List<DataFile> files, StructType declared) {
        DataFile first = files.get(0);
        List<String> names = List.copyOf(first.partitions().keySet());
        Map<String, Evidence> columns = new LinkedHashMap<>();
        names.forEach(name -> columns.put(name, new Evidence()));
        for (DataFile file : files) {
            Map<String, @Nullable String> values = file.partitions();
            if (!List.copyOf(values.keySet()).equals(names) || (!names.isEmpty() && isNested(file))) {
                throw DataError.AMBIGUOUS_INPUT.at(
                        data,
                        "the files of `" + data.name() + "` are not all in the same kind of partition folder: "
                                + first.shown() + " and " + file.shown(),
                        "move the stray files, or name a folder or pattern that holds one kind");
            }
            columns.forEach((name, evidence) -> {
                String value = values.get(name);
                if (value != null) {
                    evidence.add(value);
                }
            });
        }
        StructType schema = new StructType();
        for (Map.Entry<String, Evidence> column : columns.entrySet()) {
            StructField stated = Names.field(declared, column.getKey());
            schema = schema.add(
                    column.getKey(), stated == null ? column.getValue().type() : stated.dataType());
        }
        return schema;
    }

    /** Whether the file lies in a subfolder that is no partition, where Spark would not look. */
    static boolean isNested(DataFile file) {
        return !file.folder().isEmpty()
                && Arrays.stream(file.folder().split("/")).anyMatch(part -> part.indexOf('=') < 1);
    }
}
