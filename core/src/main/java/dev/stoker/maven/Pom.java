package dev.stoker.maven;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a POM says once its parents, imports, profiles and properties are applied.
 *
 * @param needs what it needs at run time: no optional, provided or test dependency
 * @param managed its {@code dependencyManagement}
 * @param managedScopes the scopes that {@code managed} states, by {@link Coordinates#key()}
 * @param relocation where it has moved to
 * @param variant the module that holds its classes for the JVM, where only Gradle's metadata says so
 * @param spark the version of Spark that it was built against, in whatever scope
 * @param dependsOnPlatform whether another platform may read it differently
 */
public record Pom(
        String packaging,
        List<Need> needs,
        List<Need> managed,
        Map<String, String> managedScopes,
        Map<String, String> properties,
        @Nullable Coordinates relocation,
        @Nullable Coordinates variant,
        @Nullable String spark,
        boolean dependsOnPlatform) {

    /** Whether it does nothing but list versions. */
    public boolean isBom() {
        return packaging.equals("pom") && needs.isEmpty() && !managed.isEmpty();
    }
}
