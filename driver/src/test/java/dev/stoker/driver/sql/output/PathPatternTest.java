package dev.stoker.driver.sql.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathPatternTest {
    @TempDir
    File root;

    private boolean isIncluded(String pattern, String path) throws IOException {
        try (RawLocalFileSystem fileSystem = new RawLocalFileSystem()) {
            fileSystem.initialize(URI.create("file:///"), new Configuration(false));
            String prefix = root.getCanonicalPath() + "/";
            return new PathPattern(fileSystem, new Path("file", null, prefix + pattern))
                    .includes(new Path("file", null, prefix + path));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "data/*.csv | data/merged.csv | true",
                "data/* | data/a/b | true",
                "data/*/*.csv | data/merged/part-0.csv | true",
                "{data/a,other}/* | data/a/merged | true",
                "data/20??-[0-9][0-9] | data/2027-01 | true",
                "data/*.csv | data/merged | false",
                "data/*/*.csv | data/merged/part-0.parquet | false",
                "data/* | data/_merged | false",
                "data/*/raw | data/merged | false",
            })
    void includesReturnsWhetherTheInputWouldReadThePath(String pattern, String path, boolean expected)
            throws IOException {
        assertThat(isIncluded(pattern, path)).isEqualTo(expected);
    }

    @Test
    void includesFollowsAMatchedSymbolicLink() throws IOException {
        java.nio.file.Path output = Files.createDirectories(root.toPath().resolve("out/merged"));
        Files.createSymbolicLink(
                Files.createDirectory(root.toPath().resolve("data")).resolve("link.csv"), output);
        assertThat(isIncluded("data/*.csv", "out/merged")).isTrue();
    }
}
