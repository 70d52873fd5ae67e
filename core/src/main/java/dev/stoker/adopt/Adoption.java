package dev.stoker.adopt;

import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.python.PublicIndex;
import dev.stoker.python.SetupScript;
import dev.stoker.report.Reporter;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.Release;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells what kind of thing is to be imported, and reads it into a draft. Use one for one import. */
public final class Adoption {
    private static final List<String> PYTHON_FILES =
            List.of("requirements.txt", "pyproject.toml", "setup.py", "Pipfile");
    private static final List<String> OTHER_BUILDS =
            List.of("build.sbt", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts");

    final Draft draft;
    final RuntimeChoice runtimes;
    final Cache cache;
    final boolean offline;

    private final Reporter reporter;
    private @Nullable SetupScript setupScript;

    /** {@code root} is the manifest's folder, and {@code runtime} replaces any that the files would choose. */
    public Adoption(
            Path root,
            @Nullable Project existing,
            @Nullable String runtime,
            Cache cache,
            boolean offline,
            Reporter reporter) {
        this.draft = new Draft(root, existing, new PublicIndex(cache, offline, reporter));
        this.runtimes = new RuntimeChoice(Catalog.of(cache), runtime, draft);
        this.cache = cache;
        this.offline = offline;
        this.reporter = reporter;
    }

    /** The folder of the project that {@code path} is or describes; null for a file of commands. */
    public static @Nullable Path projectOf(Path path) {
        String name = String.valueOf(path.getFileName());
        if (Files.isDirectory(path)) {
            return path;
        } else if (name.matches("(?i).*\\.(txt|in)") && path.resolveSibling("").endsWith("requirements")) {
            return path.resolve("../..").normalize();
        }
        boolean describes = OTHER_BUILDS.contains(name)
                || name.matches(
                        "(?i).*\\.(xml|py)|.*requirements.*\\.(txt|in)|pbt_project\\.yml|pyproject\\.toml|Pipfile|setup\\.cfg");
        return describes ? path.resolveSibling("") : null;
    }

    public static boolean isProphecy(Path folder) {
        return Files.isRegularFile(folder.resolve(ProphecyImport.FILE));
    }

    public static boolean isCommand(String text) {
        return ShellScript.mentionsSubmit(text);
    }

    /** {@code path} is one for which {@link #projectOf} gives a folder. */
    public Draft project(Path path) throws IOException {
        Path folder = Objects.requireNonNull(projectOf(path));
        if (!draft.isNew()) {
            throw Diagnostic.of(ImportError.PROJECT_EXISTS, draft.root + " is a project already")
                    .hint("write the manifest in another folder with `-C DIR`, or see it with `--dry-run`")
                    .exception();
        }
        draft.name = String.valueOf(folder.getFileName());
        Path named = Files.isDirectory(path) ? chief(folder) : path;
        String name = String.valueOf(named.getFileName());
        if (name.equals(ProphecyImport.FILE)) {
            new ProphecyImport(this, folder, true).read(List.of());
        } else if (OTHER_BUILDS.contains(name)) {
            throw otherBuild(named);
        } else if (name.endsWith(".xml") && Files.isRegularFile(named)) {
            new MavenImport(this, named).read();
            for (String other : PYTHON_FILES) {
                if (Files.exists(folder.resolve(other))) {
                    draft.omit(
                            draft.at(folder.resolve(other), 0),
                            "the Python side of this project is not read",
                            "add each script with `stoker import -- spark-submit SCRIPT`, and its packages with `stoker add`");
                }
            }
        } else {
            new PythonImport(this, folder).read(named);
        }
        for (Path script : UserFiles.under(folder, ".sh", ".bat", ".cmd", ".ps1")) {
            if (Files.size(script) <= UserFiles.MOST_BYTES && isCommand(draft.read(script))) {
                draft.omit(
                        draft.at(script, 0),
                        "the spark-submit commands in this script are not read",
                        "add them as pipelines with `stoker import " + draft.path(script) + "`");
            }
        }
        return draft;
    }

    /** The file that says what kind of project a folder is, or the folder itself for Python. */
    private Path chief(Path folder) throws IOException {
        for (List<String> kind : List.of(List.of(ProphecyImport.FILE, "pom.xml"), OTHER_BUILDS, PYTHON_FILES)) {
            for (String name : kind) {
                if (Files.isRegularFile(folder.resolve(name))) {
                    return kind.equals(PYTHON_FILES) ? folder : folder.resolve(name);
                }
            }
        }
        List<String> inner = UserFiles.under(folder, ProphecyImport.FILE, "pom.xml", "build.sbt").stream()
                .sorted(Comparator.comparingInt(Path::getNameCount))
                .map(file -> file.resolveSibling("").toString())
                .toList();
        if (inner.isEmpty() && !UserFiles.under(folder, ".py").isEmpty()) {
            return folder;
        }
        throw Diagnostic.of(ImportError.NOTHING_TO_IMPORT, folder + " is not a Maven, PySpark or Prophecy project")
                .hint(
                        inner.isEmpty()
                                ? "name the folder with the pom.xml, requirements.txt or pbt_project.yml, or a script that calls spark-submit"
                                : "there is one inside it: `stoker import " + inner.get(0) + "`")
                .exception();
    }

    private StokerException otherBuild(Path file) {
        boolean sbt = file.endsWith("build.sbt");
        return Diagnostic.of(
                        ImportError.UNSUPPORTED_BUILD,
                        "Stoker cannot import " + (sbt ? "an sbt" : "a Gradle") + " build, which is a program")
                .at(draft.at(file, 0))
                .note(
                        "the sources can stay as they are: a manifest lists them with sources = [\"src\"], and `stoker add` adds each library")
                .hint("run `" + (sbt ? "sbt makePom" : "gradle generatePomFileForMavenPublication")
                        + "`, copy the POM that it writes to pom.xml here, and import again")
                .exception();
    }

    /** The commands in a script, or in standard input if {@code file} is null. */
    public Draft script(@Nullable Path file, Path directory) throws IOException {
        if (file == null) {
            return commands(
                    UserFiles.text(System.in, new Location("standard input", 0)), "standard input", List.of(directory));
        }
        return commands(draft.read(file), draft.at(file, 0).file(), List.of(directory, file.resolveSibling("")));
    }

    public Draft pasted(String text, Path directory) throws IOException {
        return commands(text.replace("\r\n", "\n"), "the command", List.of(directory));
    }

    /** A command that a shell has split already. */
    public Draft words(List<String> words, Path directory) throws IOException {
        return submits(List.of(ShellScript.of(words)), "the command", List.of(directory));
    }

    private Draft commands(String text, String name, List<Path> bases) throws IOException {
        ShellScript script = new ShellScript(text, name);
        for (Location move : script.moves) {
            draft.omit(
                    move,
                    "a pipeline runs in the project's root, not in this folder",
                    "check the relative paths in its `args`");
        }
        return submits(script.commands, name, bases);
    }

    private Draft submits(List<ShellScript.Command> commands, String name, List<Path> bases) throws IOException {
        draft.shares = false;
        SubmitImport submits = new SubmitImport(draft, runtimes, bases);
        for (ShellScript.Command command : commands) {
            submits.add(command);
        }
        // A script runs its commands one after another, so none may start without those before it.
        for (int index = 1; index < draft.parts.size(); index++) {
            Part earlier = draft.parts.get(index - 1);
            draft.parts.get(index).after.add(earlier.name);
            draft.parts.get(index).manual |= earlier.manual;
        }
        if (draft.parts.isEmpty()) {
            List<String> why = draft.omissions().stream()
                    .map(each -> each.location() + ": " + each.what())
                    .toList();
            throw new Diagnostic(
                            ImportError.NOTHING_TO_IMPORT,
                            "there is no spark-submit command that can be imported",
                            new Location(name, 0),
                            why,
                            "give one that names a Python script, or a jar and its `--class`")
                    .exception();
        }
        return draft;
    }

    /** Reads the named pipelines of a Prophecy project, or all, as far as building them needs. */
    public List<ProphecyPipeline> prophecy(Path folder, List<String> named) throws IOException {

        ProphecyImport project = new ProphecyImport(this, folder, false);
        project.read(named);
        StokerException.throwIfAny(project.pipelines.stream()
                .filter(pipeline -> pipeline.drafted() == null)
                .map(pipeline -> UserFiles.unreadable(
                                "pipeline `" + pipeline.name() + "` has no code to build", pipeline.location())
                        .hint("commit its code from Prophecy, or name the others with `--pipelines`"))
                .toList());
        return project.pipelines;
    }

    public Draft draft() {
        return draft;
    }

    /** With any Python that some runtime can use, the oldest line's first. */
    public SetupScript setupScript() throws IOException {
        List<Release> all = Catalog.builtIn().releases();
        Path start = Files.isDirectory(draft.root) ? draft.root : Path.of("").toAbsolutePath();
        for (int index = 0; setupScript == null; index++) {
            try {
                setupScript = new SetupScript(
                        start, Catalog.builtIn().get(all.get(index).id(), null), cache, offline, reporter);
            } catch (StokerException noPython) {
                if (index == all.size() - 1) {
                    throw noPython;
                }
            }
        }
        return setupScript;
    }
}
