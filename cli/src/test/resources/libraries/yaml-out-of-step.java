// needs: com.fasterxml.jackson.dataformat:jackson-dataformat-yaml:2.13.5
// needs: org.yaml:snakeyaml:2.2
// refused: error[missing-member]
// refused: org.yaml.snakeyaml.parser.ParserImpl
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        return new YAMLMapper().readTree("a: 1");
    }
}
