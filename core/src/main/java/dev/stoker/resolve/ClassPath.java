package dev.stoker.resolve;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Platform;
import dev.stoker.project.Lock;
import dev.stoker.store.Cache;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The jars of one resolution on one platform. A library that is only a POM passes its dependencies on. */
final class ClassPath {
    private final Lock lock;
    private final Lock.Resolution resolution;
    private final Map<String, Lock.Node> nodes = new LinkedHashMap<>();

    ClassPath(Lock lock, Lock.Resolution resolution, Platform platform) {
        this.lock = lock;
        this.resolution = resolution;
        String id = platform.id();
        for (Lock.Node node : resolution.libraries()) {
            if (node.platforms().isEmpty() || node.platforms().contains(id)) {
                nodes.put(node.coordinates(), node);
            }
        }
    }

    /** The libraries that have a jar. */
    List<String> names() {
        List<String> names = new ArrayList<>(nodes.keySet());
        names.retainAll(lock.artifacts().keySet());
        return names;
    }

    /** Call once their jars are in the cache. */
    List<Library> libraries(Cache cache) {
        Map<String, List<String>> broughtBy = new HashMap<>();
        for (String library : nodes.keySet()) {
            broughtBy.put(library, new ArrayList<>());
        }
        for (Lock.Root root : resolution.roots()) {
            for (Lock.Node node : reach(root.library() == null ? List.of() : List.of(root.library()), true)) {
                broughtBy.getOrDefault(node.coordinates(), new ArrayList<>()).add(root.name());
            }
        }
        List<Library> libraries = new ArrayList<>();
        for (Lock.Node node : nodes.values()) {
            Lock.Artifact artifact = lock.artifacts().get(node.coordinates());
            if (artifact == null) {
                continue;
            }
            List<String> needs = new ArrayList<>();
            List<Lock.Provided> provided = new ArrayList<>(node.provided());
            for (Lock.Node needed : reach(node.needs(), false)) {
                if (hasJar(needed)) {
                    needs.add(needed.coordinates());
                } else {
                    provided.addAll(needed.provided());
                }
            }
            libraries.add(new Library(
                    node.coordinates(),
                    artifact.sha256(),
                    file(cache, node.coordinates(), artifact),
                    List.copyOf(needs),
                    List.copyOf(provided),
                    List.copyOf(broughtBy.getOrDefault(node.coordinates(), List.of()))));
        }
        return List.copyOf(libraries);
    }

    static Path file(Cache cache, String library, Lock.Artifact artifact) {
        String name = library.startsWith(Lock.LOCAL)
                ? LocalJars.fileName(library)
                : Coordinates.parse(library).fileName();
        return cache.usableJar(artifact.sha256(), name);
    }

    private boolean hasJar(Lock.Node node) {
        return lock.artifacts().containsKey(node.coordinates());
    }

    private List<Lock.Node> reach(List<String> start, boolean pastJars) {
        Map<String, Lock.Node> reached = new LinkedHashMap<>();
        Deque<String> queue = new ArrayDeque<>(start);
        while (!queue.isEmpty()) {
            Lock.Node node = nodes.get(queue.remove());
            if (node != null && reached.put(node.coordinates(), node) == null && (pastJars || !hasJar(node))) {
                queue.addAll(node.needs());
            }
        }
        return List.copyOf(reached.values());
    }
}
