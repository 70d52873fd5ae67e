package dev.stoker.web;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A graph that has been laid out, for the template that writes its SVG. */
public record Drawing(int width, int height, List<Box> boxes, List<Curve> curves) {
    public static final int BOX_WIDTH = 176;
    public static final int BOX_HEIGHT = 52;

    /** {@code description} is all of it, for a tooltip and a screen reader. */
    public record Node(
            String title,
            String subtitle,
            String description,
            String classes,
            @Nullable String link) {}

    /** {@code from} and {@code to} are places in the list of nodes. */
    public record Edge(
            int from,
            int to,
            double weight,
            String label,
            String description,
            String classes,
            @Nullable String link) {}

    public record Box(Node node, int x, int y) {}

    /** {@code x} and {@code y} are the place of its label. */
    public record Curve(Edge edge, String path, int x, int y) {}
}
