package dev.stoker.protocol.trial;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What the write guard saw during one side of a trial. The guard appends a line of tab-separated fields to its file as
 * each thing happens, so a program that catches the guard's exception, or dies, hides nothing.
 *
 * @param active whether it guarded every session of the run, of which there was at least one
 * @param stopped each write that it stopped, as in {@code a write to table sales.daily}
 * @param read for each file that was opened, by its URI, a stamp that changes with its content
 * @param sources the URI of each directory or file that a query read, and {@link #UNKNOWN_SOURCE} for any other source
 */
public record GuardReport(boolean active, List<String> stopped, Map<String, String> read, Set<String> sources) {
    /** The start of every setting that is meant for the guard. */
    public static final String PREFIX = "spark.stoker.trial.";

    /** The setting that turns the guard on: the absolute path of the one folder in which the run may write. */
    public static final String SCRATCH = PREFIX + "scratch";

    /** The setting that names the report's file. */
    public static final String FILE = PREFIX + "report";

    /** The setting that also stops user code and statements for a database, for SQL without {@code trial = true}. */
    public static final String QUERIES_ONLY = PREFIX + "queriesOnly";

    /** A table, a database or the clock. */
    public static final String UNKNOWN_SOURCE = "unknown";

    public static final String ACTIVE = "active";
    public static final String UNGUARDED = "unguarded";
    public static final String STOPPED = "stopped";
    public static final String READ = "read";
    public static final String SOURCE = "source";

    /** The end of a {@link #stopped} entry that {@link #QUERIES_ONLY} caused. */
    public static final String SIDE_EFFECT = " that may have side effects";

    /** Returns the last modification time in a stamp of {@link #read}. */
    public static Instant parseModificationTime(String stamp) {
        return Instant.ofEpochMilli(Long.parseLong(stamp.substring(stamp.lastIndexOf(' ') + 1)));
    }

    public static GuardReport read(Path file) throws IOException {
        List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
        List<String> stopped = new ArrayList<>();
        Map<String, String> read = new TreeMap<>();
        Set<String> sources = new TreeSet<>();
        for (String line : lines) {
            String[] fields = line.split("\t", 3);
            if (fields[0].equals(STOPPED)) {
                stopped.add(fields[1]);
            } else if (fields[0].equals(SOURCE)) {
                sources.add(fields[1]);
            } else if (fields[0].equals(READ) && fields.length == 3) {
                read.merge(fields[1], fields[2], (old, now) -> old.equals(now) ? old : old + " then " + now);
            }
        }
        return new GuardReport(lines.contains(ACTIVE) && !lines.contains(UNGUARDED), stopped, read, sources);
    }
}
