package dev.stoker.trial;

import dev.stoker.protocol.trial.Finding;
import dev.stoker.report.Amounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What is to become of a pipeline, and why.
 *
 * @param verdict {@link #UPGRADE}, {@link #STAY} or {@link #NOT_TRIED}
 * @param details further fields of its JSON, which are kept; {@code notes} has the lines of its report
 * @param examples rows that differ, which are the user's data and are never kept
 */
public record Verdict(
        String pipeline,
        String from,
        String to,
        String verdict,
        String reason,
        Map<String, Object> details,
        List<String> examples) {
    public static final String UPGRADE = "upgrade";
    public static final String STAY = "stay";
    public static final String NOT_TRIED = "not-tried";
    private static final String NOTES = "notes";

    public static Verdict of(String pipeline, String from, String to, Outcome outcome) {
        Map<String, Object> details = new LinkedHashMap<>();
        List<String> notes = new ArrayList<>();
        List<String> examples = new ArrayList<>();
        List<String> columns = new ArrayList<>();
        for (Finding finding : outcome.findings()) {
            finding.columns().forEach(column -> columns.add(finding.output() + "." + column));
            finding.examples()
                    .forEach(example -> examples.add(finding.output() + ", only "
                            + (example.before() ? "before: " : "after:  ") + example.row()));
        }
        details.put("columns", columns);
        details.put("leftOut", outcome.leftOut());
        if (!columns.isEmpty()) {
            notes.add("columns that differ: " + String.join(", ", columns));
        }
        if (!outcome.leftOut().isEmpty()) {
            notes.add("left out, since they differ from run to run: " + String.join(", ", outcome.leftOut()));
        }
        for (String side : List.of("before", "after")) {
            Outcome.Cost cost = side.equals("before") ? outcome.before() : outcome.after();
            if (cost != null) {
                details.put(
                        side,
                        Map.of(
                                "millis",
                                cost.millis(),
                                "shuffles",
                                cost.shuffles(),
                                "shuffleBytes",
                                cost.shuffleBytes()));
                notes.add(side + ": " + Amounts.time(Duration.ofMillis(cost.millis())) + ", "
                        + Amounts.count(cost.shuffles(), "shuffle") + ", " + Amounts.bytes(cost.shuffleBytes()));
            }
        }
        details.put(NOTES, notes);
        String verdict = !outcome.isSettled() ? NOT_TRIED : outcome.kind() == Outcome.Kind.EQUAL ? UPGRADE : STAY;
        return new Verdict(pipeline, from, to, verdict, outcome.reason(), details, examples);
    }

    public Verdict but(String otherVerdict, String otherReason) {
        return new Verdict(pipeline, from, to, otherVerdict, otherReason, details, examples);
    }

    public Verdict with(String field, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(details);
        more.put(field, value);
        return new Verdict(pipeline, from, to, verdict, reason, more, examples);
    }

    public Verdict note(String line) {
        List<String> more = new ArrayList<>(notes());
        more.add(line);
        return with(NOTES, more);
    }

    public List<String> notes() {
        return details.get(NOTES) instanceof List<?> lines
                ? lines.stream().map(String::valueOf).toList()
                : List.of();
    }

    /** With {@code rows}, its examples too. */
    public Map<String, Object> json(boolean rows) {
        return (rows ? with("examples", examples) : this).json();
    }

    public Map<String, Object> json() {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("pipeline", pipeline);
        json.put("from", from);
        json.put("to", to);
        json.put("verdict", verdict);
        json.put("reason", reason);
        json.putAll(details);
        return json;
    }
}
