// needs: com.networknt:json-schema-validator:1.5.3
// prints: 1
import com.networknt.schema.*;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        var schema = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema("{\"required\": [\"id\"]}");
        return schema.validate("name: a", InputFormat.YAML).size();
    }
}
