package dev.stoker.runtime;

import dev.stoker.maven.Jar;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Properties;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What Spark's build writes into its jars. {@code version} may have a vendor's suffix. */
record BuildInfo(String version, LocalDate date) {
    private static final String FILE = "spark-version-info.properties";

    static BuildInfo of(SparkRuntime runtime, Cache cache) throws IOException {
        return in(runtime.jars().stream().map((Jar jar) -> jar.in(cache)).toList());
    }

    static BuildInfo in(List<Path> jars) throws IOException {
        for (Path jar : jars) {
            String name = jar.getFileName().toString();
            if (!name.startsWith("spark-core_") && !name.startsWith("spark-common-utils")) {
                continue;
            }
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                ZipEntry entry = zip.getEntry(FILE);
                if (entry != null) {
                    Properties facts = new Properties();
                    facts.load(zip.getInputStream(entry));
                    String date = facts.getProperty("date", "");
                    // A reproducible build may leave the date out.
                    return new BuildInfo(
                            facts.getProperty("version", "").strip(),
                            date.matches("\\d{4}-\\d\\d-\\d\\d.*")
                                    ? LocalDate.parse(date.substring(0, 10))
                                    : entry.getTimeLocal().toLocalDate());
                }
            }
        }
        throw Diagnostic.of(RuntimeError.NOT_A_SPARK_HOME, "none of the jars has " + FILE + ", so they are not Spark")
                .hint("name the folder that holds bin/spark-submit and jars/")
                .exception();
    }
}
