package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PyPI requirements, from an index on loopback. */
class PythonPackagesIT {
    private static final String JOB = "[pipelines.job]\nlanguage = 'python'\nmain = 'job.py'\n";

    private PackageIndex index;
    private TestProject project;

    @BeforeEach
    void create(@TempDir Path folder) throws Exception {
        index = new PackageIndex().wheel("py4j", "0.10.9.7");
        project = new TestProject(folder).manifest("3.5.5", JOB).file("job.py", "");
        // This fetches uv and locks the real PySpark, from the user's own index.
        project.stoker("lock").succeeds();
    }

    @AfterEach
    void stop() throws IOException {
        project.close();
        index.close();
    }

    private void useOnlyTheIndex() {
        project.variable("UV_DEFAULT_INDEX", index.address());
    }

    @Test
    void aRequirementIsAddedFromItsRepositoryUpdatedAndRemoved() throws Exception {
        index.wheel("greeting-card", "1.0").wheel("greeting-card", "1.1");
        String empty = project.read("stoker.lock");
        project.file("job.py", "import greeting_card\nprint(greeting_card.VERSION)");
        project.stoker("add", "Greeting_Card==1.0", "--repository", index.address())
                .succeeds();
        assertThat(project.read("stoker.lock"))
                .contains("\"greeting-card==1.0\"")
                .doesNotContain("://");
        project.stoker("run").succeeds().prints("1.0");
        assertThat(project.stoker("deps", "--json").jsonList().get(0))
                .containsEntry("type", "pypi")
                .containsEntry("version", "1.0")
                .containsEntry("update", "1.1");
        assertThat(project.stoker("tree").out()).contains("greeting-card==1.0");

        project.stoker("update", "greeting-card").succeeds().says("greeting-card 1.0 -> 1.1");
        assertThat(project.read("stoker.toml")).contains("pypi = \"Greeting_Card==1.1\"");
        project.stoker("run").succeeds().prints("1.1");

        project.stoker("remove", "greeting-card").succeeds();
        assertThat(project.read("stoker.lock")).isEqualTo(empty);
    }

    @Test
    void aFullCacheNeedsNoUvAndEqualLocksShareAnEnvironment() throws Exception {
        project.manifest("3.5.5", JOB + JOB.replace("pipelines.job", "pipelines.twin"))
                .file("job.py", "import sys\nprint(sys.prefix)")
                .file("tools/uv", "#!/bin/sh\nexit 9\n")
                .stoker("sync")
                .succeeds();
        assertThat(project.path("tools/uv").toFile().setExecutable(true)).isTrue();
        project.variable("PATH", project.path("tools") + ":" + System.getenv("PATH"));
        List<String> prefixes = project.stoker("run").succeeds().out().lines().toList();
        assertThat(prefixes).hasSize(2).containsOnly(prefixes.get(0));
        project.stoker("add", "anything").exitsWith(3);
    }

    @Test
    void lockedVersionsStayUntilTheyAreUpdated() throws Exception {
        useOnlyTheIndex();
        index.wheel("alpha", "1.0", "Requires-Dist: inner").wheel("inner", "1.0");
        project.stoker("add", "alpha<2").succeeds();
        index.wheel("alpha", "1.5", "Requires-Dist: inner")
                .wheel("alpha", "2.0")
                .wheel("inner", "1.1");
        index.wheel("beta", "1.0");
        project.stoker("add", "beta", "--dev").succeeds();
        project.stoker("add", "beta", "--pipeline", "job").succeeds();
        assertThat(project.read("stoker.lock")).contains("tests of job").doesNotContain("alpha==1.5", "inner==1.1");
        project.stoker("update").succeeds().says("alpha 1.0 -> 1.5", "inner 1.0 -> 1.1");

        project.file("stoker.toml", project.read("stoker.toml").replace("alpha<2", "alpha>=2"));
        project.stoker("check", "--locked").says("error[lock-stale]", "alpha>=2");
    }

    @Test
    void whatCannotBeResolvedChangesNothingUnlessItIsForced() throws Exception {
        useOnlyTheIndex();
        index.wheel("modern", "1.0", "Requires-Dist: pyspark>=4");
        String before = project.read("stoker.toml") + project.read("stoker.lock");
        project.stoker("add", "modern").exitsWith(2).says("error[unsatisfiable]", "pyspark>=4", "nothing was changed");
        project.stoker("add", "absent==1.0").exitsWith(2).says("no version of absent==1.0");
        assertThat(project.read("stoker.toml") + project.read("stoker.lock")).isEqualTo(before);

        project.stoker("add", "absent==1.0", "--force").succeeds().says("unvalidated");
        project.stoker("check").exitsWith(1).says("error[unvalidated]");
        index.wheel("absent", "1.0");
        project.stoker("lock").succeeds();
        assertThat(project.read("stoker.lock")).contains("\"absent==1.0\": {");
    }

    @Test
    void versionsThatSparkCannotUseAreAvoidedOrReported() throws Exception {
        useOnlyTheIndex();
        index.wheel("pandas", "0.25.3").wheel("pandas", "2.2.3").wheel("pandas", "3.0.0");
        project.stoker("add", "pandas==0.25.3").exitsWith(1).says("Spark 3.5.5 cannot use pandas 0.25.3");
        project.stoker("add", "pandas").succeeds();
        assertThat(project.read("stoker.lock")).contains("pandas==2.2.3");
        project.manifest("3.5.5", JOB + "dependencies.pandas = { pypi = 'pandas>=3' }");
        project.stoker("run").exitsWith(1).says("error[package-version]", "stoker.toml:7", "pandas>=1.0.5,<3");
    }

    @Test
    @Tag("full")
    void theOldestPythonIsTheFirstThatThePackagesAllow() throws Exception {
        useOnlyTheIndex();
        index.wheel("recent", "1.0", "Requires-Python: >=3.10").wheel("future", "1.0", "Requires-Python: >=3.12");
        project.stoker("add", "recent").succeeds();
        assertThat(project.read("stoker.lock")).contains("\"oldest-python\": \"3.10\"");
        project.stoker("add", "future").exitsWith(2).says("Python >=3.12", "Python is 3.8 to 3.11");
        project.variable("STOKER_PYTHON", "3.99")
                .stoker("check")
                .exitsWith(1)
                .says("error[no-python]", "Python 3.10 to 3.11");
    }

    @Test
    void aFileWithAnotherHashIsNotInstalled() throws Exception {
        index.wheel("swapped", "1.0");
        project.stoker("add", "swapped", "--repository", index.address()).succeeds();
        index.wheel("swapped", "1.0", "Summary: not what was locked");
        project.stoker("run").exitsWith(3).says("Hash mismatch");
    }

    @Test
    void pipsIndexIsUsedAndTheNearestPysparkIsTaken() throws Exception {
        index.wheel("pyspark", "3.5.1").wheel("pyspark", "3.5.4").wheel("pyspark", "3.5.8");
        Files.delete(project.path("stoker.lock"));
        project.file("pip.conf", "[global]\nindex-url = " + index.address())
                .variable("PIP_CONFIG_FILE", project.path("pip.conf").toString())
                .variable("PIP_INDEX_URL", null)
                .stoker("lock")
                .succeeds()
                .says("no PySpark 3.5.5, so 3.5.4 is used");
        assertThat(project.read("stoker.lock")).contains("pyspark==3.5.4");
    }

    @Test
    void addTakesPrivatePackageWhenExtraIndexHasItsName() throws Exception {
        try (PackageIndex privateIndex = new PackageIndex().wheel("billing", "1.0")) {
            index.wheel("billing", "99.0");
            usePipIndexes(privateIndex, index);

            project.stoker("add", "billing").succeeds();

            assertThat(project.read("stoker.lock")).contains("billing==1.0");
        }
    }

    @Test
    @Tag("full")
    void addRejectsPackageThatDiffersBetweenTwoProxiesOfThePublicIndex() throws Exception {
        try (PackageIndex proxy = new PackageIndex().wheel("py4j", "0.10.9.7")) {
            proxy.wheel("billing", "1.0").wheel("common", "1.0");
            index.wheel("billing", "99.0").wheel("common", "1.0");
            usePipIndexes(proxy, index);

            project.stoker("add", "common").succeeds();
            project.stoker("add", "billing").exitsWith(2).says("error[ambiguous-index]", "billing==99.0");
            project.stoker("add", "billing", "--repository", proxy.address()).succeeds();
        }
    }

    private void usePipIndexes(PackageIndex primaryIndex, PackageIndex extraIndex) {
        project.variable("PIP_INDEX_URL", primaryIndex.address()).variable("PIP_EXTRA_INDEX_URL", extraIndex.address());
    }

    @Test
    @Tag("full")
    void runIgnoresBytecodeOfModuleReplacedWithEqualSizeAndMtime() throws Exception {
        project.file("job.py", "import py_compile, rate\npy_compile.compile(rate.__file__)\nprint(rate.VAT)");
        for (String vat : List.of("19", "21")) {
            project.file("rate.py", "VAT = " + vat);
            Files.setLastModifiedTime(project.path("rate.py"), FileTime.fromMillis(315_532_800_000L));
            project.stoker("run").succeeds().prints(vat);
        }
    }

    @Test
    @Tag("full")
    void aWheelMustMatchItsJar() throws Exception {
        project.file("job.py", "from delta import DeltaTable");
        project.stoker("add", "delta-spark==3.3.0").succeeds();
        project.stoker("check").exitsWith(1).says("error[wheel-and-jar]", "needs its jar");
        project.stoker("add", "io.delta:delta-spark_2.12:3.3.2").succeeds();
        project.stoker("check").exitsWith(1).says("does not match the jar io.delta:delta-spark_2.12:3.3.2");
        project.stoker("add", "delta-spark==3.3.2").succeeds();
        project.stoker("check").succeeds();
    }
}
