package dev.stoker.python;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.store.Resource;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Has the pipeline's own Python compile its files, and run none of them. */
public final class Syntax {
    private static final int MOST_CHARACTERS = 200;

    private Syntax() {}

    /** The first error of each file. No Python is started for files that passed last time. */
    public static List<Diagnostic> errors(Path root, VirtualEnvironment environment, Modules modules)
            throws IOException {
        List<Path> files = List.copyOf(modules.texts().keySet());
        Path verdict = StateFolder.of(root)
                .resolve("syntax")
                .resolve(Sha256.of(environment.folder() + "\n" + files.get(0)).substring(0, 16));
        String digest = Sha256.of(environment.version() + modules.texts());
        if (Files.exists(verdict) && Files.readString(verdict).equals(digest)) {
            return List.of();
        }
        List<String> command =
                new ArrayList<>(List.of(environment.python().toString(), "-I", "-S", "-Xutf8", "-Wignore", "-c"));
        command.add(Resource.text(Syntax.class, "syntax.py"));
        for (Path file : files) {
            command.add(file.toString());
        }
        Output output = Output.of(command, root, System.getenv());
        if (output.failed()) {
            throw Diagnostic.of(PythonError.NO_PYTHON, "Python " + environment.version() + " does not work")
                    .note(output.tail())
                    .hint("delete " + environment.folder() + " to have it made again")
                    .exception();
        }
        List<Diagnostic> errors = new ArrayList<>();
        for (String report : output.text().lines().toList()) {
            String[] fields = report.split("\t", 3);
            Path file = files.get(Integer.parseInt(fields[0]));
            int line = Integer.parseInt(fields[1]);
            Diagnostic error = Diagnostic.of(PythonError.PYTHON_SYNTAX, fields[2])
                    .at(new Location(root.relativize(file).toString(), line));
            List<String> lines =
                    Objects.requireNonNull(modules.texts().get(file)).lines().toList();
            String source =
                    line > 0 && line <= lines.size() ? lines.get(line - 1).strip() : "";
            errors.add(source.isEmpty() || source.length() > MOST_CHARACTERS ? error : error.note(source));
        }
        if (errors.isEmpty()) {
            StateFolder.create(root);
            Files.createDirectories(verdict.resolveSibling(""));
            Files.writeString(verdict, digest);
        }
        return errors;
    }
}
