package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Crowds, full and read-only disks, and damaged files. Each ends with nothing lost, and a command that works or advises. */
class FaultDrillIT {

    private static final String QUERY = "[pipelines.rows]\nlanguage = \"sql\"\nmain = \"rows.sql\"\n";

    @TempDir
    Path folder;

    private SlowRepository repository;
    private TestProject project;

    @BeforeEach
    void start() throws IOException {
        repository = new SlowRepository();
        project = new TestProject(folder.resolve("project")).file("pipelines/rows/rows.sql", "SELECT 6 * 7");
    }

    @AfterEach
    void stop() throws IOException {
        project.close();
        repository.close();
    }

    /** Runs a script that may mount, in a namespace of its own. {@code stoker} is on its path. */
    private Outcome withMounts(String script) throws Exception {
        Assumptions.assumeTrue(
                project.startProgram(List.of("sh", "-c", "unshare -rm true"))
                                .finish()
                                .status()
                        == 0,
                "this system lets no test mount a file system");
        return project.variable("PATH", TestProject.CHECKOUT + File.pathSeparator + System.getenv("PATH"))
                .startProgram(List.of("unshare", "-rm", "sh", "-c", script))
                .finish();
    }

    /** A cache of its own, with links to the runtime's jars. */
    private Path ownCache() throws Exception {
        Path home = Path.of(
                project.stoker("runtime", "home", "3.5.5").succeeds().out().strip());
        Path cache = folder.resolve("cache");
        project.startProgram(List.of(
                        "cp",
                        "-R",
                        home.toString(),
                        Files.createDirectories(cache.resolve("runtimes-v1")).toString()))
                .finish()
                .succeeds();
        project.variable("STOKER_CACHE_DIR", cache.toString());
        return cache;
    }

    @Test
    void eightCommandsShareOneCacheAndOneManifest() throws Exception {
        repository.library("common", 1 << 20);
        project.manifest("3.5.5", repository.table() + QUERY);
        ownCache();
        List<TestProject.Started> all = new ArrayList<>();
        for (int index = 0; index < 8; index++) {
            repository.library("own" + index, 1000, "common");
            all.add(project.start("add", "org.drill:own" + index + ":1", "--repository", "slow"));
        }
        for (TestProject.Started each : all) {
            each.finish().succeeds();
        }
        assertThat(project.stoker("deps", "--locked", "--offline", "--json")
                        .succeeds()
                        .jsonList())
                .hasSize(8);
    }

    @Test
    @Tag("full")
    void eightRunsShareOneHistoryAndOneOutput() throws Exception {
        project.manifest(
                        "3.5.5",
                        QUERY + "outputs.rows = { path = \"out/rows\", format = \"text\", mode = \"append\" }\n")
                .file("pipelines/rows/rows.sql", "SELECT 'row' AS value");
        List<TestProject.Started> all = new ArrayList<>();
        for (int index = 0; index < 8; index++) {
            all.add(project.start("run"));
        }
        for (TestProject.Started each : all) {
            each.finish().succeeds();
        }
        assertThat(project.stoker("runs", "--json").jsonList())
                .hasSize(8)
                .allMatch(run -> run.get("status").equals("succeeded"));
        assertThat(project.path("out/rows").toFile().list((parent, name) -> name.endsWith(".txt")))
                .hasSize(8);
    }

    @Test
    void aFullDiskUnderTheCacheOrTheProjectLosesNothing() throws Exception {
        String manifest = project.manifest(
                        "3.5.5", repository.table() + "[dependencies]\n" + repository.library("large", 2 << 20) + QUERY)
                .read("stoker.toml");
        repository.library("more", 100);
        withMounts("""
                mkdir small && mount -t tmpfs -o size=1m none small && export STOKER_CACHE_DIR=$PWD/small
                stoker lock; echo $?; test -e stoker.lock || echo no lock
                mount -o remount,size=9m small && stoker lock; echo $?""").prints("3", "no lock", "0").says("No space left on device", "free space");
        withMounts("""
                mount -t tmpfs -o size=1m none small && cp -R stoker.* pipelines small && cd small && stoker -q lock
                cat /dev/zero >filler 2>/dev/null
                stoker add org.drill:more:1 --repository slow; echo $?; cmp stoker.toml ../stoker.toml && cmp stoker.lock ../stoker.lock
                rm filler && stoker add org.drill:more:1 --repository slow; echo $?""").prints("3", "0").says("No space left on device");
        assertThat(project.read("stoker.toml")).isEqualTo(manifest);
    }

    @Test
    @Tag("full")
    void aFullDiskUnderAnOutputKeepsTheOldOne() throws Exception {
        project.manifest("3.5.5", QUERY + "outputs.rows = { path = \"out/rows\" }\nparams = { rows = \"9\" }\n")
                .file("pipelines/rows/rows.sql", "SELECT uuid() AS noise FROM range(${rows})");
        withMounts("""
                mkdir out && mount -t tmpfs -o size=1m none out && stoker run --cold && ls out/rows >before
                stoker run --cold --param rows=200000 || echo failed; ls out/rows | cmp - before
                stoker run --cold; echo $?""").prints("failed", "0").says("No space left on device");
    }

    @Test
    @Tag("full")
    void aReadOnlyCacheServesWhatItHasAndSaysWhatItCannotAdd() throws Exception {
        project.manifest("3.5.5", repository.table() + "[dependencies]\n" + repository.library("kept", 100) + QUERY);
        repository.library("more", 100);
        ownCache();
        project.stoker("run", "--cold").succeeds();
        Outcome outcome = withMounts("""
                mount --bind -o ro "$STOKER_CACHE_DIR" "$STOKER_CACHE_DIR"
                stoker run --cold >/dev/null; echo $?; stoker add org.drill:more:1 --repository slow; echo $?""");
        outcome.prints("0", "3").says("Read-only file system", "STOKER_CACHE_DIR");
    }

    @Test
    @Tag("full")
    void aDamagedCacheIsMendedOrNamed() throws Exception {
        project.manifest(
                "3.5.5",
                "[dependencies]\nguava = { maven = \"com.google.guava:guava:33.4.0-jre\" }\n" + Programs.PIPELINE);
        Programs.write(project, "say(com.google.common.base.Strings.lenientFormat(\"%s!\", 42));");
        Path cache = ownCache();
        project.stoker("run", "--cold").succeeds().prints("42!");
        List<String> unexplained = new ArrayList<>();
        for (boolean keepsSize : List.of(false, true)) {
            for (String kind :
                    List.of("jars-v1", "linkage-v2", "repositories-v1", "stamps-v1", "sqlite-v1", "runtimes-v1")) {
                try (Stream<Path> files = Files.walk(cache.resolve(kind))) {
                    for (Path file : files.filter(Files::isRegularFile).toList()) {
                        if (!kind.equals("runtimes-v1")
                                || file.getFileName().toString().startsWith("spark-core")) {
                            byte[] noise = new byte[(int) (Files.size(file) / (keepsSize ? 1 : 2))];
                            new Random(1).nextBytes(noise);
                            Files.delete(file);
                            Files.write(file, noise);
                        }
                    }
                }
                Programs.write(
                        project,
                        "say(com.google.common.base.Strings.lenientFormat(\"%s!\", 42)); // " + kind + keepsSize);
                Files.delete(project.path("stoker.lock"));
                Outcome next = project.stoker("run", "--cold");
                if (next.status() != 0) {
                    if (!next.err().contains("stoker cache prune --all")) {
                        unexplained.add(kind + ": " + next.err());
                    }
                    project.stoker("cache", "prune", "--all").succeeds();
                    project.variable("STOKER_CACHE_DIR", null);
                    ownCache();
                    next = project.stoker("run", "--cold");
                }
                next.succeeds().prints("42!");
            }
        }
        assertThat(unexplained).isEmpty();
    }

    @Test
    void aLockWithConflictMarkersIsNamedAndLeftAlone() throws Exception {
        project.manifest("3.5.5", QUERY).stoker("lock").succeeds();
        String lock = project.read("stoker.lock");
        String conflicted = lock.replaceFirst("\n", "\n<<<<<<< HEAD\n=======\n>>>>>>> other\n");
        project.file("stoker.lock", conflicted)
                .stoker("run")
                .exitsWith(2)
                .says("merge-conflict markers", "stoker.lock:2", "git checkout");
        assertThat(project.read("stoker.lock")).isEqualTo(conflicted);
        project.file("stoker.lock", lock).stoker("sync", "--locked").succeeds();
    }
}
