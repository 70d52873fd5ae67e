package dev.stoker.driver;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import dev.stoker.compiler.TreeCompiler;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import scala.Tuple2;

/** Does a little of what most pipelines do, in the working directory. The classes it loads make the class archive. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) throws Throwable {
        compile();
        RunLog.sendTo(OutputStream.nullOutputStream());
        Files.writeString(Path.of("in.csv"), "id,day,name,amount\n1,2027-01-01,a,1.5\n2,2027-01-02,b,2.5\n");
        String query = """
                WITH totals AS (SELECT day, sum(amount) AS total, count(DISTINCT name) AS names FROM rows GROUP BY day)
                SELECT /*+ MERGE(totals) */ id, day, upper(name) AS name, round(total, 1) AS total, names,
                       rank() OVER (PARTITION BY day ORDER BY amount DESC) AS place,
                       CASE WHEN name LIKE 'a%' THEN CAST(id AS STRING) END AS label
                FROM rows JOIN totals USING (day) WHERE id IN (1, 2) ORDER BY id
                """;
        ClassLoader loader = Rehearsal.class.getClassLoader();
        Programs.run(sql(query, data("rows", "in.csv"), List.of(data("result", "result"))), loader);
        Programs.run(sql("SELECT * FROM result LIMIT 5", data("result", "result"), List.of()), loader);

        SparkSession spark = SparkSession.builder().getOrCreate();
        Dataset<Row> rows =
                spark.read().option("header", true).option("inferSchema", true).csv("in.csv");
        Dataset<Row> joined = rows.join(
                        broadcast(rows.groupBy("name").avg("amount").toDF("name", "mean")), "name")
                .withColumn(
                        "size",
                        udf((UDF1<String, Integer>) String::length, DataTypes.IntegerType)
                                .apply(col("name")))
                .cache();
        for (String format : List.of("parquet", "json", "csv", "orc")) {
            joined.write().mode("overwrite").partitionBy("day").format(format).save(format);
            spark.read().format(format).load(format).show();
        }
        joined.map((MapFunction<Row, String>) row -> row.mkString(","), Encoders.STRING())
                .collectAsList();
        JavaSparkContext.fromSparkContext(spark.sparkContext())
                .textFile("in.csv")
                .mapToPair(line -> new Tuple2<>(line, 1))
                .reduceByKey(Integer::sum)
                .collect();
    }

    private static void compile() throws IOException {
        Path folder = Files.createDirectories(Path.of("src").toAbsolutePath());
        Files.writeString(folder.resolve("Job.java"), """
                class Job {
                    record Item(String name) {}
                    void run(org.apache.spark.sql.SparkSession spark) {
                        for (var row : spark.range(1).javaRDD().map(id -> "id " + id).collect()) {}
                    }
                }
                """);
        List<String> classPath = List.of(System.getProperty("java.class.path").split(File.pathSeparator));
        try (TreeCompiler compiler = new TreeCompiler()) {
            Message.Tree tree = new Message.Tree("src", List.of(folder.toString()), "build");
            StokerException.throwIfAny(
                    compiler.compile(new Message.Compile(folder.toString(), List.of(tree), classPath))
                            .errors());
        }
    }

    private static Program sql(String text, Data input, List<Data> outputs) {
        return new Program.Sql("query.sql", text, List.of(input), outputs, Map.of());
    }

    private static Data data(String name, String path) {
        return new Data(
                name, Data.Kind.PATH, path, null, Map.of(), null, List.of(), Data.Mode.REPLACE, new Location(path, 0));
    }
}
