package dev.stoker.web;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Lays a graph out in columns, from left to right. An edge has a lane of its own in each column that it passes. */
final class Layout {
    private static final int MARGIN = 12;
    private static final int ROW_GAP = 20;
    private static final int LANE = 8;

    /** A place in a column, for a node or for an edge that passes. */
    private static final class Slot {
        final int column;
        final int height;
        final List<Slot> before = new ArrayList<>();
        double wanted;
        int middle;

        Slot(int column, int height) {
            this.column = column;
            this.height = height;
        }
    }

    private final List<List<Slot>> columns = new ArrayList<>();
    private final int gap;

    private Layout(int gap) {
        this.gap = gap;
    }

    /** {@code gap} is the room between columns. */
    static Drawing of(List<Drawing.Node> nodes, List<Drawing.Edge> edges, int gap) {
        return new Layout(gap).draw(nodes, edges);
    }

    private Drawing draw(List<Drawing.Node> nodes, List<Drawing.Edge> edges) {
        List<Slot> places = new ArrayList<>();
        for (int column : depths(nodes.size(), edges)) {
            places.add(slot(column, Drawing.BOX_HEIGHT));
        }
        List<List<Slot>> routes = new ArrayList<>();
        for (Drawing.Edge edge : edges) {
            Slot from = places.get(edge.from());
            Slot to = places.get(edge.to());
            List<Slot> route = new ArrayList<>(List.of(from));
            for (int column = from.column + 1; column <= to.column; column++) {
                Slot next = column == to.column ? to : slot(column, LANE);
                next.before.add(route.getLast());
                route.add(next);
            }
            routes.add(route);
        }
        int height = stack();
        List<Drawing.Box> boxes = new ArrayList<>();
        for (int index = 0; index < nodes.size(); index++) {
            Slot slot = places.get(index);
            boxes.add(new Drawing.Box(nodes.get(index), left(slot), slot.middle - Drawing.BOX_HEIGHT / 2));
        }
        List<Drawing.Curve> curves = new ArrayList<>();
        for (int index = 0; index < edges.size(); index++) {
            Drawing.Edge edge = edges.get(index);
            List<Slot> route = routes.get(index);
            curves.add(route.size() > 1 ? forward(edge, route) : backward(edge, route.get(0), places.get(edge.to())));
        }
        boolean loops = routes.stream().anyMatch(route -> route.size() == 1);
        int width = 2 * MARGIN + Math.max(0, columns.size() * (Drawing.BOX_WIDTH + gap) - gap);
        return new Drawing(width, height + (loops ? ROW_GAP : 0), boxes, curves);
    }

    /** Each node's column: the longest way to it, but a source stands just before its first reader. */
    private static int[] depths(int count, List<Drawing.Edge> edges) {
        List<List<Integer>> next = new ArrayList<>();
        int[] waiting = new int[count];
        for (int node = 0; node < count; node++) {
            next.add(new ArrayList<>());
        }
        for (Drawing.Edge edge : edges) {
            next.get(edge.from()).add(edge.to());
            waiting[edge.to()]++;
        }
        int[] arriving = waiting.clone();
        int[] depths = new int[count];
        Set<Integer> left = new LinkedHashSet<>();
        for (int node = 0; node < count; node++) {
            left.add(node);
        }
        while (!left.isEmpty()) {
            // In a cycle no node is free, and the first that is left breaks it.
            int node = left.stream()
                    .filter(each -> waiting[each] == 0)
                    .findFirst()
                    .orElse(left.iterator().next());
            left.remove(node);
            for (int later : next.get(node)) {
                if (left.contains(later)) {
                    waiting[later]--;
                    depths[later] = Math.max(depths[later], depths[node] + 1);
                }
            }
        }
        for (int node = 0; node < count; node++) {
            if (arriving[node] == 0) {
                depths[node] = next.get(node).stream()
                        .mapToInt(later -> depths[later] - 1)
                        .min()
                        .orElse(0);
            }
        }
        return depths;
    }

    private Slot slot(int column, int height) {
        while (columns.size() <= column) {
            columns.add(new ArrayList<>());
        }
        Slot slot = new Slot(column, height);
        columns.get(column).add(slot);
        return slot;
    }

    /** Puts each slot as near as it can be to those that lead to it. Returns the height of it all. */
    private int stack() {
        int height = 0;
        for (List<Slot> column : columns) {
            for (Slot slot : column) {
                slot.wanted = slot.before.stream()
                        .mapToInt(earlier -> earlier.middle)
                        .average()
                        .orElse(Double.MAX_VALUE);
            }
            column.sort(Comparator.comparingDouble(slot -> slot.wanted));
            int top = MARGIN;
            for (Slot slot : column) {
                slot.middle = Math.max(top + slot.height / 2, slot.before.isEmpty() ? 0 : (int) slot.wanted);
                top = slot.middle + slot.height / 2 + ROW_GAP;
            }
            height = Math.max(height, top - ROW_GAP + MARGIN);
        }
        return height;
    }

    private Drawing.Curve forward(Drawing.Edge edge, List<Slot> route) {
        Slot first = route.get(0);
        StringBuilder path = new StringBuilder("M" + (left(first) + Drawing.BOX_WIDTH) + " " + first.middle);
        for (int index = 1; index < route.size(); index++) {
            Slot slot = route.get(index);
            int bend = left(slot) - gap / 2;
            path.append(" C" + bend + " " + route.get(index - 1).middle + " " + bend + " " + slot.middle + " "
                    + left(slot) + " " + slot.middle);
            path.append(index < route.size() - 1 ? " h" + Drawing.BOX_WIDTH : "");
        }
        Slot second = route.get(1);
        return new Drawing.Curve(edge, path.toString(), left(second) - gap / 2, (first.middle + second.middle) / 2);
    }

    /** It leaves below its start, and arrives from below. */
    private Drawing.Curve backward(Drawing.Edge edge, Slot from, Slot to) {
        int start = left(from) + Drawing.BOX_WIDTH / 2;
        int end = left(to) + Drawing.BOX_WIDTH / 2;
        int below = Drawing.BOX_HEIGHT / 2;
        int low = Math.max(from.middle, to.middle) + below + ROW_GAP;
        String path = "M" + start + " " + (from.middle + below) + " C" + start + " " + low + " " + end + " " + low + " "
                + end + " " + (to.middle + below);
        return new Drawing.Curve(edge, path, (start + end) / 2, low);
    }

    private int left(Slot slot) {
        return MARGIN + slot.column * (Drawing.BOX_WIDTH + gap);
    }
}
