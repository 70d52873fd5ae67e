package dev.stoker.python;

import dev.stoker.maven.Platform;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.project.PythonLock.Pin;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Aside;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Makes the virtual environment of one lock. All those with one PySpark share a single copy of it, without its jars. */
final class Installer {
    /** In an environment: Python's version, then the installed packages. */
    private static final String CONTENTS = "stoker-contents.txt";

    /** The module that every interpreter of an environment imports at startup. */
    private static final String BYTECODE_HOOK = "stoker_source_loader";

    private final Uv uv;
    private final Shelf shelf;
    private final Project project;
    private final PythonLock lock;
    private final SparkRuntime runtime;
    private final Pin pyspark;
    private final String pysparkFolder;

    Installer(Uv uv, Shelf shelf, Project project, PythonLock lock, SparkRuntime runtime) {
        this.uv = uv;
        this.shelf = shelf;
        this.project = project;
        this.lock = lock;
        this.runtime = runtime;
        this.pyspark = pyspark(lock);
        this.pysparkFolder = "pyspark-" + pyspark.version() + "-"
                + Sha256.of(pyspark.hashes().toString()).substring(0, 8);
    }

    static Pin pyspark(PythonLock lock) {
        for (Pin pin : lock.pins()) {
            if (pin.name().equals(Solver.PYSPARK)) {
                return pin;
            }
        }
        throw new IllegalArgumentException("a lock without PySpark: " + lock.usedBy());
    }

    VirtualEnvironment install() throws IOException {
        // The cache's path is part of it, since an environment names its PySpark by path.
        String identity = Pins.text(lock.pins())
                + BYTECODE_HOOK
                + lock.oldestPython()
                + runtime.newestPython()
                + shelf.path("")
                + shelf.cache().environment().getOrDefault(Uv.CHOSEN_PYTHON, "");
        String name = "environment-" + Sha256.of(identity).substring(0, 20);
        shelf.ensure(pysparkFolder, "pyspark/version.py", this::buildPyspark);
        // The link leads nowhere once its Python has been uninstalled.
        shelf.ensure(name, "bin/python", this::create);
        List<String> contents = Files.readAllLines(shelf.path(name).resolve(CONTENTS));
        return new VirtualEnvironment(shelf.path(name), contents.get(0), contents.subList(1, contents.size()));
    }

    /** An interpreter from {@code oldest} to the newest that the runtime can use. */
    static Path interpreter(Uv uv, String oldest, SparkRuntime runtime) throws IOException {
        String newest = runtime.newestPython();
        Path python = uv.findPython(oldest, newest);
        String version = python == null ? "" : versionOf(python, python.resolveSibling(""));
        String line = Support.numbers(version)[0] + "." + Support.minor(version);
        if (python != null && Support.compare(line, oldest) >= 0 && Support.compare(line, newest) <= 0) {
            return python;
        }
        String needs = oldest.equals(Support.oldestPython(runtime))
                ? "Spark " + runtime.id() + " needs"
                : "Spark " + runtime.id() + " and the locked packages need";
        throw Diagnostic.of(
                        PythonError.NO_PYTHON,
                        needs + " Python " + (oldest.equals(newest) ? "" : oldest + " to ") + newest + ", and "
                                + (python == null ? "none was found" : python + " is " + version))
                .hint("install one, as with `uv python install " + newest + "`; " + Uv.CHOSEN_PYTHON
                        + ", if it is set, names the only interpreter to use")
                .exception();
    }

    static String versionOf(Path python, Path directory) throws IOException {
        return Output.of(List.of(python.toString(), "-V"), directory, System.getenv())
                .text()
                .replace("Python ", "");
    }

    /** uv's cache would keep four copies of the jars, so this build has one of its own, which is deleted. */
    private void buildPyspark(Path target) throws IOException {
        Path python = interpreter(uv, lock.oldestPython(), runtime);
        shelf.reporter().status("Fetching", "PySpark " + pyspark.version() + ", which is built once");
        Map<String, String> ownCache = Map.of(
                "UV_CACHE_DIR", Aside.name(target.resolveSibling(""), "cache").toString());
        install(List.of(pyspark), python, target, ownCache, "--target=" + target);
        for (String unused : List.of("jars", "python", "data", "examples", "bin", "sbin")) {
            Aside.delete(target.resolve(Solver.PYSPARK).resolve(unused));
        }
        Aside.delete(target.resolve("bin"));
    }

    private void create(Path target) throws IOException {
        Path base = interpreter(uv, lock.oldestPython(), runtime);
        String version = versionOf(base, project.root());
        shelf.reporter().status("Installing", "packages for Python " + version);
        check(uv.run(
                "venv", "--quiet", "--no-project", "--relocatable", "--python", base.toString(), target.toString()));
        Path python = target.resolve("bin/python");
        installPackages(python, target, "--compile-bytecode");

        String shared = shelf.path(pysparkFolder).toString();
        Path site = target.resolve("lib/python3." + Support.minor(version) + "/site-packages");
        Files.writeString(site.resolve("pyspark.pth"), shared + "\n");
        try (InputStream module = Objects.requireNonNull(Installer.class.getResourceAsStream(BYTECODE_HOOK + ".py"))) {
            Files.copy(module, site.resolve(BYTECODE_HOOK + ".py"));
        }
        Files.writeString(site.resolve(BYTECODE_HOOK + ".pth"), "import " + BYTECODE_HOOK + "\n");
        // Runs write no bytecode. A file that this Python cannot compile is one that it never imports.
        Output.of(List.of(python.toString(), "-I", "-m", "compileall", "-qq", shared), target, System.getenv());
        Output installed = check(uv.run("pip", "freeze", "--python", python.toString()));
        List<String> contents = new ArrayList<>(List.of(version));
        for (Pin pin : lock.pins()) {
            if (pin.equals(pyspark) || installed.text().lines().anyMatch(pin.toString()::equals)) {
                contents.add(pin.toString());
            }
        }
        Files.write(target.resolve(CONTENTS), contents);
    }

    /** The folder with the same packages as {@code here}, but for PySpark, as they are published for another platform. */
    Path installFor(VirtualEnvironment here, Platform platform) throws IOException {
        String name = here.folder().getFileName() + "-" + platform.id();
        String triple = (platform.id().endsWith("aarch64") ? "aarch64" : "x86_64")
                + (platform.id().startsWith("linux") ? "-unknown-linux-gnu" : "-apple-darwin");
        shelf.ensure(
                name,
                "site-packages",
                target -> installPackages(
                        here.python(),
                        target,
                        "--target=" + Files.createDirectories(target.resolve("site-packages")),
                        "--python-platform=" + triple));
        return shelf.path(name).resolve("site-packages");
    }

    private void installPackages(Path python, Path target, String... options) throws IOException {
        Map<String, List<Pin>> byRepository = new TreeMap<>();
        for (Pin pin : lock.pins()) {
            if (!pin.equals(pyspark)) {
                byRepository
                        .computeIfAbsent(Objects.requireNonNullElse(pin.repository(), ""), id -> new ArrayList<>())
                        .add(pin);
            }
        }
        for (Map.Entry<String, List<Pin>> group : byRepository.entrySet()) {
            Map<String, String> index = new HashMap<>();
            if (!group.getKey().isEmpty()) {
                index.put("UV_INDEX", group.getKey() + "=" + Solver.address(project, group.getKey()));
            }
            install(group.getValue(), python, target, index, options);
        }
    }

    private void install(List<Pin> pins, Path python, Path target, Map<String, String> variables, String... options)
            throws IOException {
        Path file = Files.writeString(Aside.name(target.resolveSibling(""), "pins"), Pins.text(pins));
        List<String> arguments = new ArrayList<>(List.of(
                "install", "--quiet", "--no-deps", "--require-hashes", "--python=" + python, "-r", file.toString()));
        arguments.addAll(List.of(options));
        check(uv.pip(arguments, variables));
    }

    private Output check(Output output) {
        if (output.failed()) {
            throw uv.failure("cannot install the locked Python packages", output);
        }
        return output;
    }
}
