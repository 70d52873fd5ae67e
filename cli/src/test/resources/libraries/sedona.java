// needs on 3: org.apache.sedona:sedona-spark-shaded-3.5_2.12:1.8.0
// needs on 4: org.apache.sedona:sedona-spark-shaded-4.0_2.13:1.8.0
// needs: org.datasyslab:geotools-wrapper:1.8.0-33.1
// refused on 4: error[spark-version]
// prints: 5.0
import org.apache.sedona.spark.SedonaContext;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        return SedonaContext.create(spark).sql("select ST_Distance(ST_Point(0, 0), ST_Point(3, 4))").first().get(0);
    }
}
