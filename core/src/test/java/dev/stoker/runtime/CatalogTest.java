package dev.stoker.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.maven.Jar;
import dev.stoker.maven.Repositories;
import dev.stoker.protocol.Location;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CatalogTest {
    static List<SparkRuntime> runtimes() {
        return Catalog.builtIn().all();
    }

    @Test
    void thereAreSevenRuntimesOldestFirst() {
        assertThat(runtimes())
                .extracting(SparkRuntime::id)
                .containsExactly("3.4.1", "3.5.1", "3.5.5", "4.0.5", "4.1.4", "4.2.1", "4.3.0");
    }

    /** The resources list the jars of Apache's own distributions. */
    @ParameterizedTest
    @CsvSource({
        "3.4.1, 2.12.17, mesos spark-mesos spark-hive-thriftserver spark-kubernetes",
        "3.5.1, 2.12.18, mesos spark-mesos",
        "3.5.5, 2.12.18, mesos spark-mesos spark-hive-thriftserver",
        "4.0.5, 2.13.16, spark-connect spark-hive-thriftserver spark-repl",
        "4.1.4, 2.13.17, spark-connect spark-hive-thriftserver spark-repl",
        "4.2.1, 2.13.18, spark-connect spark-hive-thriftserver spark-repl",
        "4.3.0, 2.13.18, spark-connect spark-hive-thriftserver spark-repl"
    })
    void theJarsAreTheDistributionsButForThoseLeftOut(String id, String scala, String leftOut) throws IOException {
        SparkRuntime runtime = Catalog.builtIn().get(id, null);
        List<String> distribution;
        try (InputStream in = CatalogTest.class.getResourceAsStream("distribution-" + id + ".txt")) {
            distribution =
                    new ArrayList<>(new String(in.readAllBytes(), UTF_8).lines().toList());
        }
        List<String> names = runtime.jars().stream().map(Jar::fileName).toList();
        assertThat(names)
                .doesNotHaveDuplicates()
                .isSubsetOf(distribution)
                .contains("hadoop-client-api-" + runtime.hadoop() + ".jar");
        distribution.removeAll(names);
        assertThat(distribution)
                .map(name -> name.replaceFirst("[-_]\\d.*", ""))
                .containsExactlyInAnyOrder(leftOut.split(" "));
        assertThat(runtime.scala()).isEqualTo(scala);
        assertThat(runtime.digest()).isEqualTo(Listing.digest(runtime.jars()));
    }

    @Test
    void anUnknownRuntimeGetsTheNearestOne() {
        assertThatThrownBy(() -> Catalog.builtIn().get("3.5.6", new Location("stoker.toml", 3)))
                .hasMessageContainingAll("no runtime `3.5.6`", "stoker.toml:3", "did you mean `3.5.5`?");
        assertThatThrownBy(() -> Catalog.builtIn().get("4.1", null)).hasMessageContaining("did you mean `4.1.4`?");
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("runtimes")
    void theGeneratorGivesTheBuiltInList(SparkRuntime runtime) throws IOException {
        Generator generator = new Generator(new Repositories(Cache.locate(System.getenv()), Map.of(), false));
        SparkRuntime generated = generator.generate(runtime.spark(), runtime.oldestPython(), runtime.newestPython());
        assertThat(Listing.read(Listing.write(generated))).isEqualTo(generated);
        assertThat(generated.jars()).containsAll(runtime.jars());
        // A fuller repository also serves the modules that the built-in list leaves out.
        assertThat(generated.jars())
                .filteredOn(jar -> !runtime.jars().contains(jar))
                .allMatch(jar -> jar.fileName().startsWith("spark-"));
    }
}
