// needs on 3: org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.10.0
// needs on 4: org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.11.0
// prints: 3
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        spark.conf().set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog");
        spark.conf().set("spark.sql.catalog.lake.type", "hadoop");
        spark.conf().set("spark.sql.catalog.lake.warehouse", folder);
        spark.sql("create table lake.db.t using iceberg as select id from range(4)");
        spark.sql("delete from lake.db.t where id = 1");
        return spark.table("lake.db.t").count();
    }
}
