// needs: org.apache.derby:derby:10.15.2.0
// needs: org.apache.derby:derbytools:10.15.2.0
// needs: org.xerial:sqlite-jdbc:3.46.1.3
// prints: 10.15 4
import java.util.Properties;
import org.apache.derby.jdbc.EmbeddedDriver;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        System.setProperty("derby.stream.error.file", folder + "/derby.log");
        var about = new EmbeddedDriver().connect("jdbc:derby:memory:a;create=true", new Properties()).getMetaData();
        var options = new Properties();
        options.setProperty("driver", "org.sqlite.JDBC");
        try (var connection = new org.sqlite.JDBC().connect("jdbc:sqlite:" + folder + "/t.db", options)) {
            connection.createStatement().execute("create table t (id bigint)");
        }
        spark.range(4).coalesce(1).write().mode("append").jdbc("jdbc:sqlite:" + folder + "/t.db", "t", options);
        return about.getDatabaseProductVersion().substring(0, 5) + " " + spark.read().jdbc("jdbc:sqlite:" + folder + "/t.db", "t", options).count();
    }
}
