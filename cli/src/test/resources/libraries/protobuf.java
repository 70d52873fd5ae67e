// needs: com.google.protobuf:protobuf-java-util:4.28.3
// prints: "90s"
import com.google.protobuf.Duration;
import com.google.protobuf.util.JsonFormat;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        return JsonFormat.printer().print(Duration.newBuilder().setSeconds(90).build());
    }
}
