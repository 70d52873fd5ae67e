package dev.stoker.adopt;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.PomLayout;
import dev.stoker.maven.ProjectPom;
import dev.stoker.maven.Reactor;
import dev.stoker.project.Declarations;
import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.protocol.Text;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.template.OwnFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a Maven project and its modules. Each main class becomes a pipeline with its module's code and libraries. */
final class MavenImport {
    /** Plugins whose work Stoker does itself, or that add nothing to what runs. */
    private static final Pattern HARMLESS = Pattern.compile(
            "maven-(compiler|resources|jar|surefire|failsafe|shade|assembly|clean|install|deploy|site"
                    + "|source|javadoc|enforcer|dependency|release|gpg|checkstyle|pmd|eclipse|scala|project-info-reports)-plugin"
                    + "|(scala|scalatest|scalastyle|exec|build-helper|jacoco|spotless|spotbugs|versions|flatten|license|scoverage)-maven-plugin");

    private final Draft draft;
    private final RuntimeChoice runtimes;
    private final Map<String, ProjectPom> modules;
    private final Map<String, Declarations> declarations = new HashMap<>();

    MavenImport(Adoption adoption, Path pom) throws IOException {
        this.draft = adoption.draft;
        this.runtimes = adoption.runtimes;
        this.modules = new Reactor(draft.root, pom, adoption.cache, adoption.offline).modules();
    }

    void read() throws IOException {
        ProjectPom top = modules.values().iterator().next();
        draft.name = top.coordinates().artifact();
        draft.group = top.coordinates().group();
        draft.version = top.coordinates().version();
        Set<String> declared = new HashSet<>();
        for (ProjectPom module : modules.values()) {
            declared.addAll(module.layout().mainClasses());
            for (MainClasses.Main main : mains(module)) {
                String name = MainClasses.pipelineName(main.name());
                name = modules.size() > 1 && name.matches("main|app|application|job")
                        ? module.coordinates().artifact()
                        : name;
                Part part = add(module, name, main.language(), main.name());
                part.hive = main.text().contains("enableHiveSupport");
                MainClasses.holdBack(
                        draft, part, draft.at(main.file(), main.line()), main.needsArguments(), main.text());
            }
        }
        if (draft.parts.isEmpty()) {
            Part code = add(top, "", Language.JAVA, "");
            for (ProjectPom module : modules.values()) {
                fill(code, module, new HashSet<>());
            }
            draft.omit(
                    draft.at(top.file(), 0),
                    "no class here has a `main`, so there is no pipeline",
                    "add a [pipelines.NAME] table with its `main`");
        }
        draft.holdBackMany(part -> declared.contains(part.main), draft.at(top.file(), 0));
    }

    /** One pipeline of this name from the top module, as a Prophecy pipeline is. Null if it has no main class. */
    @Nullable
    Part readOne(String name) throws IOException {
        ProjectPom top = modules.values().iterator().next();
        MainClasses.Main main = mains(top).stream()
                .min(Comparator.comparing(each -> !each.name().endsWith(".Main")))
                .orElse(null);
        if (main == null) {
            return null;
        }
        Part part = add(top, name, main.language(), main.name());
        part.hive = main.text().contains("enableHiveSupport");
        return part;
    }

    /** The name that Maven gives the top module's jar. */
    String jarName() {
        return modules.values().iterator().next().layout().finalName() + ".jar";
    }

    private List<MainClasses.Main> mains(ProjectPom module) throws IOException {
        MainClasses classes = new MainClasses();
        Set<Path> own = new HashSet<>();
        for (ProjectPom each : closure(module)) {
            Path tests = each.layout().tests();
            for (Path folder : each.layout().sources()) {
                for (Path file : UserFiles.under(folder, ".java", ".scala")) {
                    // An object can inherit its `main` from a trait of another module.
                    if (!file.startsWith(tests)
                            && (each.equals(module)
                                    ? own.add(file)
                                    : file.toString().endsWith(".scala"))) {
                        classes.scan(file, draft.read(file));
                    }
                }
            }
        }
        return classes.all().stream().filter(main -> own.contains(main.file())).toList();
    }

    /** A module, and those that it depends on. */
    private List<ProjectPom> closure(ProjectPom module) {
        List<ProjectPom> all = new ArrayList<>(List.of(module));
        for (int index = 0; index < all.size(); index++) {
            for (Declarations.Entry entry : all.get(index).direct()) {
                ProjectPom sibling = sibling(entry);
                if (sibling != null && entry.use() != Declarations.Use.TEST && !all.contains(sibling)) {
                    all.add(sibling);
                }
            }
        }
        return all;
    }

    private @Nullable ProjectPom sibling(Declarations.Entry entry) {
        return entry.type() == Dependency.Type.MAVEN
                ? modules.get(Coordinates.parse(entry.source().value()).module())
                : null;
    }

    private Part add(ProjectPom module, String name, Language language, String main) throws IOException {
        Part part = draft.add(name, language, main, runtimeOf(module));
        Set<String> excluded = new HashSet<>();
        for (ProjectPom each : closure(module)) {
            fill(part, each, excluded);
        }
        return part;
    }

    private SparkRuntime runtimeOf(ProjectPom module) {
        String scala = "";
        for (ProjectPom each : Stream.concat(closure(module).stream(), modules.values().stream())
                .toList()) {
            for (Declarations.Entry entry : each.direct()) {
                Text source = entry.source();
                scala = scala.isEmpty() ? Following.scalaOf(source.value()) : scala;
                if (entry.type() == Dependency.Type.MAVEN && Following.isSpark(Coordinates.parse(source.value()))) {
                    return runtimes.nearest(
                            new Text(Coordinates.parse(source.value()).version(), source.location()),
                            Following.scalaOf(source.value()));
                }
            }
        }
        return runtimes.usual(scala, draft.at(module.file(), 0));
    }

    /** {@code excluded} gathers what a module excludes of the modules that it depends on. */
    private void fill(Part part, ProjectPom module, Set<String> excluded) throws IOException {
        sources(part, module);
        List<String> inherited = List.copyOf(new TreeSet<>(excluded));
        Predicate<Declarations.Entry> foreign =
                entry -> sibling(entry) == null && !OwnFiles.isRuntimes(entry, part.runtime);
        String key = module.file() + " " + part.runtime.id();
        if (!declarations.containsKey(key)) {
            declarations.put(key, module.declarations(foreign));
        }
        Declarations declared = declarations.get(key);
        boolean snapshots = false;
        for (Declarations.Entry entry : declared.entries()) {
            if (sibling(entry) != null) {
                excluded.addAll(entry.exclude());
            } else if (foreign.test(entry)
                    && inherited.stream()
                            .noneMatch(each -> entry.source().value().startsWith(each + ":"))) {
                snapshots |= entry.source().value().contains("SNAPSHOT");
                library(part, entry, inherited);
            }
        }
        for (Map.Entry<String, Text> repository : declared.repositories().entrySet()) {
            if (snapshots || !repository.getValue().value().matches("(?i).*snapshots/?")) {
                draft.repository(repository.getKey(), repository.getValue(), Dependency.Type.MAVEN);
            }
        }
        for (Text other : module.otherTypes()) {
            draft.omit(
                    other.location(),
                    "`" + other.value() + "` is left out, since it is no jar",
                    "list a copy under the pipeline's `files`");
        }
    }

    private void library(Part part, Declarations.Entry entry, List<String> inherited) {
        String source = entry.source().value();
        Dependency library = entry.type() == Dependency.Type.JAR
                ? draft.library(entry.type(), draft.path(draft.root.resolve(source)), List.of(), null)
                : draft.library(
                        entry.type(),
                        Following.coordinates(Coordinates.parse(source)),
                        Following.exclusions(Stream.concat(entry.exclude().stream(), inherited.stream())
                                .toList()),
                        null);
        if (entry.use() == Declarations.Use.TEST) {
            draft.forTests.add(library);
            return;
        }
        part.add(library);
        if (source.matches("org\\.projectlombok:lombok:.*|[^:]+:[^:]*(-processor|auto-value|auto-service):.*")) {
            draft.omit(
                    entry.source().location(),
                    "`" + library.name() + "` is an annotation processor, and Stoker runs none",
                    "list the sources that it generates in `sources`; for Lombok, those of `delombok`");
        } else if (entry.use() == Declarations.Use.PROVIDED) {
            draft.omit(
                    entry.source().location(),
                    "`" + library.name() + "` is `provided`, but Spark lacks it, so it is shipped",
                    "if your cluster has it, add install = \"manual\" to its entry");
        }
    }

    private void sources(Part part, ProjectPom module) {
        PomLayout layout = module.layout();
        Path main = module.file().resolveSibling("src/main");
        for (Path folder : Stream.concat(layout.sources().stream(), layout.resources().stream())
                .filter(Files::isDirectory)
                .toList()) {
            if (module.file().startsWith(folder) || draft.root.startsWith(folder)) {
                draft.omit(
                        draft.at(module.file(), 0),
                        "a folder of sources or resources is left out, since it holds the whole module",
                        "move them into a folder, and list that in `sources`");
            } else if (folder.resolveSibling("").equals(main)
                    && String.valueOf(folder.getFileName()).matches("java|scala|resources")) {
                Path home = module.file().resolveSibling("");
                part.sources.add(draft.path(home.equals(draft.root) ? home.resolve("src") : home));
            } else {
                part.sources.add(draft.path(folder));
            }
        }
        if (Files.isDirectory(layout.tests())
                && !layout.tests().startsWith(module.file().resolveSibling("src/test"))) {
            draft.omit(
                    draft.at(module.file(), 0),
                    "`stoker test` does not look in " + draft.path(layout.tests()),
                    "move the tests to src/test/java or src/test/scala");
        }
        for (Text rule : layout.resourceRules()) {
            draft.omit(
                    rule.location(),
                    "resources are used as they are, without <" + rule.value() + ">",
                    "keep in that folder only what the jar is to hold; pass values as `args` or `conf`");
        }
        for (Text plugin : layout.plugins()) {
            if (!HARMLESS.matcher(plugin.value()).matches()) {
                draft.omit(
                        plugin.location(),
                        "plugin `" + plugin.value() + "` is not run",
                        "if it generates code, run it with Maven and list its output in `sources`");
            }
        }
        for (Text profile : layout.idleProfiles()) {
            draft.omit(
                    profile.location(),
                    "profile `" + profile.value() + "` is not active by default, and is left out",
                    "add what you need of it with `stoker add`");
        }
    }
}
