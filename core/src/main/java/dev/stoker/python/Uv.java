package dev.stoker.python;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.store.Aside;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs uv, in the project's root and under the user's settings. Nothing is sought or started before it is needed. */
final class Uv {
    /** The variable that names the interpreter, in place of the first on the path that fits. */
    static final String CHOSEN_PYTHON = "STOKER_PYTHON";

    private static final String RELEASE = "0.14";
    private static final String NO_INDEX = "--no-index";
    private static final String NO_SOLUTION = "No solution found";

    private final Shelf shelf;
    private final Path root;
    private final boolean offline;
    private final Map<String, String> variables;
    private final List<String> indexOptions = new ArrayList<>();
    private @Nullable Path program;
    private @Nullable IndexOrder indexOrder;

    Uv(Shelf shelf, Path root, boolean offline) {
        this.shelf = shelf;
        this.root = root;
        this.offline = offline;
        this.variables = new HashMap<>(shelf.cache().environment());
    }

    /** A command of {@code uv pip}. {@code more} is added to its environment. */
    Output pip(List<String> arguments, Map<String, String> more) throws IOException {
        List<String> command = new ArrayList<>(List.of(program().toString(), "pip"));
        command.addAll(arguments);
        command.addAll(indexOptions);
        Map<String, String> all = new HashMap<>(variables);
        all.putAll(getIndexOrder().toUvVariables());
        all.putAll(more);
        return Output.of(command, root, all);
    }

    IndexOrder getIndexOrder() throws IOException {
        if (indexOrder == null) {
            Path executable = program();
            PublicIndex publicIndex = new PublicIndex(this);
            indexOrder = indexOptions.contains(NO_INDEX)
                    ? IndexOrder.UNCHANGED
                    : IndexOrder.compute(
                            variables,
                            PipSettings.readUvFiles(variables, shelf.cache().userHome(), root),
                            url -> publicIndex.test(url) ? IndexOrder.Kind.PUBLIC : probeIndex(executable, url));
        }
        return indexOrder;
    }

    /** Asks the index at {@code url} for Py4J, a public package that every Python pipeline needs. */
    private IndexOrder.Kind probeIndex(Path executable, String url) throws IOException {
        Map<String, String> probeVariables = new HashMap<>(variables);
        probeVariables.keySet().removeAll(List.of("UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS"));
        probeVariables.remove("UV_CONFIG_FILE");
        probeVariables.put("UV_DEFAULT_INDEX", url);
        Path input = Files.writeString(Aside.name(shelf.cache().scratch(), "probe.in"), "py4j");
        try {
            Output output = Output.of(
                    List.of(executable.toString(), "pip", "compile", "--no-config", "--no-deps", input.toString()),
                    root,
                    probeVariables);
            return output.text().contains(NO_SOLUTION) ? IndexOrder.Kind.PRIVATE : IndexOrder.Kind.PROXY;
        } finally {
            Files.delete(input);
        }
    }

    Output run(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(program().toString()));
        command.addAll(List.of(arguments));
        return Output.of(command, root, variables);
    }

    /** The real file of an installed CPython from {@code oldest} to {@code newest}, or null. None is downloaded. */
    @Nullable
    Path findPython(String oldest, String newest) throws IOException {
        String chosen = variables.getOrDefault(CHOSEN_PYTHON, "");
        String request = chosen.isEmpty() ? "cpython>=" + oldest + ",<3." + (Support.minor(newest) + 1) : chosen;
        List<String> command = List.of(program().toString(), "python", "find", "--system", "--no-project", request);
        Map<String, String> wider = new HashMap<>(variables);
        // Only the version that pyenv has selected can be reached through the path.
        Path versions = shelf.cache()
                .userHome()
                .resolve(variables.getOrDefault("PYENV_ROOT", ".pyenv"))
                .resolve("versions");
        try (Stream<Path> all = Files.isDirectory(versions) ? Files.list(versions) : Stream.empty()) {
            // uv gives up at an interpreter that is too old for it to inspect.
            all.filter(version -> version.getFileName().toString().matches("3\\.(8|9|\\d\\d)\\..*"))
                    .sorted(Comparator.reverseOrder())
                    .forEach(version ->
                            wider.merge("PATH", File.pathSeparator + version.resolve("bin"), String::concat));
        }
        Output found = Output.of(command, root, wider);
        if (found.failed()) {
            if (!found.text().contains("No interpreter found")) {
                throw failure("cannot look for Python", found);
            }
            return null;
        }
        return root.resolve(found.text().substring(found.text().lastIndexOf('\n') + 1))
                .toRealPath();
    }

    StokerException failure(String fact, Output output) {
        return Diagnostic.of(PythonError.UV_FAILED, fact)
                .note(output.tail())
                .hint(offline ? "run `stoker sync` without --offline" : "the index is that of your uv or pip settings")
                .exception();
    }

    /** Whether the requirements have no solution. Offline, that only means that the cache has none. */
    boolean isUnsatisfiable(Output output) {
        return !offline && output.text().contains(NO_SOLUTION);
    }

    private Path program() throws IOException {
        if (program == null) {
            Path own = shelf.cache().onPath("uv");
            if (own == null) {
                shelf.ensure("uv-" + RELEASE, "bin/uv", this::install);
            }
            configure();
            program = own != null ? own : shelf.path("uv-" + RELEASE).resolve("bin/uv");
        }
        return program;
    }

    private void configure() throws IOException {
        if (!PipSettings.areOverruled(variables, shelf.cache().userHome(), root)) {
            Path python = shelf.cache().onPath("python3");
            Output listing = python == null
                    ? new Output(0, "")
                    : Output.of(List.of(python.toString(), "-m", "pip", "config", "list"), root, variables);
            PipSettings pip = new PipSettings(variables, listing.text());
            pip.uvVariables(root).forEach(variables::putIfAbsent);
            if (pip.forbidsIndexes()) {
                indexOptions.add(NO_INDEX);
            }
        }
        variables.putIfAbsent("UV_CACHE_DIR", shelf.path("uv-cache").toString());
        variables.put("UV_PYTHON_DOWNLOADS", "never");
        variables.put("NO_COLOR", "1");
        variables.keySet().removeAll(List.of("FORCE_COLOR", "CLICOLOR_FORCE", "PYTHONPATH", "PYTHONHOME"));
        if (offline) {
            variables.put("UV_OFFLINE", "1");
        }
    }

    /** With the user's pip, which knows their index; or, where Python comes without it, with that of a new venv. */
    private void install(Path target) throws IOException {
        Path python = shelf.cache().onPath("python3");
        Diagnostic error = Diagnostic.of(PythonError.NO_UV, "Python pipelines need uv, which cannot be installed");
        if (offline || python == null) {
            throw error.note(offline ? "--offline forbids fetching it" : "there is no python3 on the PATH")
                    .hint(offline ? "run `stoker sync` without --offline" : "install Python 3, or put uv on the PATH")
                    .exception();
        }
        shelf.reporter().status("Fetching", "uv " + RELEASE);
        Map<String, String> plain = new HashMap<>(variables);
        plain.putAll(Map.of("PIP_REQUIRE_VIRTUALENV", "0", "PIP_USER", "0", "PIP_REQUIRE_HASHES", "0"));
        Output done = Output.of(List.of(python.toString(), "-m", "pip", "--version"), root, plain);
        if (done.failed()) {
            Path venv = Aside.name(target.resolveSibling(""), "venv");
            done = Output.of(List.of(python.toString(), "-m", "venv", venv.toString()), root, plain);
            python = venv.resolve("bin/python");
        }
        if (!done.failed()) {
            List<String> command = new ArrayList<>(List.of(python.toString(), "-m", "pip", "install"));
            command.addAll(List.of("--only-binary=:all:", "--target", target.toString(), "uv==" + RELEASE + ".*"));
            done = Output.of(command, root, plain);
        }
        if (done.failed()) {
            throw error.note(done.tail())
                    .hint("check pip's settings, or install uv yourself and put it on the PATH")
                    .exception();
        }
    }
}
