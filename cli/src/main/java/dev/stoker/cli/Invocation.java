package dev.stoker.cli;

import dev.stoker.launch.Streams;
import dev.stoker.ops.Workspace;
import dev.stoker.plan.Choices;
import dev.stoker.project.Settings;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.placeholder.LogicalTime;
import dev.stoker.resolve.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** A command line that has been parsed, with the shell to answer on. */
record Invocation(CommandLine line, List<String> operands, List<String> forwarded, Shell shell) {
    static final Option PARAM = Command.value("param", "NAME=VALUE", "Set a parameter; can be repeated");
    static final Option CONF = Command.value("conf", "KEY=VALUE", "Set a Spark configuration; can be repeated");
    static final Option ENV = Command.value("env", "NAME=VALUE", "Set an environment variable; can be repeated");
    static final Option CLUSTER = Command.value("cluster", "NAME", "Run on [clusters.NAME]; `local` is this machine");
    static final Option AT = Command.value(
            "at", "TIME", "The value of {run.time}, as in 2027-03-01T14:00; in its zone unless it has an offset");
    static final Option TIMEZONE =
            Command.value("timezone", "ZONE", "The zone of {run.time}; by default the job's, or UTC");

    boolean has(Option option) {
        return line.hasOption(option);
    }

    /** The last one given, as in most tools. */
    @Nullable
    String value(Option option) {
        List<String> values = values(option);
        return values.isEmpty() ? null : values.getLast();
    }

    List<String> values(Option option) {
        String[] values = line.getOptionValues(option);
        return values == null ? List.of() : List.of(values);
    }

    @Nullable
    String operand(int index) {
        return index < operands.size() ? operands.get(index) : null;
    }

    boolean wantsJson() {
        return has(Commands.JSON);
    }

    /** Prints a command's data in the form that was asked for. */
    void answer(Object document, String text) throws IOException {
        if (wantsJson()) {
            shell.json(document);
        } else {
            shell.print(text);
        }
    }

    /** Ends a command with no data, which still gives a script its one document. */
    ExitStatus done() throws IOException {
        return done(Map.of());
    }

    /** Ends a command whose progress has said it all to a person. */
    ExitStatus done(Object document) throws IOException {
        if (wantsJson()) {
            shell.json(document);
        }
        return ExitStatus.DONE;
    }

    /** A program's streams. With {@code --json}, standard output is the document's alone. */
    Streams streams() {
        return new Streams(System.in, wantsJson() ? shell.err() : shell.out(), shell.err());
    }

    /** Where {@code -C} points, which need not exist. */
    Path directory() throws IOException {
        String named = value(Commands.DIRECTORY);
        Path directory = Path.of(named == null ? "" : named).toAbsolutePath();
        return Files.exists(directory) ? directory.toRealPath() : directory.normalize();
    }

    Workspace workspace() throws IOException {
        if (!Files.isDirectory(directory())) {
            throw usage("there is no folder " + directory(), "`-C` names the project's folder");
        }
        return workspaceAnywhere();
    }

    Workspace workspaceAnywhere() throws IOException {
        Policy policy = new Policy(has(Commands.OFFLINE), has(Commands.LOCKED));
        Path driverJar = Path.of(System.getProperty("stoker.home", ""), "stoker-driver.jar");
        return new Workspace(directory(), System.getenv(), policy, shell, driverJar.toAbsolutePath());
    }

    /** The operands as pipelines, with the profile, overrides and run time. */
    Choices choices() {

        return new Choices(
                operands,
                value(Commands.PROFILE),
                value(CLUSTER),
                new Settings(pairs(CONF), pairs(PARAM), pairs(ENV)),
                LogicalTime.parse(value(AT), value(TIMEZONE)));
    }

    static RuntimeException usage(String message, String hint) {
        return Diagnostic.of(CliError.USAGE, message).hint(hint).exception();
    }

    private Map<String, Text> pairs(Option option) {
        Map<String, Text> pairs = new LinkedHashMap<>();
        String flag = "--" + option.getLongOpt();
        for (String pair : values(option)) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw usage(
                        "`" + flag + "` takes a name, `=` and a value", "write " + flag + " " + option.getArgName());
            }
            String name = pair.substring(0, equals);
            pairs.put(name, new Text(pair.substring(equals + 1), new Location(flag + " " + name, 0)));
        }
        return pairs;
    }
}
