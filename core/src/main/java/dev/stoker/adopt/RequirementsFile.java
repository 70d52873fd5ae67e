package dev.stoker.adopt;

import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads pip's requirements files. */
final class RequirementsFile {
    private static final int MOST_DEPTH = 50;
    private static final Pattern OPTION = Pattern.compile("(--[\\w-]++|-\\w)[\\s=]*+(.*)");
    private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)#.*");
    private static final Pattern TRAILING_OPTIONS = Pattern.compile("\\s--\\w.*");

    private final Draft draft;
    private final Wanted wanted;
    private final Path project;
    private final Set<String> seen = new HashSet<>();

    RequirementsFile(Draft draft, Wanted wanted, Path project) {
        this.draft = draft;
        this.wanted = wanted;
        this.project = project;
    }

    void read(Path file, Wanted.Use use) throws IOException {
        read(file, use, 0);
    }

    boolean hasRead(Path file) throws IOException {
        for (Wanted.Use use : Wanted.Use.values()) {
            if (seen.contains(use + " " + file.toRealPath())) {
                return true;
            }
        }
        return false;
    }

    private void read(Path file, Wanted.Use use, int depth) throws IOException {
        if (depth > MOST_DEPTH) {
            throw UserFiles.unreadable(
                            "requirements files include one another more than " + MOST_DEPTH + " deep",
                            draft.at(file, 0))
                    .hint("list the requirements in fewer files")
                    .exception();
        } else if (!seen.add(use + " " + file.toRealPath())) {
            return;
        }
        List<String> lines = draft.read(file).lines().toList();
        StringBuilder joined = new StringBuilder();
        int first = 0;
        for (int index = 0; index < lines.size(); index++) {
            String line = COMMENT.matcher(lines.get(index)).replaceFirst("").stripTrailing();
            first = joined.isEmpty() ? index + 1 : first;
            boolean continued = line.endsWith("\\");
            joined.append(line, 0, line.length() - (continued ? 1 : 0));
            if (!continued || index == lines.size() - 1) {
                line(joined.toString().strip(), file, draft.at(file, first), use, depth);
                joined.setLength(0);
            }
        }
    }

    private void line(String line, Path file, Location place, Wanted.Use use, int depth) throws IOException {
        Matcher option = OPTION.matcher(line);
        if (!option.matches()) {
            requirement(TRAILING_OPTIONS.matcher(line).replaceFirst("").strip(), place, use);
            return;
        }
        String value = option.group(2).replaceAll("^[\"']|[\"']$", "");
        switch (option.group(1)) {
            case "-r", "--requirement" -> include(file, value, place, use, depth);
            case "-c", "--constraint" -> include(file, value, place, Wanted.Use.CONSTRAINT, depth);
            case "-e", "--editable" -> requirement(value, place, use);
            case "-i", "--index-url" -> {
                Text index = new Text(value.split("\\s", 2)[0], place);
                wanted.index = index;
                if (!draft.isPublicIndex.test(index.value())) {
                    draft.omit(
                            place,
                            "each requirement is bound to this index, but the packages that they bring are not",
                            "to take those from it too, set UV_DEFAULT_INDEX or pip's `index-url`");
                }
            }
            case "--extra-index-url" -> wanted.extraIndex(new Text(value, place));
            case "--require-hashes" -> {}
            default ->
                draft.omit(
                        place, "pip's option `" + option.group(1) + "` is left out", "set it in uv.toml or pip.conf");
        }
    }

    private void requirement(String text, Location place, Wanted.Use use) {
        String path =
                text.replaceFirst("^file:(//)?", "").replaceFirst("\\[.*", "").replace('\\', '/');
        if (path.matches("\\.[^\\x00]*|[^:\\x00]*/[^:\\x00]*") && Files.isDirectory(project.resolve(path))) {
            wanted.folder(project.resolve(path).normalize(), project, place);
        } else if (!text.isEmpty()) {
            wanted.add(text, place, use, null);
        }
    }

    private void include(Path from, String name, Location place, Wanted.Use use, int depth) throws IOException {
        Path file =
                from.resolveSibling(name.replace('\\', '/').replace("\0", "")).normalize();
        if (!name.contains("://") && Files.isRegularFile(file)) {
            read(file, use, depth + 1);
        } else {
            draft.omit(
                    place,
                    SubmitOptions.shown(name) + " is not a file on this machine",
                    "add its requirements with `stoker add`");
        }
    }
}
