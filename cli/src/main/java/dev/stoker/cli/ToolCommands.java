package dev.stoker.cli;

import dev.stoker.ops.Names;
import dev.stoker.ops.Workspace;
import dev.stoker.project.Project;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.store.Resource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.commons.cli.Option;

/** What shells and editors ask of Stoker: {@code completion}, {@code complete} and {@code schema}. */
final class ToolCommands {

    /** Each passes the words before the cursor. Where Stoker has no candidate, the shell offers files. */
    private static final Map<String, String> SCRIPTS = Map.of(
            "bash", """
            _stoker() {
              local IFS=$'\\n' word
              COMPREPLY=()
              for word in $("$1" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null); do COMPREPLY+=("$word"); done
            }
            complete -o default -F _stoker stoker""",
            "zsh", """
            #compdef stoker
            local -a found=(${(f)"$(stoker complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
            if (( $#found )); then compadd -a found; else _files; fi""",
            "fish",
                    "complete -c stoker -a '(stoker complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'");

    static final List<Command> ALL = List.of(
            new Command(
                    "completion",
                    "SHELL",
                    "Print the completion script for bash, zsh or fish",
                    List.of(),
                    ToolCommands::completion),
            new Command(
                    "complete",
                    Command.FORWARDED,
                    "Print the ways to finish the last of ARGS; the completion scripts call it",
                    List.of(),
                    ToolCommands::complete),
            new Command(
                    "schema",
                    "",
                    "Print the JSON Schema of stoker.toml, for editors",
                    List.of(),
                    ToolCommands::schema));

    private ToolCommands() {}

    private static ExitStatus completion(Invocation invocation) {
        String script = SCRIPTS.get(invocation.operands().get(0));
        if (script == null) {
            throw Invocation.usage(
                    "there is no completion for `" + invocation.operands().get(0) + "`", "use bash, zsh or fish");
        }
        invocation.shell().print(script);
        return ExitStatus.DONE;
    }

    private static ExitStatus schema(Invocation invocation) {
        invocation
                .shell()
                .print(Resource.text(Project.class, "stoker.schema.json").stripTrailing());
        return ExitStatus.DONE;
    }

    private static ExitStatus complete(Invocation invocation) throws IOException {
        List<String> words = new ArrayList<>(invocation.forwarded());
        String begun = words.isEmpty() ? "" : words.removeLast();
        int folder = words.indexOf("-C");
        Workspace workspace = invocation.workspaceAnywhere();
        if (folder >= 0 && folder + 1 < words.size()) {
            workspace = workspace.in(workspace.directory().resolve(words.get(folder + 1)));
        }
        for (String candidate : new TreeSet<>(candidates(workspace, words, begun))) {
            if (candidate.startsWith(begun) && candidate.matches("[\\p{L}\\p{N}_.+-]+")) {
                invocation.shell().print(candidate);
            }
        }
        return ExitStatus.DONE;
    }

    private static List<String> candidates(Workspace workspace, List<String> before, String begun) throws IOException {
        String typed = String.join(" ", Main.words(before)) + " ";
        Command command = Commands.all().stream()
                .filter(each -> typed.startsWith(each.name() + " "))
                .findFirst()
                .orElse(null);
        List<Option> options = new ArrayList<>(Commands.COMMON);
        options.addAll(command == null ? List.of() : command.options());
        for (Option option : before.isEmpty() ? List.<Option>of() : options) {
            if (option.hasArg() && Help.name(option).equals(before.getLast())) {
                return Names.of(
                        workspace,
                        option.getArgName().equals("R")
                                ? "runtime"
                                : Help.name(option).replace("-", ""));
            }
        }
        if (begun.startsWith("-")) {
            return options.stream().map(Help::name).toList();
        } else if (command == null) {
            String start = typed.equals("help ") ? "" : typed.stripLeading();
            return Commands.all().stream()
                    .filter(each -> each.name().startsWith(start))
                    .map(each -> each.name().substring(start.length()).split(" ")[0])
                    .toList();
        }
        List<String> names = new ArrayList<>();
        Map<String, String> kinds = Map.of("PIPELINE", "pipeline", "RUN", "pipeline", "JOB", "job", "R", "runtime");
        for (String operand : command.operands().split("[^A-Z]+")) {
            String named = command.name().startsWith("cluster ") ? "cluster" : "dependency";
            names.addAll(Names.of(workspace, operand.equals("NAME") ? named : kinds.getOrDefault(operand, "")));
        }
        return names;
    }
}
