package dev.stoker.driver.compare;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Pairs the rows of two sides that are equal but for their floats, and come in the order of their positions. Closeness
 * is not transitive, so the pairs are a maximum matching: first greedy, then improved along alternating paths. Rows are
 * held only until a gap in the positions, or until there are many.
 */
final class Matching {
    private static final int HELD = 4096;

    private final Consumer<Node> unmatched;
    private final List<Node> before = new ArrayList<>();
    private final List<Node> after = new ArrayList<>();
    private long reach;
    private long latest;
    private int limit = HELD;

    /** The identical rows of one side. */
    static final class Node {
        final boolean isBefore;
        final long position;
        final long[] floats;
        final long hash;
        long free = 1;

        /** For a node of the new side: how many of its rows each node of the old side has taken. */
        private final Map<Node, Long> takers = new LinkedHashMap<>();

        Node(boolean isBefore, long position, long[] floats, long hash) {
            this.isBefore = isBefore;
            this.position = position;
            this.floats = floats;
            this.hash = hash;
        }
    }

    Matching(Consumer<Node> unmatched) {
        this.unmatched = unmatched;
    }

    void add(Node row) {
        List<Node> side = row.isBefore ? before : after;
        if (!side.isEmpty() && Arrays.equals(side.get(side.size() - 1).floats, row.floats)) {
            side.get(side.size() - 1).free++;
            return;
        }
        if (before.isEmpty() && after.isEmpty()) {
            reach = Floats.reach(row.floats.length);
        } else if (row.position - latest > reach || before.size() + after.size() >= limit) {
            settle(row.position - reach);
        }
        latest = row.position;
        side.add(row);
    }

    /** Ends a group. The next row may have other exact values. */
    void finish() {
        settle(Long.MAX_VALUE);
    }

    /** Pairs what is held, and keeps only the unpaired rows that one still to come may match. */
    private void settle(long keptFrom) {
        pairGreedily();
        if (after.stream().anyMatch(node -> node.free > 0)) {
            Map<Node, Node> reached = new HashMap<>();
            for (Node node : before) {
                // What a search reached in vain is of no use to the next.
                while (node.free > 0 && improve(node, reached)) {
                    reached.clear();
                }
            }
        }
        for (List<Node> side : List.of(before, after)) {
            for (Node node : side) {
                node.takers.clear();
                if (node.free > 0 && node.position < keptFrom) {
                    unmatched.accept(node);
                }
            }
            side.removeIf(node -> node.free == 0 || node.position < keptFrom);
        }
        limit = Math.max(HELD, 2 * (before.size() + after.size()));
    }

    private void pairGreedily() {
        int first = 0;
        for (Node node : before) {
            while (first < after.size()
                    && (after.get(first).free == 0 || after.get(first).position < node.position - reach)) {
                first++;
            }
            for (int index = first; node.free > 0 && isInReach(index, node); index++) {
                Node partner = after.get(index);
                if (partner.free > 0 && Floats.areClose(node.floats, partner.floats)) {
                    long pairs = Math.min(node.free, partner.free);
                    partner.takers.put(node, pairs);
                    node.free -= pairs;
                    partner.free -= pairs;
                }
            }
        }
    }

    /** Looks for a free row that {@code start} can reach by having others change partners. */
    private boolean improve(Node start, Map<Node, Node> reachedFrom) {
        Deque<Node> waiting = new ArrayDeque<>();
        if (reachedFrom.putIfAbsent(start, start) == null) {
            waiting.add(start);
        }
        while (!waiting.isEmpty()) {
            Node node = waiting.remove();
            for (int index = firstFrom(node.position - reach); isInReach(index, node); index++) {
                Node partner = after.get(index);
                if (!Floats.areClose(node.floats, partner.floats) || reachedFrom.putIfAbsent(partner, node) != null) {
                    continue;
                }
                if (partner.free > 0) {
                    shift(partner, reachedFrom);
                    return true;
                }
                for (Node taker : partner.takers.keySet()) {
                    if (reachedFrom.putIfAbsent(taker, partner) == null) {
                        waiting.add(taker);
                    }
                }
            }
        }
        return false;
    }

    private static void shift(Node end, Map<Node, Node> reachedFrom) {
        List<Node> path = new ArrayList<>();
        for (Node node = end; path.isEmpty() || !node.equals(path.get(path.size() - 1)); ) {
            path.add(node);
            node = Objects.requireNonNull(reachedFrom.get(node));
        }
        Node start = path.get(path.size() - 1);
        long pairs = Math.min(end.free, start.free);
        for (int step = 2; step < path.size(); step += 2) {
            pairs = Math.min(pairs, path.get(step).takers.getOrDefault(path.get(step - 1), 0L));
        }
        for (int step = 0; step < path.size(); step += 2) {
            Map<Node, Long> takers = path.get(step).takers;
            takers.merge(path.get(step + 1), pairs, Long::sum);
            if (step > 0) {
                takers.merge(path.get(step - 1), -pairs, Long::sum);
                takers.remove(path.get(step - 1), 0L);
            }
        }
        end.free -= pairs;
        start.free -= pairs;
    }

    private boolean isInReach(int index, Node node) {
        return index < after.size() && after.get(index).position <= node.position + reach;
    }

    private int firstFrom(long position) {
        Node probe = new Node(false, position, new long[0], 0);
        return -1 - Collections.binarySearch(after, probe, (node, key) -> node.position < key.position ? -1 : 1);
    }
}
