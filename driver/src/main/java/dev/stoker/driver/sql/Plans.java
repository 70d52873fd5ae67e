package dev.stoker.driver.sql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.stoker.driver.rules.Catalyst;
import dev.stoker.driver.sql.input.Input;
import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.sql.SqlScript;
import dev.stoker.protocol.sql.SqlScript.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.SparkPlanInfo$;

/** Writes the physical plans of a SQL pipeline as JSON. Only statements that set up its session are run. */
public final class Plans {
    private static final String SETS_UP =
            "(?is)(SET|RESET|USE|DECLARE|CREATE\\s+(OR\\s+REPLACE\\s+)?(GLOBAL\\s+)?TEMP(ORARY)?\\s+(VIEW|FUNCTION))\\b.*";

    private final SparkSession spark = SparkSession.builder().getOrCreate();
    private final JsonGenerator json;

    private Plans(JsonGenerator json) {
        this.json = json;
    }

    public static void write(Program.Planned request) throws Exception {
        try (JsonGenerator json = new JsonFactory().createGenerator(Files.newOutputStream(Path.of(request.answer())))) {
            json.writeStartArray();
            new Plans(json).write(request.sql());
            json.writeEndArray();
        }
    }

    private void write(Program.Sql program) throws Exception {
        SqlScript script = SqlScript.parse(program.file(), program.text(), program.params());
        Effects effects = new Effects(script);
        Failures failures = new Failures(effects, spark.version());
        spark.conf().set("spark.sql.variable.substitute", false);
        for (Data input : program.inputs()) {
            failures.guard(
                    Diagnostic.of(DataError.UNREADABLE_INPUT, "cannot read `" + input.name() + "`")
                            .at(input.location()),
                    null,
                    () -> Input.read(spark, input, false).rows().createTempView(Names.quoted(input.name())));
        }
        for (Statement statement : script.statements()) {
            Diagnostic context = Diagnostic.of(DataError.STATEMENT_FAILED, "the statement cannot be planned")
                    .at(statement.location());
            failures.guard(context, statement, () -> plan(statement));
        }
        for (Data output : program.outputs()) {
            Statement view = effects.definition(output.name());
            if (view != null) {
                write(view, spark.table(Names.quoted(output.name())).logicalPlan());
            }
        }
    }

    private void plan(Statement statement) throws Exception {
        String text = statement.text();
        if (text.matches(SETS_UP)) {
            spark.sql(text);
        } else if (text.matches("(?is)CACHE\\s.*")) {
            spark.sql(text.replaceFirst("(?i)^CACHE\\s+(LAZY\\s+)?", "CACHE LAZY "));
        } else {
            write(statement, spark.sessionState().sqlParser().parsePlan(text));
        }
    }

    private void write(Statement statement, LogicalPlan plan) throws IOException {
        SparkPlanInfo info = SparkPlanInfo$.MODULE$.fromSparkPlan(spark.sessionState()
                .executePlan(plan, CommandExecutionMode.SKIP())
                .executedPlan());
        json.writeStartObject();
        json.writeStringField("line", statement.location().toString());
        json.writeFieldName("plan");
        write(info);
        json.writeEndObject();
    }

    /** As an event log has it. */
    private void write(SparkPlanInfo step) throws IOException {
        json.writeStartObject();
        json.writeStringField("nodeName", step.nodeName());
        json.writeStringField("simpleString", step.simpleString());
        json.writeArrayFieldStart("children");
        for (SparkPlanInfo child : Catalyst.<SparkPlanInfo>list(step, "children")) {
            write(child);
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
