package dev.stoker.resolve;

import dev.stoker.project.Lock;
import java.nio.file.Path;
import java.util.List;

/**
 * A jar that a pipeline adds to its runtime.
 *
 * @param coordinates for a local jar, {@code jar:} and its path in the project
 * @param file has the jar's usual name, and a path that no other content has
 * @param needs the coordinates of its direct dependencies among the environment's libraries
 * @param provided its direct dependencies that the runtime answers
 * @param broughtBy the names of the manifest's dependencies that lead to it
 */
public record Library(
        String coordinates,
        String sha256,
        Path file,
        List<String> needs,
        List<Lock.Provided> provided,
        List<String> broughtBy) {

    /** The same library in another jar, as after a repair. */
    public Library withFile(Path other) {
        return new Library(coordinates, sha256, other, needs, provided, broughtBy);
    }
}
