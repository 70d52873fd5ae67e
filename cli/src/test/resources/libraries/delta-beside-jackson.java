// needs on 3: io.delta:delta-spark_2.12:3.3.2
// needs on 4: io.delta:delta-spark_2.13:4.3.1
// needs: com.fasterxml.jackson.dataformat:jackson-dataformat-toml:2.19.2
// prints: 4
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        long rows = new TomlMapper().readTree("rows = [4]").get("rows").valueStream().findFirst().orElseThrow().asLong();
        spark.range(rows).write().format("delta").save(folder + "/t");
        return spark.read().format("delta").load(folder + "/t").count();
    }
}
