package dev.stoker.project;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.tomlj.Toml;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;

/** Reads {@code stoker.toml}, and reports all that is wrong with it at once. */
public final class Manifest {
    private static final long MOST_BYTES = 4 << 20;
    private static final Location WHOLE = new Location(Project.MANIFEST, 0);

    /** By root. A server reads its manifest several times for each page, and parsing it is most of a page's time. */
    private static final Map<Path, Parsed> LAST = new ConcurrentHashMap<>();

    private record Parsed(String text, Project project) {}

    private Manifest() {}

    public static Project read(Path root) throws IOException {
        String text = text(root);
        Parsed last = LAST.get(root);
        if (last == null || !last.text().equals(text)) {
            last = new Parsed(text, parse(root, text));
            LAST.put(root, last);
        }
        return last.project();
    }

    /** The project that {@code text} would describe as the manifest of {@code root}. */
    public static Project parse(Path root, String text) {
        List<Diagnostic> problems = new ArrayList<>();
        Project project = ManifestKeys.project(root, new Section(toml(text), "", WHOLE, problems));
        // A mistyped key explains the missing one, so it comes first.
        problems.sort(Comparator.comparing((Diagnostic problem) -> problem.code() == ProjectError.MISSING_KEY));
        StokerException.throwIfAny(problems);
        return project;
    }

    public static String text(Path root) throws IOException {
        Path file = root.resolve(Project.MANIFEST);
        if (Files.size(file) > MOST_BYTES) {
            throw Diagnostic.of(ProjectError.MANIFEST_TOO_LARGE, "the manifest is larger than 4 MiB")
                    .at(WHOLE)
                    .hint("move data out of it, or split the project")
                    .exception();
        }
        try {
            return Files.readString(file);
        } catch (CharacterCodingException notUtf8) {
            throw Diagnostic.of(ProjectError.MANIFEST_SYNTAX, "the manifest is not UTF-8 text")
                    .at(WHOLE)
                    .hint("save it as UTF-8")
                    .exception();
        }
    }

    static TomlParseResult toml(String text) {
        TomlParseResult toml = Toml.parse(text.startsWith("\uFEFF") ? text.substring(1) : text);
        if (toml.hasErrors()) {
            // Later syntax errors mostly follow from the first.
            TomlParseError error = toml.errors().get(0);
            int line = error.position().line();
            String source = text.lines().skip(line - 1L).findFirst().orElse("");
            throw Diagnostic.of(ProjectError.MANIFEST_SYNTAX, "invalid TOML: " + error.getMessage())
                    .at(new Location(Project.MANIFEST, line))
                    .note(source.length() > 200 ? source.substring(0, 200) : source)
                    .hint(syntaxHint(source))
                    .exception();
        }
        return toml;
    }

    private static String syntaxHint(String line) {
        if (line.startsWith("<<<<<<<")) {
            return "finish the merge: the file has conflict markers";
        } else if (line.contains("\\")) {
            return "write paths with `/`, or put text that has a backslash in 'single quotes'";
        } else if (line.contains("“") || line.contains("”")) {
            return "use straight quotes: \"text\"";
        }
        return "each line is a [table] or one key = value, with text in quotes and each key set once";
    }
}
