package dev.stoker.driver.compare;

import dev.stoker.protocol.trial.Finding;
import dev.stoker.protocol.trial.Finding.Kind;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The finding on one table. */
final class TableComparison {
    private static final int NAMED_CHANGES = 3;

    private final String output;
    private final Rows before;
    private final Rows after;
    private long rowsBefore;
    private long rowsAfter;
    private List<Integer> leftOut = List.of();

    TableComparison(String output, Rows before, Rows after) {
        this.output = output;
        this.before = before;
        this.after = after;
    }

    Finding find(@Nullable Rows again) {
        Map<String, String> changes = Schemas.changes(before.schema(), after.schema());
        boolean stable = again == null
                || Schemas.changes(before.schema(), again.schema()).isEmpty();
        Difference whole = new Difference(before, after, changes.isEmpty() ? kept() : new int[0]);
        rowsBefore = whole.rowsBefore();
        rowsAfter = whole.rowsAfter();
        if (changes.isEmpty() && !whole.exists()) {
            return plain(Kind.EQUAL, "");
        } else if (!stable) {
            return plain(Kind.UNPROVEN, "its columns vary between two runs of the old side");
        } else if (!changes.isEmpty()) {
            return schema(changes);
        }
        return again == null ? values(whole) : withoutNoise(whole, again);
    }

    private Finding withoutNoise(Difference whole, Rows again) {
        Difference noise = new Difference(before, again, kept());
        if (!noise.exists()) {
            return values(whole);
        }
        if (noise.rowsBefore() != noise.rowsAfter()) {
            return plain(Kind.UNPROVEN, "the number of its rows varies between two runs of the old side");
        }
        leftOut = noise.changedColumns();
        if (kept().length == 0) {
            return plain(Kind.UNPROVEN, "every column varies between two runs of the old side");
        }
        if (leftOut.isEmpty() || new Difference(before, again, kept()).exists()) {
            return plain(Kind.UNPROVEN, "its rows vary between two runs of the old side");
        }
        Difference rest = new Difference(before, after, kept());
        return rest.exists() ? values(rest) : plain(Kind.EQUAL, "");
    }

    private Finding schema(Map<String, String> changes) {
        String reason = changes.entrySet().stream()
                        .limit(NAMED_CHANGES)
                        .map(change -> "column `" + change.getKey() + "` " + change.getValue())
                        .collect(Collectors.joining("; "))
                + (changes.size() > NAMED_CHANGES ? "; " + (changes.size() - NAMED_CHANGES) + " more differ" : "");
        return finding(Kind.SCHEMA, reason, List.copyOf(changes.keySet()), List.of());
    }

    private Finding values(Difference difference) {
        long gone = difference.unmatched().count(0, true);
        long added = difference.unmatched().count(0, false);
        // With a row more or less, every column differs and none is to blame.
        List<Integer> columns = rowsBefore == rowsAfter ? difference.changedColumns() : List.of();
        if (columns.isEmpty()) {
            columns = difference.decisiveColumns();
        }
        String reason = rowsBefore == rowsAfter
                ? gone + " of " + rows(rowsBefore) + (gone == 1 ? " differs" : " differ")
                : rows(rowsBefore) + " became " + rowsAfter + ": " + gone + " gone and " + added + " new";
        return finding(Kind.VALUES, reason, names(columns), difference.examples(columns));
    }

    private static String rows(long count) {
        return count + (count == 1 ? " row" : " rows");
    }

    private int[] kept() {
        return IntStream.range(0, before.schema().size())
                .filter(column -> !leftOut.contains(column))
                .toArray();
    }

    private List<String> names(List<Integer> columns) {
        return columns.stream()
                .map(column -> before.schema().fields()[column].name())
                .toList();
    }

    private Finding plain(Kind kind, String reason) {
        return finding(kind, reason, List.of(), List.of());
    }

    private Finding finding(Kind kind, String reason, List<String> columns, List<Finding.Example> examples) {
        return new Finding(output, kind, reason, rowsBefore, rowsAfter, columns, names(leftOut), examples);
    }
}
