package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.store.Aside;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobsIT {
    /** Leaves a mark, then waits for another's mark or fails, as its arguments say. */
    private static final String STEP = """
            import java.nio.file.*;

            public class Step {
                public static void main(String[] args) throws Exception {
                    Files.writeString(Files.createDirectories(Path.of("marks")).resolve(args[0]), args[2]);
                    if (args[1].equals("fail")) {
                        throw new IllegalStateException(args[0] + " is broken");
                    }
                    while (!Files.exists(Path.of("marks", args[1]))) {
                        Thread.sleep(20);
                    }
                }
            }
            """;

    private static TestProject project;

    private final List<TestProject.Started> servers = new ArrayList<>();

    @BeforeAll
    static void create(@TempDir Path folder) throws Exception {
        project = new TestProject(folder).file("src/Step.java", STEP);
    }

    @AfterAll
    static void stop() throws Exception {
        project.close();
    }

    @BeforeEach
    void forget() throws Exception {
        for (String old : List.of("marks", ".stoker/schedule")) {
            Aside.delete(project.path(old));
        }
    }

    @AfterEach
    void stopServers() {
        servers.forEach(server -> server.process().destroy());
    }

    private TestProject.Started serve(TestProject served, String now) throws Exception {
        TestProject.Started server = served.variable("STOKER_NOW", now).start("serve");
        servers.add(server);
        return server;
    }

    private static List<String> firings() throws Exception {
        Object firings =
                project.stoker("jobs", "--json").succeeds().jsonList().get(0).get("firings");
        return ((List<?>) firings)
                .stream()
                        .map(each -> (Map<?, ?>) each)
                        .map(firing -> firing.get("due") + " " + firing.get("state") + " " + firing.get("error"))
                        .toList();
    }

    private static void manifest(String... tables) throws Exception {
        project.manifest(
                "3.5.5",
                "auto-upgrade = false\nsources = [\"src\"]\n[params]\nword = \"plain\"\n" + String.join("\n", tables));
    }

    private static String step(String name, String awaited, String more) {
        return """
                [pipelines.%s]
                language = "java"
                main = "Step"
                args = ["%s", "%s", "{params.word}"]
                %s
                """.formatted(name, name, awaited, more);
    }

    private static void awaitMark(String name) throws Exception {
        TestProject.await(name, () -> Files.exists(project.path("marks/" + name)));
    }

    private static TestProject.Started saying(TestProject.Started command, String text) throws Exception {
        TestProject.await(text, () -> Files.readString(command.err()).contains(text));
        return command;
    }

    @Test
    void independentPipelinesRunTogetherAndAFailureSkipsOnlyItsDependants() throws Exception {
        manifest(
                step("left", "right", "manual = true"),
                step("right", "left", ""),
                step("bad", "fail", "outputs.rows = { path = \"out/bad\" }"),
                step("child", "child", "inputs.rows = { path = \"out/bad\" }"),
                step("grandchild", "grandchild", "after = [\"child\"]"),
                step("worse", "fail", ""),
                """
                [jobs.all]
                pipelines = ["left", "right", "bad", "child", "grandchild", "worse"]
                params = { word = "job" }
                [jobs.one]
                pipelines = ["grandchild"]
                params = { word = "job" }
                """);

        project.stoker("run", "all")
                .exitsWith(1)
                .says("bad is broken", "worse is broken", "Failed bad", "Failed worse", "Skipped child, grandchild");
        assertThat(project.path("marks").toFile().list()).containsExactlyInAnyOrder("left", "right", "bad", "worse");
        assertThat(project.read("marks/left")).isEqualTo("job");
        assertThat(project.stoker("env", "left", "--json").jsonObject()).containsEntry("job", "all");

        project.stoker("run", "one", "--param", "word=typed").succeeds();
        assertThat(project.read("marks/grandchild")).isEqualTo("typed");
        project.stoker("run", "left", "one").exitsWith(2).says("`one` is a job");
        project.stoker("run", "onne").exitsWith(2).says("`one`");
    }

    @Test
    void writersOfOnePlaceTakeTurnsAndCanBeCancelled() throws Exception {
        manifest(
                step("outer", "never", "outputs.rows = { path = \"out/table\" }"),
                step("inner", "inner", "outputs.rows = { path = \"./out/table/day=1\" }"));
        TestProject.Started outer = project.start("run", "outer");
        awaitMark("outer");

        TestProject.Started cancelled = saying(project.start("run", "inner"), "Waiting for run");
        project.stoker("cancel", "inner").succeeds().says("Aborted inner");
        cancelled.finish().exitsWith(130);
        TestProject.Started patient = saying(project.start("run", "inner"), "Waiting for run");
        assertThat(project.path("marks/inner")).doesNotExist();

        assertThat(project.stoker("cancel", "outer", "--json").succeeds().jsonObject())
                .containsEntry("status", "aborted");
        outer.finish().exitsWith(130);
        patient.finish().succeeds();
        project.stoker("cancel", "outer").exitsWith(2).says("is not running");
    }

    @Test
    @Tag("full")
    void readerWaitsForProgramThatOverwritesItsInput() throws Exception {
        manifest(
                step(
                        "writer",
                        "release",
                        "outputs.rows = { path = \"out/rows\" }\noutputs.events = { path = \"out/events\", mode = \"append\" }"),
                step("reader", "reader", "inputs.rows = { path = \"out/rows\" }"),
                step("follower", "follower", "inputs.events = { path = \"out/events\" }"));
        project.file("out/rows/part-0", "").file("out/events/part-0", "");
        TestProject.Started writer = project.start("run", "writer");
        awaitMark("writer");

        project.stoker("run", "follower").succeeds();
        TestProject.Started reader = saying(project.start("run", "reader"), "overwrites the input `rows`");
        assertThat(project.path("marks/reader")).doesNotExist();

        project.file("marks/release", "");
        writer.finish().succeeds();
        reader.finish().succeeds();
    }

    @Test
    void aSignalStopsEveryPipelineOfAJob() throws Exception {
        manifest(
                step("left", "never", ""),
                step("right", "never", ""),
                step("third", "third", ""),
                "[jobs.all]\npipelines = [\"left\", \"right\", \"third\"]");
        TestProject.Started job = project.start("run", "all");
        awaitMark("left");
        awaitMark("right");

        job.process().destroy();

        job.finish().says("Aborted left", "Aborted right", "Skipped third");
    }

    @Test
    void serveRunsEachTimeOnceAcrossRestartsAndEdits() throws Exception {
        String job = "[jobs.nightly]\npipelines = [\"load\"]\nschedule = \"0 2 * * *\"\ntimezone = \"Europe/Berlin\"\n"
                + "params = { word = \"{run.time}\" }";
        manifest(step("load", "load", ""), job);
        TestProject.Started first = saying(serve(project, "2027-01-01T00:59:59"), "Finished nightly");
        assertThat(project.read("marks/load")).isEqualTo("2027-01-01T02:00:00+01:00");

        TestProject.Started second = saying(serve(project, "2027-01-03T12:00"), "another `stoker serve`");
        manifest("[jobs");
        saying(first, "until the manifest is mended");
        first.process().destroyForcibly().waitFor();
        saying(second, "until the manifest is mended");
        manifest(step("load", "fail", ""), job);
        saying(second, "load is broken").process().destroy();
        Outcome ended = second.finish().says("missed 2027-01-02T01:00:00Z");
        assertThat(ended.out()).startsWith("http://127.0.0.1:").hasLineCount(1);

        manifest(step("load", "never", ""), job);
        Files.delete(project.path("marks/load"));
        TestProject.Started third = serve(project, "2027-01-04T01:00");
        awaitMark("load");
        third.process().destroy();
        third.finish();

        assertThat(firings())
                .zipSatisfy(
                        List.of(
                                "2027-01-04T01:00:00Z interrupted it was stopped",
                                "2027-01-03T01:00:00Z failed .*load is broken",
                                "2027-01-02T01:00:00Z missed null",
                                "2027-01-01T01:00:00Z succeeded null"),
                        (firing, pattern) -> assertThat(firing).matches(pattern));
        assertThat(project.stoker("runs", "--json").jsonList().get(0)).containsEntry("status", "aborted");
        assertThat(project.stoker("jobs").says("no scheduler").out()).contains("2027-01-05T02:00+01:00");
    }

    @Test
    void checkRefusesAWrongSchedule() throws Exception {
        manifest("[jobs.nightly]\nschedule = \"0 25 * * *\"\npipelines = [\"load\"]", step("load", "load", ""));

        project.stoker("check").exitsWith(2).says("error[invalid-schedule]", "stoker.toml:9");
    }

    @Test
    @Tag("full")
    void serveUpgradesAPipelineAfterItsScheduledRun(@TempDir Path folder) throws Exception {
        try (TestProject served = new TestProject(folder.resolve("project"))) {
            served.variable("STOKER_DATA_DIR", folder.resolve("data").toString())
                    .manifest("3.5.5", UpgradeIT.SQL + """
                            [jobs.nightly]
                            pipelines = ["job"]
                            schedule = "@daily"
                            params = { day = "{run.time:yyyy-MM-dd}" }
                            """)
                    .file("pipelines/job/job.sql", "SELECT :day AS day");
            TestProject.Started server = serve(served, "2027-01-01T23:59:59");
            for (String step : List.of("Finished nightly", "Finished the search", "Finished the upgrade")) {
                saying(server, step);
            }
            server.process().destroy();

            server.finish().says("Verdict job: upgrade");
            assertThat(served.read("stoker.toml")).contains("behave-like = \"3.5.5\"");
            served.stoker("run", "nightly", "--locked").succeeds().says("on Spark 4.");
        }
    }
}
