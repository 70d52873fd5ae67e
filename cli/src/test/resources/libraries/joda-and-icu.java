// needs: joda-time:joda-time:2.10.14
// needs: com.ibm.icu:icu4j:74.2
// prints: 2 hours, 14, Moskva
import com.ibm.icu.text.Transliterator;
import org.apache.spark.sql.SparkSession;
import org.joda.time.*;
import org.joda.time.format.PeriodFormat;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        return PeriodFormat.getDefault().print(Period.hours(2)) + ", "
                + new DateTime(2024, 7, 1, 12, 0, DateTimeZone.UTC).withZone(DateTimeZone.forID("Europe/Oslo")).getHourOfDay() + ", "
                + Transliterator.getInstance("Cyrillic-Latin").transliterate("\u041c\u043e\u0441\u043a\u0432\u0430");
    }
}
