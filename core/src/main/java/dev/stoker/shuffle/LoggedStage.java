package dev.stoker.shuffle;

import dev.stoker.protocol.Location;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stage that ran, as its log gives it. */
final class LoggedStage {
    final long id;
    final Tasks tasks = new Tasks();

    /** Its RDDs, parents first. */
    List<Rdd> rdds = List.of();

    List<Long> parents = List.of();
    CallSite site = new CallSite("", null);
    long partitions;
    String status = "unfinished";
    Application.@Nullable Query query;

    /** The accumulators of the SQL metrics that its tasks changed, sorted. */
    long[] metrics = {};

    /** The operator that wrote its shuffle, if a query did. */
    @Nullable
    Operator exchange;

    /** The shuffles that it read, and the reads of its own. */
    final List<Read> inputs = new ArrayList<>(0);

    final List<Read> readers = new ArrayList<>(0);

    /** A wide dependency. {@code rdd} is the one of {@code to} that fetches the rows. */
    record Read(LoggedStage from, LoggedStage to, Rdd rdd) {}

    LoggedStage(long id) {
        this.id = id;
    }

    @Nullable
    Rdd last() {
        return rdds.isEmpty() ? null : rdds.getLast();
    }

    boolean feeds(Rdd rdd) {
        return readers.stream().anyMatch(read -> read.rdd().id() == rdd.id());
    }

    boolean measured(Operator operator) {
        return Arrays.stream(operator.metrics).anyMatch(metric -> Arrays.binarySearch(metrics, metric) >= 0);
    }

    /** The line of the action that ran it. */
    @Nullable
    Location line() {
        return query != null && query.line != null ? query.line : site.line();
    }

    /** What needs its shuffle. */
    String operation() {
        if (exchange != null) {
            return exchange.operation();
        }
        Rdd last = last();
        if (last != null && last.type().equals("PairwiseRDD") && last.site().line() != null) {
            return last.call();
        }
        return readers.isEmpty() ? "shuffle" : readers.get(0).rdd.call();
    }

    /** The line that asked for its shuffle. A query has one line, that of its action. */
    @Nullable
    Location shuffleLine() {
        Location reader = exchange != null || readers.isEmpty()
                ? null
                : readers.get(0).rdd.site().line();
        return reader != null ? reader : line();
    }

    /** The reader with the most uneven tasks. */
    @Nullable
    LoggedStage mostSkewedReader() {
        return readers.stream()
                .map(Read::to)
                .max(Comparator.comparingDouble(reader -> reader.tasks.skew()))
                .orElse(null);
    }
}
