// needs: org.apache.avro:avro:1.11.4
// needs: org.apache.spark:spark-avro_{scala}:{spark}
// prints: struct<id:bigint> 3
import org.apache.avro.SchemaBuilder;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.avro.SchemaConverters;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        var schema = SchemaBuilder.record("Order").fields().requiredLong("id").endRecord();
        spark.range(3).write().format("avro").save(folder + "/t");
        return SchemaConverters.toSqlType(schema).dataType().simpleString() + " " + spark.read().format("avro").load(folder + "/t").count();
    }
}
