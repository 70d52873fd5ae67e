// needs: org.apache.lucene:lucene-core:10.1.0
// refused: error[class-version]
// refused: lucene-core:9.
import org.apache.lucene.util.BytesRef;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        return new BytesRef("a").length;
    }
}
