package dev.stoker.testing;

import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.project.Lock;
import dev.stoker.project.LockFile;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.protocol.Text;
import dev.stoker.python.Modules;
import dev.stoker.python.PythonLocks;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Aside;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A Python pipeline's test files, by pytest's own rule for their names. */
public final class PythonTests {
    private static final String PYTEST = "pytest";
    private static final List<String> NOT_SOURCES = List.of("build", "dist", "target", "node_modules", "__pycache__");

    private final Project project;
    private final Set<Path> files = new TreeSet<>();
    private final Set<Path> fixtures = new TreeSet<>();
    private final Set<Path> ignored = new TreeSet<>();
    private final List<Path> searched = new ArrayList<>();

    public PythonTests(Project project, Pipeline pipeline) throws IOException {
        this.project = project;
        if (pipeline.language() != Language.PYTHON) {
            return;
        }
        List<Path> folders = new ArrayList<>(
                List.of(project.folderOf(pipeline), project.root().resolve("tests")));
        for (List<Text> sources : List.of(pipeline.sources(), project.sources())) {
            sources.forEach(
                    folder -> folders.add(project.root().resolve(folder.value()).normalize()));
        }
        for (Path folder : folders) {
            if (Files.isDirectory(folder)) {
                Files.walkFileTree(folder.resolve("."), new Search());
            }
        }
        // A pipeline's script may be called ab_test.py, and importing it would run it.
        for (Pipeline other : project.pipelines().values()) {
            Path script = Path.of(other.main().value()).normalize();
            files.stream().filter(file -> file.endsWith(script)).forEach(ignored::add);
        }
        files.removeAll(ignored);
        for (Path folder : new TreeSet<>(folders)) {
            if (files.stream().anyMatch(file -> file.startsWith(folder))
                    && searched.stream().noneMatch(folder::startsWith)) {
                searched.add(folder);
            }
        }
    }

    public boolean isEmpty() {
        return files.isEmpty();
    }

    /** The packages of tests, and the pipeline that asks for just these. */
    public record Packages(Pipeline pipeline, PythonLock lock) {}

    /** Those that are locked. If they lack pytest it is added, and that resolution is kept in {@code folder}. */
    public static Packages packages(
            Pipeline pipeline, SparkRuntime runtime, Lock lock, PythonLocks python, TestFolder folder)
            throws IOException {
        PythonLock locked = python.of(pipeline, runtime, lock.python());
        if (!locked.versionsOf(PYTEST).isEmpty()) {
            return new Packages(pipeline, locked);
        }
        Pipeline with = pipeline.with(new Dependency(
                PYTEST, Dependency.Type.PYPI, PYTEST, null, List.of(), false, true, pipeline.location()));
        Path kept = folder.path()
                .resolve(PYTEST + "-"
                        + Sha256.of(runtime.id() + locked.requests() + locked.pins())
                                .substring(0, 16));
        Lock earlier = LockFile.read(kept);
        if (earlier != null) {
            return new Packages(with, earlier.python().get(0));
        }
        // As the pipeline's own lock, it holds every other package to its version.
        PythonLock own = new PythonLock(
                locked.runtime(),
                List.of("pipeline " + pipeline.name()),
                locked.oldestPython(),
                locked.requests(),
                locked.pins());
        PythonLock supplied = python.of(with, runtime, List.of(own));
        Aside.write(kept.resolve(Lock.FILE), LockFile.bytes(Lock.EMPTY.with(List.of(supplied))));
        return new Packages(with, supplied);
    }

    /** Where pytest imports them from. Spark's workers must too, to call a function that a test defines. */
    public List<String> roots() {
        Set<String> roots = new LinkedHashSet<>();
        for (Path file : withFixtures()) {
            Path root = file.resolveSibling("");
            while (Files.exists(root.resolve("__init__.py")) && root.getNameCount() > 0) {
                root = root.resolve("..").normalize();
            }
            roots.add(root.toString());
        }
        return List.copyOf(roots);
    }

    /** They and all of the user's that they import from the folders of {@code path}. */
    public List<String> modules(List<String> path) throws IOException {
        Set<String> modules = new LinkedHashSet<>();
        for (Path file : withFixtures()) {
            modules.addAll(new Modules(file, path).files());
        }
        return List.copyOf(modules);
    }

    /** The options that have pytest search for them. Unlike operands, they give way to any files that the user names. */
    List<String> options() {
        List<String> patterns = new ArrayList<>();
        for (Path folder : searched) {
            String pattern = project.root().relativize(folder).toString().replaceAll("[\\[*?]", "[$0]");
            patterns.add("'" + pattern.replace("'", "'\\''") + "'");
        }
        List<String> options = new ArrayList<>(List.of("--override-ini=testpaths=" + String.join(" ", patterns)));
        ignored.forEach(path -> options.add("--ignore=" + path));
        return options;
    }

    private List<Path> withFixtures() {
        List<Path> all = new ArrayList<>(files);
        all.addAll(fixtures);
        Path shared = project.root().resolve("conftest.py");
        if (Files.exists(shared)) {
            all.add(shared);
        }
        return all;
    }

    private final class Search extends SimpleFileVisitor<Path> {
        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            String name = folder.getFileName().toString();
            boolean foreign = (name.startsWith(".") && !name.equals("."))
                    || NOT_SOURCES.contains(name)
                    || Files.exists(folder.resolve("pyvenv.cfg"));
            if (foreign) {
                ignored.add(folder.normalize());
            }
            return foreign ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String name = file.getFileName().toString();
            if (name.equals("conftest.py")) {
                fixtures.add(file.normalize());
            } else if (name.endsWith("_test.py") || (name.startsWith("test_") && name.endsWith(".py"))) {
                files.add(file.normalize());
            }
            return FileVisitResult.CONTINUE;
        }
    }
}
