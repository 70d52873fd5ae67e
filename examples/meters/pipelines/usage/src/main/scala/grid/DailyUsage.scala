package grid

import org.apache.spark.sql.{Dataset, Encoders, SparkSession}
import scopt.OptionParser

/** An ordinary Spark program: it imports nothing of Stoker's, and runs under spark-submit too. */
object DailyUsage {
  private final case class Options(readings: String = "", output: String = "", digits: Int = 5)

  private def parser = new OptionParser[Options]("usage") {
    opt[String]("readings").required().action((path, options) => options.copy(readings = path))
    opt[String]("output").required().action((path, options) => options.copy(output = path))
    opt[Int]("digits").action((digits, options) => options.copy(digits = digits))
  }

  def main(args: Array[String]): Unit = {
    val options = parser.parse(args, Options()).getOrElse(sys.exit(2))
    val spark = SparkSession.builder().getOrCreate()
    val encoder = Encoders.product[Reading]
    val readings = spark.read.option("header", true).schema(encoder.schema).csv(options.readings).as(encoder)
    of(readings, options.digits).write.mode("overwrite").parquet(options.output)
  }

  def of(readings: Dataset[Reading], digits: Int): Dataset[Usage] =
    readings
      .groupByKey((reading: Reading) => reading.meter)(Encoders.STRING)
      .flatMapGroups((_: String, own: Iterator[Reading]) => Usage.between(own.toList, digits))(Encoders.product[Usage])
}
