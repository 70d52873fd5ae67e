// needs: org.apache.parquet:parquet-avro:1.15.1
// prints: 7
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.*;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        var schema = SchemaBuilder.record("Order").fields().requiredLong("id").endRecord();
        try (var writer = AvroParquetWriter.<GenericRecord>builder(new Path(folder + "/t.parquet"))
                .withSchema(schema).withCompressionCodec(CompressionCodecName.SNAPPY).build()) {
            writer.write(new GenericRecordBuilder(schema).set("id", 7L).build());
        }
        return spark.read().parquet(folder + "/t.parquet").first().getLong(0);
    }
}
