// needs: org.xerial.snappy:snappy-java:1.1.10.7
// needs: org.lz4:lz4-java:1.7.1
// prints: abc 4 2
import net.jpountz.lz4.LZ4Factory;
import org.apache.spark.sql.SparkSession;
import org.xerial.snappy.Snappy;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        spark.range(2).repartition(2).write().parquet(folder + "/t");
        return Snappy.uncompressString(Snappy.compress("abc")) + " "
                + LZ4Factory.fastestInstance().fastCompressor().compress("abc".getBytes()).length + " "
                + spark.read().parquet(folder + "/t").count();
    }
}
