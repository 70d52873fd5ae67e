// needs on 3: io.delta:delta-core_2.12:2.3.0
// needs on 4: io.delta:delta-spark_2.13:3.3.2
// refused: error[spark-version]
// refused: passes this check
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        spark.range(1).write().format("delta").save(folder + "/t");
        return "written";
    }
}
