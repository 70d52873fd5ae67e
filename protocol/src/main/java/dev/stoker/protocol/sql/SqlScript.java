package dev.stoker.protocol.sql;

import dev.stoker.protocol.Location;
import java.util.List;
import java.util.Map;

/** A script's statements, of which there is at least one. */
public record SqlScript(List<Statement> statements) {
    /**
     * One statement, ready for Spark.
     *
     * @param text without comments or a final semicolon, with its parameters filled in and its lines where they were
     * @param location of its first word
     */
    public record Statement(String text, Location location) {}

    /**
     * Splits a script and fills in <code>${x}</code> and {@code :x}.
     *
     * @param file the script's name in messages
     * @throws dev.stoker.protocol.StokerException with every problem that the script has
     */
    public static SqlScript parse(String file, String text, Map<String, String> params) {
        return new SqlScript(new ScriptScanner(file, text, params).statements());
    }
}
