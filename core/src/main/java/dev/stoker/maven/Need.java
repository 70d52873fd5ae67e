package dev.stoker.maven;

import java.util.List;

/**
 * A request for a library, by a manifest or a POM.
 *
 * @param exclude {@code group:artifact} pairs left out of its subtree; either half may be {@code *}
 */
public record Need(Coordinates coordinates, List<String> exclude) {
    public static Need of(Coordinates coordinates) {
        return new Need(coordinates, List.of());
    }
}
