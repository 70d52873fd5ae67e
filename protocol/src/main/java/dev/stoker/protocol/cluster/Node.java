package dev.stoker.protocol.cluster;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a JVM on a cluster says of itself.
 *
 * @param name as messages call it, such as {@code executor 1 on node7}
 * @param pythons the full version of each Python on its path; empty unless that was asked
 * @param jars the file names on its class path
 * @param unseen the files of the submitting machine that it was to see, and does not
 */
public record Node(
        String name,
        String spark,
        String scala,
        String java,
        String platform,
        List<String> pythons,
        List<String> jars,
        List<String> unseen) {

    /** Spark's messages are read by a class loader that knows no class of Stoker's, so it travels as text. */
    public String text() {
        return Stream.of(
                        name,
                        spark,
                        scala,
                        java,
                        platform,
                        String.join("\0", pythons),
                        String.join("\0", jars),
                        String.join("\0", unseen))
                .collect(Collectors.joining("\1"));
    }

    public static Node parse(String text) {
        String[] fields = text.split("\1", -1);
        return new Node(
                fields[0],
                fields[1],
                fields[2],
                fields[3],
                fields[4],
                list(fields[5]),
                list(fields[6]),
                list(fields[7]));
    }

    private static List<String> list(String field) {
        return field.isEmpty() ? List.of() : List.of(field.split("\0"));
    }
}
