package dev.stoker.linkage;

import dev.stoker.project.Lock;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns findings into errors, one for each jar at fault. */
final class Explainer {
    private static final int MOST_LISTED = 8;

    private final Repaired repaired;
    private final Shipment shipment;
    private final Entry entry;
    private final Map<Path, Library> libraries = new HashMap<>();
    /** By coordinates, the shortest way to each library: a dependency's name, then the libraries down to it. */
    private final Map<String, List<String>> paths = new LinkedHashMap<>();

    Explainer(Repaired repaired, Shipment shipment, Entry entry) {
        this.repaired = repaired;
        this.shipment = shipment;
        this.entry = entry;
        Environment environment = repaired.environment();
        Map<String, Library> byName = new HashMap<>();
        for (Library library : environment.libraries()) {
            libraries.put(library.file(), library);
            byName.put(library.coordinates(), library);
        }
        List<String> reached = new ArrayList<>();
        for (Lock.Root root : environment.dependencies()) {
            String library = root.library();
            if (library != null && paths.putIfAbsent(library, List.of(root.name(), library)) == null) {
                reached.add(library);
            }
        }
        for (int index = 0; index < reached.size(); index++) {
            Library library = byName.get(reached.get(index));
            for (String need : library == null ? List.<String>of() : library.needs()) {
                List<String> path = new ArrayList<>(Objects.requireNonNull(paths.get(reached.get(index))));
                path.add(need);
                if (paths.putIfAbsent(need, path) == null) {
                    reached.add(need);
                }
            }
        }
    }

    List<Refusal> explain(List<Finding> findings) {
        Map<Path, List<Finding>> byJar = new LinkedHashMap<>();
        findings.stream()
                .sorted(Comparator.comparing(Finding::code))
                .forEach(finding -> byJar.computeIfAbsent(finding.jar(), jar -> new ArrayList<>())
                        .add(finding));
        // A library for another Java or Scala brings others that are, and they go when it does.
        Set<String> told = new HashSet<>();
        return byJar.values().stream()
                .sorted(Comparator.comparingInt(each -> depthOf(each.get(0).jar())))
                .filter(each -> {
                    Library library = libraries.get(each.get(0).jar());
                    return library == null
                            || !each.get(0).caller().isEmpty()
                            || told.add(each.get(0).code() + pathOf(library).get(0));
                })
                .map(this::refusal)
                .toList();
    }

    private int depthOf(Path jar) {
        Library library = libraries.get(jar);
        return library == null ? 0 : pathOf(library).size();
    }

    private Refusal refusal(List<Finding> findings) {
        Finding first = findings.get(0);
        Library library = libraries.get(first.jar());
        Path otherJar = first.other();
        Library other = otherJar == null ? null : libraries.get(otherJar);
        Diagnostic error = Diagnostic.of(
                first.code(),
                subject(library) + (first.caller().isEmpty() ? "" : " does not link: ") + sentence(first));
        if (!first.entry().isEmpty()) {
            error = error.note("reached from " + first.entry());
        }
        Set<String> dependencies = new LinkedHashSet<>();
        for (Library involved : new Library[] {library, other}) {
            if (involved != null) {
                dependencies.add(pathOf(involved).get(0));
                error = error.note("pipeline `" + entry.pipeline() + "` -> " + String.join(" -> ", pathOf(involved)));
            }
        }
        if (otherJar != null && shipment.has(otherJar)) {
            error = error.note("runtime " + shipment.runtime.id() + " -> " + shipment.coordinatesOf(otherJar));
            error = withOverruled(error, otherJar, dependencies);
        }
        for (Finding more : findings.subList(1, Math.min(findings.size(), MOST_LISTED))) {
            error = error.note("also, " + sentence(more) + " [" + more.name() + "]");
        }
        if (findings.size() > MOST_LISTED) {
            error = error.note("and " + (findings.size() - MOST_LISTED) + " more");
        }
        error = error.note("if no run gets there, add to the pipeline: accept = [\"" + first.name() + "\"]")
                .at(
                        dependencies.isEmpty()
                                ? null
                                : entry.declarations()
                                        .get(dependencies.iterator().next()))
                .hint(hint(first.code(), library));
        String version = repaired.flaws().stream()
                .filter(flaw -> library != null && flaw.library().equals(library.coordinates()))
                .map(Flaw::version)
                .findFirst()
                .orElse("");
        return new Refusal(error, List.copyOf(dependencies), version);
    }

    /** Names the library whose own version of the runtime's jar is not the one that was used. */
    private Diagnostic withOverruled(Diagnostic error, Path shipped, Set<String> dependencies) {
        for (Library library : repaired.environment().libraries()) {
            if (library.coordinates().startsWith(shipment.coordinatesOf(shipped).module() + ':')) {
                dependencies.add(pathOf(library).get(0));
                return new Diagnostic(
                                error.code(),
                                error.message() + "; the runtime's copy must be used here, not " + subject(library),
                                null,
                                error.notes(),
                                null)
                        .note("pipeline `" + entry.pipeline() + "` -> " + String.join(" -> ", pathOf(library)));
            }
        }
        return error;
    }

    private String sentence(Finding finding) {
        return finding.caller() + " " + predicate(finding);
    }

    private String predicate(Finding finding) {
        Path jar = finding.other();
        if (jar == null || jar.equals(finding.jar())) {
            return finding.fact();
        } else if (finding.code() == LinkError.SPARK_VERSION) {
            return finding.fact() + " in Spark " + shipment.runtime.spark();
        } else if (shipment.has(jar)) {
            return finding.fact() + " in the runtime's " + shipment.describe(shipment.groupOf(jar));
        }
        Library library = libraries.get(jar);
        return finding.fact() + (library == null ? "" : " in " + subject(library));
    }

    private String subject(@Nullable Library library) {
        if (library == null) {
            return "pipeline `" + entry.pipeline() + "`";
        }
        List<String> path = pathOf(library);
        return "`" + library.coordinates() + "`" + (path.size() > 2 ? " (through `" + path.get(1) + "`)" : "");
    }

    private List<String> pathOf(Library library) {
        String root = library.broughtBy().isEmpty() ? "" : library.broughtBy().get(0);
        return paths.getOrDefault(library.coordinates(), List.of(root, library.coordinates()));
    }

    private String hint(LinkError code, @Nullable Library library) {
        return switch (code) {
            case CLASS_VERSION -> "use a release that supports Java " + shipment.java;
            case SCALA_VERSION ->
                "use its build for Scala " + shipment.runtime.scalaBinary()
                        + "; in coordinates, {scala} stands for that";
            case SPARK_VERSION ->
                "use a release that is built for Spark " + shipment.runtime.spark()
                        + ", or set the pipeline's `runtime` to the Spark that this one is built for";
            case MISSING_CLASS -> "add the library that has this class under [dependencies], or stop excluding it";
            case NATIVE_CONFLICT -> "use the runtime's version, or a newer one";
            default ->
                library == null
                        ? "use only what that version offers, or declare every library that it is used with"
                        : "choose releases that were built for each other; one under [dependencies] wins over any other";
        };
    }
}
