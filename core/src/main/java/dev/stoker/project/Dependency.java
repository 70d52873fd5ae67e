package dev.stoker.project;

import dev.stoker.protocol.Location;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A library that the manifest asks for.
 *
 * @param source Maven coordinates as typed, placeholders included; a PyPI requirement; or a jar's path, relative to the project's root
 * @param repository the id of the only repository that may serve it
 * @param exclude {@code group:artifact} pairs left out of its subtree; either half may be {@code *}
 * @param manual whether it is installed by hand where the pipeline runs, and so is never shipped
 * @param validated false if it was saved though no repository could be seen to have it
 */
public record Dependency(
        String name,
        Type type,
        String source,
        @Nullable String repository,
        List<String> exclude,
        boolean manual,
        boolean validated,
        Location location) {

    /** Whether the project can be locked without it. */
    public boolean mayBeOutOfReach() {
        return manual || !validated;
    }

    public Dependency unvalidated() {
        return new Dependency(name, type, source, repository, exclude, manual, false, location);
    }

    public Dependency withSource(String other) {
        return new Dependency(name, type, other, repository, exclude, manual, validated, location);
    }

    public enum Type {
        MAVEN,
        JAR,
        PYPI,
        /** A package of a hub: a Maven artifact that also brings functions and Python modules. */
        HUB;

        /** Whether its source is Maven coordinates. */
        public boolean hasCoordinates() {
            return this == MAVEN || this == HUB;
        }

        /** Its key in the manifest. */
        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
