package dev.stoker.plan;

import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.report.Spelling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Finds the inputs on this machine that are not there and that no earlier pipeline will write. */
final class Inputs {
    private Inputs() {}

    /** {@code others} gives the rest of the project's pipelines, for the hint. */
    static List<Diagnostic> missing(Path root, List<Plan> ordered, Supplier<List<Plan>> others) {
        List<Diagnostic> problems = new ArrayList<>();
        List<Place> written = new ArrayList<>();
        List<Plan> all = null;
        for (Plan plan : ordered) {
            // A pipeline that reads its own output has none on its first run.
            for (Data output : plan.outputs()) {
                written.add(new Place(root, output));
            }
            for (Data input : plan.inputs()) {
                Place place = new Place(root, input);
                Path path = place.local();
                if (path != null && !exists(path) && written.stream().noneMatch(place::reads)) {
                    all = all != null ? all : others.get();
                    problems.add(Diagnostic.of(
                                    PlanError.MISSING_INPUT,
                                    "input `" + input.name() + "` of `" + plan.name() + "` does not exist: "
                                            + input.address())
                            .at(input.location())
                            .hint(hint(root, place, path, all)));
                }
            }
        }
        return problems;
    }

    private static boolean exists(Path path) {
        Path top = Objects.requireNonNull(path.getRoot());
        return Files.exists(path)
                || Globs.expand(path.toString()).stream().anyMatch(glob -> exists(top, Path.of(glob), 0));
    }

    private static boolean exists(Path folder, Path glob, int index) {
        if (index == glob.getNameCount()) {
            return true;
        }
        String part = glob.getName(index).toString();
        if (Files.exists(folder.resolve(part))) {
            return exists(folder.resolve(part), glob, index + 1);
        }
        for (String name : namesIn(folder)) {
            // A swap that was cut short has moved the folder aside. The run puts it back.
            boolean swapping = name.startsWith("." + part + ".") && name.contains("stoker");
            if (swapping || (Globs.matches(part, name) && exists(folder.resolve(name), glob, index + 1))) {
                return true;
            }
        }
        return false;
    }

    private static String hint(Path root, Place place, Path path, List<Plan> others) {
        for (Plan other : others) {
            if (other.outputs().stream().anyMatch(output -> place.reads(new Place(root, output)))) {
                return "`" + other.name() + "` writes it: stoker run " + other.name();
            }
        }
        List<String> neighbours = namesIn(Objects.requireNonNull(path.getParent()));
        String relative = "paths are relative to the project's root";
        return neighbours.isEmpty()
                ? relative
                : relative + "; " + Spelling.hint(path.getFileName().toString(), neighbours, "files there");
    }

    private static List<String> namesIn(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? List.of() : List.of(names);
    }
}
