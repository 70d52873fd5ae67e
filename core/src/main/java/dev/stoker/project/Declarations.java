package dev.stoker.project;

import dev.stoker.protocol.Text;
import java.util.List;
import java.util.Map;

/**
 * What a {@code pom.xml} or a {@code setup.py} asks for.
 *
 * @param repositories Maven's, by id
 * @param files the absolute paths of all that was read to learn it
 */
public record Declarations(List<Entry> entries, Map<String, Text> repositories, List<String> files) {
    /** What an entry is for. */
    public enum Use {
        RUN,
        /** Expected to be there already, as Spark is. */
        PROVIDED,
        TEST,
        /** Listed only to fix the version of what another entry brings. */
        INDIRECT
    }

    /** {@code source} is as in {@link Dependency}, with the place that declares it. */
    public record Entry(Dependency.Type type, Text source, List<String> exclude, Use use) {}
}
