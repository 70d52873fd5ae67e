package grid

import java.sql.Date
import org.apache.spark.sql.{Encoders, SparkSession}
import org.scalatest.funsuite.AnyFunSuite

class UsageSuite extends AnyFunSuite {
  private def reading(meter: String, day: Int, register: Long) = Reading(meter, Date.valueOf(s"2027-01-0$day"), register)

  test("a register that goes back to zero still counts upward") {
    val readings = Seq(reading("bakery", 4, 99990), reading("bakery", 5, 15))
    assert(Usage.between(readings, digits = 5).map(_.kwh) == Seq(25))
  }

  test("readings may come late, and twice") {
    val readings = Seq(reading("bakery", 6, 30), reading("bakery", 4, 10), reading("bakery", 6, 30))
    assert(Usage.between(readings, digits = 5).map(_.kwh) == Seq(20))
  }

  test("each meter is counted by itself") {
    val spark = SparkSession
      .builder()
      .master("local[1]")
      .config("spark.driver.host", "127.0.0.1")
      .config("spark.ui.enabled", false)
      .getOrCreate()
    try {
      val readings = Seq(reading("bakery", 4, 10), reading("library", 4, 500), reading("bakery", 5, 17))
      val usage = DailyUsage.of(spark.createDataset(readings)(Encoders.product[Reading]), digits = 5)
      assert(usage.collect().toSeq == Seq(Usage("bakery", Date.valueOf("2027-01-05"), 7)))
    } finally spark.stop()
  }
}
