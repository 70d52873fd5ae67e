package dev.stoker.cli;

import dev.stoker.protocol.Lease;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.Jdk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Apache's own distribution of Spark 3.5.5, from PyPI, with nothing of Stoker's. It is fetched once into target/. */
final class Apache {
    private static final Path FOLDER = TestProject.CHECKOUT.resolve("target/apache-3.5.5");
    private static final Path HOME = FOLDER.resolve("pyspark");

    /** The Python of Spark 3.5, which the machine's default is too new to be. */
    static final String PYTHON = "python3.11";

    private Apache() {}

    /** The JDK that Spark 3.5 runs on, which is not that of the tests. */
    static Path jdk() {
        return Jdk.forRuntime(Catalog.builtIn().get("3.5.5", null), System.getenv())
                .home();
    }

    /** Its {@code SPARK_HOME}. */
    static synchronized Path home() throws IOException, InterruptedException {
        // The tests run in two JVMs.
        Lease turn = Lease.acquire(FOLDER.resolveSibling("apache.lease"), () -> {});
        try (turn) {
            if (!Files.exists(HOME.resolve("bin/spark-submit"))) {
                new TestProject(FOLDER)
                        .startProgram(List.of(PYTHON, "-m", "pip", "install", "--target=" + FOLDER, "pyspark==3.5.5"))
                        .finish()
                        .succeeds();
            }
        }
        return HOME;
    }

    /** Runs a line that {@code build} has printed, in the root of {@code project}. */
    static Outcome submit(TestProject project, String master, String line) throws Exception {
        String options = "--master '" + master + "' --conf spark.ui.enabled=false ";
        return project.startProgram(List.of(
                        "env",
                        "SPARK_HOME=" + home(),
                        "JAVA_HOME=" + jdk(),
                        "PYSPARK_PYTHON=" + PYTHON,
                        "SPARK_SCALA_VERSION=2.12",
                        "SPARK_LOCAL_IP=127.0.0.1",
                        "SPARK_LOCAL_HOSTNAME=localhost",
                        "PATH=" + HOME.resolve("bin") + File.pathSeparator + System.getenv("PATH"),
                        "sh",
                        "-c",
                        line.strip().replaceFirst("spark-submit ", "spark-submit " + options)))
                .finish();
    }
}
