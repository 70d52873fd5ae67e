// needs: org.apache.calcite:calcite-core:1.37.0
// prints: 3
import java.sql.*;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        try (var rows = new org.apache.calcite.jdbc.Driver().connect("jdbc:calcite:", new java.util.Properties())
                .createStatement().executeQuery("select sum(x) from (values (1), (2)) as t(x)")) {
            rows.next();
            return rows.getInt(1);
        }
    }
}
