package dev.stoker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code kill -9} at random moments: 200 times under {@code -Pfull}, and a few otherwise. After each, nothing is lost and
 * the next command works. {@code -Dstoker.seed} repeats the moments of a failure, as far as a clock allows.
 */
class KillDrillIT {

    private static final long SEED = Long.getLong("stoker.seed", System.nanoTime());
    private static final String QUERY = "[pipelines.rows]\nlanguage = \"sql\"\nmain = \"rows.sql\"\n";

    private final Random random = new Random(SEED);

    @TempDir
    Path folder;

    private SlowRepository repository;
    private TestProject project;

    @BeforeEach
    void start() throws IOException {
        System.out.println("The seed is " + SEED);
        repository = new SlowRepository();
        project = new TestProject(folder.resolve("project")).file("pipelines/rows/rows.sql", "SELECT 1");
    }

    @AfterEach
    void stop() throws IOException {
        project.close();
        repository.close();
    }

    @Test
    void aFewKills() throws Exception {
        download(2);
        edit(2);
    }

    @Test
    @Tag("full")
    void downloads() throws Exception {
        download(60);
    }

    @Test
    @Tag("full")
    void manifestEdits() throws Exception {
        edit(70);
    }

    @Test
    @Tag("full")
    void publishing() throws Exception {
        project.file(
                "functions/src/main/java/Words.java", "public class Words { public static int one() { return 1; } }");
        TestProject user = new TestProject(folder.resolve("user")).manifest("3.5.5", repository.table());
        Duration usual = Duration.ZERO;
        for (int round = 0; round <= 40; round++) {
            project.manifest(
                    "3.5.5",
                    "group = \"org.drill\"\nversion = \"1." + round + "\"\n" + repository.table()
                            + "[functions]\none = \"Words#one\"\n");
            if (round == 0) {
                usual = timed("publish", "--repository", "slow");
                continue;
            }
            killWithin(usual, "publish", "--repository", "slow");
            Outcome again = project.stoker("publish", "--repository", "slow");
            assertThat(again.status() == 0 || again.err().contains("already-published"))
                    .as(again.err())
                    .isTrue();
            user.stoker("add", "hub:org.drill:test:1." + round, "--name", "tools", "--repository", "slow")
                    .succeeds();
            assertThat(new String(repository.files.get("/org/drill/test/maven-metadata.xml"), UTF_8))
                    .contains("<version>1.0</version>", "<version>1." + round + "</version>");
        }
    }

    /** The driver is killed once it has begun to put the new files in place of the old. */
    @Test
    @Tag("full")
    void outputSwaps() throws Exception {
        project.manifest("3.5.5", QUERY + """
                outputs.rows = { path = "out/rows", format = "csv", partition-by = ["part"], mode = "replace-partitions" }
                params = { round = "0" }
                [pipelines.count]
                language = "sql"
                main = "count.sql"
                inputs.rows = { path = "out/rows" }
                """)
                .file("pipelines/rows/rows.sql", "SELECT :round AS round, id % 60 AS part FROM range(0, 600, 1, 1)")
                .file("pipelines/count/count.sql", "SELECT concat(count(*), ' in ', count(DISTINCT round)) FROM rows");
        project.stoker("run").succeeds();
        for (int round = 1; round <= 20; round++) {
            TestProject.Started run = project.start("run", "rows", "--cold", "--param", "round=" + round);
            Object before = identity(project.path("out/rows/part=0"));
            while (run.process().isAlive() && Objects.equals(before, identity(project.path("out/rows/part=0")))) {
                LockSupport.parkNanos(100_000);
            }
            LockSupport.parkNanos(random.nextLong(30_000_000));
            kill(run);
            assertThat(project.stoker("run", "count").succeeds().out()).contains("600 in 1");
        }
    }

    @Test
    @Tag("full")
    void trials() throws Exception {
        project.file("pipelines/rows/rows.sql", "SELECT id FROM range(100)");
        String manifest = project.manifest("3.5.5", QUERY + "outputs.rows = { path = \"out/rows\" }\n")
                .read("stoker.toml");
        project.stoker("run").succeeds();
        List<String> output = List.of(project.path("out/rows").toFile().list());
        String[] upgrade = {"upgrade", "--to", "4.3.0", "--again"};
        Duration usual = timed(upgrade);
        String upgraded = project.read("stoker.toml");
        for (int round = 0; round < 10; round++) {
            project.file("stoker.toml", manifest);
            killWithin(usual.dividedBy(2), upgrade);
            assertThat(project.read("stoker.toml")).isIn(manifest, upgraded);
            assertThat(project.path("out/rows").toFile().list()).containsExactlyInAnyOrderElementsOf(output);
            project.stoker("check").succeeds();
        }
        project.file("stoker.toml", manifest).stoker(upgrade).succeeds();
        assertThat(project.read("stoker.toml")).isEqualTo(upgraded);
        assertThat(project.path(".stoker/scratch")).isEmptyDirectory();
    }

    private void download(int rounds) throws Exception {
        project.manifest(
                "3.5.5",
                repository.table() + "[dependencies]\n" + repository.library("large", 2 << 20, "small") + QUERY);
        repository.library("small", 1 << 20);
        project.variable("STOKER_CACHE_DIR", folder.resolve("cache").toString());
        Duration usual = timed("lock");
        String lock = project.read("stoker.lock");
        for (int round = 0; round < rounds; round++) {
            Path cache = folder.resolve("cache-" + round);
            project.variable("STOKER_CACHE_DIR", cache.toString());
            Files.delete(project.path("stoker.lock"));
            killWithin(usual, "lock");
            project.stoker("lock").succeeds();
            assertThat(project.read("stoker.lock")).isEqualTo(lock);
            try (Stream<Path> files = Files.walk(cache.resolve("jars-v1"))) {
                for (Path jar : files.filter(Files::isRegularFile).toList()) {
                    assertThat(jar)
                            .hasDigest("SHA-256", jar.getParent().getFileName().toString());
                }
            }
        }
    }

    private void edit(int rounds) throws Exception {
        repository.library("added", 100);
        String before = project.manifest("3.5.5", "# Kept.\n" + repository.table() + QUERY)
                .read("stoker.toml");
        project.variable("STOKER_CACHE_DIR", null).stoker("lock").succeeds();
        String lock = project.read("stoker.lock");
        String[] add = {"add", "org.drill:added:1", "--repository", "slow"};
        Duration usual = timed(add);
        String after = project.read("stoker.toml");
        for (int round = 0; round < rounds; round++) {
            project.file("stoker.toml", before).file("stoker.lock", lock);
            killWithin(usual, add);
            String manifest = project.read("stoker.toml");
            assertThat(manifest).isIn(before, after);
            project.stoker("lock").succeeds();
            assertThat(project.read("stoker.lock").contains("org.drill:added")).isEqualTo(manifest.equals(after));
        }
    }

    /** How long the command takes, which only sets the span in which the kills fall. */
    private Duration timed(String... command) throws Exception {
        long start = System.nanoTime();
        project.stoker(command).succeeds();
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** The first third of a command is the start of a JVM. */
    private void killWithin(Duration span, String... command) throws Exception {
        TestProject.Started started = project.start(command);
        started.process().waitFor(random.nextLong(span.toNanos() / 3, span.toNanos()), TimeUnit.NANOSECONDS);
        kill(started);
    }

    /** With the drivers that it has started. The shell that deletes a trial's scratch space is there to outlive it. */
    private static void kill(TestProject.Started started) throws Exception {
        started.process()
                .descendants()
                .filter(child -> child.info().command().orElse("").endsWith("java"))
                .forEach(ProcessHandle::destroyForcibly);
        started.process().toHandle().destroyForcibly();
        started.finish();
    }

    private static Object identity(Path path) {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        } catch (IOException absent) {
            return null;
        }
    }
}
