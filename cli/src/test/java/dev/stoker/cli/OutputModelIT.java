package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Random sequences of writes, failures and kills, against a model of each output's rows. The model applies a run if and
 * only if the history says that it succeeded. {@code -Dstoker.seed} repeats a sequence, except for the exact moments of
 * its kills, and {@code -Dstoker.steps} sets its length.
 */
@Tag("full")
class OutputModelIT extends OutputScenario {
    private static final long SEED = Long.getLong("stoker.seed", System.nanoTime());
    private static final int STEP_COUNT = Integer.getInteger("stoker.steps", 6);
    private static final String MISMATCH = "differs from the model";
    private static final List<String> DAYS =
            List.of("DATE'2027-01-01'", "DATE'2027-01-02'", "DATE'2027-02-01'", "NULL");
    private static final List<String> REGIONS = List.of("'eu'", "'a/b=c'", "NULL");
    private static final List<List<String>> PARTITIONINGS =
            List.of(List.of(), List.of("day"), List.of("region"), List.of("day", "region"));

    private enum Event {
        SUCCESS,
        QUERY_FAILURE,
        PUBLICATION_FAILURE,
        KILL_COMMAND,
        KILL_DRIVER,
        KILL_BOTH
    }

    /** {@code day} and {@code region} are SQL literals. */
    private record Row(int id, String day, String region) {
        List<String> getKey(List<String> columns) {
            return columns.stream()
                    .map(column -> column.equals("day") ? day : region)
                    .toList();
        }
    }

    /** @param location the output's {@code path} or {@code table}, as a key of the manifest */
    private record Target(String name, String location, List<String> partitionBy, List<Row> rows) {
        Target(String name, String location, List<String> partitionBy) {
            this(name, location, partitionBy, new ArrayList<>());
        }
    }

    private record Write(String mode, List<Row> rows) {
        void applyTo(Target target) {
            Set<List<String>> keys =
                    rows.stream().map(row -> row.getKey(target.partitionBy())).collect(Collectors.toSet());
            target.rows()
                    .removeIf(row -> mode.equals("replace")
                            || (mode.equals("replace-partitions") && keys.contains(row.getKey(target.partitionBy()))));
            target.rows().addAll(rows);
        }
    }

    private Random random;
    private int nextId;

    @Override
    String tail() {
        return declareLakehouse();
    }

    @Test
    void directoriesDeltaAndIcebergMatchTheModel() throws Exception {
        random = new Random(SEED);
        Target iceberg = new Target("iceberg", "table = 'ice.model.rows'", choose(PARTITIONINGS));
        String transforms = iceberg.partitionBy().stream()
                .map(column -> column.equals("day")
                        ? choose(List.of("day", "months(day)", "years(day)"))
                        : choose(List.of("region", "truncate(1, region)", "bucket(2, region)")))
                .collect(Collectors.joining(", "));
        runSequence(
                "",
                "CREATE TABLE ice.model.rows (id INT, day DATE, region STRING) USING iceberg"
                        + (transforms.isEmpty() ? "" : " PARTITIONED BY (" + transforms + ")"),
                List.of(
                        new Target("parquet", "path = 'model/parquet'", choose(PARTITIONINGS)),
                        new Target("csv", "path = 'model/rows.csv'", choose(PARTITIONINGS)),
                        new Target("delta", "path = 'delta/rows', format = 'delta'", choose(PARTITIONINGS)),
                        iceberg));
    }

    @Test
    void metastoreTablesMatchTheModel() throws Exception {
        random = new Random(SEED + 1);
        runSequence(
                "hive = true\n",
                """
                CREATE TABLE hive_rows (id INT, region STRING) PARTITIONED BY (day DATE) STORED AS %s;
                ALTER TABLE hive_rows ADD PARTITION (day = '2027-01-01') LOCATION '%s'
                """.formatted(choose(List.of("TEXTFILE", "ORC", "PARQUET")), project.path("outside/first")),
                List.of(
                        new Target("files", "path = 'model/files.json'", choose(PARTITIONINGS)),
                        new Target("source", "table = 'source_rows'", choose(PARTITIONINGS)),
                        new Target("hive", "table = 'hive_rows'", List.of("day"))));
    }

    private void runSequence(String commonKeys, String setup, List<Target> targets) throws Exception {
        System.out.println("The seed is " + SEED);
        // This table is written after the other Delta and Iceberg tables, and rejects a NULL only then.
        run(commonKeys, setup + "; CREATE TABLE IF NOT EXISTS ice.z.gate (n INT NOT NULL) USING iceberg")
                .succeeds();
        List<Event> events = new ArrayList<>(IntStream.range(0, STEP_COUNT)
                .mapToObj(step -> step % 2 == 0
                        ? Event.SUCCESS
                        : choose(List.of(Event.values()).subList(1, 6)))
                .toList());
        Collections.shuffle(events, random);
        // The last run succeeds, so that it recovers what a kill has left before the final check.
        events.add(Event.SUCCESS);
        for (Event event : events) {
            runStep(commonKeys, targets, event);
        }
        run(commonKeys + declareInputs(targets), formatChecks(targets) + "SELECT 1")
                .succeeds();
    }

    private void runStep(String commonKeys, List<Target> targets, Event event) throws Exception {
        StringBuilder keys = new StringBuilder(commonKeys + declareInputs(targets));
        StringBuilder script = new StringBuilder(formatChecks(targets));
        Map<Target, Write> writes = new LinkedHashMap<>();
        Target failing = event == Event.QUERY_FAILURE ? choose(targets) : null;
        for (Target target : targets) {
            Write write = new Write(
                    choose(
                            target.partitionBy().isEmpty()
                                    ? List.of("append", "append", "replace")
                                    : List.of("append", "replace-partitions", "replace-partitions", "replace")),
                    Stream.generate(() -> new Row(nextId++, choose(DAYS), choose(REGIONS)))
                            .limit(random.nextInt(5))
                            .toList());
            writes.put(target, write);
            keys.append("outputs.%s = { %s, mode = '%s', partition-by = [%s] }\n"
                    .formatted(
                            target.name(),
                            target.location(),
                            write.mode(),
                            target.partitionBy().stream()
                                    .map(column -> "'" + column + "'")
                                    .collect(Collectors.joining(", "))));
            script.append("CREATE TEMP VIEW " + target.name() + " AS " + formatRows(write.rows())
                    + (target.equals(failing) ? " UNION ALL SELECT int(raise_error('boom')), NULL, NULL" : "") + ";\n");
        }
        keys.append("outputs.gate = { table = 'ice.z.gate', mode = 'append' }");
        script.append("CREATE TEMP VIEW gate AS SELECT int(" + (event == Event.PUBLICATION_FAILURE ? "NULL" : "1")
                + ") AS n");
        pipeline(keys.toString(), script.toString());

        boolean kills = event.name().startsWith("KILL");
        Outcome outcome = kills ? runAndKill(event) : project.stoker("run");
        TestProject.await("the run to end", () -> !getLastStatus().equals("running"));
        String status = getLastStatus();
        System.out.println(event + ": " + status);
        assertThat(outcome.err()).as("seed %d", SEED).doesNotContain(MISMATCH, "error[bug]");
        if (!kills) {
            assertThat(status)
                    .as("seed %d%n%s%n%s", SEED, keys, outcome.err())
                    .isEqualTo(event == Event.SUCCESS ? "succeeded" : "failed");
        }
        if (status.equals("succeeded")) {
            writes.forEach((target, write) -> write.applyTo(target));
        }
    }

    /** Kills shortly after the run has reached a random one of its tables, or the swap. */
    private Outcome runAndKill(Event event) throws Exception {
        boolean inSwap = random.nextBoolean();
        int delayMillis = random.nextInt(inSwap ? 150 : 3000);
        long runId = Long.parseLong(String.valueOf(
                        project.stoker("runs", "--json").jsonList().getFirst().get("id")))
                + 1;
        long startMillis = System.currentTimeMillis();
        TestProject.Started run = project.start("run", "--cold");
        File directory = project.path(inSwap ? ".stoker/runs/" + runId : ".stoker/pending-writes")
                .toFile();
        while (run.process().isAlive() && !hasNewFile(directory, inSwap ? "pending-" : "", startMillis)) {
            Thread.sleep(2);
        }
        run.process().waitFor(delayMillis, TimeUnit.MILLISECONDS);
        List<ProcessHandle> drivers = run.process().descendants().toList();
        if (event != Event.KILL_COMMAND) {
            drivers.forEach(ProcessHandle::destroyForcibly);
        }
        if (event != Event.KILL_DRIVER) {
            run.process().destroyForcibly();
        }
        Outcome outcome = run.finish();
        // An orphaned driver holds the embedded metastore until it exits.
        TestProject.await(
                "the driver to exit",
                () -> drivers.stream()
                        .noneMatch(driver -> driver.info().command().isPresent()));
        return outcome;
    }

    private static boolean hasNewFile(File directory, String prefix, long startMillis) {
        File[] files =
                directory.listFiles(file -> file.getName().startsWith(prefix) && file.lastModified() >= startMillis);
        return files != null && files.length > 0;
    }

    private static String declareInputs(List<Target> targets) {
        return targets.stream()
                .map(target -> "inputs.old_%s = { %s, schema = 'id INT, day DATE, region STRING' }\n"
                        .formatted(target.name(), target.location()))
                .collect(Collectors.joining());
    }

    /** Statements that fail unless each output holds exactly the model's rows. */
    private static String formatChecks(List<Target> targets) {
        String aggregate = "(SELECT to_json(sort_array(collect_list(struct(id, day, region)))) FROM %s)";
        return targets.stream()
                .map(target ->
                        "SELECT assert_true(actual = expected, concat('%s %s: ', actual, ' <> ', expected)) FROM (SELECT %s AS actual, %s AS expected);\n"
                                .formatted(
                                        target.name(),
                                        MISMATCH,
                                        aggregate.formatted("old_" + target.name()),
                                        aggregate.formatted("(" + formatRows(target.rows()) + ")")))
                .collect(Collectors.joining());
    }

    private static String formatRows(List<Row> rows) {
        return "SELECT * FROM VALUES (-1, DATE'2027-01-01', '')"
                + rows.stream()
                        .map(row -> ", (%d, %s, %s)".formatted(row.id(), row.day(), row.region()))
                        .collect(Collectors.joining())
                + " AS t(id, day, region) WHERE id >= 0";
    }

    private <T> T choose(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
