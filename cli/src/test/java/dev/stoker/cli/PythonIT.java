package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Running Python pipelines. */
class PythonIT {
    private static final String SCRIPT = "pipelines/job/job.py";
    private static final String SESSION =
            "from pyspark.sql import SparkSession, functions\nspark = SparkSession.builder.getOrCreate()\n";

    private static TestProject project;

    @BeforeAll
    static void create(@TempDir Path folder) throws IOException {
        project = new TestProject(folder.resolve("with space"));
    }

    @AfterAll
    static void stop() throws IOException {
        project.close();
    }

    private static TestProject job(String keys, String script) throws IOException {
        return project.manifest("3.5.5", "[pipelines.job]\nlanguage = 'python'\nmain = 'job.py'\n" + keys)
                .file(SCRIPT, script);
    }

    private static Map<String, Object> lastRun() throws Exception {
        return project.stoker("runs", "--json").jsonList().get(0);
    }

    /** A process that nobody has reaped yet has no command. */
    private static void awaitEnd(String pid) throws Exception {
        TestProject.await(
                "the end of process " + pid,
                () -> ProcessHandle.of(Long.parseLong(pid))
                        .flatMap(process -> process.info().command())
                        .isEmpty());
    }

    @Test
    void aNewProjectRunsAndIsRecorded() throws Exception {
        Files.deleteIfExists(project.path("stoker.toml"));
        project.stoker("init", "--language", "python", "--runtime", "3.5.5").succeeds();
        assertThat(project.stoker("run").succeeds().out()).contains("|    tea| 1350|");
        Map<String, Object> environment = project.stoker("env", "--json").jsonObject();
        assertThat(environment.get("pythonVersion")).asString().startsWith("3.");
        assertThat(environment.get("libraries")).isEqualTo(List.of("py4j==0.10.9.7", "pyspark==3.5.5"));
        project.stoker("build").succeeds().says("dist/totals-", "-py3-none-any.whl");
    }

    @Test
    void theScriptAndItsWorkersShareOnePythonWithTheSourcesAndFiles() throws Exception {
        job(
                        "sources = ['lib']\nfiles = ['rate.txt']\nargs = ['two words', 'é']\nenv = { COLOUR = 'red' }",
                        SESSION + """
                        import os, sys
                        from pyspark import SparkFiles
                        from shop import tax
                        def work(n):
                            rate = int(open(SparkFiles.get("rate.txt")).read())
                            return tax.add(n, rate), os.environ["COLOUR"], sys.executable, os.getpid(), os.getppid()
                        total, colour, python, *pids = spark.sparkContext.parallelize([100], 1).map(work).first()
                        print(sys.argv[1:], __name__, total, colour, python == sys.executable)
                        open("pids", "w").write("%d %d" % tuple(pids))
                        """)
                .file("rate.txt", "7")
                .file("lib/shop/tax.py", "def add(n, rate): return n + rate");
        project.stoker("run").succeeds().prints("['two words', 'é'] __main__ 107 red True");
        for (String pid : project.read("pids").split(" ", -1)) {
            awaitEnd(pid);
        }
        project.file("lib/shop/tax.py", "def add(n, rate): return n - rate");
        project.stoker("run").succeeds().prints("['two words', 'é'] __main__ 93 red True");
        assertThat(lastRun()).containsEntry("warm", true);
        assertThat(project.path("lib/shop/__pycache__")).doesNotExist();
    }

    @Test
    void aWarmRunSeesNothingOfTheOneBefore() throws Exception {
        job("", """
                from pyspark.sql import SparkSession
                spark = SparkSession.builder.config("spark.sql.shuffle.partitions", 3).getOrCreate()
                spark.range(1).createTempView("old")
                spark.udf.register("twice", lambda n: 2 * n)
                """).stoker("run").succeeds();
        job("", SESSION + """
                        print(spark.conf.get("spark.sql.shuffle.partitions"), spark.catalog.tableExists("old"))
                        print(spark.catalog.functionExists("twice"))
                        """).stoker("run").succeeds().prints("200 False", "False");
        assertThat(lastRun()).containsEntry("warm", true);
        job("", "print('direct' or spark._jvm)")
                .stoker("run")
                .succeeds()
                .says("a new JVM, since job.py calls the JVM directly");
    }

    @Test
    void aFailureShowsItsCauseAtTheUsersLine() throws Exception {
        project.file("pipelines/job/parse.py", "def number(text):\n    return int(text)\n");
        job("", "import parse\nparse.number('six')")
                .stoker("run")
                .exitsWith(1)
                .says("error[pipeline-failed]: ValueError: invalid literal", "--> pipelines/job/parse.py:2");
        assertThat(project.stoker("logs").out()).contains("Traceback", "job.py\", line 2");
        job("", SESSION + "import parse\nspark.range(1).select(functions.udf(parse.number)(functions.lit('x'))).show()")
                .stoker("run")
                .exitsWith(1)
                .says("error[pipeline-failed]: ValueError: invalid literal", "--> pipelines/job/parse.py:2");
        job("", SESSION + "spark.sparkContext.parallelize([0]).map(lambda n: 1 / n).collect()")
                .stoker("run")
                .exitsWith(1)
                .says("error[pipeline-failed]: ZeroDivisionError", "--> " + SCRIPT + ":3");
        job("", SESSION + "spark.range(1).select('absent')")
                .stoker("run")
                .exitsWith(1)
                .says("error[pipeline-failed]: AnalysisException: [UNRESOLVED_COLUMN", "--> " + SCRIPT + ":3");
        job("", SESSION + "spark.read.format('nothing').load()")
                .stoker("run")
                .exitsWith(1)
                .says("error[pipeline-failed]: ClassNotFoundException: nothing.DefaultSource", "--> " + SCRIPT + ":3");
        job("", "import sys\nsys.exit(7)").stoker("run").exitsWith(1).says("status 7", "--> " + SCRIPT + ":2");
        assertThat(lastRun()).containsEntry("exitCode", 7).containsEntry("warm", true);
    }

    @Test
    void aSyntaxErrorInAnImportedModuleIsFoundBeforeTheRun() throws Exception {
        job("sources = ['lib']", "\uFEFFprint('started')\r\nfrom shop import (\r\n  prices,\r\n)\r\n")
                .file("lib/shop/prices.py", "from .rates import low")
                .file("lib/shop/rates.py", "low = 1\ndef high(:\n");
        for (String command : List.of("check", "run")) {
            project.stoker(command)
                    .exitsWith(1)
                    .prints()
                    .says("error[python-syntax]: SyntaxError", "--> lib/shop/rates.py:2", "def high(:");
        }
    }

    @Test
    void aSecretIsMaskedAndStandardInputArrives() throws Exception {
        job(
                        "secrets = ['TOKEN']",
                        "import os, sys\nprint(sys.stdin.read().upper())\nraise KeyError(os.environ['TOKEN'])")
                .variable("TOKEN", "open-sesame");
        TestProject.Started run = project.start("run");
        run.process().getOutputStream().write("typed".getBytes(StandardCharsets.UTF_8));
        run.finish().exitsWith(1).prints("TYPED").says("KeyError: '***'");
        assertThat(project.stoker("logs").out()).contains("Traceback").doesNotContain("open-sesame");
    }

    @Test
    void ctrlCUnwindsTheScriptAndEndsItsWorkers() throws Exception {
        TestProject.Started run = job("", SESSION + """
                        import os, time
                        def wait(n):
                            with open("worker.part", "w") as file:
                                file.write(str(os.getpid()))
                            os.rename("worker.part", "worker")
                            time.sleep(600)
                        try:
                            spark.sparkContext.parallelize([1], 1).foreach(wait)
                        finally:
                            print("unwound")
                        """).start("run");
        TestProject.await("a worker", () -> Files.exists(project.path("worker")));
        // A process that was started in the background ignores SIGINT. The JVM treats SIGTERM alike.
        run.process().toHandle().destroy();
        assertThat(run.finish().prints("unwound").says("Aborted").err()).doesNotContain("Traceback");
        assertThat(lastRun()).containsEntry("status", "aborted");
        awaitEnd(project.read("worker"));
    }

    @Test
    void theScriptDiesWithItsDriver() throws Exception {
        TestProject.Started run = job(
                        "", "import os, time\nprint(os.getpid(), os.getppid(), 'waiting')\ntime.sleep(600)")
                .start("run", "--cold")
                .awaitOutput("waiting");
        String[] pids = Files.readString(run.out()).split(" ", -1);
        ProcessHandle.of(Long.parseLong(pids[1])).orElseThrow().destroyForcibly();
        run.finish().says("error[driver-died]");
        awaitEnd(pids[0]);
    }

    @Test
    void theExampleRunsFromItsLock(@TempDir Path folder) throws Exception {
        try (TestProject example = TestProject.example("sessions", folder)) {
            assertThat(example.stoker("run", "--locked").succeeds().out())
                    .contains("|creme-brulee|3       |6     |", "|green-tea   |1       |1     |");
        }
    }
}
