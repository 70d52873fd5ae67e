package dev.stoker.linkage;

import java.util.Locale;

/**
 * What was done about a library that has classes in common with the runtime, or that uses such classes.
 *
 * @param artifact its coordinates
 */
public record Repair(String artifact, Kind kind, String reason) {
    public enum Kind {
        /** It has its own copy, under new names. */
        RELOCATED,
        /** It goes ahead of the runtime's jars. */
        LOADED_FIRST,
        /** It uses the runtime's copy of some library, though the pipeline has another. */
        RUNTIME_COPY;

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
