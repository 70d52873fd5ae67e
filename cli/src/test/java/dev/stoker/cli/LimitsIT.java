package dev.stoker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is past a stated limit is refused in words, by a command with 128 MB of heap. */
class LimitsIT {

    private static final String QUERY = "[pipelines.rows]\nlanguage = \"sql\"\nmain = \"rows.sql\"\n";

    private TestProject project;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        project = new TestProject(folder).file("rows.sql", "SELECT 1").variable("JAVA_TOOL_OPTIONS", "-Xmx128m");
    }

    @Test
    void aManifestThatIsTooLargeOrTooDeep() throws Exception {
        project.manifest("3.5.5", "# " + "x".repeat(5 << 20))
                .stoker("lock")
                .exitsWith(2)
                .says("larger than 4 MiB");
        for (String nested : List.of(
                "a = " + "[".repeat(100_000), "a = " + "{ a = ".repeat(100_000), "a.".repeat(100_000) + "a = 1")) {
            project.manifest("3.5.5", "[conf]\n" + nested)
                    .stoker("lock")
                    .exitsWith(2)
                    .says("stoker.toml:5");
        }
    }

    @Test
    void aLongCycleOfPipelinesAndTooManyOfThem() throws Exception {
        StringBuilder chain = new StringBuilder();
        for (int index = 0; index < 3000; index++) {
            chain.append(QUERY.replace("pipelines.rows", "pipelines.p" + index))
                    .append("after = [\"p" + (index + 1) % 3000 + "\"]\n");
        }
        project.manifest("3.5.5", chain.toString()).stoker("run").exitsWith(2).says("error[pipeline-cycle]");
        project.manifest("3.5.5", chain + chain.toString().replace(".p", ".q"))
                .stoker("run")
                .exitsWith(2)
                .says("more than 5000 pipelines");
    }

    @Test
    void aChainOfLibrariesThatIsTooLong() throws Exception {
        try (SlowRepository repository = new SlowRepository()) {
            String first = "";
            for (int index = 300; index >= 0; index--) {
                first = repository.library(
                        "link" + index, 1, index == 300 ? new String[0] : new String[] {"link" + (index + 1)});
            }
            project.manifest("3.5.5", repository.table() + "[dependencies]\n" + first + QUERY)
                    .variable("STOKER_CACHE_DIR", project.path("cache").toString())
                    .stoker("lock")
                    .exitsWith(3)
                    .says("more than 100 deep");
        }
    }

    @Test
    void aJarWhoseClassExpandsTooFar() throws Exception {
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(project.path("bomb.jar")))) {
            jar.setLevel(Deflater.BEST_SPEED);
            jar.putNextEntry(new ZipEntry("com/google/common/base/Strings.class"));
            for (int megabytes = 0; megabytes < 300; megabytes++) {
                jar.write(new byte[1 << 20]);
            }
        }
        project.manifest("3.5.5", "[dependencies]\nbomb = { jar = \"bomb.jar\" }\n" + QUERY);
        Outcome outcome = project.stoker("check").says("bomb.jar", "64 MiB");
        assertThat(outcome.status()).isIn(1, 2);
    }

    @Test
    void anEventLogWithAnEndlessLine() throws Exception {
        try (OutputStream log = Files.newOutputStream(project.path("log"))) {
            log.write(
                    "{\"Event\":\"SparkListenerLogStart\",\"Spark Version\":\"3.5.5\"}\n{\"Event\":\"SparkListenerJobStart\",\"a\":\""
                            .getBytes(UTF_8));
            byte[] filler = "x".repeat(1 << 20).getBytes(UTF_8);
            for (int megabytes = 0; megabytes < 300; megabytes++) {
                log.write(filler);
            }
        }
        Outcome outcome = project.stoker("explain", "--event-log", "log");
        assertThat(outcome.status()).as(outcome.err()).isIn(0, 2);
        assertThat(outcome.out() + outcome.err()).contains("an event is longer than");
    }

    @Test
    void anImportOfFilesThatAreTooLargeOrIncludeTooDeep() throws Exception {
        try (RandomAccessFile data = new RandomAccessFile(
                project.file("large/requirements.txt", "")
                        .path("large/requirements.txt")
                        .toFile(),
                "rw")) {
            data.setLength(1L << 30);
        }
        project.stoker("import", "large").exitsWith(2).says("larger than 16 MiB", "requirements.txt");

        for (int level = 0; level < 100; level++) {
            project.file("deep/" + (level == 0 ? "requirements" : level) + ".txt", "-r " + (level + 1) + ".txt");
        }
        project.stoker("import", "deep").exitsWith(2).says("more than 50 deep");

        project.file("nested/pbt_project.yml", "a: " + "[".repeat(1_000_000))
                .stoker("import", "nested")
                .exitsWith(2)
                .says("more than 200 deep");
    }

    @Test
    void anImportOfFilesThatAreJustWithinTheLimit() throws Exception {
        String remarks = "# a remark\r\n".repeat((15 << 20) / 12);
        project.file("requirements.txt", remarks + "six==1.16.0\r\n");
        assertThat(project.stoker("import", ".", "--dry-run").succeeds().out()).contains("six==1.16.0");
    }

    @Test
    void anImportOfTooManyModules() throws Exception {
        StringBuilder modules = new StringBuilder();
        for (int index = 0; index < 2001; index++) {
            modules.append("<module>m" + index + "</module>");
            project.file("m" + index + "/pom.xml", "<project><artifactId>m" + index + "</artifactId></project>");
        }
        project.file("pom.xml", "<project><modules>" + modules + "</modules></project>")
                .stoker("import", ".")
                .exitsWith(2)
                .says("2000 modules at most");
    }
}
