// needs: com.google.guava:guava:32.1.3-jre
// needs: com.zaxxer:HikariCP:5.1.0
// prints: 2.0 40000
import com.google.common.math.Stats;
import com.zaxxer.hikari.HikariConfig;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        var pool = new HikariConfig();
        pool.setKeepaliveTime(40_000);
        return Stats.of(1, 3).mean() + " " + pool.getKeepaliveTime();
    }
}
