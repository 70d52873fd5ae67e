package dev.stoker.cli;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;

/** The help, made from the commands' definitions. */
final class Help {
    private Help() {}

    static String overview(List<Command> commands) {
        List<List<String>> rows = new ArrayList<>();
        for (Command command : commands) {
            rows.add(List.of("  " + command.name(), command.summary()));
        }
        return "Stoker, the project tool for Apache Spark\n\nUsage: stoker [OPTIONS] COMMAND\n\nCommands:\n"
                + Table.of(rows) + "\n\nOptions:\n" + options(Commands.COMMON)
                + "\n\n`stoker help COMMAND` shows a command's own options, and `stoker --version` the version.";
    }

    static String of(Command command) {
        List<Option> options = new ArrayList<>(command.options());
        options.addAll(Commands.COMMON);
        return command.summary() + "\n\nUsage: " + command.usage() + "\n\nOptions:\n" + options(options);
    }

    static String name(Option option) {
        return option.hasLongOpt() ? "--" + option.getLongOpt() : "-" + option.getOpt();
    }

    static String synopsis(Option option) {
        String both = option.hasLongOpt() && option.getOpt() != null ? "-" + option.getOpt() + ", " : "";
        return both + name(option) + (option.hasArg() ? " " + option.getArgName() : "");
    }

    private static String options(List<Option> options) {
        return Table.of(options.stream()
                .map(option -> List.of("  " + synopsis(option), option.getDescription()))
                .toList());
    }
}
