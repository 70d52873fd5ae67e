package dev.stoker.adopt;

import dev.stoker.project.Dependency;
import dev.stoker.project.Requirement;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.python.WheelName;
import dev.stoker.runtime.Release;
import dev.stoker.runtime.SparkRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The PyPI requirements of all of a project's files, with one entry for each package and marker. */
final class Wanted {
    private static final Pattern CLAUSE =
            Pattern.compile("(===?|[~!<>]=|[<>])(\\d{1,9}(?:\\.\\d{1,9}){0,2})(\\.\\*)?.*");

    /** {@code pip freeze} lists these on Windows without the marker that brought them. */
    private static final Set<String> OF_WINDOWS = Set.of("pywin32", "pywinpty", "pypiwin32", "windows-curses");

    /** {@code index} is the address of the only index that may serve it. */
    private record Entry(
            Requirement requirement,
            Location location,
            @Nullable Text index) {}

    /** Folders of code that were installed as packages. */
    final List<Path> folders = new ArrayList<>();

    /** The index that replaces the default one. */
    @Nullable
    Text index;

    private final Draft draft;
    private final Map<String, Entry> forRuns = new LinkedHashMap<>();
    private final Map<String, Entry> forTests = new LinkedHashMap<>();
    private final List<Entry> constraints = new ArrayList<>();

    enum Use {
        RUN,
        TEST,
        CONSTRAINT
    }

    Wanted(Draft draft) {
        this.draft = draft;
    }

    void add(String text, Location place, Use use, @Nullable Text only) {
        Requirement requirement = Requirement.read(text.replace('\t', ' '));
        if (requirement == null || requirement.name().matches(".*\\.(whl|zip|tar\\.gz)")) {
            draft.omit(
                    place,
                    text.matches("(?s).*([/@\\\\]|\\.(whl|zip|gz)).*")
                            ? "a requirement with an address or a path is left out, since it cannot be locked"
                            : "this is not a requirement, and is left out",
                    "use `stoker add 'NAME==VERSION'` if an index has it, or list its folder in `sources`");
            return;
        }
        if (OF_WINDOWS.contains(requirement.key()) && requirement.markers().isEmpty()) {
            requirement = new Requirement(
                    requirement.name(), requirement.extras(), requirement.versions(), "sys_platform == 'win32'");
        }
        Entry entry = new Entry(requirement, place, only);
        if (use == Use.CONSTRAINT) {
            constraints.add(entry);
        } else {
            (use == Use.RUN ? forRuns : forTests)
                    .merge(requirement.key() + ";" + requirement.markers(), entry, Wanted::both);
        }
    }

    /** A pin says all that a range beside it does. */
    private static Entry both(Entry first, Entry second) {
        Requirement one = first.requirement();
        Requirement other = second.requirement();
        String versions = one.isExact() != other.isExact()
                ? (one.isExact() ? one : other).versions()
                : union(one.versions(), other.versions());
        String extras =
                union(one.extras().replaceAll("[\\[\\] ]", ""), other.extras().replaceAll("[\\[\\] ]", ""));
        return new Entry(
                new Requirement(one.name(), extras.isEmpty() ? "" : "[" + extras + "]", versions, one.markers()),
                (versions.equals(one.versions()) ? first : second).location(),
                first.index() != null ? first.index() : second.index());
    }

    private static String union(String some, String more) {
        return Stream.of((some + "," + more).split(",", -1))
                .filter(each -> !each.isEmpty())
                .distinct()
                .collect(Collectors.joining(","));
    }

    /** Call once all files are read. It chooses the runtime by PySpark's version. */
    SparkRuntime settle(RuntimeChoice runtimes, Location project) {
        Entry pyspark = null;
        for (Map<String, Entry> entries : List.of(forRuns, forTests)) {
            for (Entry constraint : constraints) {
                String key = constraint.requirement().key() + ";";
                entries.computeIfPresent(
                        key + constraint.requirement().markers(), (name, entry) -> both(entry, constraint));
            }
        }
        for (Entry entry : Stream.of(forRuns.values(), forTests.values(), constraints)
                .flatMap(Collection::stream)
                .toList()) {
            if (entry.requirement().key().equals("pyspark")) {
                pyspark = pyspark == null ? entry : both(pyspark, entry);
            }
        }
        for (Entry constraint : constraints) {
            String key = constraint.requirement().key() + ";"
                    + constraint.requirement().markers();
            if (!forRuns.containsKey(key) && !forTests.containsKey(key) && !isRuntimes(constraint)) {
                draft.omit(
                        constraint.location(),
                        "the constraint on `" + constraint.requirement().name()
                                + "` is left out, since nothing requires it by name",
                        "if another package brings it, use `stoker add '" + constraint.requirement() + "'`");
            }
        }
        if (pyspark == null || pyspark.requirement().versions().isEmpty()) {
            return runtimes.usual("", pyspark == null ? project : pyspark.location());
        }
        Text versions = new Text(pyspark.requirement().versions(), pyspark.location());
        return pyspark.requirement().isExact()
                ? runtimes.nearest(versions, "")
                : runtimes.within(version -> allows(versions.value(), version), versions);
    }

    /** Whether PEP 440's clauses allow a release of three numbers. */
    static boolean allows(String clauses, String release) {
        for (String clause : clauses.split(",", -1)) {
            Matcher parts = CLAUSE.matcher(clause);
            if (!parts.matches()) {
                continue;
            }
            String bound = parts.group(2);
            int order = Release.compare(release, bound + ".0".repeat(3 - bound.split("\\.", -1).length));
            boolean same = parts.group(3) == null ? order == 0 : (release + ".").startsWith(bound + ".");
            boolean allowed = switch (parts.group(1)) {
                case "<" -> order < 0;
                case "<=" -> order <= 0;
                case ">" -> order > 0;
                case ">=" -> order >= 0;
                case "~=" -> order >= 0 && release.startsWith(bound.replaceFirst("\\d+$", ""));
                case "!=" -> !same;
                default -> same;
            };
            if (!allowed) {
                return false;
            }
        }
        return true;
    }

    boolean has(String name) {
        return forRuns.containsKey(WheelName.keyOf(name) + ";");
    }

    List<Dependency> dependencies(Use use) {
        List<Dependency> dependencies = new ArrayList<>();
        for (Entry entry : (use == Use.RUN ? forRuns : forTests).values()) {
            if (!isRuntimes(entry)) {
                Text address = entry.index() != null ? entry.index() : index;
                String repository = address == null || draft.isPublicIndex.test(address.value())
                        ? null
                        : draft.repository(null, address, Dependency.Type.PYPI);
                dependencies.add(
                        draft.library(Dependency.Type.PYPI, entry.requirement().toString(), List.of(), repository));
            }
        }
        return dependencies;
    }

    /** Ubuntu's pip freezes a {@code pkg-resources} that no index has. */
    private static boolean isRuntimes(Entry entry) {
        return List.of("pyspark", "py4j", "pkg-resources")
                .contains(entry.requirement().key());
    }

    void extraIndex(Text address) {
        if (!draft.isPublicIndex.test(address.value())) {
            draft.omit(
                    address.location(),
                    "an extra index is left out, since nothing says which packages are its own",
                    "bind each with `stoker add NAME --repository ADDRESS`, so that no public namesake is taken instead");
        }
    }

    /** A requirement that is a folder on this machine. */
    void folder(Path folder, Path project, Location place) {
        if (!folder.equals(project)) {
            folders.add(Files.isDirectory(folder.resolve("src")) ? folder.resolve("src") : folder);
            draft.omit(
                    place,
                    "`" + draft.path(folder) + "` is used as sources, without the requirements of its own build file",
                    "add those with `stoker add`");
        }
    }
}
