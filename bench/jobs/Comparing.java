import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Prints the seconds of three comparisons, then of exceptAll. Programs do not compile against the driver's classes. */
public class Comparing {
    public static void main(String[] args) throws Exception {
        SparkSession spark = SparkSession.builder().getOrCreate();
        long rows = Long.parseLong(args[0]);
        String[] columns = {
            "id", "int(id % 1000) shop", "concat('item-', id % 50000) item", "id / 7D price", "date_add(DATE '2020-01-01', int(id % 2000)) day"
        };
        spark.range(0, rows, 1, 4).selectExpr(columns).write().parquet("before");
        spark.range(rows - 1, -1, -1, 6).selectExpr(columns).write().parquet("after");

        Object request = make("Program$Compare", List.of(make("trial.Compared", data("before"), data("after"), null)), "answer");
        for (int round = 0; round < 3; round++) {
            long start = System.nanoTime();
            Class.forName("dev.stoker.driver.compare.Comparison").getMethod("run", request.getClass()).invoke(null, request);
            System.out.println((System.nanoTime() - start) / 1e9);
        }
        Object findings = type("trial.Findings").getMethod("read", Path.class).invoke(null, Path.of("answer"));

        // The comparison has changed the settings of its own session.
        SparkSession fresh = spark.newSession();
        long start = System.nanoTime();
        Dataset<Row> before = fresh.read().parquet("before");
        Dataset<Row> after = fresh.read().parquet("after");
        long differing = before.exceptAll(after).count() + after.exceptAll(before).count();
        System.out.println((System.nanoTime() - start) / 1e9);
        if (differing != 0 || !findings.toString().contains("kind=EQUAL, reason=, rowsBefore=" + rows)) {
            throw new AssertionError(differing + " rows differ; " + findings);
        }
    }

    private static Object data(String path) throws Exception {
        return make("Data", path, first("Data$Kind"), path, null, Map.of(), null, List.of(), first("Data$Mode"), make("Location", "", 0));
    }

    private static Object first(String name) throws Exception {
        return type(name).getEnumConstants()[0];
    }

    private static Object make(String name, Object... parts) throws Exception {
        return Arrays.stream(type(name).getConstructors()).filter(each -> each.getParameterCount() == parts.length).findFirst().orElseThrow().newInstance(parts);
    }

    private static Class<?> type(String name) throws Exception {
        return Class.forName("dev.stoker.protocol." + name);
    }
}
