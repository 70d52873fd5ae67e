// needs: com.fasterxml.jackson.core:jackson-databind:2.18.2
// needs: com.fasterxml.jackson.module:jackson-module-scala_{scala}:2.16.1
// refused: error[version-mismatch]
// refused: :2.18.2` passes this check
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.module.scala.DefaultScalaModule;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        return new ObjectMapper().registerModule(new DefaultScalaModule()).writeValueAsString(scala.Option.apply(1));
    }
}
