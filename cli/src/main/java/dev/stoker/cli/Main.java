package dev.stoker.cli;

import dev.stoker.ops.Retention;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.StokerException;
import dev.stoker.report.Spelling;
import dev.stoker.store.Pruning;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/** Finds the command, and turns whatever stops it into a message and an exit status. */
public final class Main {

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(List.of(arguments), Shell.standard()).number());
    }

    static ExitStatus run(List<String> arguments, Shell shell) {
        List<Diagnostic> errors;
        try {
            return dispatch(arguments, shell);
        } catch (StokerException known) {
            errors = known.diagnostics();
        } catch (IOException failure) {
            errors = List.of(disk(failure));
        } catch (UncheckedIOException failure) {
            errors = List.of(disk(failure.getCause()));
        } catch (InvalidPathException invalid) {
            errors = List.of(Diagnostic.of(
                            CliError.USAGE, "`" + invalid.getInput() + "` cannot be a path: " + invalid.getReason())
                    .hint("for names outside ASCII, use a UTF-8 locale such as LANG=C.UTF-8"));
        } catch (RuntimeException | LinkageError | StackOverflowError bug) {
            StringWriter trace = new StringWriter();
            bug.printStackTrace(new PrintWriter(trace));
            errors = List.of(Diagnostic.of(CliError.BUG, "this is a bug in Stoker")
                    .note(trace.toString().strip())
                    .hint("please report it, with the lines above; " + Pruning.MEND + ", if that is the cause"));
        }
        shell.errors(errors);
        return errors.get(0).code().status();
    }

    private static ExitStatus dispatch(List<String> arguments, Shell shell) throws IOException {
        List<String> words = words(arguments);
        boolean help = !words.isEmpty() && words.get(0).equals("help");
        words = help ? words.subList(1, words.size()) : words;
        if (words.isEmpty()) {
            boolean version = arguments.contains("--version") || arguments.contains("-V");
            if (!version) {
                parse(arguments, List.of());
            }
            shell.print(
                    version
                            ? "stoker " + Main.class.getPackage().getImplementationVersion()
                            : Help.overview(Commands.all()));
            return ExitStatus.DONE;
        }
        int end = arguments.indexOf("--");
        List<String> before = end < 0 ? arguments : arguments.subList(0, end);
        help |= before.contains("--help") || before.contains("-h");
        List<Command> family = family(words.get(0));
        for (Command command : family) {
            List<String> name = List.of(command.name().split(" "));
            if (words.size() >= name.size() && words.subList(0, name.size()).equals(name)) {
                if (help) {
                    shell.print(Help.of(command));
                    return ExitStatus.DONE;
                }
                boolean forwards = end >= 0 && command.operands().endsWith(Command.FORWARDED);
                CommandLine line = parse(forwards ? before : arguments, command.options());
                List<String> forwarded = forwards ? arguments.subList(end + 1, arguments.size()) : List.of();
                return perform(command, line, name.size(), forwarded, shell);
            }
        }
        if (help) {
            shell.print(Help.overview(family));
            return ExitStatus.DONE;
        }
        List<String> names = family.stream().map(Command::name).toList();
        throw Invocation.usage(
                "`" + String.join(" ", words.subList(0, Math.min(2, words.size()))) + "` is not a whole command",
                "use one of " + String.join(", ", names));
    }

    private static ExitStatus perform(
            Command command, CommandLine line, int nameLength, List<String> forwarded, Shell shell) throws IOException {
        List<String> operands = line.getArgList().stream().skip(nameLength).toList();
        if (!command.accepts(operands.size())) {
            throw Invocation.usage(
                    "wrong number of arguments for `" + command.name() + "`", "write " + command.usage());
        }
        shell.setQuiet(line.hasOption(Commands.QUIET));
        Invocation invocation = new Invocation(line, operands, forwarded, shell);
        // `serve` lasts for months, and leaves all that it runs to commands of their own.
        Closeable use = command.name().equals("serve") || command.name().startsWith("cache ")
                ? null
                : Retention.use(System.getenv());
        try (use) {
            return command.action().perform(invocation);
        }
    }

    /** The arguments that are neither options nor the values of those that may stand before the command. */
    static List<String> words(List<String> arguments) {
        List<String> words = new ArrayList<>();
        String previous = "";
        for (String argument : arguments) {
            if (!argument.startsWith("-") && !previous.equals("-C") && !previous.equals("--profile")) {
                words.add(argument);
            }
            previous = argument;
        }
        return words;
    }

    private static List<Command> family(String word) {
        List<Command> family = new ArrayList<>();
        List<String> known = new ArrayList<>();
        for (Command command : Commands.all()) {
            String first = command.name().split(" ")[0];
            known.add(first);
            if (first.equals(word)) {
                family.add(command);
            }
        }
        if (family.isEmpty()) {
            throw Invocation.usage(
                    "there is no command `" + word + "`",
                    Spelling.hint(word, known.stream().distinct().toList(), "commands"));
        }
        return family;
    }

    private static CommandLine parse(List<String> arguments, List<Option> own) {
        Options options = new Options();
        for (List<Option> group : List.of(own, Commands.COMMON)) {
            for (Option option : group) {
                options.addOption(option);
            }
        }
        try {
            return DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(options, arguments.toArray(new String[0]));
        } catch (UnrecognizedOptionException unknown) {
            String typed = unknown.getOption().split("=")[0];
            List<String> known = options.getOptions().stream().map(Help::name).toList();
            throw Invocation.usage("there is no option `" + typed + "` here", Spelling.hint(typed, known, "options"));
        } catch (MissingArgumentException missing) {
            Option option = missing.getOption();
            throw Invocation.usage(
                    "`" + Help.name(option) + "` needs a value",
                    "write " + Help.name(option) + " " + option.getArgName());
        } catch (ParseException wrong) {
            throw Invocation.usage(String.valueOf(wrong.getMessage()), "see `stoker help`");
        }
    }

    private static Diagnostic disk(@Nullable IOException failure) {
        String reason = failure instanceof AccessDeniedException
                ? "no permission for "
                : failure instanceof NoSuchFileException
                        ? "there is no "
                        : failure instanceof CharacterCodingException ? "a file is not UTF-8 text: " : "";
        return Diagnostic.of(CliError.DISK, reason + (failure == null ? "" : failure.getMessage()))
                .hint("check the file's permissions and the disk's free space; STOKER_CACHE_DIR moves the cache, and "
                        + Pruning.MEND);
    }
}
