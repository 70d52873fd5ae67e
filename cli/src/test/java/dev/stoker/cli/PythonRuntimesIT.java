package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Python with large, real libraries, and on further runtimes. */
@Tag("full")
class PythonRuntimesIT {
    private static final String JOB = "[pipelines.job]\nlanguage = 'python'\nmain = 'job.py'\n";

    @ParameterizedTest
    @ValueSource(strings = {"3.4.1", "3.5.5", "4.0.5", "4.3.0"})
    void pandasAndArrowAreLockedInVersionsThatWork(String runtime, @TempDir Path folder) throws Exception {
        try (TestProject project = new TestProject(folder)) {
            project.manifest(
                            runtime,
                            JOB + "dependencies = { pandas = { pypi = 'pandas' }, arrow = { pypi = 'pyarrow' } }")
                    .file("job.py", """
                            import sys
                            from pyspark.sql import SparkSession, functions
                            spark = SparkSession.builder.getOrCreate()
                            twice = functions.pandas_udf(lambda numbers: numbers * 2, "long")
                            print(spark.range(4).select(twice("id").alias("n")).toPandas().n.sum())
                            spark.range(1).select(functions.udf(lambda n: 1 / n)("id")).collect()
                            """);
            for (int run = 0; run < 2; run++) {
                project.stoker("run")
                        .exitsWith(1)
                        .prints("12")
                        .says("error[pipeline-failed]: ZeroDivisionError", "--> job.py:6");
            }
            assertThat(project.stoker("runs", "--json").jsonList().get(0)).containsEntry("warm", true);
        }
    }

    @Test
    void deltaLakeWorksInRunAfterRun(@TempDir Path folder) throws Exception {
        try (TestProject project = new TestProject(folder)) {
            project.manifest("3.5.5", JOB + """
                            dependencies.wheel = { pypi = 'delta-spark==3.3.2' }
                            dependencies.jar = { maven = 'io.delta:delta-spark_2.12:3.3.2' }
                            """).file("job.py", """
                            import os
                            from delta import DeltaTable
                            from pyspark.sql import SparkSession
                            spark = SparkSession.builder.getOrCreate()
                            spark.range(3).write.format("delta").mode("append").save("lake")
                            table = DeltaTable.forPath(spark, os.path.abspath("lake"))
                            table.delete("id = 0")
                            print(table.toDF().count())
                            """);
            project.stoker("run").succeeds().prints("2");
            project.stoker("run").succeeds().prints("4");
        }
    }
}
