package dev.stoker.adopt;

import dev.stoker.maven.Coordinates;
import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.python.Setup;
import dev.stoker.report.Spelling;
import dev.stoker.runtime.SparkRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads a Prophecy project. */
final class ProphecyImport {
    static final String FILE = "pbt_project.yml";

    final List<ProphecyPipeline> pipelines = new ArrayList<>();

    private final Adoption adoption;
    private final Draft draft;
    private final Path folder;
    private final Tree project;
    private final boolean toRun;
    private final Map<String, Part> byId = new LinkedHashMap<>();

    /** {@code toRun} is false where the pipelines are only to be built. */
    ProphecyImport(Adoption adoption, Path folder, boolean toRun) throws IOException {
        this.toRun = toRun;
        this.adoption = adoption;
        this.draft = adoption.draft;
        this.folder = folder;
        this.project = Tree.parse(
                draft.read(folder.resolve(FILE)),
                draft.at(folder.resolve(FILE), 0).file());
    }

    /** The named pipelines, or all. */
    void read(List<String> named) throws IOException {
        String language = project.get("language").text().toLowerCase(Locale.ROOT);
        if (!language.matches("python|scala")) {
            throw Diagnostic.of(
                            ImportError.UNSUPPORTED_BUILD,
                            language.equals("sql")
                                    ? "a Prophecy project in SQL is a dbt project, which Stoker does not run"
                                    : "this file does not say that the project's `language` is python or scala")
                    .at(project.get("language").location())
                    .hint(
                            language.equals("sql")
                                    ? "start with `stoker init`, and make each model a SQL pipeline"
                                    : "write `language: python` or `language: scala`")
                    .exception();
        }
        draft.name = project.get("name").text().isEmpty()
                ? draft.name
                : project.get("name").text();
        draft.version = project.get("version").text();
        Map<String, String> ids = new LinkedHashMap<>();
        project.get("pipelines").entries().forEach((id, pipeline) -> ids.put(id, nameOf(id, pipeline)));
        for (String name : named) {
            if (!ids.containsValue(name)) {
                throw Diagnostic.of(ImportError.NOTHING_TO_IMPORT, "there is no pipeline `" + name + "`")
                        .hint(Spelling.hint(name, ids.values(), "pipelines"))
                        .exception();
            }
        }
        for (Map.Entry<String, Tree> pipeline :
                project.get("pipelines").entries().entrySet()) {
            String name = nameOf(pipeline.getKey(), pipeline.getValue());
            if (named.isEmpty() || named.contains(name)) {
                pipeline(pipeline.getKey(), name, pipeline.getValue(), language.equals("python"));
            }
        }
        if (draft.parts.isEmpty()) {
            Part none = draft.add("", Language.PYTHON, "", adoption.runtimes.usual("", project.location()));
            project.get("dependencies").items().forEach(entry -> dependency(none, entry));
        }
        if (!toRun) {
            return;
        }
        order();
        project.get("jobs").entries().forEach(this::job);
        for (Tree each : project.get("projectDependencies").entries().values()) {
            draft.omit(
                    each.location(),
                    "package `" + each.get("projectName").text() + "` "
                            + each.get("version").text() + " is only on Prophecy's servers",
                    "the code of its gems is in the pipelines already; if one imports it, list a checkout in `sources`");
        }
    }

    private static String nameOf(String id, Tree pipeline) {
        String name = pipeline.get("name").text();
        return name.isEmpty() ? id.substring(id.lastIndexOf('/') + 1) : name;
    }

    private void pipeline(String id, String name, Tree pipeline, boolean python) throws IOException {
        Path code = folder.resolve(id).resolve("code").normalize();
        if (!code.startsWith(folder)) {
            throw UserFiles.unreadable("pipeline `" + name + "` lies outside the project", pipeline.location())
                    .hint("write its key as pipelines/NAME")
                    .exception();
        }
        Part part = null;
        String jar = "";
        Path script = !python ? null : toRun ? script(code) : code.resolve("setup.py");
        if (script != null && Files.exists(script)) {
            SparkRuntime runtime =
                    toRun ? adoption.runtimes.usual("", project.location()) : adoption.runtimes.standard("");
            part = draft.add(name, Language.PYTHON, draft.path(script), runtime);
        } else if (!python && Files.exists(code.resolve("pom.xml"))) {
            MavenImport maven = new MavenImport(adoption, code.resolve("pom.xml"));
            part = maven.readOne(name);
            jar = maven.jarName();
        }
        pipelines.add(new ProphecyPipeline(name, part == null ? null : part.name, code, jar, pipeline.location()));
        if (part == null) {
            draft.omit(
                    pipeline.location(),
                    "pipeline `" + name + "` has no program in " + draft.path(code),
                    "commit its code from Prophecy, then add a [pipelines.NAME] table");
            return;
        }
        byId.put(id, part);
        part.manual = pipeline.get("mode").text().matches("(?i)stream(ing)?");
        for (Tree entry : dependencies(code)) {
            dependency(part, entry);
        }
        if (python && toRun) {
            python(part, code);
        }
    }

    /** Prophecy writes a {@code main.py}; in code without one, the first program will do. */
    private Path script(Path code) throws IOException {
        Path usual = code.resolve("main.py");
        return Files.exists(usual)
                ? usual
                : PythonScripts.in(draft, code, List.of(code)).stream()
                        .findFirst()
                        .orElse(usual);
    }

    private void python(Part part, Path code) throws IOException {
        Path script = code.resolve("setup.py");
        if (Files.exists(script)) {
            Setup setup = adoption.setupScript().describe(script);
            setup.forRuns().forEach(each -> requirement(each, part::add));
            setup.forTests().forEach(each -> requirement(each, draft.forTests::add));
        }
        PythonScripts.fit(draft, part, draft.root.resolve(part.main).normalize(), List.of(code));
        Path instances = code.resolve("configs/resources/config");
        if (UserFiles.under(instances, ".json").stream().anyMatch(file -> !file.endsWith("default.json"))) {
            draft.omit(
                    draft.at(instances, 0),
                    "`-i NAME` finds a configuration only in a wheel from Prophecy's setup.py",
                    "choose one with args = [\"-f\", \"" + draft.path(instances) + "/NAME.json\"]");
        }
    }

    /** The pipeline's, then those of the project that no entry of the pipeline overrides by its id. */
    private List<Tree> dependencies(Path code) throws IOException {
        Path file = code.resolve(".prophecy/workflow.latest.json");
        List<Tree> all = new ArrayList<>();
        if (Files.exists(file)) {
            // JSON is YAML but for its tabs, which it has only between values, and for characters that YAML forbids.
            String json = draft.read(file).replace('\t', ' ').replaceAll("[\\x7F-\\x9F\\uFFFE\\uFFFF]", "?");
            all.addAll(Tree.parse(json, draft.at(file, 0).file())
                    .get("metainfo")
                    .get("externalDependencies")
                    .items());
        }
        Set<String> overridden = all.stream()
                .map(entry -> entry.get("id").text())
                .filter(id -> !id.isEmpty())
                .collect(Collectors.toSet());
        project.get("dependencies").items().stream()
                .filter(entry -> !overridden.contains(entry.get("id").text()))
                .forEach(all::add);
        all.removeIf(entry -> entry.get("enabled").text().equalsIgnoreCase("false"));
        return all;
    }

    private void dependency(Part part, Tree entry) {
        String version = entry.get("version").text();
        String type = entry.get("type").text();
        switch (type) {
            case "coordinates" -> maven(part, entry.get("coordinates").text(), entry);
            case "plibMaven" -> maven(part, "io.prophecy:prophecy-libs_2.12:3.5.0-" + version, entry);
            case "pypi", "plibPypi" -> {
                String text = type.equals("pypi") ? entry.get("package").text() : "prophecy-libs==" + version;
                if (part.language == Language.PYTHON) {
                    requirement(new Text(text, entry.location()), part::add);
                }
            }
            default ->
                draft.omit(
                        entry.location(),
                        "a dependency of type `" + type + "` is left out",
                        "add it with `stoker add`");
        }
    }

    private void requirement(Text text, Consumer<Dependency> list) {
        Wanted wanted = new Wanted(draft);
        wanted.add(text.value(), text.location(), Wanted.Use.RUN, null);
        wanted.dependencies(Wanted.Use.RUN).forEach(list);
    }

    private void maven(Part part, String coordinates, Tree entry) {
        if (!coordinates.matches("[\\w.-]+(:[\\w.+-]*\\w){2,3}")) {
            draft.omit(
                    entry.location(),
                    "a library is left out, since it lacks group:artifact:version",
                    "add it with `stoker add`");
            return;
        }
        List<String> exclusions = entry.get("exclusions").items().stream()
                .map(Tree::text)
                .filter(each -> each.matches("[^:\\s]+:[^:\\s]+(:.*)?"))
                .map(each -> each.replaceFirst("^([^:]+:[^:]+):.*", "$1"))
                .toList();
        // A wheel lists the user's coordinates as they were typed, whatever SPARK_VERSION and SCALA_VERSION say.
        boolean isPlib = entry.get("type").text().equals("plibMaven");
        boolean follows = toRun || isPlib;
        Dependency library = draft.library(
                Dependency.Type.MAVEN,
                follows ? Following.coordinates(Coordinates.parse(coordinates)) : coordinates,
                follows ? Following.exclusions(exclusions) : exclusions,
                null);
        // Prophecy's clusters bring this jar, and not every repository has it. Much Python code runs without.
        part.add(isPlib && part.language == Language.PYTHON ? library.unvalidated() : library);
        if (!entry.get("repo").text().isEmpty()) {
            draft.repository(
                    null, new Text(entry.get("repo").text(), entry.get("repo").location()), Dependency.Type.MAVEN);
        }
    }

    /** A pipeline comes after those that write a dataset that it reads, unless that would close a circle. */
    private void order() {
        Map<String, Tree> all = project.get("pipelines").entries();
        Map<String, List<Part>> writers = new HashMap<>();
        Map<String, Part> byName = new HashMap<>();
        byId.forEach((id, part) -> {
            byName.put(part.name, part);
            for (Tree output : Objects.requireNonNull(all.get(id))
                    .get("datasets")
                    .get("outputs")
                    .items()) {
                writers.computeIfAbsent(output.text(), dataset -> new ArrayList<>())
                        .add(part);
            }
        });
        byId.forEach((id, part) -> {
            for (Tree input : Objects.requireNonNull(all.get(id))
                    .get("datasets")
                    .get("inputs")
                    .items()) {
                for (Part writer : writers.getOrDefault(input.text(), List.of())) {
                    if (!waitsFor(writer, part, byName, new HashSet<>())) {
                        part.after.add(writer.name);
                    }
                }
            }
        });
    }

    private static boolean waitsFor(Part part, Part other, Map<String, Part> byName, Set<String> seen) {
        return part.equals(other)
                || part.after.stream()
                        .anyMatch(name -> seen.add(name)
                                && waitsFor(Objects.requireNonNull(byName.get(name)), other, byName, seen));
    }

    private void job(String id, Tree job) {
        List<String> names = job.get("pipelines").items().stream()
                .map(each -> byId.get(each.text()))
                .filter(Objects::nonNull)
                .map(part -> part.name)
                .distinct()
                .toList();
        if (!names.isEmpty()) {
            draft.jobs.put(draft.freeName(nameOf(id, job)), names);
        }
        draft.omit(
                job.location(),
                "of job `" + nameOf(id, job)
                        + "` only the pipelines are carried over, not its schedule, order, configurations or other tasks",
                "give it a `schedule`, and its pipelines `after` and `args`");
    }
}
