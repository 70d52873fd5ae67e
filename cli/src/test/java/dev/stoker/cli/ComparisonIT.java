package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.protocol.Data;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.trial.Compared;
import dev.stoker.protocol.trial.Finding;
import dev.stoker.protocol.trial.Finding.Kind;
import dev.stoker.protocol.trial.Findings;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The comparison in a real driver. One guarded run writes every side of every case, then compares them. */
@Tag("full")
class ComparisonIT {
    private static final String PROGRAM = """
            import java.io.*;
            import java.nio.file.*;
            import org.apache.spark.sql.*;

            public class Sides {
                public static void main(String[] args) throws Exception {
                    SparkSession spark = SparkSession.builder().config("spark.sql.caseSensitive", true).getOrCreate();
                    for (String line : Files.readAllLines(Path.of("sides.tsv"))) {
                        String[] side = line.split("\\t");
                        DataFrameWriter<Row> writer = spark.sql(side[2]).write().format(side[1]).option("header", true);
                        (side[0].contains("partitioned") ? writer.partitionBy("p") : writer).save(side[0]);
                    }
                    Object request = new ObjectInputStream(new FileInputStream("request")).readObject();
                    Class.forName("dev.stoker.driver.compare.Comparison")
                            .getMethod("run", request.getClass()).invoke(null, request);
                }
            }
            """;

    @TempDir
    Path root;

    private final List<String> sides = new ArrayList<>();
    private final List<Compared> outputs = new ArrayList<>();
    private final Map<String, String> expected = new LinkedHashMap<>();

    @ParameterizedTest
    @ValueSource(strings = {"3.4.1", "3.5.1", "3.5.5", "4.0.5", "4.1.4", "4.2.1", "4.3.0"})
    void followsTheRulesOnEveryRuntime(String runtime) throws Exception {
        rules();
        if (runtime.startsWith("4.")) {
            String variant = "SELECT parse_json('%s') v";
            String object = variant.formatted("{\"a\":1,\"b\":[1e0]}");
            add("variant", "parquet", "EQUAL", object, variant.formatted("{\"b\":[1.0000000000000002e0],\"a\":1}"));
            add("other-variant", "parquet", "VALUES v", object, variant.formatted("{\"a\":\"1\",\"b\":[1e0]}"));
            add(
                    "collated",
                    "parquet",
                    "VALUES s",
                    "SELECT 'a' COLLATE UTF8_LCASE s",
                    "SELECT 'A' COLLATE UTF8_LCASE s");
        }
        verify(runtime);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void acceptsAnyReorderingAndCatchesAnySingleChange(int seed) throws Exception {
        Random random = new Random(seed);
        List<IntFunction<String>> types = List.of(
                n -> n + "L",
                n -> "'" + "a".repeat(n) + "'",
                n -> (1 + n * 1e-11) + "D",
                n -> n + ".5F",
                n -> "CAST(1.00000000000000000" + n + " AS DECIMAL(38, 18))",
                n -> "array_repeat(0.1D, " + n + ")",
                n -> "map('k', " + n + "D, 'j', 1D)",
                n -> "named_struct('x', " + n / 2 + ", 'y', " + (n % 2 == 0) + ")");
        for (int round = 0; round < 4; round++) {
            List<IntFunction<String>> columns = Stream.generate(() -> types.get(random.nextInt(types.size())))
                    .limit(3)
                    .toList();
            // The first two rows differ in every column. The others repeat, and 4 stands for NULL.
            List<int[]> rows = new ArrayList<>(List.of(new int[] {0, 1, 2}, new int[] {1, 2, 3}));
            Stream.generate(() -> random.ints(3, 0, 5).toArray()).limit(40).forEach(rows::add);
            int row = random.nextInt(rows.size());
            int column = random.nextInt(3);
            Map<String, Consumer<List<int[]>>> changes = new TreeMap<>(Map.of(
                    "reordered", all -> {},
                    "changed", all -> all.get(row)[column] = (all.get(row)[column] + 1 + random.nextInt(4)) % 5,
                    "dropped", all -> all.remove(row),
                    "duplicated", all -> all.add(all.get(row)),
                    "swapped",
                            all -> {
                                all.get(0)[column]++;
                                all.get(1)[column]--;
                            }));
            for (Map.Entry<String, Consumer<List<int[]>>> change : changes.entrySet()) {
                List<int[]> after =
                        new ArrayList<>(rows.stream().map(int[]::clone).toList());
                change.getValue().accept(after);
                Collections.shuffle(after, random);
                String finding = switch (change.getKey()) {
                    case "reordered" -> "EQUAL";
                    case "changed" -> "VALUES col" + (column + 1);
                    default -> "VALUES.*";
                };
                add(change.getKey() + round, "parquet", finding, values(rows, columns), values(after, columns));
            }
        }
        verify("3.5.5");
    }

    private static String values(List<int[]> rows, List<IntFunction<String>> columns) {
        return rows.stream()
                .map(row -> IntStream.range(0, row.length)
                        .mapToObj(at -> row[at] == 4 ? "NULL" : columns.get(at).apply(row[at]))
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", ", "VALUES ", ""));
    }

    private void rules() {
        String odd = "SELECT 1 `a.b`, 2 `a ``b`, 3 x, 4 X, INTERVAL 1 DAY i, TIMESTAMP_NTZ '2027-01-01' t, X'00' b, ";
        add(
                "odd",
                "parquet",
                "EQUAL",
                odd + "map(1, array(-0.0D), 2, array(double('NaN'), 1D)) m",
                odd + "map(2, array(double('NaN'), 1.0000000000001D), 1, array(0D)) m");
        add("nulls", "orc", "VALUES col1 col2", "VALUES (1, int(NULL))", "VALUES (int(NULL), 1)");
        add("type", "parquet", "SCHEMA n", "SELECT 1 n", "SELECT 1L n");
        add("partitioned", "parquet", "VALUES p", "SELECT 1 n, '007' p", "SELECT 1 n, '7' p");
        add("empty-partitioned", "parquet", "EMPTY", "SELECT 1 n, 1 p WHERE false", "SELECT 1 n, 1 p WHERE false");
        // Pairing the identical rows, or sorting by one column, would leave rows over.
        add(
                "chain",
                "parquet",
                "EQUAL",
                "VALUES (1D, 5.000000000004D), (1.0000000000001D, 5D)",
                "VALUES (1D, 5.000000000004D), (1.0000000000001D, 5.000000000008D)");
        add(
                "dense",
                "parquet",
                "EQUAL",
                "SELECT 1 + id * 3e-13 v, 2D w FROM range(20000)",
                "SELECT 1 + id * 3e-13 + 8e-13 v, 2D w FROM range(20000)");
        String texts = "SELECT concat('a\\n\"', id) s, IF(id = 1, %s, 'x') e, id + %s v FROM range(0, 4, 1, %d)";
        for (String format : List.of("csv", "json")) {
            String before = texts.formatted("''", "0.1D", 1);
            add(format, format, "EQUAL", before, texts.formatted("''", "0.10000000000001D", 3));
            add(format + "-null", format, "VALUES e", before, texts.formatted("NULL", "0.1D", 1));
        }
        String noisy = "SELECT id, rand() r FROM range(3)";
        add("noise", "parquet", "EQUAL without r", noisy, noisy, noisy);
        add("only-noise", "text", "UNPROVEN without value", "SELECT uuid()", "SELECT uuid()", "SELECT uuid()");
    }

    private void add(String name, String format, String finding, String... queries) {
        List<Data> written = new ArrayList<>();
        for (String query : queries) {
            String path = "scratch/" + written.size() + "/" + name;
            sides.add(path + "\t" + format + "\t" + query);
            Location place = new Location("stoker.toml", 1);
            written.add(
                    new Data(name, Data.Kind.PATH, path, null, Map.of(), null, List.of(), Data.Mode.REPLACE, place));
        }
        outputs.add(new Compared(written.get(0), written.get(1), written.size() > 2 ? written.get(2) : null));
        expected.put(name, finding);
    }

    private void verify(String runtime) throws Exception {
        try (TestProject project = new TestProject(root)) {
            project.manifest(runtime, "sources = ['src']\n[pipelines.sides]\nlanguage = 'java'\nmain = 'Sides'\n")
                    .file("src/Sides.java", PROGRAM)
                    .file("sides.tsv", String.join("\n", sides));
            try (ObjectOutputStream request = new ObjectOutputStream(Files.newOutputStream(project.path("request")))) {
                request.writeObject(new Program.Compare(outputs, "answer"));
            }
            WriteGuardIT.guarded(project, "sides").succeeds();
            List<Finding> findings = Findings.read(project.path("answer"));
            assertThat(findings).hasSameSizeAs(outputs).allSatisfy(finding -> {
                String summary = finding.kind() + " " + String.join(" ", finding.columns())
                        + (finding.leftOut().isEmpty() ? "" : "without " + String.join(" ", finding.leftOut()));
                assertThat(summary.strip()).matches(expected.get(finding.output()));
                assertThat(finding.examples().isEmpty()).isEqualTo(finding.kind() != Kind.VALUES);
            });
        }
    }
}
