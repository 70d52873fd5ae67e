"""Times one function in each of its forms, in turns and in one session. Prints the median seconds as JSON."""

import json
import statistics
import sys
import time

import pandas as pd
from bench_functions import detect_language, score, tidy
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

ROWS = 10_000_000
spark = SparkSession.builder.getOrCreate()


def race(rows, forms, rounds=5):
    """Every form must give the same checksum. A first round warms the JIT and starts Python's workers."""
    times = {name: [] for name in forms}
    sums = set()
    for _ in range(rounds + 1):
        for name, column in forms.items():
            start = time.perf_counter()
            sums.add(rows.select(F.sum(F.hash(column).cast("long"))).first()[0])
            times[name].append(time.perf_counter() - start)
    return sums, {name: statistics.median(taken[1:]) for name, taken in times.items()}


def close_race(rows, forms, peer):
    """Two forms that both stay in the JVM take a fraction of a second, so their ratio needs more rounds."""
    return race(rows, {name: forms[name] for name in ("stoker", peer)}, 21)[1]


def stored(rows):
    rows.write.mode("overwrite").parquet("rows")
    return spark.read.parquet("rows")


def numeric():
    @F.pandas_udf("double")
    def vectorised(price: pd.Series, count: pd.Series) -> pd.Series:
        return price * count * 1.19 + 0.5

    def plain(price, count):
        return price * count * 1.19 + 0.5

    rows = stored(spark.range(ROWS).selectExpr("double(id % 9973) / 7 AS price", "id % 13 AS count"))
    forms = {
        "stoker": score("price", "count"),
        "built-in": plain(F.col("price"), F.col("count")),
        "Python UDF": F.udf(plain, "double")("price", "count"),
        "Arrow UDF": F.udf(plain, "double", useArrow=True)("price", "count"),
        "pandas UDF": vectorised("price", "count"),
    }
    sums, times = race(rows, forms)
    assert len(sums) == 1, sums
    return times | close_race(rows, forms, "built-in")


def string():
    @F.pandas_udf("string")
    def vectorised(text: pd.Series) -> pd.Series:
        return text.str.strip().str.lower().str.replace(" ", "-")

    rows = stored(spark.range(ROWS).selectExpr("concat(' Item ', id, ' of Lot ', id % 977, ' ') AS text"))
    spark.udf.registerJavaFunction("wrapped", "Kit$Tidy", "string")
    forms = {
        "stoker": tidy("text"),
        "registerJavaFunction": F.expr("wrapped(text)"),
        "Python UDF": F.udf(lambda text: text.strip().lower().replace(" ", "-"))("text"),
        "pandas UDF": vectorised("text"),
    }
    sums, times = race(rows, forms)
    assert len(sums) == 1, sums
    return times | close_race(rows, forms, "registerJavaFunction")


def language():
    @F.udf
    def in_python(text):
        import langdetect

        langdetect.DetectorFactory.seed = 0
        return langdetect.detect(text)

    # Each row is the start of one review and the end of it again, so that few rows are the same.
    reviews = spark.read.csv("reviews.csv", header=True).where("length(text) > 20").select("text")
    rows = reviews.crossJoin(spark.range(1500)).selectExpr(
        "concat(left(text, 20 + id % 40), ' ', right(text, id div 40)) AS text"
    )
    rows = stored(rows.repartition(4))
    forms = {"stoker": detect_language("text"), "langdetect": in_python("text")}
    agreement = rows.select(F.avg(forms["stoker"].eqNullSafe(forms["langdetect"]).cast("int"))).first()[0]
    return race(rows, forms, 1)[1] | {"agreement": agreement, "rows": rows.count()}


print(json.dumps({"numeric": numeric, "string": string, "language": language}[sys.argv[1]]()))
