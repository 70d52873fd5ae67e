package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SqlOutputIT extends SqlScenario {
    private List<String> read(String path) throws Exception {
        return rows(run("inputs.t = { path = '" + path + "' }", "SELECT * FROM t ORDER BY ALL"));
    }

    @Test
    void whatIsWrittenReadsBackTheSame() throws Exception {
        String views = """
                CREATE TEMP VIEW expected AS SELECT * FROM VALUES
                  (' a ', '12', 1, 1.0E10D, 1.50, TIMESTAMP'2027-01-01 01:02:03.456789', DATE'2027-01-02', '07'),
                  ('', 'x,"y"\\\\', 2, double('NaN'), NULL, NULL, NULL, 'a/b:c'),
                  ('#\\n', 'a\\r\\nb', 3, 0.1D, NULL, NULL, NULL, '07'),
                  ('"', 'a\\rb', 4, 0.1D, NULL, NULL, NULL, '8'),
                  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL) AS t(`a b`, b, n, d, money, time, day, part);
                CREATE TEMP VIEW single AS SELECT * FROM VALUES ('a'), (NULL), ('b'), (' '), ('v') AS t(v);
                """;
        List<String> paths = List.of("trip/a.csv", "trip/b.json", "trip/c.orc", "trip/d", "trip/e.tsv");
        StringBuilder outputs = new StringBuilder("outputs.single = { path = 'trip/single.csv' }\n");
        StringBuilder inputs = new StringBuilder("inputs.one = { path = 'trip/single.csv' }\n");
        StringBuilder copies = new StringBuilder();
        StringBuilder comparison = new StringBuilder(
                "SELECT 'one' AS input, * FROM (SELECT to_json(struct(*)) FROM single EXCEPT ALL SELECT to_json(struct(*)) FROM one)");
        for (int index = 0; index < paths.size(); index++) {
            outputs.append("outputs.t%d = { path = '%s'%s }\n"
                    .formatted(
                            index, paths.get(index), index < 3 ? "" : ", partition-by = ['part'], mode = 'replace'"));
            inputs.append("inputs.t%d = { path = '%s' }\n".formatted(index, paths.get(index)));
            copies.append("CREATE TEMP VIEW t%d AS SELECT * FROM expected;\n".formatted(index));
            comparison.append(" UNION ALL SELECT 't%d', concat(typeof(struct(*)), string(struct(*))) FROM t%d"
                    .formatted(index, index));
        }
        run(outputs.toString(), views + copies).succeeds().says("Wrote 5 rows to trip/a.csv");
        assertThat(
                        rows(
                                run(
                                        inputs.toString(),
                                        views + "SELECT count(*) AS copies FROM (" + comparison
                                                + " UNION ALL SELECT '', concat(typeof(struct(*)), string(struct(*))) FROM expected) AS t(input, text) GROUP BY text")))
                .containsExactly("copies", "6", "6", "6", "6", "6");
        assertThat(names("trip")).containsExactly("a.csv", "b.json", "c.orc", "d", "e.tsv", "single.csv");
    }

    @Test
    void failedRunKeepsEveryPreviousOutput() throws Exception {
        String keys = "outputs.a = { path = 'kept/a' }\noutputs.b = { path = 'kept/b' }";
        run(keys, "CREATE TEMP VIEW a AS SELECT 1 AS n; CREATE TEMP VIEW b AS SELECT 1 AS n")
                .succeeds();
        run(
                        keys,
                        "CREATE TEMP VIEW a AS SELECT 2 AS n;\nCREATE TEMP VIEW b AS SELECT int(raise_error('boom' || id)) AS n FROM range(1)")
                .exitsWith(1)
                .says("boom0", "query.sql:2");
        assertThat(names("kept")).containsExactly("a", "b");
        assertThat(read("kept/*")).containsExactly("n", "1", "1");
    }

    @Test
    void neverReplacesWhatItDidNotWrite() throws Exception {
        run("outputs.t = { path = 'mine' }", "SELECT 1 AS n").succeeds();
        project.file("mine/notes.txt", "keep").file("source/a.csv", "a\n1\n");
        Files.createSymbolicLink(project.path("up"), project.path(".."));
        Files.createSymbolicLink(project.path("alias"), project.path("source"));
        run("outputs.t = { path = 'mine' }", "SELECT 2 AS n").exitsWith(2).says("mine/notes.txt");
        run("outputs.t = { path = 'up' }", "SELECT 2 AS n").exitsWith(2).says("holds the project");
        run("inputs.a = { path = 'source/a.csv' }\noutputs.t = { path = 'alias' }", "SELECT * FROM a")
                .exitsWith(2)
                .says("holds the input `a`");
        assertThat(project.read("mine/notes.txt")).isEqualTo("keep");
        assertThat(names("source")).containsExactly("a.csv");
    }

    @Test
    void appendAddsRowsOnlyIfTheyFit() throws Exception {
        String keys = "outputs.t = { path = 'log.csv', mode = 'append', partition-by = ['day'] }";
        run(keys, "SELECT 1L AS a, 'x' AS b, 1 AS day").succeeds();
        run(keys, "SELECT 1 AS day, 'y' AS b, 2 AS a").succeeds();
        run(keys, "SELECT 1.5 AS a, 'z' AS b, 1 AS day").exitsWith(2).says("holds `a` as BIGINT");
        assertThat(read("log.csv")).containsExactly("a|b|day", "1|x|1", "2|y|1");
    }

    @Test
    @Tag("full")
    void twoRunsThatReadTheirOwnOutputTakeTurns() throws Exception {
        pipeline(
                "inputs.counter = { path = 'counter', schema = 'n INT' }\noutputs.counter = { path = 'counter' }",
                "SELECT coalesce(max(n), 0) + 1 AS n FROM counter");
        project.stoker("run").succeeds();
        List<TestProject.Started> runs = new ArrayList<>();
        try (RandomAccessFile lock =
                new RandomAccessFile(project.path(".counter.stoker-lock").toFile(), "rw")) {
            assertThat(lock.getChannel().lock().isValid()).isTrue();
            for (int count = 0; count < 2; count++) {
                TestProject.Started run = project.start("run");
                TestProject.await(
                        "the run to wait",
                        () -> Files.readString(run.err()).contains("Waiting")
                                || !run.process().isAlive());
                runs.add(run);
            }
        }
        for (TestProject.Started run : runs) {
            run.finish().succeeds().says("Waiting");
        }
        assertThat(read("counter")).containsExactly("n", "3");
    }

    @Test
    @Tag("full")
    void swapWorksOnAnotherFileSystem() throws Exception {
        Files.createDirectories(project.path("mounted"));
        String mount = "conf.'spark.hadoop.fs.viewfs.mounttable.lake.link./data' = '"
                + project.path("mounted").toUri() + "'\n";
        String keys = mount
                + "outputs.t = { path = 'viewfs://lake/data/t.csv', partition-by = ['day'], mode = 'replace-partitions' }";
        run(keys, "SELECT * FROM VALUES (1, 'a'), (2, 'b') AS t(n, day)").succeeds();
        run(keys, "SELECT 20 AS n, 'b' AS day").succeeds();
        assertThat(rows(run(mount + "inputs.t = { path = 'viewfs://lake/data/t.csv' }", "SELECT * FROM t ORDER BY n")))
                .containsExactly("n|day", "1|a", "20|b");
        assertThat(names("mounted")).containsExactly("t.csv");
    }

    @Test
    @Tag("full")
    void appendsBesideFilesOfOthersButReplacesNone() throws Exception {
        project.file("shared/day=a/old.csv", "n,text\n1,x\n");
        String keys = "outputs.t = { path = 'shared', partition-by = ['day'], mode = 'replace-partitions' }";
        run(keys, "SELECT 'b' AS day, 'y' AS text, 2 AS n").succeeds();
        run(keys, "SELECT 'a' AS day, 'z' AS text, 3 AS n").exitsWith(2).says("shared/day=a/old.csv");
        assertThat(read("shared")).containsExactly("n|text|day", "1|x|a", "2|y|b");
    }

    @Test
    void readerUndoesASwapThatWasInterrupted() throws Exception {
        run("outputs.t = { path = 'torn' }", "SELECT 1 AS n").succeeds();
        project.file(".torn.stoker/journal-1", "stoker 1\ncommit file%3A%2Fabsent\nadd part-new.parquet\n");
        Files.move(project.path("torn"), project.path(".torn.stoker/old"));
        project.file("torn/part-new.parquet", "half");
        assertThat(read("torn")).containsExactly("n", "1");
        assertThat(project.path(".torn.stoker")).doesNotExist();
    }

    @Test
    void aJavaPipelineNeverSeesAnInterruptedSwap() throws Exception {
        run("outputs.t = { path = 'half' }", "SELECT 1 AS n").succeeds();
        project.file(".half.stoker/journal-1", "stoker 1\ncommit file%3A%2Fabsent\nadd part-new.parquet\n");
        Files.move(project.path("half"), project.path(".half.stoker/old"));
        project.file("half/part-new.parquet", "half").manifest("3.5.5", Programs.PIPELINE + "inputs.t.path = 'half'");
        Programs.write(project, "say(spark().read().parquet(\"half\").collectAsList());");
        project.stoker("run").succeeds().prints("[[1]]");
    }
}
