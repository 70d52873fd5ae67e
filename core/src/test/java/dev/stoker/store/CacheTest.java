package dev.stoker.store;

import static dev.stoker.store.TestRepository.zip;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
    @Test
    void aLocalJarIsCopiedAgainOnlyAfterAChangeEvenOneThatKeepsItsSizeAndTime(@TempDir Path folder) throws Exception {
        Cache cache =
                Cache.locate(Map.of("STOKER_CACHE_DIR", folder.resolve("cache").toString()));
        Path jar = Files.write(folder.resolve("own.jar"), zip("one"));
        // A file that changed a moment ago is not remembered.
        Thread.sleep(2100);
        Cache.Copy first = cache.addCopy(jar);
        Files.delete(cache.scratch());
        assertThat(cache.addCopy(jar)).isEqualTo(first);
        assertThat(cache.root().resolve("scratch")).doesNotExist();

        FileTime modified = Files.getLastModifiedTime(jar);
        Files.setLastModifiedTime(Files.write(jar, zip("two")), modified);
        assertThat(cache.addCopy(jar)).isEqualTo(new Cache.Copy(Sha256.of(jar), first.size()));
    }

    @Test
    void anEmptyVariableCountsAsUnset(@TempDir Path home) {
        assertThat(Cache.locate(Map.of("STOKER_CACHE_DIR", "", "HOME", home.toString()))
                        .root())
                .startsWithRaw(home)
                .hasFileName("stoker");
    }
}
