package dev.stoker.resolve;

import dev.stoker.maven.Coordinates;
import dev.stoker.project.Dependency;
import dev.stoker.project.Requirement;
import java.util.Objects;
import java.util.function.Predicate;

/** Which entries are the same library, and what a new one is called. */
public final class Naming {
    private Naming() {}

    public static String identity(Dependency dependency) {
        return identity(dependency.type(), dependency.source());
    }

    /** All that makes two entries the same library: not the version, nor the Scala suffix. */
    public static String identity(Dependency.Type type, String source) {
        return switch (type) {
            case PYPI -> Objects.requireNonNull(Requirement.read(source)).key();
            case JAR -> source;
            case MAVEN, HUB -> Coordinates.parse(source).key().replaceFirst("_(\\{scala}|2\\.1\\d|3)(?=:|$)", "");
        };
    }

    /** The name of its artifact, file or package, as a bare TOML key. */
    public static String usual(Dependency.Type type, String source) {
        String identity = identity(type, source);
        String own = type == Dependency.Type.JAR
                ? identity.substring(identity.lastIndexOf('/') + 1).replaceFirst("\\.jar$", "")
                : identity.substring(identity.indexOf(':') + 1);
        return own.replaceAll("[^\\w-]+", "-");
    }

    /** {@code stem}, or that with the first number that makes it free. */
    public static String unused(String stem, Predicate<String> isTaken) {
        String free = stem;
        for (int number = 2; isTaken.test(free); number++) {
            free = stem + "-" + number;
        }
        return free;
    }
}
