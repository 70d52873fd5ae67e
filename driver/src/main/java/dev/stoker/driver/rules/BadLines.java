package dev.stoker.driver.rules;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.internal.SQLConf;

/**
 * What malformed lines do to a table. Spark finds a line malformed only in the columns that it reads and in the rows that
 * its filters let through, and a shared scan reads more of both.
 */
enum BadLines {
    /** There are none, or a bad value is null and leaves the other columns alone. */
    HARMLESS,
    FAIL,
    CHANGE_ROWS;

    static BadLines of(LogicalPlan leaf) {
        if (leaf instanceof DataSourceV2Relation table) {
            return Set.of("CSVTable", "JsonTable").contains(Catalyst.kind(table.table())) ? CHANGE_ROWS : HARMLESS;
        }
        if (!(leaf instanceof LogicalRelation table && table.relation() instanceof HadoopFsRelation files)) {
            return HARMLESS;
        }
        String format = Catalyst.kind(files.fileFormat());
        if (!Set.of("CSVFileFormat", "JsonFileFormat", "XmlFileFormat").contains(format)) {
            return HARMLESS;
        }
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        files.options().foreach(option -> options.put(option._1(), option._2()));
        String mode = options.getOrDefault("mode", "permissive");
        if (mode.equalsIgnoreCase("failfast")) {
            return FAIL;
        }
        String corrupt =
                options.getOrDefault("columnNameOfCorruptRecord", SQLConf.get().columnNameOfCorruptRecord());
        boolean independent = format.equals("CSVFileFormat")
                && mode.equalsIgnoreCase("permissive")
                && !Arrays.asList(files.dataSchema().fieldNames()).contains(corrupt);
        return independent ? HARMLESS : CHANGE_ROWS;
    }

    static boolean canFail(LogicalPlan plan) {
        return of(plan) == FAIL || Catalyst.children(plan).stream().anyMatch(BadLines::canFail);
    }
}
