package dev.stoker.protocol;

import java.io.Serializable;

/**
 * A place that the user can edit.
 *
 * @param file relative to the project's root when it lies inside it
 * @param line counted from 1, or 0 for the whole file
 */
public record Location(String file, int line) implements Serializable {
    @Override
    public String toString() {
        return line > 0 ? file + ":" + line : file;
    }
}
