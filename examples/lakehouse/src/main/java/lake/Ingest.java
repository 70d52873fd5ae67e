package lake;

import static org.apache.spark.sql.functions.lit;

import java.io.IOException;
import java.time.LocalDate;

public final class Ingest {
    public static void main(String[] args) throws IOException {
        LocalDate day = LocalDate.parse(args[2]);
        Lake.spark()
                .read()
                .option("header", true)
                .option("mode", "FAILFAST")
                .schema(Lake.countsSchema())
                .csv(args[0])
                .withColumn("counted", lit(day))
                .write()
                .format("delta")
                .mode("overwrite")
                .option("replaceWhere", "counted = '" + day + "'")
                .partitionBy("counted")
                .save(args[1]);
    }
}
