package dev.stoker.driver.compare;

import dev.stoker.protocol.trial.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How two tables of one schema differ in some of their columns. Each answer costs only the jobs that it needs. */
final class Difference {
    private final Rows before;
    private final Rows after;
    private final int[] columns;
    private final Fingerprint old;
    private final Fingerprint fresh;
    private @Nullable Unmatched unmatched;

    Difference(Rows before, Rows after, int[] columns) {
        this.before = before;
        this.after = after;
        this.columns = columns;
        List<Fingerprint> both = Fingerprint.of(List.of(before, after), columns);
        this.old = both.get(0);
        this.fresh = both.get(1);
    }

    long rowsBefore() {
        return old.rows();
    }

    long rowsAfter() {
        return fresh.rows();
    }

    boolean exists() {
        if (old.hasSameRows(fresh)) {
            return false;
        }
        boolean mayBeDrift = old.rows() == fresh.rows()
                && places().anyMatch(old::hasFloats)
                && places().allMatch(place -> old.hasFloats(place) || old.hasSameColumn(fresh, place));
        return !mayBeDrift || !unmatched().isEmpty(0);
    }

    Unmatched unmatched() {
        if (unmatched == null) {
            unmatched = Unmatched.of(before, after, new int[][] {columns}, old.rows() + fresh.rows());
        }
        return unmatched;
    }

    /** Those whose values differ, whichever rows they are in. */
    List<Integer> changedColumns() {
        List<Integer> changed = new ArrayList<>();
        List<Integer> doubtful = new ArrayList<>();
        places().filter(place -> !old.hasSameColumn(fresh, place))
                .forEach(place ->
                        (old.hasFloats(place) && old.rows() == fresh.rows() ? doubtful : changed).add(columns[place]));
        if (!doubtful.isEmpty()) {
            int[][] views = doubtful.stream().map(column -> new int[] {column}).toArray(int[][]::new);
            Unmatched alone = Unmatched.of(before, after, views, old.rows() + fresh.rows());
            IntStream.range(0, views.length)
                    .filter(view -> !alone.isEmpty(view))
                    .forEach(view -> changed.add(doubtful.get(view)));
        }
        return changed.stream().sorted().toList();
    }

    /** Those without which the rows are the same. That finds a column whose values only changed places. */
    List<Integer> decisiveColumns() {
        return places().filter(place -> old.hasSameRowsWithout(fresh, place))
                .mapToObj(place -> columns[place])
                .toList();
    }

    List<Finding.Example> examples(List<Integer> differing) {
        return Examples.of(before, after, unmatched(), columns, differing);
    }

    private IntStream places() {
        return IntStream.range(0, columns.length);
    }
}
