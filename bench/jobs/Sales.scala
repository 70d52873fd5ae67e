import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.functions.{count, sum}

object Sales {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder().getOrCreate()
    spark.read
      .option("header", true)
      .schema("id BIGINT, shop INT, product STRING, cents BIGINT")
      .csv("sales.csv")
      .groupBy("shop", "product")
      .agg(sum("cents").as("cents"), count("id").as("sales"))
      .write
      .mode("overwrite")
      .parquet("out")
    println("version 0")
    spark.stop()
  }
}
