// needs: org.springframework:spring-jdbc:6.1.14
// needs: com.h2database:h2:2.3.232
// prints: 42
import org.apache.spark.sql.SparkSession;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        return new JdbcTemplate(new SimpleDriverDataSource(new org.h2.Driver(), "jdbc:h2:mem:a")).queryForObject("select 6 * 7", Integer.class);
    }
}
