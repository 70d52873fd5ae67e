package dev.stoker.hub;

import dev.stoker.project.Dependency;
import dev.stoker.project.Function;
import dev.stoker.project.Lock;
import dev.stoker.project.Manifest;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/** The packages that a pipeline's {@code hub} entries lead to. Without such an entry it touches no file. */
public final class Packages {
    private final Project project;
    private final List<Unpacked> all = new ArrayList<>();

    /** {@code entry} is where the manifest asks for it, or for the package that brings it. */
    private record Unpacked(Library library, Path folder, Location entry) {
        Path python() {
            return folder.resolve(PackageJar.PYTHON);
        }

        String title() {
            return "package `" + library.coordinates() + "`";
        }
    }

    public Packages(Project project, Pipeline pipeline, Environment environment) throws IOException {
        this.project = project;
        Map<String, Location> entries = new HashMap<>();
        for (Lock.Root root : environment.dependencies()) {
            for (String coordinates : root.packages().keySet()) {
                entries.putIfAbsent(
                        coordinates,
                        project.dependenciesOf(pipeline).stream()
                                .filter(entry -> entry.name().equals(root.name()))
                                .map(Dependency::location)
                                .findFirst()
                                .orElse(pipeline.location()));
            }
        }
        for (Library library : environment.libraries()) {
            Location entry = entries.get(library.coordinates());
            if (entry != null) {
                all.add(new Unpacked(library, PackageJar.unpacked(project.root(), library), entry));
            }
        }
    }

    /**
     * The project's functions, then the packages'.
     *
     * @throws StokerException if two have one name
     */
    public List<Function> functions() throws IOException {
        if (all.isEmpty()) {
            return project.functions();
        }
        List<Function> functions = new ArrayList<>(project.functions());
        Map<String, String> owners = new HashMap<>();
        for (Function own : functions) {
            owners.put(
                    own.name().toLowerCase(Locale.ROOT),
                    "project `" + project.name() + "` (" + own.method().location() + ")");
        }
        List<Diagnostic> clashes = new ArrayList<>();
        for (Unpacked each : all) {
            for (Function function : declared(each)) {
                String other = owners.putIfAbsent(function.name().toLowerCase(Locale.ROOT), each.title());
                if (other != null) {
                    clashes.add(clash("function `" + function.name() + "`", other, each));
                }
                functions.add(new Function(
                        function.name(),
                        new Text(function.method().value(), each.entry()),
                        function.deterministic(),
                        function.nulls()));
            }
        }
        StokerException.throwIfAny(clashes);
        return functions;
    }

    private static List<Function> declared(Unpacked each) throws IOException {
        try {
            return Manifest.read(each.folder()).functions();
        } catch (StokerException wrong) {
            throw PackageJar.invalid(each.library(), "has a damaged list of functions")
                    .at(each.entry())
                    .note(wrong.diagnostics().get(0).message())
                    .exception();
        }
    }

    /** Where the project at {@code root} has the package whose jar has this hash, once a pipeline has used it. */
    public static Path folderOf(Path root, String sha256) {
        return StateFolder.of(root).resolve("packages").resolve(sha256);
    }

    /** The roots of their Python modules. */
    public List<Path> pythonFolders() {
        List<Path> folders = new ArrayList<>();
        for (Unpacked each : all) {
            if (Files.isDirectory(each.python())) {
                folders.add(each.python());
            }
        }
        return folders;
    }

    /** Modules of which Python would silently import one alone. {@code own} are the pipeline's folders of imports. */
    public List<Diagnostic> moduleClashes(List<String> own) {
        List<Diagnostic> clashes = new ArrayList<>();
        Map<Path, String> earlier = new LinkedHashMap<>();
        for (String folder : own) {
            earlier.put(
                    Path.of(folder),
                    "project `" + project.name() + "` (" + project.root().relativize(Path.of(folder)) + "/)");
        }
        for (Unpacked each : all) {
            earlier.forEach((folder, owner) -> {
                for (String module : shared(each.python(), folder, "")) {
                    clashes.add(clash("Python module `" + module + "`", owner, each));
                }
            });
            earlier.put(each.python(), each.title());
        }
        return clashes;
    }

    /** A folder without {@code __init__.py} is a namespace, to which both may add. */
    private static List<String> shared(Path one, Path other, String prefix) {
        List<String> shared = new ArrayList<>();
        for (String file :
                new TreeSet<>(List.of(Objects.requireNonNullElse(one.toFile().list(), new String[0])))) {
            String name = file.endsWith(".py") ? file.substring(0, file.length() - ".py".length()) : file;
            boolean isOthers = isModule(other, name);
            if (isOthers
                    ? isModule(one, name) || hasModules(one.resolve(name))
                    : isModule(one, name) && hasModules(other.resolve(name))) {
                shared.add(prefix + name);
            } else if (Files.isDirectory(other.resolve(name))) {
                shared.addAll(shared(one.resolve(name), other.resolve(name), prefix + name + "."));
            }
        }
        return shared;
    }

    private static boolean isModule(Path folder, String name) {
        return Files.exists(folder.resolve(name + ".py"))
                || Files.exists(folder.resolve(name).resolve("__init__.py"));
    }

    private static boolean hasModules(Path folder) {
        String[] modules = folder.toFile().list((parent, name) -> name.endsWith(".py"));
        return modules != null && modules.length > 0;
    }

    private static Diagnostic clash(String what, String first, Unpacked second) {
        return Diagnostic.of(HubError.NAME_CLASH, what + " is in both " + first + " and " + second.title())
                .at(second.entry())
                .hint(
                        "rename it in one of them, or give each package to the pipelines that need it: `stoker move NAME --pipeline P`");
    }
}
