package dev.stoker.cli;

import java.io.IOException;

/** Java pipelines that are no more than the body of a {@code main} method. */
final class Programs {
    /** The line of the source file on which a body starts. */
    static final int FIRST_LINE = 7;

    static final String PIPELINE = """
            [pipelines.job]
            language = "java"
            main = "Job"
            """;

    private Programs() {}

    static TestProject write(TestProject project, String body) throws IOException {
        return write(project, body, "");
    }

    /** Writes class {@code Job} of pipeline {@code job}. {@code spark()} gives the body a session. */
    static TestProject write(TestProject project, String body, String members) throws IOException {
        return project.file("pipelines/job/src/main/java/Job.java", """
                import static org.apache.spark.sql.functions.*;
                import java.util.*;
                import org.apache.spark.sql.*;
                import org.apache.spark.sql.api.java.*;
                public class Job {
                public static void main(String[] args) throws Exception {
                %s
                }
                static SparkSession spark() { return SparkSession.builder().config("spark.sql.shuffle.partitions", 2).getOrCreate(); }
                static void say(Object value) { System.out.println(value); }
                %s
                }
                """.formatted(body, members));
    }
}
