import org.apache.spark.sql.SparkSession;

/** Strings, two shuffles and a sort, on enough rows to take over a minute. */
public class Visits {
    public static void main(String[] args) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        String query = """
                WITH visits AS (
                    SELECT pmod(hash(id), 3000000) AS visitor, md5(CAST(id % 1000003 AS STRING)) AS page, id AS time
                    FROM range(ROWS)),
                steps AS (
                    SELECT page, lag(page) OVER (PARTITION BY visitor ORDER BY time) AS previous FROM visits)
                SELECT count(*), max(moves) FROM (
                    SELECT count(*) AS moves FROM steps GROUP BY substr(page, 1, 3), substr(previous, 1, 2))
                """;
        System.out.println(spark.sql(query.replace("ROWS", args[0])).first());
        spark.stop();
    }
}
