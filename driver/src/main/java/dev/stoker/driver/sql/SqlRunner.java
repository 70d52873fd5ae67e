package dev.stoker.driver.sql;

import dev.stoker.driver.sql.input.Input;
import dev.stoker.driver.sql.output.Outputs;
import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.sql.SqlScript;
import dev.stoker.protocol.sql.SqlScript.Statement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;

/** Runs a SQL pipeline in the session that its host configured and will stop. */
public final class SqlRunner {
    private static final String COMMAND =
            "(?is)(INSERT|MERGE|UPDATE|DELETE|CREATE|REPLACE|CACHE)\\b.*|(WITH|FROM)\\b.*\\b(INSERT|MERGE)\\b.*";

    private final Program.Sql program;
    private final SqlScript script;
    private final SparkSession spark;
    private final Effects effects;
    private final Failures failures;
    private final TextUses textUses = new TextUses();

    /** A statement and its rows, which for a query are not yet computed. */
    private record Result(Statement statement, Dataset<Row> rows) {
        boolean isQuery() {
            return !(rows.queryExecution().commandExecuted() instanceof CommandResult);
        }
    }

    private SqlRunner(Program.Sql program) {
        this.program = program;
        this.script = SqlScript.parse(program.file(), program.text(), program.params());
        this.spark = SparkSession.builder().getOrCreate();
        this.effects = new Effects(script);
        this.failures = new Failures(effects, spark.version());
    }

    /**
     * Reads the inputs, runs the statements, and publishes the outputs or prints the last result.
     *
     * @throws StokerException for whatever the user can mend
     */
    public static void run(Program.Sql program) throws Exception {
        new SqlRunner(program).run();
    }

    private void run() throws IOException, InterruptedException {
        // The script's variables are filled in already. Spark would go on to fill those inside the values.
        spark.conf().set("spark.sql.variable.substitute", false);
        List<Data> written = program.outputs().stream()
                .filter(output -> effects.definition(output.name()) != null || !effects.fills(output, program.inputs()))
                .sorted(Comparator.comparing(Data::address))
                .toList();
        try (Outputs outputs = new Outputs(spark, program.file(), program.inputs())) {
            open(outputs, written, Data.Kind.PATH);
            for (Data output : written) {
                failures.guard(cannotWrite(output), null, () -> outputs.recover(output));
            }
            readInputs();
            Result last = statements();
            Map<Data, Result> results = results(written, last);
            if (written.isEmpty()) {
                boolean wanted = program.outputs().isEmpty() || last.isQuery();
                guard(
                        last.statement(),
                        () -> ResultTable.print(wanted ? last.rows() : spark.emptyDataFrame(), System.out));
                return;
            }
            if (!results.containsValue(last)) {
                drain(last);
            }
            // The script may have created the tables.
            open(outputs, written, Data.Kind.TABLE);
            for (Map.Entry<Data, Result> entry : results.entrySet()) {
                Result result = entry.getValue();
                attribute(result.statement().location());
                failures.guard(
                        cannotWrite(entry.getKey()).at(result.statement().location()),
                        result.statement(),
                        () -> outputs.stage(entry.getKey(), result.rows()));
            }
            Diagnostic context = written.size() == 1
                    ? cannotWrite(written.get(0))
                    : Diagnostic.of(DataError.OUTPUT_FAILED, "cannot publish the outputs")
                            .at(written.get(0).location());
            failures.guard(context, null, outputs::publish);
        }
    }

    private void open(Outputs outputs, List<Data> written, Data.Kind kind) throws InterruptedException {
        for (Data output : written) {
            if (output.kind() == kind) {
                failures.guard(cannotWrite(output), null, () -> outputs.open(output));
            }
        }
    }

    private static Diagnostic cannotWrite(Data output) {
        return Diagnostic.of(DataError.OUTPUT_FAILED, "cannot write `" + output.name() + "`")
                .at(output.location());
    }

    private void readInputs() throws InterruptedException {
        List<Diagnostic> problems = new ArrayList<>();
        for (Data data : program.inputs()) {
            Diagnostic context = Diagnostic.of(DataError.UNREADABLE_INPUT, "cannot read `" + data.name() + "`")
                    .at(data.location())
                    .hint("check its `format`, `options` and `schema`");
            attribute(data.location());
            try {
                failures.guard(context, null, () -> read(data));
            } catch (StokerException problem) {
                problems.addAll(problem.diagnostics());
            }
        }
        StokerException.throwIfAny(problems);
    }

    private void read(Data data) throws Exception {
        boolean alsoWritten = program.outputs().stream()
                .anyMatch(output -> output.kind() == data.kind()
                        && new Path(null, null, "./" + output.address())
                                .equals(new Path(null, null, "./" + data.address())));
        boolean table = data.kind() == Data.Kind.TABLE;
        if (table
                && data.name().equalsIgnoreCase(data.address())
                && data.options().isEmpty()
                && data.schema() == null
                && alsoWritten) {
            // A view would hide the table from the statements that create or change it.
            return;
        }
        Input input = Input.read(spark, data, alsoWritten);
        input.rows().createTempView(Names.quoted(data.name()));
        textUses.watch(
                data.name(),
                spark.sessionState().catalog().getRawTempView(data.name()).get().tableMeta(),
                input.texts());
    }

    private Result statements() throws InterruptedException {
        List<Result> latest = new ArrayList<>();
        for (Statement statement : script.statements()) {
            if (!latest.isEmpty()) {
                drain(latest.remove(0));
            }
            guard(statement, () -> {
                if (!textUses.isIdle() && statement.text().matches(COMMAND)) {
                    // A command runs as soon as it is given.
                    LogicalPlan parsed = spark.sessionState().sqlParser().parsePlan(statement.text());
                    textUses.check(
                            spark.sessionState()
                                    .executePlan(parsed, CommandExecutionMode.SKIP())
                                    .analyzed(),
                            statement.location());
                }
                Result result = new Result(statement, spark.sql(statement.text()));
                textUses.check(result.rows().queryExecution().analyzed(), statement.location());
                latest.add(result);
            });
        }
        return latest.get(0);
    }

    /** Computes a query whose rows go nowhere: it may be a check, such as {@code SELECT assert_true(...)}. */
    private void drain(Result result) throws InterruptedException {
        if (result.isQuery()) {
            guard(
                    result.statement(),
                    () -> result.rows()
                            .write()
                            .format("noop")
                            .mode(SaveMode.Overwrite)
                            .save());
        }
    }

    /** The rows of each output: the view of its name, or else the last statement. */
    private Map<Data, Result> results(List<Data> written, Result last) throws InterruptedException {
        Map<Data, Result> results = new LinkedHashMap<>();
        List<Diagnostic> problems = new ArrayList<>();
        for (Data output : written) {
            String view = Names.quoted(output.name());
            Statement definition = effects.definition(output.name());
            boolean temporary =
                    spark.sessionState().catalog().getRawTempView(output.name()).isDefined();
            boolean input =
                    program.inputs().stream().anyMatch(data -> data.name().equalsIgnoreCase(output.name()));
            if (definition != null || (temporary && !input)) {
                Statement origin = definition == null ? last.statement() : definition;
                guard(origin, () -> results.put(output, new Result(origin, spark.table(view))));
            } else if (program.outputs().size() == 1 && last.isQuery()) {
                results.put(output, last);
            } else if (temporary && program.outputs().size() > 1) {
                results.put(output, new Result(last.statement(), spark.table(view)));
            } else {
                problems.add(Diagnostic.of(
                                DataError.MISSING_VIEW,
                                program.file() + " has no view for the output `" + output.name() + "`")
                        .at(output.location())
                        .hint("add CREATE TEMPORARY VIEW " + view + " AS SELECT ..."
                                + (program.outputs().size() == 1 ? ", or end the script with a query" : "")));
            }
        }
        StokerException.throwIfAny(problems);
        return results;
    }

    /** Makes the event log name the user's line, and not this class, as the caller of the jobs that follow. */
    private void attribute(Location line) {
        spark.sparkContext().setCallSite("sql at " + line);
    }

    private void guard(Statement statement, Failures.Step step) throws InterruptedException {
        attribute(statement.location());
        failures.guard(
                Diagnostic.of(DataError.STATEMENT_FAILED, "the statement failed")
                        .at(statement.location()),
                statement,
                step);
    }
}
