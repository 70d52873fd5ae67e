package dev.stoker.plan;

import dev.stoker.project.Language;
import dev.stoker.project.Pipeline;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds the Spark settings that would be ignored, or would do harm, without a word. */
public final class Conf {
    private static final Map<String, String> ELSEWHERE = Map.of(
            "spark.jars.packages", "list them under [dependencies] as { maven = \"group:artifact:version\" }",
            "spark.jars", "list them under [dependencies] as { jar = \"lib/name.jar\" }",
            "spark.submit.pyFiles", "list the folders of your modules in `sources`",
            "spark.pyspark.python", "name the interpreter in the variable STOKER_PYTHON",
            "spark.pyspark.driver.python", "name the interpreter in the variable STOKER_PYTHON",
            "spark.jars.repositories", "list them under [repositories]",
            "spark.jars.excludes", "use `exclude` on the dependency",
            "spark.driver.userClassPathFirst", "remove it: Stoker decides which copy of a class each library gets",
            "spark.executor.userClassPathFirst", "remove it: Stoker decides which copy of a class each library gets");

    private Conf() {}

    /** {@code conf} is as the user wrote it, placeholders included. */
    public static List<Diagnostic> problems(Map<String, Text> conf) {
        List<Diagnostic> problems = new ArrayList<>();
        for (Map.Entry<String, Text> entry : conf.entrySet()) {
            String key = entry.getKey();
            Text value = entry.getValue();
            if (!key.startsWith("spark.")) {
                problems.add(invalid(value, "Spark ignores `" + key + "`, which does not start with `spark.`")
                        .hint("a setting of Hadoop or Hive is written \"spark.hadoop." + key + "\""));
            } else if (ELSEWHERE.containsKey(key)) {
                problems.add(
                        invalid(value, "`" + key + "` cannot be set in `conf`").hint(ELSEWHERE.get(key)));
            } else if (key.endsWith("JavaOptions") && value.value().contains("{secrets.")) {
                problems.add(invalid(value, "a secret in `" + key + "` would show in the list of processes")
                        .hint("read it from the environment, or put it in a setting of its own"));
            }
        }
        return problems;
    }

    /** Without a metastore, Spark forgets a table when the run ends and leaves its files in the way of the next. */
    static List<Diagnostic> forgottenTables(Pipeline pipeline, List<Data> data, Map<String, Text> conf) {
        Text sessionCatalog = conf.get("spark.sql.catalog.spark_catalog");
        boolean lasting = pipeline.hive()
                || conf.containsKey("spark.sql.catalogImplementation")
                || conf.containsKey("spark.sql.defaultCatalog")
                || (sessionCatalog != null && !sessionCatalog.value().endsWith("DeltaCatalog"));
        List<Diagnostic> problems = new ArrayList<>();
        for (Data table : lasting || pipeline.language() != Language.SQL ? List.<Data>of() : data) {
            String first = table.address().split("\\.", 2)[0].replace("`", "");
            boolean elsewhere = table.address().contains("/")
                    || "jdbc".equals(table.format())
                    || "kafka".equals(table.format())
                    || (!first.equals("spark_catalog") && conf.containsKey("spark.sql.catalog." + first));
            if (table.kind() == Data.Kind.TABLE && !elsewhere) {
                problems.add(Diagnostic.of(
                                PlanError.NO_METASTORE,
                                "table `" + table.address() + "` has no metastore to be kept in")
                        .at(table.location())
                        .hint("add hive = true to pipeline `" + pipeline.name()
                                + "`, or name a catalog that `conf` sets up"));
            }
        }
        return problems;
    }

    private static Diagnostic invalid(Text value, String message) {
        return Diagnostic.of(PlanError.INVALID_CONF, message).at(value.location());
    }
}
