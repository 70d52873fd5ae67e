package dev.stoker.cli;

import dev.stoker.ops.Pinning;
import dev.stoker.ops.Runtimes;
import dev.stoker.project.Pin;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.report.Amounts;
import dev.stoker.runtime.SparkRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.Option;

/** {@code runtime}, {@code pin} and {@code unpin}. */
final class RuntimeCommands {
    private static final Option FROM = Command.value("from", "SPARK_HOME", "Add a copy of this distribution");
    private static final Option NAME = Command.value("name", "ID", "Its name; by default its version");
    private static final Option UNTIL =
            Command.value("until", "DATE", "The last day, as in 2027-03-01; at most " + Pin.MOST_DAYS + " days ahead");
    private static final Option REASON = Command.value("reason", "TEXT", "Why it must stay");
    private static final Option RUNTIME = Command.value("runtime", "R", "Move it to this runtime, without a trial");

    static final List<Command> ALL = List.of(
            new Command("runtime list", "", "List the runtimes", List.of(), RuntimeCommands::list),
            new Command(
                    "runtime update",
                    "",
                    "Find and add new stable releases of Spark",
                    List.of(),
                    RuntimeCommands::update),
            new Command(
                    "runtime add",
                    "[VERSION]",
                    "Add one of Apache's releases, or a vendor's or your own Spark",
                    List.of(FROM, NAME),
                    RuntimeCommands::add),
            new Command(
                    "runtime remove", "RUNTIME", "Remove a runtime that was added", List.of(), RuntimeCommands::remove),
            new Command(
                    "runtime home",
                    "RUNTIME",
                    "Print the path of a runtime's Spark home, fetching it if need be",
                    List.of(),
                    RuntimeCommands::home),
            new Command(
                    "pin",
                    "[PIPELINE]",
                    "Hold a pipeline, or the project, at its runtime until a date",
                    List.of(UNTIL, REASON, RUNTIME),
                    RuntimeCommands::pin),
            new Command(
                    "unpin",
                    "[PIPELINE]",
                    "Lift a pipeline's pin, or the project's",
                    List.of(),
                    RuntimeCommands::unpin));

    private RuntimeCommands() {}

    private static ExitStatus list(Invocation invocation) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("RUNTIME", "SPARK", "SCALA", "HADOOP", "JAVA", "PYTHON", "RELEASED", "ORIGIN", "SIZE", ""));
        List<Map<String, Object>> documents = new ArrayList<>();
        for (Runtimes.Listed listed : Runtimes.list(invocation.workspace())) {
            SparkRuntime runtime = listed.runtime();
            rows.add(List.of(
                    runtime.id(),
                    runtime.spark(),
                    runtime.scala(),
                    runtime.hadoop(),
                    runtime.javaRange(),
                    runtime.pythonRange(),
                    listed.release().date().toString(),
                    listed.release().origin().id(),
                    Amounts.bytes(runtime.bytes()),
                    listed.installed() ? "installed" : ""));
            documents.add(json(listed));
        }
        invocation.answer(documents, Table.of(rows));
        return ExitStatus.DONE;
    }

    private static Map<String, Object> json(Runtimes.Listed listed) {
        SparkRuntime runtime = listed.runtime();
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("runtime", runtime.id());
        fields.put("spark", runtime.spark());
        fields.put("scala", runtime.scala());
        fields.put("hadoop", runtime.hadoop());
        fields.put("java", String.valueOf(runtime.java()));
        fields.put("newestJava", String.valueOf(runtime.newestJava()));
        fields.put("python", runtime.pythonRange());
        fields.put("released", listed.release().date().toString());
        fields.put("origin", listed.release().origin().id());
        fields.put("bytes", runtime.bytes());
        fields.put("installed", listed.installed());
        return fields;
    }

    private static ExitStatus update(Invocation invocation) throws IOException {
        List<Runtimes.Listed> added = Runtimes.update(invocation.workspace());
        return invocation.done(added.stream().map(RuntimeCommands::json).toList());
    }

    private static ExitStatus add(Invocation invocation) throws IOException {
        String version = invocation.operand(0);
        String from = invocation.value(FROM);
        if (from != null && version == null) {
            Path home = Path.of(from).toAbsolutePath().normalize();
            return invocation.done(json(Runtimes.addFrom(invocation.workspace(), home, invocation.value(NAME))));
        } else if (version != null && from == null && !invocation.has(NAME)) {
            return invocation.done(json(Runtimes.add(invocation.workspace(), version)));
        }
        throw Invocation.usage(
                "`runtime add` takes either a version or --from",
                "write `stoker runtime add 3.5.3`, or `stoker runtime add --from /opt/spark --name acme-3.5`");
    }

    private static ExitStatus remove(Invocation invocation) throws IOException {
        Runtimes.remove(invocation.workspace(), invocation.operands().get(0));
        return invocation.done();
    }

    private static ExitStatus home(Invocation invocation) throws IOException {
        String home = Runtimes.home(
                        invocation.workspace(), invocation.operands().get(0))
                .toString();
        invocation.answer(Map.of("home", home), home);
        return ExitStatus.DONE;
    }

    private static ExitStatus pin(Invocation invocation) throws IOException {
        String until = invocation.value(UNTIL);
        String reason = invocation.value(REASON);
        String example = "write --until " + invocation.workspace().today().plusDays(30) + " --reason \"audit\"";
        if (until == null || reason == null || reason.isBlank()) {
            throw Invocation.usage("a pin needs --until and --reason", example);
        }
        LocalDate day;
        try {
            day = LocalDate.parse(until.strip());
        } catch (DateTimeParseException wrong) {
            throw Invocation.usage("`" + until + "` is not a year, month and day", example);
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("pipeline", invocation.operand(0));
        fields.put(
                "runtime",
                Pinning.pin(invocation.workspace(), invocation.operand(0), day, reason, invocation.value(RUNTIME)));
        fields.put("until", day.toString());
        fields.put("reason", reason.strip());
        return invocation.done(fields);
    }

    private static ExitStatus unpin(Invocation invocation) throws IOException {
        Pinning.unpin(invocation.workspace(), invocation.operand(0));
        return invocation.done();
    }
}
