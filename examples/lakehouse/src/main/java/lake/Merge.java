package lake;

import static org.apache.spark.sql.functions.col;

import java.io.IOException;
import java.time.LocalDate;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

public final class Merge {
    public static void main(String[] args) throws IOException {
        Dataset<Row> counts = Lake.spark()
                .read()
                .format("delta")
                .load(args[0])
                .where(col("counted").equalTo(LocalDate.parse(args[2])));
        Lake.stock(args[1])
                .as("stock")
                .merge(counts.as("counts"), "stock.sku = counts.sku")
                .whenMatched("counts.counted >= stock.counted")
                .updateAll()
                .whenNotMatched()
                .insertAll()
                .execute();
    }
}
