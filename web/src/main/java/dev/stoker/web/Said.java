package dev.stoker.web;

import dev.stoker.report.Reporter;
import dev.stoker.report.Silence;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps what an operation reports, for a page to show. */
public final class Said implements Reporter {
    /** {@code verb} is empty for a warning, and for a line that goes on from the one before. */
    public record Line(String verb, String text, boolean warning) {}

    private final List<Line> lines = new CopyOnWriteArrayList<>();

    public List<Line> lines() {
        return List.copyOf(lines);
    }

    /** Without the steps on the way, whose verbs are those of work in progress. */
    List<Line> outcomes() {
        return lines.stream().filter(line -> !line.verb().endsWith("ing")).toList();
    }

    @Override
    public void status(String verb, String object) {
        lines.add(new Line(verb, object, false));
    }

    @Override
    public void warn(String message) {
        lines.add(new Line("", message, true));
    }

    @Override
    public Progress progress(String label, int files, long bytes) {
        return new Silence();
    }
}
