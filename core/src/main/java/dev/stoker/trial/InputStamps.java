package dev.stoker.trial;

import dev.stoker.plan.Place;
import dev.stoker.plan.Plan;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.FileStamp;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/** The state of a pipeline's declared inputs on this machine. The write guard reports on the files that it opens. */
public final class InputStamps {
    private InputStamps() {}

    /** By name, a digest that changes when any file of the input is saved, added or removed. */
    public static Map<String, String> of(Path root, Plan plan) throws IOException {
        Map<String, String> stamps = new TreeMap<>();
        for (Data input : plan.inputs()) {
            Place place = new Place(root, input);
            Path folder = place.local();
            while (folder != null && !Files.exists(folder) && Place.isGlob(folder.toString())) {
                folder = folder.getParent();
            }
            if (folder == null || !Files.exists(folder)) {
                continue;
            }
            Set<String> lines = new TreeSet<>();
            try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
                for (Path file : (Iterable<Path>) files::iterator) {
                    if (Files.isRegularFile(file) && place.reads(Place.of(file))) {
                        lines.add(file + " " + FileStamp.read(file));
                    }
                }
            } catch (UncheckedIOException changing) {
                lines.add(UUID.randomUUID().toString());
            }
            stamps.put(input.name(), Sha256.of(lines.toString()));
        }
        return stamps;
    }

    /** Whether {@link #of} covers all of {@code sources}, which are as in the guard's report. */
    public static boolean covers(Path root, Plan plan, Collection<String> sources) {
        List<Place> inputs =
                plan.inputs().stream().map(input -> new Place(root, input)).toList();
        if (inputs.stream().anyMatch(input -> input.local() == null)) {
            return false;
        }
        for (String source : sources) {
            Place location = source.startsWith("file:")
                    ? Place.of(Path.of(URI.create(source).getPath()))
                    : null;
            if (location == null
                    || inputs.stream()
                            .noneMatch(input -> input.reads(location)
                                    && location.parts().size() >= input.parts().size())) {
                return false;
            }
        }
        return true;
    }
}
