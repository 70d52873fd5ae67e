package dev.stoker.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PruningTest {

    @TempDir
    Path root;

    private Cache cache() {
        return Cache.locate(Map.of("STOKER_CACHE_DIR", root.toString()));
    }

    private Path entry(String path, int daysAgo) throws IOException {
        Path file = root.resolve(path);
        Files.createDirectories(file.getParent());
        Files.write(file, new byte[100]);
        age(file.getParent(), daysAgo);
        return file;
    }

    private static void age(Path path, int days) throws IOException {
        Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(Duration.ofDays(days))));
    }

    @Test
    void onlyWhatHasNotBeenUsedLatelyGoes() throws IOException {
        Path old = entry("jars-v1/a/a.jar", 40);
        Path recent = entry("jars-v1/b/b.jar", 3);
        Path usedAgain = entry("jars-v1/c/c.jar", 40);
        Path pom = entry("repositories-v1/d/d.pom", 400);
        cache().jar("c", "c.jar");

        assertThat(Pruning.prune(cache(), Duration.ofDays(30), true)).isEqualTo(new Pruning.Amount(1, 100));
        assertThat(old).exists();
        assertThat(Pruning.prune(cache(), Duration.ofDays(30), false)).isEqualTo(new Pruning.Amount(1, 100));
        assertThat(old).doesNotExist();
        assertThat(List.of(recent, usedAgain, pom)).allMatch(Files::exists);
    }

    @Test
    void aRuntimeThatStaysKeepsItsJarsAndTheyCountOnce() throws IOException {
        Path jar = entry("jars-v1/a/a.jar", 40);
        Files.createLink(
                Files.createDirectories(root.resolve("runtimes-v1/r/jars")).resolve("a.jar"), jar);

        assertThat(Pruning.measure(cache()))
                .containsEntry("runtimes", new Pruning.Amount(1, 100))
                .containsEntry("libraries", new Pruning.Amount(1, 0));
        assertThat(Pruning.prune(cache(), Duration.ofDays(30), false).entries()).isZero();
        age(root.resolve("runtimes-v1/r"), 40);
        assertThat(Pruning.prune(cache(), Duration.ofDays(30), false)).isEqualTo(new Pruning.Amount(2, 100));
    }

    @Test
    void whatARunningCommandHasUsedStaysHoweverLongItRuns() throws IOException {
        Path needed = entry("jars-v1/a/a.jar", 50);
        Path earlier = entry("jars-v1/b/b.jar", 70);
        try (Closeable command = Pruning.use(cache());
                Stream<Path> leases = Files.list(root.resolve("commands"))) {
            assertThat(command).isNotNull();
            assertThat(leases.findFirst()
                            .orElseThrow()
                            .toFile()
                            .setLastModified(
                                    Instant.now().minus(Duration.ofDays(60)).toEpochMilli()))
                    .isTrue();
            Pruning.prune(cache(), Duration.ZERO, false);
            assertThat(needed).exists();
            assertThat(earlier).doesNotExist();
        }
        Pruning.prune(cache(), Duration.ZERO, false);
        assertThat(needed).doesNotExist();
    }
}
