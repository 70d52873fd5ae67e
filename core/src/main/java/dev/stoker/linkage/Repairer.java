package dev.stoker.linkage;

import dev.stoker.linkage.Collisions.Collision;
import dev.stoker.linkage.Shape.Origin;
import dev.stoker.maven.Coordinates;
import dev.stoker.project.Lock;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Settles the conflicts of one environment. A change to what it decides needs a new {@link Lock#REPAIR_POLICY}. */
final class Repairer {
    private final Environment environment;
    private final Shipment shipment;
    private final Jars jars;
    private final Collisions collisions;
    private final Relocation relocation;
    private final Sharing sharing;
    private final Map<Path, Library> libraries = new LinkedHashMap<>();
    private final Map<Path, Set<String>> provided = new HashMap<>();
    private final Map<Path, Survey> surveys = new LinkedHashMap<>();
    private final Set<String> shared = new TreeSet<>();
    private final List<List<String>> rows = new ArrayList<>();

    /** {@code jars} are the environment's libraries. */
    Repairer(Environment environment, Jars jars, Shipment shipment) throws IOException {
        this.environment = environment;
        this.shipment = shipment;
        this.jars = jars;
        this.collisions = new Collisions(jars, shipment);
        Set<String> declared = new TreeSet<>();
        for (Library library : environment.libraries()) {
            library.provided()
                    .forEach(each -> declared.add(Coordinates.parse(each.by()).key()));
        }
        for (Lock.Root root : environment.dependencies()) {
            if (root.provided() != null) {
                declared.add(Coordinates.parse(root.provided().by()).key());
            }
        }
        this.relocation = collisions.relocation(declared);
        this.sharing = new Sharing(relocation, shipment);
        for (Library library : environment.libraries()) {
            libraries.putIfAbsent(library.file(), library);
            provided.put(library.file(), collisions.groupsIn(library.file(), relocation));
        }
    }

    /** {@code demands} are those of the user's code: a library's coordinates, a space, and a group that it must keep. */
    Repaired repair(Set<String> demands, Path file) throws IOException {
        if (!relocation.isEmpty()) {
            share(demands);
            relocate(file);
        }
        for (Collision collision : collisions.bound) {
            placeNativeCode(collision);
        }
        for (Library library : libraries.values()) {
            Flaw flaw = Flaws.of(library, environment, jars, sharing.keptBy(library.file()), shipment.java);
            if (flaw != null) {
                add(flaw);
            }
        }
        Repaired repaired = new Repaired(environment, file, rows);
        repaired.write(relocation);
        return repaired;
    }

    private void share(Set<String> demands) throws IOException {
        Classes classes = new Classes(
                shipment.jdk,
                List.of(new Classes.Layer(Origin.LIBRARY, jars), new Classes.Layer(Origin.RUNTIME, shipment.jars)),
                false);
        List<Path> files = List.copyOf(libraries.keySet());
        List<Survey> surveyed = Parallel.over(
                files,
                index -> new Survey(files.get(index), relocation, classes, shipment, getAuthor(files.get(index))));
        for (int index = 0; index < files.size(); index++) {
            Library library = Objects.requireNonNull(libraries.get(files.get(index)));
            Survey survey = surveyed.get(index);
            surveys.put(library.file(), survey);
            // A library for Spark was built and tested with Spark's copy of whatever it does not ask for itself.
            boolean trustsSpark = survey.countsOnSpark() && !isLocal(library);
            Set<String> declared = trustsSpark ? groupsBelow(library) : survey.groups();
            for (String group : survey.groups()) {
                if (!declared.contains(group) || demands.contains(library.coordinates() + ' ' + group)) {
                    sharing.keep(library.file(), group);
                }
            }
        }
        sharing.settle(surveys, provided, shared);
    }

    private Survey.Author getAuthor(Path jar) {
        return isLocal(Objects.requireNonNull(libraries.get(jar))) ? Survey.Author.LOCAL_JAR : Survey.Author.LIBRARY;
    }

    private static boolean isLocal(Library library) {
        return library.coordinates().startsWith(Lock.LOCAL);
    }

    private Set<String> groupsBelow(Library top) {
        Set<String> groups = new TreeSet<>();
        List<Library> below = new ArrayList<>(List.of(top));
        for (int index = 0; index < below.size(); index++) {
            groups.addAll(provided.getOrDefault(below.get(index).file(), Set.of()));
            for (Library other : libraries.values()) {
                if (below.get(index).needs().contains(other.coordinates()) && !below.contains(other)) {
                    below.add(other);
                }
            }
        }
        return groups;
    }

    private void relocate(Path file) throws IOException {
        List<Path> files = new ArrayList<>();
        List<Renamer> renamers = new ArrayList<>();
        List<Path> targets = new ArrayList<>();
        List<String> names = relocation.lines();
        for (Map.Entry<Path, Survey> entry : surveys.entrySet()) {
            Library library = Objects.requireNonNull(libraries.get(entry.getKey()));
            Set<String> kept = new TreeSet<>(sharing.keptBy(library.file()));
            kept.forEach(group -> rows.add(List.of(Repaired.KEEPS, library.coordinates(), group)));
            Set<String> moved = new TreeSet<>(entry.getValue().groups());
            moved.removeAll(kept);
            report(library, entry.getValue(), moved);
            if (!moved.isEmpty()) {
                // The name leaves out the other groups, so that environments which agree on these share the jar.
                String seen = names.stream()
                        .filter(line -> moved.contains(line.split("\t", 3)[1]))
                        .collect(Collectors.joining("\n"));
                String target = "../jars/" + Stored.key(library.sha256() + seen) + '/'
                        + library.file().getFileName();
                rows.add(List.of(Repaired.JAR, library.coordinates(), target));
                files.add(library.file());
                renamers.add(new Renamer(relocation.only(moved), isLocal(library)));
                targets.add(file.resolveSibling(target).normalize());
            }
        }
        Parallel.over(files, index -> {
            if (!Stored.exists(targets.get(index))) {
                Survey survey = Objects.requireNonNull(surveys.get(files.get(index)));
                RelocatedJar.write(files.get(index), renamers.get(index), survey, targets.get(index), true);
            }
            return index;
        });
        shared.forEach(group -> rows.add(List.of(Repaired.SHARED, group)));
        collisions.movable.stream()
                .filter(collision -> collision.folders().stream()
                        .map(relocation::folder)
                        .anyMatch(folder -> folder != null && !shared.contains(folder.group)))
                .map(collision -> shipment.groupOf(collision.shipped()))
                .distinct()
                .forEach(group -> rows.add(List.of(Repaired.SUPERSEDED, group)));
    }

    private void report(Library library, Survey survey, Set<String> moved) {
        Set<String> own = new TreeSet<>(provided.getOrDefault(library.file(), Set.of()));
        own.retainAll(moved);
        if (!own.isEmpty()) {
            add(library, Repair.Kind.RELOCATED, "relocated, since the runtime has " + describe(own));
        }
        Set<String> kept = new TreeSet<>(survey.groups());
        kept.removeAll(moved);
        kept.removeIf(Relocation::isHidden);
        if (!kept.isEmpty()) {
            add(library, Repair.Kind.RUNTIME_COPY, "uses the runtime's " + describe(kept) + ", as Spark does");
        }
    }

    private String describe(Set<String> groups) {
        List<String> shown = groups.stream().limit(3).map(shipment::describe).toList();
        return String.join(", ", shown) + (groups.size() > 3 ? " and " + (groups.size() - 3) + " more" : "");
    }

    /** Replacing Spark's own native code is the last resort: only for who asked for it, or cannot do without. */
    private void placeNativeCode(Collision collision) throws IOException {
        Library library = Objects.requireNonNull(libraries.get(collision.library()));
        String theirs = shipment.describe(shipment.groupOf(collision.shipped()));
        NativeCode code = new NativeCode(collision, jars, shipment);
        List<Path> users = libraries.values().stream()
                .filter(other -> other.needs().contains(library.coordinates()))
                .map(Library::file)
                .toList();
        String obstacle;
        if (!collisions.isWhole(collision)) {
            obstacle = "is bundled with other classes";
        } else if (!isAskedFor(library) && !code.isNeededBy(users)) {
            obstacle = "adds nothing that is used";
        } else {
            String broken = code.breaks();
            if (broken == null) {
                add(
                        library,
                        Repair.Kind.LOADED_FIRST,
                        "loaded ahead of " + theirs + ", since native code cannot be renamed");
                return;
            }
            obstacle = "cannot replace it, because " + broken;
            String fact = "has native code, which cannot be renamed, and cannot replace the runtime's " + theirs
                    + ", because " + broken;
            String version = shipment.coordinatesOf(collision.shipped()).version();
            add(new Flaw(library.coordinates(), LinkError.NATIVE_CONFLICT, fact, version));
        }
        add(library, Repair.Kind.RUNTIME_COPY, "the runtime's " + theirs + " is used: this native code " + obstacle);
    }

    private boolean isAskedFor(Library library) {
        for (Lock.Root root : environment.dependencies()) {
            if (library.coordinates().equals(root.library())) {
                return true;
            }
        }
        return false;
    }

    private void add(Library library, Repair.Kind kind, String reason) {
        rows.add(List.of(Repaired.REPAIR, library.coordinates(), kind.name(), reason));
    }

    private void add(Flaw flaw) {
        rows.add(List.of(Repaired.FLAW, flaw.library(), flaw.code().name(), flaw.fact(), flaw.version()));
    }
}
