from pyspark.sql import SparkSession, functions

spark = SparkSession.builder.getOrCreate()
sales = spark.read.csv("sales.csv", header=True, schema="id BIGINT, shop INT, product STRING, cents BIGINT")
totals = sales.groupBy("shop", "product").agg(functions.sum("cents").alias("cents"), functions.count("id"))
totals.write.mode("overwrite").parquet("out")
print("version 0")
spark.stop()
