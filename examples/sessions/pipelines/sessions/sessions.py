"""Groups each visitor's clicks into sessions, which end after a gap."""

import sys

from pyspark.sql import SparkSession, functions
from web.pages import page_of


def main(source: str, target: str, gap: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    clicks = spark.read.csv(source, header=True, schema="visitor BIGINT, time TIMESTAMP, title STRING")
    sessions = (
        clicks.withColumn("page", functions.udf(page_of)("title"))
        .groupBy("visitor", functions.session_window("time", gap))
        .agg(functions.min_by("page", "time").alias("landing"), functions.count("*").alias("clicks"))
    )
    sessions.write.mode("overwrite").parquet(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
