package dev.stoker.launch;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Command lines that start a JDK in the background. */
final class JavaCommand {
    private JavaCommand() {}

    /** The arguments go through a file: Spark's class path is long, and options are nobody else's business. */
    static List<String> of(String java, Path file, List<String> arguments) throws IOException {
        List<String> lines = new ArrayList<>();
        for (String argument : arguments) {
            lines.add('"' + argument.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"');
        }
        Files.write(file, lines, Charset.forName(System.getProperty("native.encoding")));
        return List.of(java, "@" + file);
    }

    /** The same process, deaf to the terminal: Ctrl-C is the command's to handle, and a closed window is no matter. */
    static ProcessBuilder detached(List<String> command) {
        List<String> wrapped =
                new ArrayList<>(List.of("/bin/sh", "-c", "trap '' HUP INT QUIT TSTP; exec \"$@\"", "stoker"));
        wrapped.addAll(command);
        return new ProcessBuilder(wrapped).redirectInput(new File("/dev/null"));
    }
}
