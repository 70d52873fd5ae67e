import sys

from pyspark.sql import SparkSession, functions


def main(source: str, target: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    orders = spark.read.csv(source, header=True, schema="id BIGINT, day DATE, product STRING, cents BIGINT")
    totals = orders.groupBy("product").agg(functions.sum("cents").alias("cents"))
    totals.write.mode("overwrite").parquet(target)
    totals.orderBy(functions.desc("cents")).show()


if __name__ == "__main__":
    main(*sys.argv[1:])
