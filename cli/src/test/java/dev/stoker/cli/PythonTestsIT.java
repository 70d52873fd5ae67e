package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code stoker test} with pytest. */
class PythonTestsIT {
    private static final String FILE = "pipelines/job/tests/test_job.py";

    @TempDir
    Path folder;

    @Test
    void pytestIsSuppliedAndOnlyPassingTestsGiveZero() throws Exception {
        try (TestProject project = new TestProject(folder).manifest("3.5.5", """
                sources = ["src"]
                [pipelines.job]
                language = "python"
                main = "ab_test.py"
                conf = { "spark.shop.tax" = "7" }
                """)) {
            project.file("pipelines/job/ab_test.py", "raise RuntimeError('the script is no test')\n");
            project.file("src/rates.py", "NET = 100\n");
            project.file("src/rates_test.py", "import rates\ndef test_net():\n    assert rates.NET == 100\n");
            project.file(FILE, """
                    from pyspark.sql import SparkSession
                    import rates
                    def gross(tax):
                        return rates.NET + tax
                    def test_in_a_worker():
                        spark = SparkSession.builder.getOrCreate()
                        tax = int(spark.conf.get("spark.shop.tax"))
                        assert spark.sparkContext.parallelize([tax], 1).map(gross).collect() == [107]
                    def test_wrong():
                        assert gross(1) == 1
                    """);
            Outcome failed =
                    project.stoker("test").exitsWith(1).says("test_wrong: assert 101 == 1", "2 passed, 1 failed");
            assertThat(failed.err()).doesNotContain("Retired");
            assertThat(project.read("stoker.lock")).doesNotContain("pytest");

            project.stoker("test", "--offline", "--locked", "--", "src/rates_test.py", "--junitxml=kept/all.xml")
                    .succeeds()
                    .says("job: 1 passed");
            assertThat(project.read("kept/all.xml")).contains("test_net");
            project.stoker("test", "--", "--ignore=" + FILE).succeeds().says("job: 1 passed");
            project.stoker("test", "--", "-k", "nothing").exitsWith(1).says("error[no-tests-ran]");

            project.file(FILE, "import os\ndef test_leaves():\n    os._exit(0)\n");
            project.stoker("test").exitsWith(1).says("error[tests-unfinished]");
            project.file(FILE, "def test_broken(:\n");
            assertThat(project.stoker("test").exitsWith(1).out()).contains("test_job.py\", line 1", "SyntaxError");
            assertThat(project.path(".pytest_cache")).doesNotExist();
            assertThat(project.path("src/__pycache__")).doesNotExist();

            project.file(FILE, """
                    import os, time
                    def test_waits():
                        print(f"\\n{os.getpid()} waits")
                        time.sleep(600)
                    """);
            JvmTestsIT.interrupt(project.start("test", "--", "-s"));
        }
    }

    @Test
    void thePythonExamplePasses() throws Exception {
        try (TestProject project = TestProject.example("sessions", folder)) {
            project.stoker("test", "--locked").succeeds().says("sessions: 2 passed", "report has no tests");
        }
    }
}
