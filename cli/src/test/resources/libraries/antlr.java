// needs: com.graphql-java:graphql-java:16.2
// prints: [Shop]
import graphql.schema.idl.SchemaParser;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        return new SchemaParser().parse("type Shop { name: String }").types().keySet();
    }
}
