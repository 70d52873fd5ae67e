package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Libraries with one version each.
 *
 * @param roots one for each request, in their order
 * @param nodes by {@link Coordinates#key()}, nearest to the roots first
 */
public record Graph(List<Edge> roots, Map<String, Node> nodes, boolean dependsOnPlatform) {

    /** A request, and the key of the node that answers it in whatever version and, if it has moved, name. */
    public record Edge(Coordinates asked, String key) {}

    /**
     * A library.
     *
     * @param pom null if it was not read, or does not exist
     * @param repository the id of the only repository that may serve it
     * @param problems why its POM could not be read
     */
    public record Node(
            Coordinates coordinates,
            List<Edge> edges,
            @Nullable Pom pom,
            @Nullable String repository,
            List<Diagnostic> problems) {}
}
