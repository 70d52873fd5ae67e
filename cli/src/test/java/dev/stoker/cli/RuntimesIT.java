package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import dev.stoker.history.Verdicts;
import dev.stoker.store.Aside;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RuntimesIT {
    private static final String PIPELINE = "[pipelines.job] # nightly\nlanguage = \"sql\"\nmain = \"job.sql\"\n";

    @TempDir
    Path folder;

    private TestProject project;

    @BeforeEach
    void create() throws Exception {
        project = new TestProject(folder.resolve("project"))
                .manifest("3.5.5", PIPELINE)
                .file("job.sql", "SELECT 6 * 7 AS answer")
                .variable("STOKER_DATA_DIR", folder.resolve("data").toString())
                .variable("STOKER_NOW", "2027-01-01T12:00");
    }

    @AfterEach
    void stop() throws Exception {
        project.close();
    }

    @Test
    void aPinHoldsThenWarnsThenExpires() throws Exception {
        project.stoker("pin", "job", "--until", "2027-04-02", "--reason", "audit")
                .exitsWith(2)
                .says("2027-04-01");
        project.stoker("pin", "job", "--until", "2026-12-31", "--reason", "audit")
                .exitsWith(2)
                .says("in the past");
        project.stoker("pin", "job", "--until", "2027-04-01", "--reason", "audit")
                .succeeds();
        assertThat(project.read("stoker.toml"))
                .contains(PIPELINE + "runtime = \"3.5.5\"\npin = { until = 2027-04-01, reason = \"audit\" }");
        assertThat(checkOn("2027-01-01").err()).doesNotContain("Outdated", "warning");
        assertThat(checkOn("2027-04-01").says("ends after 2027-04-01").err()).doesNotContain("Outdated");
        checkOn("2027-04-02").says("holds nothing", "Outdated");
        project.stoker("unpin", "job").succeeds();
        assertThat(project.read("stoker.toml")).doesNotContain("audit");
    }

    @Test
    void aTypedPinHasTheSameLimitAndCanBeLifted() throws Exception {
        project.manifest("3.5.5", "pin = { until = 2030-01-01, reason = \"for ever\" }\n" + PIPELINE);
        project.stoker("check").exitsWith(2).says("at most 90 days", "stoker.toml:4");
        project.stoker("unpin").succeeds();
        assertThat(project.read("stoker.toml")).doesNotContain("for ever");
        project.manifest("3.5.5", "pin = { until = \"1/3/2027\", reason = \"audit\" }\n" + PIPELINE);
        project.stoker("check").exitsWith(2).says("not a year, month and day");
    }

    @Test
    void aReleaseIsAnnouncedOnceAndPromptedForAfterThirtyDays() throws Exception {
        checkOn("2026-10-28").says("Released runtime 4.3.0", "`job` on 3.5.5", "Scala 2.12.18 -> 2.13.18");
        assertThat(checkOn("2026-11-19").err()).doesNotContain("Released", "Outdated");
        checkOn("2026-11-26")
                .says("`job` is behind 4.3.0", "stoker upgrade job")
                .prints();
        Verdicts.add(
                project.path(""),
                "job",
                new Verdicts.Stored(
                        "", "3.5.5", "4.3.0", "differs", "column `total` differs", Instant.EPOCH, Map.of(), Map.of()));
        checkOn("2026-11-26").says("it stayed: column `total` differs");
    }

    @Test
    void theEnvironmentIsWhatTheDriverHadWithItsOrigins() throws Exception {
        project.manifest("3.5.5", """
                        pin = { until = 2027-03-01, reason = "audit" }
                        [conf]
                        "spark.shop.project" = "a"
                        "spark.sql.shuffle.partitions" = "2"
                        [profiles.test]
                        conf = { "spark.shop.profile" = "b" }
                        """ + PIPELINE + "conf = { \"spark.shop.pipeline\" = \"c\" }\n")
                .file("job.sql", "SET spark.sql.shuffle.partitions=3; SET spark.shop.accesskey=hidden; SELECT 1");
        project.stoker("run", "--profile", "test", "--conf", "spark.shop.flag=d")
                .succeeds();
        Map<String, Object> environment = project.stoker("env", "--json").jsonObject();
        assertThat(environment)
                .containsEntry("observed", true)
                .containsEntry("selectedBy", "pin")
                .containsEntry("scalaVersion", "2.12.18");
        assertThat(environment.get("conf"))
                .asInstanceOf(MAP)
                .containsEntry("spark.sql.shuffle.partitions", "3")
                .containsEntry("spark.shop.accesskey", "***");
        assertThat(environment.get("confOrigins"))
                .asInstanceOf(MAP)
                .containsEntry("spark.master", "stoker")
                .containsEntry("spark.shop.project", "project")
                .containsEntry("spark.shop.profile", "profile")
                .containsEntry("spark.shop.pipeline", "pipeline")
                .containsEntry("spark.shop.flag", "command-line")
                .containsEntry("spark.sql.shuffle.partitions", "program");
        project.stoker("run", "--conf", "spark.eventLog.compress=true").succeeds();
        assertThat(project.stoker("env", "--json").jsonObject()).containsEntry("observed", true);
        Aside.delete(project.path(".stoker/runs"));
        assertThat(project.stoker("env", "--json").jsonObject()).containsEntry("observed", false);
    }

    @Tag("full")
    @Test
    void aVendorsRuntimeOutlivesItsHomeAndTheCache() throws Exception {
        Path apache = Path.of(project.stoker("runtime", "home", "3.5.5").out().strip());
        Path vendor = Files.createDirectories(folder.resolve("vendor/jars"));
        try (Stream<Path> jars = Files.list(apache.resolve("jars"))) {
            for (Path jar : jars.toList()) {
                Files.createSymbolicLink(vendor.resolve(jar.getFileName()), jar);
            }
        }
        project.manifest("acme-3.5", PIPELINE)
                .variable("STOKER_CACHE_DIR", folder.resolve("cache").toString());
        project.stoker("check").exitsWith(2).says("runtime add --from SPARK_HOME --name acme-3.5");
        project.stoker("runtime", "add", "--from", ".").exitsWith(2).says("no folder `jars`");
        project.stoker("runtime", "add", "--from", "../vendor", "--name", "acme-3.5")
                .succeeds();
        Aside.delete(vendor);
        Aside.delete(folder.resolve("cache"));
        assertThat(project.stoker("run", "--offline").succeeds().out()).contains("42");
        assertThat(project.stoker("env", "--json").jsonObject())
                .containsEntry("sparkModuleVersion", "acme-3.5")
                .containsEntry("sparkVersion", "3.5.5");
        project.stoker("runtime", "remove", "acme-3.5").succeeds();
        project.stoker("check").exitsWith(2);
    }

    @Tag("full")
    @Test
    void aReleaseThatIsNotBuiltInIsAddedAndRuns() throws Exception {
        project.manifest("3.5.1", PIPELINE);
        project.stoker("runtime", "add", "3.5.3").succeeds().says("Added runtime 3.5.3", "`job` on 3.5.1");
        Outcome run = project.stoker("run", "--runtime", "3.5.3").succeeds();
        assertThat(run.err()).doesNotContain("Released");
        assertThat(project.stoker("env", "--json").jsonObject())
                .containsEntry("sparkVersion", "3.5.3")
                .containsEntry("selectedBy", "flag");
    }

    private Outcome checkOn(String day) throws Exception {
        return project.variable("STOKER_NOW", day + "T12:00").stoker("check").succeeds();
    }
}
