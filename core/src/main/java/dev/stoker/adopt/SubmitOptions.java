package dev.stoker.adopt;

import dev.stoker.project.Cluster;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.report.Spelling;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code spark-submit} command, with each option turned into the setting that it stands for. */
final class SubmitOptions {
    static final String CLASS = "class";
    static final String NAME = "spark.app.name";

    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("--class", CLASS),
            Map.entry("--name", NAME),
            Map.entry("--master", Cluster.MASTER),
            Map.entry("--deploy-mode", Cluster.DEPLOY_MODE),
            Map.entry("--packages", "spark.jars.packages"),
            Map.entry("--exclude-packages", "spark.jars.excludes"),
            Map.entry("--repositories", "spark.jars.repositories"),
            Map.entry("--jars", "spark.jars"),
            Map.entry("--py-files", "spark.submit.pyFiles"),
            Map.entry("--files", "spark.files"),
            Map.entry("--archives", "spark.archives"),
            Map.entry("--driver-memory", "spark.driver.memory"),
            Map.entry("--driver-cores", "spark.driver.cores"),
            Map.entry("--driver-java-options", "spark.driver.extraJavaOptions"),
            Map.entry("--driver-library-path", "spark.driver.extraLibraryPath"),
            Map.entry("--driver-class-path", "spark.driver.extraClassPath"),
            Map.entry("--executor-memory", "spark.executor.memory"),
            Map.entry("--executor-cores", "spark.executor.cores"),
            Map.entry("--total-executor-cores", "spark.cores.max"),
            Map.entry("--num-executors", "spark.executor.instances"),
            Map.entry("--queue", "spark.yarn.queue"),
            Map.entry("--principal", "spark.kerberos.principal"),
            Map.entry("--keytab", "spark.kerberos.keytab"));
    private static final List<String> FLAGS = List.of("--verbose", "-v", "--load-spark-defaults");
    private static final List<String> NO_PROGRAM = List.of("--kill", "--status", "--version", "--help", "-h");

    final Map<String, Text> settings = new LinkedHashMap<>();
    final List<Text> arguments = new ArrayList<>();

    /** Null if the command starts no program. */
    @Nullable
    Text application;

    private final Draft draft;

    /** {@code files} finds a file that the command names. */
    SubmitOptions(ShellScript.Command command, Function<String, Path> files, Draft draft) throws IOException {
        this.draft = draft;
        Map<String, Text> conf = new LinkedHashMap<>();
        Map<String, Text> named = new LinkedHashMap<>();
        Deque<Text> words = new ArrayDeque<>(command.words());
        while (!words.isEmpty() && application == null) {
            Text word = words.remove();
            // Word processors and blogs turn two hyphens into a dash.
            String[] halves = word.value().replaceFirst("^[–—]-?", "--").split("=", 2);
            String option = halves[0];
            if (NO_PROGRAM.contains(option)) {
                return;
            }
            if (word.value().isBlank() || FLAGS.contains(option)) {
                continue;
            }
            if (ShellScript.UNKNOWN.matcher(word.value()).matches() && isOptions(words)) {
                draft.omit(
                        word.location(),
                        "the options in " + shown(word.value()) + " cannot be known",
                        "add them to the pipeline's `conf`");
            } else if (!option.startsWith("-")) {
                application = word;
            } else if (option.equals("--supervise")) {
                conf.put("spark.driver.supervise", new Text("true", word.location()));
            } else {
                Text value = halves.length > 1 ? new Text(halves[1], word.location()) : words.poll();
                if (value == null) {
                    throw invalid("`" + option + "` lacks its value", word.location(), "paste the whole command");
                }
                option(option, value, conf, named, files);
            }
        }
        if (application == null) {
            throw invalid(
                    "this command names no jar or script",
                    command.location(),
                    "paste the whole command; each line but the last must end in a backslash");
        }
        settings.putAll(conf);
        settings.putAll(named);
        arguments.addAll(words);
    }

    /** Whether the program is still to come, so that a variable before these words holds options. */
    private static boolean isOptions(Deque<Text> rest) {
        Text next = rest.peek();
        return next != null
                && (next.value().matches(".*\\.(py|jar)|--conf|--properties-file")
                        || SETTINGS.containsKey(next.value().split("=", 2)[0]));
    }

    private void option(
            String option, Text value, Map<String, Text> conf, Map<String, Text> named, Function<String, Path> files)
            throws IOException {
        String setting = SETTINGS.get(option);
        String[] pair = value.value().split("=", 2);
        if (setting != null) {
            if (named.put(setting, value) != null) {
                draft.omit(
                        value.location(),
                        "`" + option + "` is given twice, and spark-submit takes only the last",
                        "add the earlier value if it was meant");
            }
        } else if (option.equals("--conf") || option.equals("-c")) {
            if (pair.length == 2 && !ShellScript.UNKNOWN.matcher(pair[0]).find()) {
                conf.put(pair[0].strip(), new Text(pair[1], value.location()));
            } else {
                draft.omit(
                        value.location(),
                        "this `--conf` is not a known key, `=` and a value",
                        "add it to the pipeline's `conf`");
            }
        } else if (option.equals("--properties-file") || option.equals("--extra-properties-file")) {
            properties(files.apply(value.value()), value);
        } else if (option.equals("--proxy-user") || option.equals("--remote")) {
            draft.omit(
                    value.location(),
                    "`" + option + "` has no counterpart",
                    "give it to the spark-submit line that `stoker build` prints");
        } else {
            throw invalid(
                    "spark-submit has no option `" + option + "`",
                    value.location(),
                    Spelling.hint(option, new TreeSet<>(SETTINGS.keySet()), "options"));
        }
    }

    private void properties(Path file, Text named) throws IOException {
        if (!Files.isRegularFile(file)) {
            draft.omit(
                    named.location(),
                    "there is no properties file " + shown(named.value()),
                    "copy its settings into the pipeline's `conf`");
            return;
        }
        String text = draft.read(file);
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(text));
        } catch (IllegalArgumentException escape) {
            throw UserFiles.unreadable("a \\u in this file is not an escape", draft.at(file, 0))
                    .hint("write paths with `/`")
                    .exception();
        }
        Map<String, Integer> lines = new HashMap<>();
        int number = 0;
        for (String line : text.lines().toList()) {
            lines.put(line.strip().split("[\\s=:]", 2)[0], ++number);
        }
        for (String key : new TreeSet<>(properties.stringPropertyNames())) {
            settings.put(
                    key, new Text(properties.getProperty(key).strip(), draft.at(file, lines.getOrDefault(key, 0))));
        }
    }

    /** Takes a setting out, so that it does not reach {@code conf}. */
    @Nullable
    Text take(String key) {
        return settings.remove(key);
    }

    /** The same for a list with commas. */
    List<Text> takeAll(String key) {
        Text list = take(key);
        return list == null
                ? List.of()
                : Stream.of(list.value().split(",", -1))
                        .filter(each -> !each.isBlank())
                        .map(each -> new Text(each.strip(), list.location()))
                        .toList();
    }

    /** A word for a message. */
    static String shown(String word) {
        return "`" + ShellScript.UNKNOWN.matcher(Credentials.without(word)).replaceAll("\\$$1") + "`";
    }

    private static StokerException invalid(String fact, Location place, @Nullable String hint) {
        return Diagnostic.of(ImportError.INVALID_SUBMIT, fact)
                .at(place)
                .hint(hint)
                .exception();
    }
}
