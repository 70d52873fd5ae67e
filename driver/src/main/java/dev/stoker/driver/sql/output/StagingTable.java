package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.Names;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import scala.collection.JavaConverters;

/**
 * Writes the files of a Hive-format or bucketed table into a staging directory. Spark writes those formats only into a
 * table, so this creates an external copy of the table's definition for the duration of the write.
 */
final class StagingTable {
    private static final String SUFFIX = "_stoker_staging";
    private static final String MARKER_PROPERTY = "stoker.staging";

    /** The other properties can configure the SerDe or the compression. */
    private static final String UNCOPIED_PROPERTIES = "(?i)spark\\.sql\\..*|external(\\..*)?|translated_to_external"
            + "|auto\\.purge|transient_lastDdlTime|comment|owner|location|provider|path|is_managed_location|collation";

    private StagingTable() {}

    /** The caller holds the lock on the table's directory, so no other run uses the copy's name. */
    static void write(SparkSession spark, CatalogTable table, Dataset<Row> rows, Path staging) throws Exception {
        SessionCatalog catalog = spark.sessionState().catalog();
        TableIdentifier identifier = new TableIdentifier(
                table.identifier().table() + SUFFIX, table.identifier().database());
        if (catalog.tableExists(identifier)
                && catalog.getTableMetadata(identifier).properties().contains(MARKER_PROPERTY)) {
            catalog.dropTable(identifier, true, false);
        }
        Map<String, String> properties = new TreeMap<>(JavaConverters.mapAsJavaMap(table.properties()));
        properties.keySet().removeIf(key -> key.matches(UNCOPIED_PROPERTIES));
        properties.put(MARKER_PROPERTY, "true");
        // Spark 3 takes no catalog in this statement.
        spark.sql("CREATE TABLE " + Names.quoted(List.of(table.database(), identifier.table())) + " LIKE "
                + Names.quoted(List.of(table.database(), table.identifier().table()))
                + " LOCATION " + Names.quoteLiteral(staging.toString())
                + FileTable.formatProperties("TBLPROPERTIES", properties));
        try {
            spark.conf().set("hive.exec.dynamic.partition.mode", "nonstrict");
            rows.write()
                    .insertInto(Names.quoted(List.of(Tables.SESSION_CATALOG, table.database(), identifier.table())));
        } finally {
            catalog.dropTable(identifier, true, false);
        }
    }
}
