package dev.stoker.cli;

import java.util.List;

/** A scenario on Spark 3.5.5, or on the runtime that {@code -Dstoker.runtime} names. */
abstract class OutputScenario extends SqlScenario {
    @Override
    String runtime() {
        return System.getProperty("stoker.runtime", "3.5.5");
    }

    /** The manifest's tables for Delta and for the Iceberg catalog {@code ice}, on Spark 3.5 or 4.0. */
    String declareLakehouse() {
        return """
                [dependencies]
                delta = { maven = "io.delta:delta-spark_{scala}:%s" }
                iceberg = { maven = "org.apache.iceberg:iceberg-spark-runtime-{spark-line}_{scala}:1.10.1" }
                [conf]
                "spark.databricks.delta.snapshotPartitions" = "1"
                "spark.sql.shuffle.partitions" = "2"
                "spark.sql.catalog.ice" = "org.apache.iceberg.spark.SparkCatalog"
                "spark.sql.catalog.ice.type" = "hadoop"
                "spark.sql.catalog.ice.warehouse" = "warehouse"
                """.formatted(runtime().startsWith("3.") ? "3.3.2" : "4.0.1");
    }

    String getLastStatus() throws Exception {
        return String.valueOf(project.stoker("runs", "--json")
                .succeeds()
                .jsonList()
                .getFirst()
                .get("status"));
    }

    /** The rows of a query, without the header. */
    List<String> queryRows(String keys, String script) throws Exception {
        List<String> lines = rows(run(keys, script));
        return lines.subList(1, lines.size());
    }
}
