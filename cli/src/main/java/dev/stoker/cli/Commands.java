package dev.stoker.cli;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;
import tools.jackson.jr.ob.JSON;

/** Every command, in the order of the help. */
final class Commands {
    static final Option DIRECTORY = Option.builder("C")
            .hasArg()
            .argName("DIR")
            .desc("The project; otherwise it is found upward from the working directory")
            .get();
    static final Option PROFILE = Command.value("profile", "NAME", "Use the conf, params and env of [profiles.NAME]");
    static final Option OFFLINE = Command.flag("offline", "Make no request; fail if the cache lacks something");
    static final Option LOCKED = Command.flag("locked", "Fail if stoker.lock is missing or would change");
    static final Option JSON = Command.flag("json", "Print one JSON document, and nothing else, on standard output");
    static final Option QUIET =
            Option.builder("q").longOpt("quiet").desc("Print no progress").get();
    static final Option HELP =
            Option.builder("h").longOpt("help").desc("Show the help").get();

    static final List<Option> COMMON = List.of(DIRECTORY, PROFILE, OFFLINE, LOCKED, JSON, QUIET, HELP);

    private Commands() {}

    static List<Command> all() {
        List<Command> all = new ArrayList<>();
        all.addAll(ProjectCommands.ALL);
        all.add(ImportCommand.IMPORT);
        all.addAll(DependencyCommands.ALL);
        all.add(RunCommand.RUN);
        all.add(RunCommand.CANCEL);
        all.add(JobsCommand.JOBS);
        all.add(ServeCommand.SERVE);
        all.add(TestCommand.TEST);
        all.addAll(BuildCommands.ALL);
        all.add(PublishCommand.PUBLISH);
        all.addAll(HistoryCommands.ALL);
        all.add(ExplainCommand.EXPLAIN);
        all.addAll(TrialCommands.ALL);
        all.addAll(RuntimeCommands.ALL);
        all.add(ClusterCommand.CHECK);
        all.addAll(DriverCommands.ALL);
        all.addAll(CacheCommands.ALL);
        all.addAll(ToolCommands.ALL);
        return all;
    }
}
