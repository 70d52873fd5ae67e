package dev.stoker.adopt;

import dev.stoker.project.Dependency;
import dev.stoker.python.Modules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells which Python files are Spark programs, and what each needs to run. */
final class PythonScripts {
    private static final Pattern GUARD =
            Pattern.compile("(?m)^if\\s*+\\(?\\s*+(?:__name__\\s*+==\\s*+[\"']__main__|[\"']__main__)");
    private static final Pattern SESSION = Pattern.compile(
            "(?m)^(?:\\w++[^\\n=(]{0,40}+=[\\s(\\\\]*+[\\w.]*?(?:SparkSession|SparkContext)\\b|with SparkSession\\b)");
    private static final Pattern CALL = Pattern.compile("(?m)^(?:main\\(\\)|sys\\.exit\\(main\\()");
    private static final Pattern RELATIVE = Pattern.compile("(?m)^from\\s++\\.");
    private static final Pattern ALIAS =
            Pattern.compile("(?m)^\\h*+(\\w++)\\h*+=\\h*+(?:sys\\.)?argv\\b(?:\\[1:])?\\h*+$");
    private static final Pattern REQUIRED = Pattern.compile(
            "required\\s*+=\\s*+True|add_argument\\(\\s*+[\"']\\w(?![^)]{0,300}nargs\\s*=\\s*[\"'][?*])|click\\.argument\\(");

    /** What clusters have installed, so that programs use it without saying so; by a sign of its use. */
    private static final Map<String, Pattern> PREINSTALLED = new TreeMap<>(
            Map.of(
                    "numpy", Pattern.compile("(?m)^\\s*+(?:import|from)\\s++(?:numpy|pyspark\\.ml(?:lib)?)\\b"),
                    "pandas",
                            Pattern.compile(
                                    "(?m)^\\s*+(?:import|from)\\s++(?:pyspark\\.)?pandas\\b|pandas_udf|(?:to|In)Pandas\\("),
                    "pyarrow",
                            Pattern.compile(
                                    "(?m)^\\s*+(?:import|from)\\s++(?:pyarrow|pyspark\\.pandas)\\b|pandas_udf|In(?:Pandas|Arrow)\\(|useArrow")));

    private PythonScripts() {}

    /** The programs in a folder, whose imports are sought in {@code roots}. */
    static List<Path> in(Draft draft, Path folder, List<Path> roots) throws IOException {
        List<Path> candidates = new ArrayList<>();
        Set<Path> guarded = new HashSet<>();
        Set<Path> imported = new HashSet<>();
        for (Path file : UserFiles.under(folder, ".py")) {
            if (folder.relativize(file)
                            .toString()
                            .matches(
                                    "(.*/)?(tests?/.*|test_[^/]*|[^/]*_test\\.py|(setup|conftest|noxfile|__init__)\\.py)")
                    || Files.size(file) > UserFiles.MOST_BYTES) {
                continue;
            }
            String text = draft.read(file);
            boolean guard = GUARD.matcher(text).find() || CALL.matcher(text).find() || file.endsWith("__main__.py");
            if (guard || SESSION.matcher(text).find()) {
                Modules modules = modules(file, around(file, roots));
                modules.texts().keySet().stream().skip(1).forEach(imported::add);
                if (modules.imports("pyspark")) {
                    candidates.add(file);
                }
                if (guard) {
                    guarded.add(file);
                }
            }
        }
        // A module that only makes the session for others is no program.
        candidates.removeIf(file -> imported.contains(file) && !guarded.contains(file));
        return candidates;
    }

    /** Gives a pipeline those of {@code roots} that its script imports from, and the packages that it takes for granted. */
    static void fit(Draft draft, Part part, Path script, List<Path> roots) throws IOException {
        List<Path> listed = part.sources.stream()
                .map(each -> draft.root.resolve(each).normalize())
                .toList();
        List<Path> needed = new ArrayList<>(listed);
        needed.addAll(around(script, roots));
        Modules modules = modules(script, needed);
        for (int index = needed.size() - 1; index >= listed.size(); index--) {
            Path root = needed.remove(index);
            if (!modules(script, needed).texts().keySet().equals(modules.texts().keySet())) {
                needed.add(index, root);
            }
        }
        needed.forEach(root -> part.sources.add(draft.path(root)));
        String all = String.join("\n", modules.texts().values());
        part.hive = all.contains("enableHiveSupport");
        PREINSTALLED.forEach((name, use) -> {
            Dependency library = draft.library(Dependency.Type.PYPI, name, List.of(), null);
            boolean present = draft.existing != null
                    && draft.existing.dependencies().stream()
                            .anyMatch(each -> each.name().equals(library.name()));
            if (use.matcher(all).find()
                    && !present
                    && part.dependencies.stream()
                            .noneMatch(each -> each.name().startsWith(name + "-")
                                    && each.source().contains(";"))) {
                part.add(library);
            }
        });
        String text = draft.read(script);
        Matcher relative = RELATIVE.matcher(text);
        if (relative.find()) {
            part.manual = true;
            draft.omit(
                    draft.at(script, MainClasses.lineOf(text, relative.start())),
                    "pipeline `" + part.name + "` is `manual`, since a script cannot make a relative import",
                    "import by the package's name, or set `main` to a script that imports this module");
        }
        Matcher packages =
                Pattern.compile("[\"']spark\\.jars(\\.packages)?[\"']").matcher(text);
        if (packages.find()) {
            draft.omit(
                    draft.at(script, MainClasses.lineOf(text, packages.start())),
                    "jars that the script names have no effect once Spark has started",
                    "add each with `stoker add GROUP:ARTIFACT:VERSION`");
        }
    }

    /** It requires an option, or takes an argument by its position and has no way to do without. */
    static boolean needsArguments(String script) {
        Matcher alias = ALIAS.matcher(script);
        String list = "\\b(?:(?:sys\\.)?argv" + (alias.find() ? "|" + alias.group(1) : "") + ")";
        Predicate<String> has =
                pattern -> Pattern.compile(pattern).matcher(script).find();
        return REQUIRED.matcher(script).find()
                || has.test("len\\(" + list + "\\)\\s*+(?:!=|<).*\\n(?:.*\\n){0,8}?.*(?:exit\\(|raise )")
                || (has.test(list + "\\[[1-9]]|,\\h*+\\w++\\h*+=\\h*+" + list) && !has.test("len\\(" + list));
    }

    /** The roots, and the folder above the script's outermost package. */
    private static List<Path> around(Path script, List<Path> roots) {
        Set<Path> all = new LinkedHashSet<>(roots);
        Path folder = script.resolveSibling("");
        while (Files.exists(folder.resolve("__init__.py")) && !roots.contains(folder) && folder.getNameCount() > 0) {
            folder = folder.resolve("..").normalize();
        }
        all.add(folder);
        return List.copyOf(all);
    }

    private static Modules modules(Path script, List<Path> roots) throws IOException {
        return new Modules(
                script,
                Stream.concat(Stream.of(script.resolveSibling("")), roots.stream())
                        .map(Path::toString)
                        .toList());
    }
}
