import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Prints a line for each query: its name, then the median seconds of each way to run it. Fails if results differ. */
public class Shuffles {
    static final String ALL = "fuse-aggregates,aggregate-to-window,share-shuffles";
    /** A short job gets further rounds until it has been timed for this long. */
    static final int LEAST_SECONDS = 10;

    static SparkSession spark;
    static int rounds;

    record Way(String rules, String sql) {
        Dataset<Row> query() {
            spark.conf().set("spark.stoker.rules", rules);
            return spark.sql(sql);
        }

        String plan() {
            return query().queryExecution().optimizedPlan().toString().replaceAll("#\\d+", "");
        }
    }

    public static void main(String[] args) throws Exception {
        spark = SparkSession.builder().getOrCreate();
        rounds = Integer.parseInt(args[2]);
        if (args[0].equals("jobs")) {
            jobs(Long.parseLong(args[1]));
        } else {
            tpcds(Double.parseDouble(args[1]));
        }
    }

    static void jobs(long rows) throws Exception {
        spark.range(rows)
                .selectExpr(
                        "pmod(xxhash64(id, 1), " + rows / 4 + ") user",
                        "pmod(hash(id, 2), 30) day",
                        "pmod(hash(id, 3), 50) shop",
                        "pmod(hash(id, 4), 4) kind",
                        "pmod(xxhash64(id, 5), 1000) amount")
                .write()
                .parquet("out/events");
        spark.read().parquet("out/events").createOrReplaceTempView("events");
        String[] jobs = Files.readString(Path.of("shuffles.sql")).split("\n# ");
        for (String job : List.of(jobs).subList(1, jobs.length)) {
            String[] titled = job.split("\n", 2);
            if (!titled[0].contains(System.getenv().getOrDefault("JOB", ""))) {
                continue;
            }
            String[] queries = titled[1].split(";");
            List<Way> ways = List.of(new Way("", queries[0]), new Way(ALL, queries[0]), new Way("", queries[1]));
            if (ways.get(0).plan().equals(ways.get(1).plan())) {
                throw new AssertionError("no rule rewrote " + titled[0]);
            }
            requireEqual(titled[0], ways.stream().map(Shuffles::fingerprint).toList());
            time(titled[0], ways, LEAST_SECONDS);
        }
    }

    static Row fingerprint(Way way) {
        return way.query()
                .selectExpr("count(*)", "sum(cast(xxhash64(to_json(struct(*))) as decimal(38)))")
                .collectAsList()
                .get(0);
    }

    /** A query whose plan no rule changes is not run, and is printed with no times. */
    static void tpcds(double scale) throws Exception {
        for (Table table : Table.getBaseTables()) {
            if (table != Table.DBGEN_VERSION) {
                generate(table, scale);
            }
        }
        try (ZipFile jar = new ZipFile("queries.jar")) {
            for (ZipEntry entry : jar.stream()
                    .filter(each -> each.getName().matches("tpcds/q\\w+\\.sql"))
                    .toList()) {
                String name = entry.getName().replaceAll("tpcds/|\\.sql", "");
                String sql = new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8);
                List<Way> ways = List.of(new Way("", sql), new Way(ALL, sql));
                if (ways.get(0).plan().equals(ways.get(1).plan())) {
                    System.out.println(name);
                } else {
                    List<List<String>> results = ways.stream().map(Shuffles::rows).toList();
                    requireEqual(name, results);
                    time(name + " (" + results.get(0).size() + " rows)", ways, 0);
                }
            }
        }
    }

    /** Doubles are cut to ten digits, since the order of a sum moves their last ones. */
    static List<String> rows(Way way) {
        List<String> rows = new ArrayList<>();
        for (Row row : way.query().collectAsList()) {
            StringBuilder text = new StringBuilder();
            for (int index = 0; index < row.size(); index++) {
                text.append(row.get(index) instanceof Double number ? "%.9e".formatted(number) : row.get(index));
                text.append('|');
            }
            rows.add(text.toString());
        }
        return rows.stream().sorted().toList();
    }

    static void generate(Table table, double scale) {
        int chunks = spark.sparkContext().defaultParallelism();
        List<Integer> numbers = IntStream.rangeClosed(1, chunks).boxed().toList();
        var rows = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(numbers, chunks)
                .flatMap(chunk -> {
                    Session session = Session.getDefaultSession()
                            .withScale(scale)
                            .withTable(table)
                            .withParallelism(chunks)
                            .withChunkNumber(chunk);
                    return StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
                            .filter(family -> !family.isEmpty())
                            .map(family -> RowFactory.create(family.get(0).toArray()))
                            .iterator();
                });
        String texts = Arrays.stream(table.getColumns())
                .map(column -> column.getName() + " string")
                .collect(Collectors.joining(","));
        spark.createDataFrame(rows, StructType.fromDDL(texts))
                .selectExpr(Arrays.stream(table.getColumns())
                        .map(column -> "cast(" + column.getName() + " as " + type(column.getType()) + ") " + column.getName())
                        .toArray(String[]::new))
                // The queries are of an edition that has the shorter name.
                .withColumnRenamed("c_last_review_date_sk", "c_last_review_date")
                .write()
                .parquet("out/" + table.getName());
        spark.read().parquet("out/" + table.getName()).createOrReplaceTempView(table.getName());
    }

    static String type(ColumnType type) {
        return switch (type.getBase()) {
            case INTEGER -> "int";
            case IDENTIFIER -> "bigint";
            case DATE -> "date";
            case DECIMAL -> "decimal(" + type.getPrecision().get() + "," + type.getScale().get() + ")";
            default -> "string";
        };
    }

    static void requireEqual(String name, List<?> results) {
        if (results.stream().distinct().count() != 1) {
            throw new AssertionError(name + " gives different results: " + results);
        }
    }

    /** The ways take turns, so that a machine that drifts slows all of them alike. */
    static void time(String name, List<Way> ways, int leastSeconds) {
        List<List<Double>> seconds = ways.stream().<List<Double>>map(way -> new ArrayList<>()).toList();
        long end = System.nanoTime() + leastSeconds * 1_000_000_000L;
        for (int round = 0; round < rounds || System.nanoTime() < end; round++) {
            for (int way = 0; way < ways.size(); way++) {
                long start = System.nanoTime();
                ways.get(way).query().write().format("noop").mode("overwrite").save();
                seconds.get(way).add((System.nanoTime() - start) / 1e9);
            }
        }
        StringBuilder line = new StringBuilder(name);
        for (List<Double> taken : seconds) {
            taken.sort(null);
            line.append('\t').append(taken.get(taken.size() / 2));
        }
        System.out.println(line);
    }
}
