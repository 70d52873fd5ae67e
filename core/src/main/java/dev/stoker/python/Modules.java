package dev.stoker.python;

import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A pipeline's own Python files: its script, and those that its imports lead to. Following imports spares a look at
 * every folder, one of which may be the project's root with all its data.
 */
public final class Modules {
    private static final Pattern IMPORT = Pattern.compile(
            "(?m)(?:^|[;:])[ \\t]*+(?:from[ \\t]++([\\w.]++)[ \\t]*+)?import\\b[ \\t]*+(\\([^()]*+\\)|[^\\n#;]*+)",
            Pattern.UNICODE_CHARACTER_CLASS);
    private static final Pattern BY_NAME =
            Pattern.compile("\\b(?:import_module|__import__)\\(\\s*+[\"']([\\w.]++)[\"']");
    private static final Pattern NAME = Pattern.compile("[\\w.]++", Pattern.UNICODE_CHARACTER_CLASS);

    private final List<Path> folders;
    private final Map<Path, String> texts = new LinkedHashMap<>();
    private final Set<String> imported = new TreeSet<>();
    private final List<Path> found = new ArrayList<>();

    /** {@code folders} are those of {@link #path}. */
    public Modules(Path script, List<String> folders) throws IOException {
        this.folders = new ArrayList<>();
        for (String folder : folders) {
            this.folders.add(Path.of(folder));
        }
        add(script);
        for (int index = 0; index < found.size(); index++) {
            follow(found.get(index));
        }
    }

    /** Where a pipeline's imports are sought, in order: beside its script, in its own folder, then in its sources. */
    public static List<String> path(Project project, Pipeline pipeline, Path script) {
        Set<String> path = new LinkedHashSet<>(List.of(script.resolveSibling("").toString()));
        List<Path> folders = new ArrayList<>(List.of(project.folderOf(pipeline)));
        for (List<Text> sources : List.of(pipeline.sources(), project.sources())) {
            for (Text folder : sources) {
                folders.add(project.root().resolve(folder.value()).normalize());
            }
        }
        path.addAll(roots(folders));
        return List.copyOf(path);
    }

    /** The folders of imports that these folders of sources stand for. */
    public static List<String> roots(List<Path> folders) {
        Set<String> path = new LinkedHashSet<>();
        for (Path folder : folders) {
            for (Path root : List.of(folder.resolve("src/main/python"), folder.resolve("main/python"), folder)) {
                if (Files.isDirectory(root)) {
                    path.add(root.toString());
                }
            }
            if (Files.exists(folder.resolve("__init__.py"))) {
                path.add(folder.resolveSibling("").toString());
            }
        }
        return List.copyOf(path);
    }

    /** The text of each file, the script first. */
    public Map<Path, String> texts() {
        return texts;
    }

    public List<String> files() {
        List<String> files = new ArrayList<>();
        for (Path file : found) {
            files.add(file.toString());
        }
        return files;
    }

    /** Whether any of them imports this top-level module. */
    public boolean imports(String module) {
        return imported.contains(module);
    }

    private void follow(Path file) throws IOException {
        String text =
                Objects.requireNonNull(texts.get(file)).replace("\\\r\n", " ").replace("\\\n", " ");
        for (Matcher statement = IMPORT.matcher(text); statement.find(); ) {
            String from = statement.group(1);
            for (Matcher name = NAME.matcher(statement.group(2)); name.find(); ) {
                reach(file, from == null ? name.group() : from + (from.endsWith(".") ? "" : ".") + name.group());
            }
            if (from != null) {
                reach(file, from);
            }
        }
        for (Matcher call = BY_NAME.matcher(text); call.find(); ) {
            reach(file, call.group(1));
        }
    }

    /** Importing a module also imports each package around it. */
    private void reach(Path importer, String module) throws IOException {
        List<Path> roots = folders;
        int dots = 0;
        for (Path above = importer; module.startsWith(".", dots); dots++) {
            above = above.resolveSibling("");
            roots = List.of(above);
        }
        String[] names = module.substring(dots).split("\\.", -1);
        if (dots == 0) {
            imported.add(names[0]);
        }
        for (Path root : roots) {
            Path folder = root;
            for (int index = 0; index < names.length && Files.isDirectory(folder); index++) {
                add(folder.resolve(names[index] + ".py"));
                folder = folder.resolve(names[index]);
                add(folder.resolve("__init__.py"));
            }
        }
    }

    private void add(Path file) throws IOException {
        if (!texts.containsKey(file) && Files.isRegularFile(file)) {
            texts.put(file, new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", ""));
            found.add(file);
        }
    }
}
