package dev.stoker.python;

import dev.stoker.project.Declarations;
import dev.stoker.project.Declarations.Entry;
import dev.stoker.project.Declarations.Use;
import dev.stoker.project.Dependency;
import dev.stoker.project.Requirement;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.report.Reporter;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Cache;
import dev.stoker.store.Resource;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A {@code setup.py} is a program, so its requirements are learnt by running it, as pip does. */
public final class SetupScript {
    /** Ends the line of a requirement that is there only for its version. */
    private static final String INDIRECT = "# indirect";

    private final Path root;
    private final Path python;
    private final Map<String, String> variables;

    public SetupScript(Path root, SparkRuntime runtime, Cache cache, boolean offline, Reporter reporter)
            throws IOException {
        this.root = root;
        this.variables = cache.environment();
        Uv uv = new Uv(new Shelf(cache, reporter), root, offline);
        this.python = Installer.interpreter(uv, Support.oldestPython(runtime), runtime);
    }

    /** Throws its syntax error, if it has one. Nothing of it is run. */
    public void compile(Path script) throws IOException {
        ask("compile", script);
    }

    /** All that it gives to setuptools, with the files that a wheel of it would hold. */
    public Setup describe(Path script) throws IOException {
        List<String> source = linesOf(script);
        Map<String, List<String[]>> all =
                ask("describe", script).stream().collect(Collectors.groupingBy(fields -> fields[0]));
        Function<String, List<String>> values = kind -> all.getOrDefault(kind, List.of()).stream()
                .map(fields -> fields[1])
                .toList();
        Function<String, List<Text>> requirements = use -> values.apply(use).stream()
                .map(text -> new Text(text, at(script, lineOf(text, source))))
                .toList();
        Function<String, Map<String, Path>> files = kind -> all.getOrDefault(kind, List.of()).stream()
                .collect(Collectors.toMap(
                        fields -> fields[1], fields -> Path.of(fields[2]), (first, same) -> first, TreeMap::new));
        return new Setup(
                String.join("", values.apply("name")),
                String.join("", values.apply("version")),
                requirements.apply("RUN"),
                requirements.apply("TEST"),
                values.apply("extra"),
                values.apply("unsupported"),
                values.apply("metadata"),
                values.apply("entry").stream().map(line -> line + "\n").collect(Collectors.joining()),
                files.apply("module"),
                files.apply("data"));
    }

    private static List<String> linesOf(Path script) throws IOException {
        return Files.readString(script, StandardCharsets.ISO_8859_1).lines().toList();
    }

    /** The first line that has a requirement, or 0. */
    private static int lineOf(String requirement, List<String> source) {
        String start = requirement.split(";", 2)[0];
        return IntStream.range(0, source.size())
                        .filter(index -> source.get(index).contains(start))
                        .findFirst()
                        .orElse(-1)
                + 1;
    }

    public Declarations read(Path script) throws IOException {
        List<String> source = linesOf(script);
        List<Entry> entries = new ArrayList<>();
        List<String> files = new ArrayList<>(List.of(script.toString()));
        List<Diagnostic> problems = new ArrayList<>();
        for (String[] fields : ask("read", script)) {
            if (fields[0].equals("file")) {
                files.add(fields[1]);
            } else if (fields[0].equals("RUN") || fields[0].equals("TEST")) {
                int line = lineOf(fields[1], source);
                Location place = at(script, line);
                Requirement requirement = Requirement.read(fields[1]);
                if (requirement == null) {
                    problems.add(Diagnostic.of(PythonError.INVALID_REQUIREMENT, "a requirement here cannot be locked")
                            .at(place)
                            .hint("write a name and versions, as in \"pandas>=2,<3\", not an address or a path"));
                } else if (!requirement.key().equals("pyspark")) {
                    boolean indirect = line > 0 && source.get(line - 1).endsWith(INDIRECT);
                    Use use = indirect ? Use.INDIRECT : Use.valueOf(fields[0]);
                    entries.add(new Entry(Dependency.Type.PYPI, new Text(fields[1], place), List.of(), use));
                }
            }
        }
        StokerException.throwIfAny(problems);
        return new Declarations(entries, Map.of(), files);
    }

    private List<String[]> ask(String action, Path script) throws IOException {
        String program = Resource.text(SetupScript.class, "read_setup.py");
        Output output = Output.of(
                List.of(python.toString(), "-I", "-B", "-Xutf8", "-c", program, action, script.toString()),
                script.resolveSibling(""),
                variables);
        if (output.failed()) {
            throw Diagnostic.of(PythonError.INVALID_BUILD_FILE, "Python cannot run this file")
                    .at(at(script, 0))
                    .note(output.tail())
                    .exception();
        }
        List<String[]> lines =
                output.text().lines().map(line -> line.split("\t", 3)).toList();
        for (String[] fields : lines) {
            if (fields[0].equals("error")) {
                throw Diagnostic.of(PythonError.INVALID_BUILD_FILE, fields[2])
                        .at(at(script, Integer.parseInt(fields[1])))
                        .exception();
            }
        }
        return lines;
    }

    private Location at(Path script, int line) {
        return new Location(root.relativize(script).toString(), line);
    }
}
