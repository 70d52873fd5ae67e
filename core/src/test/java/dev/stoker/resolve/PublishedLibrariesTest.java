package dev.stoker.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.project.Lock;
import dev.stoker.project.Manifest;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real libraries on real runtimes, through the user's own settings and cache. */
class PublishedLibrariesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3.5.5 | org.apache.spark:spark-avro_{scala}:{spark} | org.apache.spark:spark-avro_2.12:3.5.5
            3.5.5 | io.delta:delta-spark_{scala}:3.3.2          | io.delta:delta-spark_2.12:3.3.2 io.delta:delta-storage:3.3.2
            3.5.5 | mysql:mysql-connector-java:8.0.33           | com.mysql:mysql-connector-j:8.0.33 com.google.protobuf:protobuf-java:3.21.9
            3.5.5 | org.lwjgl:lwjgl:3.3.6:natives-linux         | org.lwjgl:lwjgl:3.3.6:natives-linux
            3.5.5 | com.zaxxer:HikariCP:6.3.0                   | com.zaxxer:HikariCP:6.3.0
            4.1.4 | com.squareup.okio:okio:3.15.0               | com.squareup.okio:okio-jvm:3.15.0 org.jetbrains.kotlin:kotlin-stdlib:2.1.21 org.jetbrains:annotations:13.0
            """)
    void locksWhatTheRuntimeLacks(String runtime, String coordinates, String expected, @TempDir Path root)
            throws IOException {
        String manifest = "[project]\nname = \"test\"\nruntime = \"%s\"\n[dependencies]\nit = { maven = \"%s\" }"
                .formatted(runtime, coordinates);
        Lock lock = new Environments(
                        Cache.locate(System.getenv()), Scenario.ONLINE, new Scenario.Warnings(new ArrayList<>()))
                .lock(Manifest.parse(root, manifest));
        assertThat(lock.artifacts()).containsOnlyKeys(expected.split(" "));
    }
}
