package dev.stoker.maven;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known about libraries before any repository is asked. It is called from any thread. */
public interface Knowledge {
    Knowledge NONE = new Knowledge() {};

    /** Whether its version does not matter, since it is never fetched. It is then a leaf. */
    default boolean isFixed(Coordinates coordinates) {
        return false;
    }

    /** Its dependencies, or null to read them from its POM. */
    default @Nullable List<Need> needsOf(Coordinates coordinates) {
        return null;
    }

    /** Coordinates that a package lists, with the runtime's versions in place of their placeholders. */
    default String fill(String coordinates) {
        return coordinates;
    }

    /** Versions that a range or a snapshot keeps to if it can, the best first. */
    default List<String> preferredVersions(Coordinates coordinates) {
        return List.of();
    }
}
