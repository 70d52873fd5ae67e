import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.SparkSession;

public class Sales {
    public static void main(String[] args) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        spark.read()
                .option("header", true)
                .schema("id BIGINT, shop INT, product STRING, cents BIGINT")
                .csv("sales.csv")
                .groupBy("shop", "product")
                .agg(sum("cents").as("cents"), count("id").as("sales"))
                .write()
                .mode("overwrite")
                .parquet("out");
        System.out.println("version 0");
        spark.stop();
    }
}
