package dev.stoker.adopt;

import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.python.Setup;
import dev.stoker.runtime.SparkRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a folder of PySpark code. */
final class PythonImport {
    private static final Pattern REQUIREMENTS = Pattern.compile("(?i)(.*requirements.*|requirements/.*)\\.txt");
    private static final Pattern MAIN = Pattern.compile("(?i)requirements(/(base|main|common|prod|production))?\\.txt");
    private static final Pattern FOR_TESTS = Pattern.compile("(?i)(.*[/_.-])?(dev|tests?|testing)[/_.-].*");

    private final Draft draft;
    private final Adoption adoption;
    private final Path folder;
    private final Wanted wanted;
    private final RequirementsFile requirements;

    PythonImport(Adoption adoption, Path folder) {
        this.draft = adoption.draft;
        this.adoption = adoption;
        this.folder = folder;
        this.wanted = new Wanted(draft);
        this.requirements = new RequirementsFile(draft, wanted, folder);
    }

    /** {@code named} is the folder, a requirements file that replaces the usual one, or the only script. */
    void read(Path named) throws IOException {
        readBuildFiles(named);
        SparkRuntime runtime = wanted.settle(adoption.runtimes, draft.at(named, 0));
        List<Path> roots = new ArrayList<>(wanted.folders);
        for (String name : List.of("src/main/python", "src", "")) {
            if (Files.isDirectory(folder.resolve(name))) {
                roots.add(folder.resolve(name));
            }
        }
        boolean isScript = named.toString().endsWith(".py") && !named.endsWith("setup.py");
        List<Path> scripts = isScript ? List.of(named) : PythonScripts.in(draft, folder, roots);
        List<Dependency> dependencies = wanted.dependencies(Wanted.Use.RUN);
        draft.forTests.addAll(wanted.dependencies(Wanted.Use.TEST));
        for (Path script : scripts) {
            Part part = draft.add(nameOf(script, scripts), Language.PYTHON, draft.path(script), runtime);
            dependencies.forEach(part::add);
            // Modules that are imported by a computed name are in these too.
            roots.stream()
                    .filter(root -> wanted.folders.contains(root)
                            || (root.endsWith("src")
                                    && !root.equals(folder)
                                    && !Files.exists(root.resolve("__init__.py"))
                                    && !Files.exists(root.resolve("main"))))
                    .forEach(root -> part.sources.add(draft.path(root)));
            PythonScripts.fit(draft, part, script, roots);
            String text = draft.read(script);
            MainClasses.holdBack(draft, part, draft.at(script, 0), PythonScripts.needsArguments(text), text);
        }
        if (scripts.isEmpty()) {
            dependencies.forEach(draft.add("", Language.PYTHON, "", runtime)::add);
            draft.omit(
                    draft.at(folder, 0),
                    "no script here starts Spark, so there is no pipeline",
                    "add a [pipelines.NAME] table with its `main`");
        }
        draft.holdBackMany(part -> false, draft.at(folder, 0));
    }

    private String nameOf(Path script, List<Path> all) {
        String stem = UserFiles.stem(script);
        Path parent = script.resolveSibling("");
        if (stem.matches("main|__main__|app|run|job") && !parent.equals(folder) && !parent.endsWith("src")) {
            return String.valueOf(parent.getFileName());
        }
        boolean shared =
                all.stream().filter(other -> other.endsWith(stem + ".py")).count() > 1;
        String name = shared && !parent.equals(folder) ? parent.getFileName() + "-" + stem : stem;
        // A wheel cannot have the name of a package that it requires.
        return wanted.has(name) ? name + "-job" : name;
    }

    private void readBuildFiles(Path named) throws IOException {
        boolean chosen = Files.isRegularFile(named) && named.toString().matches(".*\\.(txt|in)");
        if (chosen) {
            requirements.read(named, Wanted.Use.RUN);
        }
        List<Path> lists = new ArrayList<>();
        for (Path each : List.of(folder, folder.resolve("requirements"))) {
            if (Files.isDirectory(each)) {
                try (Stream<Path> files = Files.list(each)) {
                    files.filter(file -> Files.isRegularFile(file) && is(REQUIREMENTS, file))
                            .sorted()
                            .forEach(lists::add);
                }
            }
        }
        for (Path file : lists) {
            if (is(FOR_TESTS, file) || (is(MAIN, file) && !chosen)) {
                requirements.read(file, is(MAIN, file) ? Wanted.Use.RUN : Wanted.Use.TEST);
            }
        }
        for (String name : List.of("pyproject.toml", "Pipfile")) {
            if (Files.isRegularFile(folder.resolve(name))) {
                new PyProject(draft, wanted, folder.resolve(name)).read(requirements);
            }
        }
        if (Files.isRegularFile(folder.resolve("setup.py"))) {
            setup(folder.resolve("setup.py"));
        } else {
            unread("setup.cfg", "add the requirements in it, if it has any, with `stoker add`");
        }
        for (Path file : lists) {
            if (!requirements.hasRead(file)) {
                unread(folder.relativize(file).toString(), "add what a pipeline needs of it with `stoker add`");
            }
        }
        for (String lock : List.of("poetry.lock", "uv.lock", "Pipfile.lock", "pdm.lock")) {
            unread(lock, "versions are resolved anew; pin one that must stay with `stoker add 'NAME==VERSION'`");
        }
        unread("environment.yml", "add its packages from PyPI with `stoker add`");
    }

    private boolean is(Pattern kind, Path file) {
        return kind.matcher(folder.relativize(file).toString()).matches();
    }

    private void unread(String name, String remedy) {
        if (Files.exists(folder.resolve(name))) {
            draft.omit(draft.at(folder.resolve(name), 0), "this file is not read", remedy);
        }
    }

    private void setup(Path script) throws IOException {
        Setup setup;
        try {
            setup = adoption.setupScript().describe(script);
        } catch (StokerException failure) {
            Diagnostic first = failure.diagnostics().get(0);
            draft.omit(
                    Objects.requireNonNullElse(first.location(), draft.at(script, 0)),
                    "setup.py could not be run, so its requirements are left out"
                            + (Credentials.isIn(first.message()) ? "" : ": " + first.message()),
                    "add them with `stoker add`");
            return;
        }
        draft.name = setup.name().isEmpty() ? draft.name : setup.name();
        draft.version = setup.version().isEmpty() ? draft.version : setup.version();
        setup.forRuns().forEach(each -> wanted.add(each.value(), each.location(), Wanted.Use.RUN, null));
        setup.forTests().forEach(each -> wanted.add(each.value(), each.location(), Wanted.Use.TEST, null));
        for (String extra : setup.otherExtras()) {
            draft.omit(
                    draft.at(script, 0),
                    "the optional requirements `" + extra + "` are left out",
                    "add those that a pipeline needs with `stoker add`");
        }
        if (!setup.entryPoints().isEmpty()) {
            draft.omit(
                    draft.at(script, 0),
                    "its entry points are not pipelines",
                    "if no pipeline runs their modules, write a script that calls one, and name that as a `main`");
        }
    }
}
