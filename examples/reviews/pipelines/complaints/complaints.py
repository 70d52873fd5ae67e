"""Shows the worst reviews, each with the language in which to answer it."""

import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from reviews_functions import detect_language

spark = SparkSession.builder.getOrCreate()
reviews = spark.read.csv(sys.argv[1], header=True, inferSchema=True)
answer_in = F.coalesce(detect_language("text"), F.lit("en")).alias("answer_in")
reviews.where("stars <= 2").select("id", answer_in, "text").orderBy("id").show(truncate=60)
