package dev.stoker.trial;

import dev.stoker.protocol.trial.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a trial showed.
 *
 * @param reason one line, which may quote an error of Spark's and so a value
 * @param before absent, like {@code after}, if that side did not run to its end
 */
public record Outcome(
        Kind kind,
        String reason,
        List<Finding> findings,
        @Nullable Cost before,
        @Nullable Cost after) {
    public enum Kind {
        EQUAL,
        DIFFERENT,
        /** The candidate cannot be built, or its run failed. */
        FAILED,
        /** The old side failed, so there is nothing to compare with. */
        BASELINE_FAILED,
        NOT_TRIED
    }

    /** What one side's run took. */
    public record Cost(long millis, long shuffles, long shuffleBytes) {}

    public static Outcome of(Kind kind, String reason) {
        return new Outcome(kind, reason, List.of(), null, null);
    }

    /** Whether it says anything of the candidate. */
    public boolean isSettled() {
        return kind != Kind.NOT_TRIED && kind != Kind.BASELINE_FAILED;
    }

    /** Why equal outputs show less than they seem to; null if every column was compared. */
    public @Nullable String weakness() {
        return leftOut().isEmpty() ? null : "columns were left out";
    }

    /** Whether all that keeps the outputs from being equal is that one of them got no rows. */
    public boolean lacksRows() {
        return kind == Kind.NOT_TRIED
                && !findings.isEmpty()
                && findings.stream()
                        .allMatch(finding ->
                                finding.kind() == Finding.Kind.EQUAL || finding.kind() == Finding.Kind.EMPTY);
    }

    /** Each as {@code output.column}. */
    public List<String> leftOut() {
        return findings.stream()
                .flatMap(finding -> finding.leftOut().stream().map(column -> finding.output() + "." + column))
                .toList();
    }
}
