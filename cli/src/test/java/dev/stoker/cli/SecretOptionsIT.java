package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.protocol.SqlJob;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A secret in the {@code options} of an input reaches its database and no file. */
@Tag("full")
class SecretOptionsIT {
    @Test
    void runAndBuiltJarPassSecretToJdbcWithoutStoringIt(@TempDir Path directory) throws Exception {
        try (TestProject project = new TestProject(directory).variable("DB_PASSWORD", ClusterProject.SECRET)) {
            project.file("job.sql", "SELECT count(*) AS user_count FROM users").manifest("3.5.5", """
                    [dependencies]
                    h2 = { maven = "com.h2database:h2:2.3.232" }
                    [clusters.near]
                    master = "spark://127.0.0.1:1"
                    [pipelines.job]
                    language = "sql"
                    main = "job.sql"
                    secrets = ["DB_PASSWORD"]
                    [pipelines.job.inputs.users]
                    table = "information_schema.users"
                    format = "jdbc"
                    options = { url = "jdbc:h2:./shop", driver = "org.h2.Driver", user = "app", password = "{secrets.DB_PASSWORD}" }
                    """);

            // The first connection creates the database with its password.
            assertThat(SqlScenario.rows(project.stoker("run"))).containsExactly("user_count", "1");
            String line = project.stoker("build").succeeds().out();
            assertThat(SqlScenario.rows(Apache.submit(project, "local[1]", line)))
                    .containsExactly("user_count", "1");
            String[] clusterLine = project.stoker("run", "--cluster", "near", "--dry-run")
                    .succeeds()
                    .out()
                    .strip()
                    .split(" ");

            assertThat(ClusterProject.leaks(directory)).isEmpty();
            for (Path jar : List.of(project.path("dist/job-0.1.0.jar"), Path.of(clusterLine[clusterLine.length - 1]))) {
                try (ZipFile zip = new ZipFile(jar.toFile())) {
                    assertThat(zip.getInputStream(zip.getEntry(SqlJob.RESOURCE)))
                            .asString(StandardCharsets.ISO_8859_1)
                            .contains("{secrets.DB_PASSWORD}")
                            .doesNotContain(ClusterProject.SECRET);
                }
            }
            project.variable("DB_PASSWORD", "another-password").stoker("run").says("Wrong user name or password");
        }
    }
}
