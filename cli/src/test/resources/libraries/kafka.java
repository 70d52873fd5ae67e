// needs: org.apache.spark:spark-sql-kafka-0-10_{scala}:{spark}
// needs: org.apache.kafka:kafka-clients:3.9.1
// prints: 3 key
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.*;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        int read = 0;
        for (var codec : new Compression[] {Compression.zstd().build(), Compression.lz4().build(), Compression.snappy().build()}) {
            for (var record : MemoryRecords.withRecords(codec, new SimpleRecord("a".getBytes())).records()) {
                read += record.valueSize();
            }
        }
        var stream = spark.readStream().format("kafka").option("kafka.bootstrap.servers", "127.0.0.1:1").option("subscribe", "t");
        return read + " " + stream.load().columns()[0];
    }
}
