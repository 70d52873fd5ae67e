package dev.stoker.build;

import dev.stoker.protocol.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** The spark-submit command that runs a pipeline's built files. */
public final class Submit {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

    private Submit() {}

    /**
     * Returns the command for a POSIX shell in the working directory. Each of {@code conf} is an option of its own,
     * because {@code --properties-file} would replace the site's {@code spark-defaults.conf}.
     *
     * @param files by kind; in the project's root, their paths are relative
     */
    public static String line(
            Path root, Map<String, Path> files, Program program, Map<String, String> conf, Map<String, String> env) {
        List<String> words = new ArrayList<>(env.isEmpty() ? List.of() : List.of("env"));
        env.forEach((name, value) -> words.add(name + "=" + value));
        words.add("spark-submit");
        conf.forEach((key, value) -> words.addAll(List.of("--conf", key + "=" + value)));
        if (program instanceof Program.Python) {
            if (files.containsKey("jar")) {
                words.addAll(List.of("--jars", path(root, files, "jar")));
            }
            words.addAll(List.of("--py-files", path(root, files, "modules"), path(root, files, "script")));
        } else {
            words.add(path(root, files, "jar"));
        }
        words.addAll(arguments(program));
        return quoted(words);
    }

    /** A command for a POSIX shell. */
    public static String quoted(List<String> words) {
        StringBuilder line = new StringBuilder();
        for (String word : words) {
            line.append(line.isEmpty() ? "" : " ");
            line.append(PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'");
        }
        return line.toString();
    }

    public static List<String> arguments(Program program) {
        if (program instanceof Program.Python python) {
            return python.arguments();
        }
        return program instanceof Program.Main main ? main.arguments() : List.of();
    }

    private static String path(Path root, Map<String, Path> files, String kind) {
        Path file = Objects.requireNonNull(files.get(kind));
        return (Path.of("").toAbsolutePath().equals(root) ? root.relativize(file) : file).toString();
    }
}
