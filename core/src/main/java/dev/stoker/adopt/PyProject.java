package dev.stoker.adopt;

import dev.stoker.project.Requirement;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tomlj.MutableTomlTable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Reads a {@code pyproject.toml}, by the standard or by Poetry's rules, or a {@code Pipfile}. */
final class PyProject {
    private static final Pattern POETRY_CLAUSE = Pattern.compile("(\\^|~=?|[<>!=]={0,2})?\\s*+v?(\\d[\\w.*+!-]*+)");
    private static final Pattern FOR_TESTS = Pattern.compile("(?i)dev(elop(ment)?)?|test(s|ing)?");

    private final Draft draft;
    private final Wanted wanted;
    private final Path file;
    private final TomlParseResult toml;
    private final Map<String, Text> indexes = new LinkedHashMap<>();

    PyProject(Draft draft, Wanted wanted, Path file) throws IOException {
        this.draft = draft;
        this.wanted = wanted;
        this.file = file;
        this.toml = Toml.parse(draft.read(file));
        if (toml.hasErrors()) {
            TomlParseError error = toml.errors().get(0);
            throw UserFiles.unreadable(
                            "invalid TOML: " + error.getMessage(),
                            draft.at(file, error.position().line()))
                    .hint("mend the file, and import again")
                    .exception();
        }
    }

    void read(RequirementsFile requirements) throws IOException {
        for (String header : List.of("tool.poetry", "project")) {
            draft.name = toml.get(header + ".name") instanceof String name ? name : draft.name;
            draft.version = toml.get(header + ".version") instanceof String version ? version : draft.version;
            for (String script : table(header + ".scripts").keySet()) {
                draft.omit(
                        at(table(header + ".scripts"), script),
                        "the console script `" + script + "` is not a pipeline",
                        "if no pipeline runs its module, write a script that calls it, and name that as a `main`");
            }
        }
        for (String key : List.of("tool.poetry.source", "tool.uv.index", "source")) {
            for (Object each : list(toml.get(key))) {
                if (each instanceof TomlTable source && source.get("url") instanceof String address) {
                    index(source, new Text(address, at(source, "url")));
                }
            }
        }
        standard(table("project"), "dependencies", Wanted.Use.RUN);
        for (String key : List.of("project.optional-dependencies", "dependency-groups")) {
            for (String group : table(key).keySet()) {
                Wanted.Use use = group(table(key), group);
                if (use != null) {
                    standard(table(key), group, use);
                }
            }
        }
        standard(table("tool.uv"), "dev-dependencies", Wanted.Use.TEST);
        standard(table("tool.uv"), "constraint-dependencies", Wanted.Use.CONSTRAINT);
        for (Object name : list(toml.get("tool.setuptools.dynamic.dependencies.file"))) {
            requirements.read(file.resolveSibling(name.toString()), Wanted.Use.RUN);
        }
        byName(table("tool.poetry.dependencies"), Wanted.Use.RUN);
        byName(table("tool.poetry.dev-dependencies"), Wanted.Use.TEST);
        byName(table("packages"), Wanted.Use.RUN);
        byName(table("dev-packages"), Wanted.Use.TEST);
        TomlTable groups = table("tool.poetry.group");
        for (String group : groups.keySet()) {
            Wanted.Use use = group(groups, group);
            if (use != null && groups.get(List.of(group, "dependencies")) instanceof TomlTable entries) {
                byName(entries, use);
            }
        }
    }

    private void index(TomlTable source, Text address) {
        indexes.put(String.valueOf(source.get("name")), address);
        if (!"explicit".equals(source.get("priority")) && !Boolean.TRUE.equals(source.get("explicit"))) {
            wanted.extraIndex(address);
        }
    }

    /** Null for a group that is left out. */
    private Wanted.@Nullable Use group(TomlTable groups, String name) {
        if (FOR_TESTS.matcher(name).matches()) {
            return Wanted.Use.TEST;
        } else if (name.matches("main|(py)?spark")) {
            return Wanted.Use.RUN;
        }
        draft.omit(
                at(groups, name),
                "the optional requirements `" + name + "` are left out",
                "add those that a pipeline needs with `stoker add`");
        return null;
    }

    private void standard(TomlTable owner, String key, Wanted.Use use) {
        if (!(owner.get(List.of(key)) instanceof TomlArray array)) {
            return;
        }
        for (int index = 0; index < array.size(); index++) {
            if (array.get(index) instanceof String text) {
                Location place = draft.at(file, array.inputPositionOf(index).line());
                Requirement requirement = Requirement.read(text);
                Object source =
                        requirement == null ? null : table("tool.uv.sources").get(List.of(requirement.name()));
                add(text, source instanceof TomlTable details ? details : MutableTomlTable.create(), place, use);
            }
        }
    }

    private void byName(TomlTable entries, Wanted.Use use) {
        for (String name : entries.keySet()) {
            for (Object entry : name.equals("python") ? List.of() : list(entries.get(List.of(name)))) {
                TomlTable details = entry instanceof TomlTable given ? given : MutableTomlTable.create();
                if (Boolean.TRUE.equals(details.get("optional")) && !name.equals("pyspark")) {
                    draft.omit(
                            at(entries, name),
                            "the optional `" + name + "` is left out",
                            "if a pipeline needs it, use `stoker add`");
                } else {
                    Object versions = entry instanceof String ? entry : details.get("version");
                    add(requirement(name, Objects.toString(versions, ""), details), details, at(entries, name), use);
                }
            }
        }
    }

    private String requirement(String name, String versions, TomlTable details) {
        List<String> extras =
                list(details.get("extras")).stream().map(Object::toString).toList();
        List<String> markers = new ArrayList<>();
        if (details.get("markers") instanceof String typed) {
            markers.add("(" + typed + ")");
        }
        if (details.get("platform") instanceof String platform) {
            markers.add("sys_platform == '" + platform + "'");
        }
        if (details.get("python") instanceof String python && !clauses(python).isEmpty()) {
            markers.add(clauses(python)
                    .replaceAll("([<>=!~]+)([^,]+)", "python_version $1 '$2'")
                    .replace(",", " and "));
        }
        return name
                + (extras.isEmpty() ? "" : "[" + String.join(",", extras) + "]")
                + clauses(versions)
                + (markers.isEmpty() ? "" : "; " + String.join(" and ", markers));
    }

    private void add(String requirement, TomlTable details, Location place, Wanted.Use use) {
        if (details.get("path") instanceof String path && Files.isDirectory(file.resolveSibling(path))) {
            wanted.folder(file.resolveSibling(path).normalize(), file.resolveSibling(""), place);
        } else if (Stream.of("git", "url", "path", "file", "workspace").anyMatch(details::contains)) {
            wanted.add(requirement + " @ elsewhere", place, use, null);
        } else {
            Object index = details.contains("source") ? details.get("source") : details.get("index");
            wanted.add(requirement, place, use, indexes.get(String.valueOf(index)));
        }
    }

    /** Poetry's versions as PEP 440 writes them. Alternatives, which it lacks, stay as they are, and are refused later. */
    static String clauses(String versions) {
        if (versions.contains("|")) {
            return " " + versions;
        }
        List<String> clauses = new ArrayList<>();
        for (Matcher clause = POETRY_CLAUSE.matcher(versions); clause.find(); ) {
            String operator = Objects.requireNonNullElse(clause.group(1), "=");
            String version = clause.group(2);
            if (operator.equals("^") || operator.equals("~")) {
                List<String> numbers =
                        List.of(version.replaceFirst("\\.?[^\\d.].*", "").split("\\."));
                int raised = operator.equals("~") ? 1 : 0;
                while (operator.equals("^")
                        && raised < numbers.size()
                        && numbers.get(raised).matches("0+")) {
                    raised++;
                }
                raised = Math.min(raised, numbers.size() - 1);
                List<String> bound = new ArrayList<>(numbers.subList(0, raised));
                bound.add(new BigInteger("0" + numbers.get(raised))
                        .add(BigInteger.ONE)
                        .toString());
                clauses.add(">=" + version.replace(".*", "") + ",<" + String.join(".", bound));
            } else {
                clauses.add((operator.equals("=") ? "==" : operator) + version);
            }
        }
        return String.join(",", clauses);
    }

    private TomlTable table(String key) {
        return toml.get(key) instanceof TomlTable table ? table : MutableTomlTable.create();
    }

    private static List<Object> list(@Nullable Object value) {
        return value instanceof TomlArray array ? array.toList() : value == null ? List.of() : List.of(value);
    }

    private Location at(TomlTable table, String key) {
        TomlPosition position = table.inputPositionOf(List.of(key));
        return draft.at(file, position == null ? 0 : position.line());
    }
}
