package dev.stoker.driver.compare;

import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** A table in Spark's internal form. Columns are found by number, so no name is too odd. */
record Rows(StructType schema, JavaRDD<InternalRow> values) {
    static Rows of(Dataset<Row> table) {
        return new Rows(table.schema(), table.queryExecution().toRdd().toJavaRDD());
    }
}
