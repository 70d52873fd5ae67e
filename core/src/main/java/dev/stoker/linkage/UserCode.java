package dev.stoker.linkage;

import dev.stoker.linkage.Classes.Layer;
import dev.stoker.linkage.Shape.Origin;
import dev.stoker.resolve.Library;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The user's jars in a relocation. They take part as a library does, and all see the same copies. */
final class UserCode {
    private static final int JARS_KEPT = 30;
    private static final Duration GRACE = Duration.ofDays(1);

    private final Relocation relocation;
    private final Shipment shipment;
    private final Map<Path, Survey> surveys = new LinkedHashMap<>();
    private final Set<String> kept = new TreeSet<>();

    /** {@code libraries} are the published jars. */
    UserCode(List<Path> jars, Relocation relocation, Jars libraries, Shipment shipment) throws IOException {
        this.relocation = relocation;
        this.shipment = shipment;
        try (Jars code = Jars.of(jars, shipment.java)) {
            Classes classes = new Classes(
                    shipment.jdk,
                    List.of(
                            new Layer(Origin.CODE, code),
                            new Layer(Origin.LIBRARY, libraries),
                            new Layer(Origin.RUNTIME, shipment.jars)),
                    false);
            for (Path jar : jars) {
                surveys.put(jar, new Survey(jar, relocation, classes, shipment, Survey.Author.USER));
            }
        }
    }

    /** Decides which copies the code sees, and returns what libraries must then keep that so far do not. */
    Set<String> demands(Repaired repaired) {
        Sharing sharing = new Sharing(relocation, shipment);
        List<Library> libraries = repaired.published().libraries();
        for (Library library : libraries) {
            sharing.keptBy(library.file()).addAll(repaired.keptBy(library));
        }
        int known;
        do {
            known = kept.size();
            for (Path jar : surveys.keySet()) {
                sharing.keptBy(jar).addAll(kept);
            }
            sharing.settle(surveys, Map.of(), repaired.shared());
            for (Path jar : surveys.keySet()) {
                kept.addAll(sharing.keptBy(jar));
            }
        } while (kept.size() > known);
        Set<String> demands = new TreeSet<>();
        for (Library library : libraries) {
            Set<String> more = new TreeSet<>(sharing.keptBy(library.file()));
            more.removeAll(repaired.keptBy(library));
            for (String group : more) {
                demands.add(library.coordinates() + ' ' + group);
            }
        }
        return demands;
    }

    /** Returns the groups of which the code uses the relocated copy. */
    Set<String> getRelocatedGroups() {
        Set<String> groups = new TreeSet<>();
        surveys.values().forEach(survey -> groups.addAll(survey.groups()));
        groups.removeAll(kept);
        return groups;
    }

    /** Whether the code takes {@code group} from the runtime. */
    boolean keepsGroup(String group) {
        return kept.contains(group);
    }

    /** The jars to run. Those that change are written to {@code folder}. */
    List<Path> relocate(Repaired repaired, Path folder) throws IOException {
        List<Path> jars = new ArrayList<>();
        for (Map.Entry<Path, Survey> entry : surveys.entrySet()) {
            Set<String> moved = new TreeSet<>(entry.getValue().groups());
            moved.removeAll(kept);
            Path target = entry.getKey();
            if (!moved.isEmpty()) {
                target = folder.resolve(Stored.key(entry.getKey() + repaired.key() + moved) + ".jar");
                if (!Stored.exists(target) || !target.toFile().setLastModified(System.currentTimeMillis())) {
                    prune(folder);
                    Renamer renamer = new Renamer(relocation.only(moved), true);
                    RelocatedJar.write(entry.getKey(), renamer, entry.getValue(), target, false);
                }
            }
            jars.add(target);
        }
        return jars;
    }

    /** A jar stays for a day, since a run may be about to open it. */
    private static void prune(Path folder) throws IOException {
        File[] files = Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]);
        for (File file : files.length > JARS_KEPT ? files : new File[0]) {
            if (file.lastModified() < System.currentTimeMillis() - GRACE.toMillis()) {
                Files.deleteIfExists(file.toPath());
            }
        }
    }
}
