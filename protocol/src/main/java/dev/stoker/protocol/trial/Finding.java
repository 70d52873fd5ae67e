package dev.stoker.protocol.trial;

import java.io.Serializable;
import java.util.List;

/**
 * What the comparison of one output showed.
 *
 * @param reason one sentence without any of the data; empty if they are equal
 * @param columns those that differ, in name, type or values
 * @param leftOut those that differ between two runs of the old side, and so were not compared
 * @param examples a few rows that only one side has
 */
public record Finding(
        String output,
        Kind kind,
        String reason,
        long rowsBefore,
        long rowsAfter,
        List<String> columns,
        List<String> leftOut,
        List<Example> examples)
        implements Serializable {
    public enum Kind {
        EQUAL,
        SCHEMA,
        VALUES,
        /** Neither side wrote a row. */
        EMPTY,
        /** The old side's rows vary by themselves, no column is left, or the output cannot be read. */
        UNPROVEN
    }

    /** A row as short text, from the old side or else the new. */
    public record Example(boolean before, String row) implements Serializable {}
}
