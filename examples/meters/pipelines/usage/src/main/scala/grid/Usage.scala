package grid

import java.sql.Date

/** What a meter's register showed at the end of a day. */
final case class Reading(meter: String, day: Date, register: Long)

/** The kilowatt-hours used since the reading before. */
final case class Usage(meter: String, day: Date, kwh: Long)

object Usage {

  /** The readings are one meter's, in any order. A register goes back to zero when it runs out of digits. */
  def between(readings: Seq[Reading], digits: Int): Seq[Usage] = {
    val size = math.pow(10, digits).toLong
    val ordered = readings.distinct.sortBy(_.day.getTime)
    ordered.zip(ordered.drop(1)).map { case (before, after) =>
      Usage(after.meter, after.day, Math.floorMod(after.register - before.register, size))
    }
  }
}
