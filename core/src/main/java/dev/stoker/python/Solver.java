package dev.stoker.python;

import dev.stoker.project.Dependency;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.project.PythonLock.Pin;
import dev.stoker.project.Requirement;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Aside;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;

/** Has uv resolve requirements, for all platforms at once. */
final class Solver implements Closeable {
    static final String PYSPARK = "pyspark";

    private static final Pattern ABOUT_PYTHON = Pattern.compile("requested\\s+Python\\s+version|for\\s+split");

    private final Uv uv;
    private final Project project;
    private final Path folder;

    Solver(Uv uv, Project project, Shelf shelf) throws IOException {
        this.uv = uv;
        this.project = project;
        this.folder = Files.createDirectories(Aside.name(shelf.cache().scratch(), "python"));
    }

    /** The runtime's own version or, where the index lacks it, the nearest patch of the same minor release. */
    Pin pyspark(SparkRuntime runtime) throws IOException {
        String version = runtime.spark();
        String line = ",==" + Support.line(runtime) + ".*";
        Pin exact = pyspark(runtime, "==" + version, "highest");
        if (exact != null) {
            return exact;
        }
        Pin older = pyspark(runtime, "<" + version + line, "highest");
        Pin newer = pyspark(runtime, ">" + version + line, "lowest");
        if (older != null && (newer == null || distance(older, version) < distance(newer, version))) {
            return older;
        } else if (newer != null) {
            return newer;
        }
        throw Diagnostic.of(PythonError.UNSATISFIABLE, "the index has no PySpark " + Support.line(runtime))
                .hint("the index is that of your uv or pip settings; mend those, or choose another runtime")
                .exception();
    }

    private static int distance(Pin pin, String version) {
        return Math.abs(Support.numbers(pin.version())[2] - Support.numbers(version)[2]);
    }

    /** Without its dependencies, uv has no need to fetch the archive. */
    private @Nullable Pin pyspark(SparkRuntime runtime, String versions, String end) throws IOException {
        Path input = Files.writeString(folder.resolve("pyspark.in"), PYSPARK + versions);
        Output output = compile(
                List.of(),
                Map.of(),
                input.toString(),
                "--no-deps",
                "--resolution",
                end,
                "--python-version=" + runtime.newestPython());
        if (!output.failed()) {
            return answer(Map.of()).get(0);
        } else if (uv.isUnsatisfiable(output)) {
            return null;
        }
        throw uv.failure("cannot look for PySpark", output);
    }

    /**
     * Resolves for the Pythons up to {@code newest}, from {@code oldest} or the first after it that has a solution.
     *
     * @param kept the versions to keep, where the requirements still allow them
     */
    PythonLock solve(Wish wish, Pin pyspark, List<Pin> kept, String oldest, String newest) throws IOException {
        Map<String, String> repositories = new HashMap<>();
        Path input = describe(wish, pyspark, newest, repositories);
        List<Pin> stillKept = new ArrayList<>(kept);
        stillKept.removeIf(
                pin -> pin.name().equals(PYSPARK) || !Objects.equals(pin.repository(), repositories.get(pin.name())));
        Output output = null;
        for (String limits : limits(wish)) {
            String constraints = Files.writeString(folder.resolve("spark.txt"), limits)
                    .toUri()
                    .toString();
            for (int minor = Support.minor(oldest); minor <= Support.minor(newest); minor++) {
                String[] arguments = {
                    input.toString(),
                    "--constraint=" + constraints,
                    "--python-version=3." + minor,
                    "--no-emit-package=" + PYSPARK
                };
                output = compile(stillKept, Map.of(), arguments);
                if (!output.failed()) {
                    List<Pin> pins = new ArrayList<>(answer(repositories));
                    rejectAmbiguousPins(pins, stillKept, arguments);
                    pins.add(pyspark);
                    pins.sort(Comparator.comparing(Pin::name));
                    return new PythonLock(wish.runtime().id(), List.of(), "3." + minor, wish.requests(), pins);
                } else if (!uv.isUnsatisfiable(output)) {
                    throw uv.failure("cannot resolve the Python packages of " + wish.user(), output);
                } else if (!ABOUT_PYTHON.matcher(output.text()).find()) {
                    break;
                }
            }
        }
        throw unsatisfiable(wish, Objects.requireNonNull(output));
    }

    /** Refuses a package whose files depend on the order of indexes that the settings give no order. */
    private void rejectAmbiguousPins(List<Pin> pins, List<Pin> kept, String[] arguments) throws IOException {
        IndexOrder order = uv.getIndexOrder();
        if (!order.isAmbiguous()
                || compile(kept, order.reverseProxies().toUvVariables(), arguments)
                        .failed()) {
            return;
        }
        List<Pin> alternatives = answer(Map.of());
        for (Pin pin : pins) {
            List<Pin> sameName = alternatives.stream()
                    .filter(other -> other.name().equals(pin.name()))
                    .toList();
            if (!sameName.isEmpty()
                    && sameName.stream().allMatch(other -> Collections.disjoint(other.hashes(), pin.hashes()))) {
                throw Diagnostic.of(
                                PythonError.AMBIGUOUS_INDEX,
                                "`index-url` and `extra-index-url` have different packages named `" + pin.name() + "`")
                        .note("one index gives " + pin + ", and another " + sameName.getFirst())
                        .note("both also serve public packages, so Stoker cannot tell which is the private index")
                        .hint("run `stoker add " + pin.name() + " --repository URL`, or list the indexes in UV_INDEX"
                                + " with the private one first")
                        .exception();
            }
        }
    }

    /**
     * What Spark can use, from the strictest set to the loosest. A version that the manifest insists on is locked all
     * the same, so that the check can say what is wrong with it.
     */
    private static Set<String> limits(Wish wish) {
        StringBuilder preferred = new StringBuilder();
        StringBuilder required = new StringBuilder();
        StringBuilder unasked = new StringBuilder();
        for (Support support : Support.of(wish.runtime())) {
            Dependency asking = wish.asking(support.name());
            preferred.append(support.preferred()).append('\n');
            required.append(support.required()).append('\n');
            if (asking == null || Requirement.of(asking).versions().isEmpty()) {
                unasked.append(support.required()).append('\n');
            }
        }
        return new LinkedHashSet<>(List.of(preferred.toString(), required.toString(), unasked.toString()));
    }

    /** Writes the wish as a project. A few lines stand in for PySpark, whose metadata lies in an archive of 400 MB. */
    private Path describe(Wish wish, Pin pyspark, String newest, Map<String, String> repositories) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve(PYSPARK)).resolve("pyproject.toml"),
                "[project]\nname = 'pyspark'\nversion = " + quoted(pyspark.version()) + "\ndependencies = ["
                        + quoted(Support.py4j(wish.runtime())) + "]\n[project.optional-dependencies]\n"
                        + "sql = ['numpy', 'pandas', 'pyarrow']\npandas-on-spark = ['numpy', 'pandas', 'pyarrow']\n"
                        + "ml = ['numpy']\nmllib = ['numpy']\n");
        List<String> requirements = new ArrayList<>(List.of(quoted(PYSPARK)));
        StringBuilder sources = new StringBuilder("[tool.uv.sources]\npyspark = { path = 'pyspark' }\n");
        for (Dependency dependency : wish.dependencies()) {
            Requirement typed = Requirement.of(dependency);
            // uv ignores an upper limit on Python, and would also resolve for those that this Spark cannot use.
            String markers = (typed.markers().isEmpty() ? "" : "(" + typed.markers() + ") and ") + "python_version <= '"
                    + newest + "'";
            requirements.add(
                    quoted(new Requirement(typed.name(), typed.extras(), typed.versions(), markers).toString()));
            String id = dependency.repository();
            if (id != null && !typed.key().equals(PYSPARK) && repositories.put(typed.key(), id) == null) {
                sources.append(typed.key() + " = { index = " + quoted(id) + " }\n");
            }
        }
        for (String id : new TreeSet<>(repositories.values())) {
            sources.append("[[tool.uv.index]]\nexplicit = true\nname = " + quoted(id) + "\nurl = "
                    + quoted(address(project, id)) + "\n");
        }
        return Files.writeString(
                folder.resolve("pyproject.toml"),
                "[project]\nname = 'your-pipeline'\nversion = '0'\ndependencies = " + requirements + "\n" + sources);
    }

    /** The manifest has checked the ids of its own entries; a lock may name one that has since gone. */
    static String address(Project project, String id) {
        Text address = project.indexes().get(id);
        if (address == null) {
            throw Diagnostic.of(PythonError.INVALID_REQUIREMENT, "there is no repository `" + id + "`")
                    .hint("list it under [repositories]")
                    .exception();
        }
        return address.value();
    }

    private static String quoted(String text) {
        return "\"" + Toml.tomlEscape(text).toString().replace("\\'", "'") + "\"";
    }

    /** uv takes the versions that it finds in its output file as those to keep. */
    private Output compile(List<Pin> kept, Map<String, String> variables, String... arguments) throws IOException {
        Path answer = Files.writeString(folder.resolve("locked.txt"), Pins.text(kept));
        List<String> command = new ArrayList<>(List.of("compile", "--quiet", "--universal", "--generate-hashes"));
        command.addAll(List.of("--no-header", "--no-annotate", "--output-file", answer.toString()));
        command.addAll(List.of(arguments));
        return uv.pip(command, variables);
    }

    private List<Pin> answer(Map<String, String> repositories) throws IOException {
        return Pins.read(Files.readString(folder.resolve("locked.txt")), repositories);
    }

    private static StokerException unsatisfiable(Wish wish, Output output) {
        String explanation = output.tail()
                .replaceAll("\\{python_full_version[^}]*}", "")
                .replaceAll("(?m)^(error: |hint: While the active Python.*)", "")
                .strip();
        Diagnostic error = Diagnostic.of(
                        PythonError.UNSATISFIABLE,
                        "the Python requirements of " + wish.user() + " cannot be met on Spark "
                                + wish.runtime().id())
                .note(explanation)
                .hint("mend the name or allow other versions; PySpark is the runtime's, and Python is "
                        + Support.oldestPython(wish.runtime()) + " to "
                        + wish.runtime().newestPython());
        for (Dependency dependency : wish.dependencies()) {
            if (explanation.contains(Requirement.of(dependency).key())) {
                error = error.at(dependency.location());
            }
        }
        return error.exception();
    }

    @Override
    public void close() throws IOException {
        Aside.delete(folder);
    }
}
