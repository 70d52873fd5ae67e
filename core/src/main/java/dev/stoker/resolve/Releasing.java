package dev.stoker.resolve;

import dev.stoker.maven.Coordinates;
import dev.stoker.project.Lock;
import java.util.List;
import java.util.Set;

/** Makes a lock forget which versions some libraries had. It keeps every hash, so no jar can change under its name. */
final class Releasing {
    private Releasing() {}

    static Lock release(Lock lock, Set<String> modules) {
        return new Lock(
                lock.runtimes(),
                lock.resolutions().stream()
                        .map(resolution -> release(resolution, modules))
                        .toList(),
                lock.artifacts());
    }

    /** On no runtime it answers no demand, and its other libraries still give the versions to keep. */
    private static Lock.Resolution release(Lock.Resolution resolution, Set<String> modules) {
        List<Lock.Node> kept = resolution.libraries().stream()
                .filter(node -> node.coordinates().startsWith(Lock.LOCAL)
                        || !modules.contains(
                                Coordinates.parse(node.coordinates()).module()))
                .toList();
        return kept.size() == resolution.libraries().size()
                ? resolution
                : new Lock.Resolution("", resolution.usedBy(), List.of(), kept);
    }
}
