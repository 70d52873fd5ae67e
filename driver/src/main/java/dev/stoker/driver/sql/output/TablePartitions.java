package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Reflection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.api.python.PythonUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;

/** The partitions that the metastore lists for a table. No method touches a file. */
final class TablePartitions {
    private static final Set<String> STATISTICS =
            Set.of("COLUMN_STATS_ACCURATE", "numRows", "numFiles", "rawDataSize", "totalSize");

    private final SparkSession spark;
    private final List<String> name;
    private final TableIdentifier identifier;

    /** @param name the catalog, the database and the table */
    TablePartitions(SparkSession spark, List<String> name) {
        this.spark = spark;
        this.name = name;
        this.identifier = new TableIdentifier(name.get(2), Option.apply(name.get(1)));
    }

    List<CatalogTablePartition> listPartitions() throws Exception {
        Object partitions = Reflection.invoke(getCatalog(), "listPartitions", identifier, Option.empty());
        List<CatalogTablePartition> result = new ArrayList<>();
        for (Object partition : JavaConverters.seqAsJavaList((scala.collection.Seq<?>) partitions)) {
            result.add((CatalogTablePartition) partition);
        }
        return result;
    }

    /** Registers partitions at their default locations. */
    void addPartitions(Collection<Map<String, @Nullable String>> partitions) {
        if (!partitions.isEmpty()) {
            spark.sql("ALTER TABLE " + Names.quoted(name) + " ADD IF NOT EXISTS "
                    + partitions.stream().map(TablePartitions::formatSpec).collect(Collectors.joining(" ")));
        }
    }

    private static String formatSpec(Map<String, @Nullable String> values) {
        List<String> assignments = new ArrayList<>();
        values.forEach((column, value) ->
                assignments.add(Names.quoted(column) + " = " + (value == null ? "NULL" : Names.quoteLiteral(value))));
        return "PARTITION (" + String.join(", ", assignments) + ")";
    }

    void dropPartitions(List<CatalogTablePartition> partitions) throws Exception {
        if (!partitions.isEmpty()) {
            List<?> specs = partitions.stream().map(CatalogTablePartition::spec).toList();
            boolean ignoreIfAbsent = true;
            boolean purge = false;
            boolean retainData = true;
            Reflection.invokeNullable(
                    getCatalog(), "dropPartitions", identifier, toScalaList(specs), ignoreIfAbsent, purge, retainData);
        }
    }

    void restorePartitions(List<CatalogTablePartition> partitions) throws Exception {
        if (!partitions.isEmpty()) {
            Reflection.invokeNullable(getCatalog(), "createPartitions", identifier, toScalaList(partitions), true);
        }
    }

    /** Removes the statistics of the partitions. Hive may answer a count from them without reading the files. */
    void clearStatistics(List<CatalogTablePartition> partitions) throws Exception {
        List<CatalogTablePartition> cleared = new ArrayList<>();
        for (CatalogTablePartition partition : partitions) {
            Map<String, String> parameters = new HashMap<>(JavaConverters.mapAsJavaMap(partition.parameters()));
            if (parameters.keySet().removeAll(STATISTICS) || partition.stats().isDefined()) {
                cleared.add(new CatalogTablePartition(
                        partition.spec(),
                        partition.storage(),
                        PythonUtils.toScalaMap(parameters),
                        partition.createTime(),
                        partition.lastAccessTime(),
                        Option.empty()));
            }
        }
        if (!cleared.isEmpty()) {
            Reflection.invokeNullable(getCatalog(), "alterPartitions", identifier, toScalaList(cleared));
        }
    }

    private static Object toScalaList(List<?> items) throws Exception {
        return Reflection.invoke(JavaConverters.asScalaBuffer(items), "toList");
    }

    private SessionCatalog getCatalog() {
        return spark.sessionState().catalog();
    }
}
