package dev.stoker.shuffle;

import dev.stoker.shuffle.Explanation.Shuffle;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shuffles of one cause in two runs. A cause is an operation and its keys, since lines move when code is edited. */
public record Difference(String cause, List<Shuffle> first, List<Shuffle> second) {
    public static List<Difference> between(Explanation first, Explanation second) {
        Map<String, List<Shuffle>> before = byCause(first);
        Map<String, List<Shuffle>> after = byCause(second);
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .map(cause -> new Difference(
                        Tree.printable(cause),
                        before.getOrDefault(cause, List.of()),
                        after.getOrDefault(cause, List.of())))
                .toList();
    }

    public static long bytes(List<Shuffle> shuffles) {
        return shuffles.stream().mapToLong(Shuffle::bytes).sum();
    }

    public String change() {
        if (first.size() != second.size()) {
            return first.size() < second.size() ? "added" : "removed";
        }
        return bytes(first) == bytes(second) ? "same" : bytes(first) < bytes(second) ? "larger" : "smaller";
    }

    private static Map<String, List<Shuffle>> byCause(Explanation run) {
        return run.shuffles().stream()
                .collect(Collectors.groupingBy(Shuffle::cause, LinkedHashMap::new, Collectors.toList()));
    }
}
