package dev.stoker.shuffle;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.report.Amounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** What one event log says. It keeps sums for each stage, and nothing for each task. */
final class Application {
    private static final String JOB = "SparkListenerJobStart";
    private static final String COMPLETED = "SparkListenerStageCompleted";
    private static final String QUERY = "SparkListenerSQLExecutionStart";
    private static final String REPLANNED = "SparkListenerSQLAdaptiveExecutionUpdate";
    private static final String QUERY_END = "SparkListenerSQLExecutionEnd";
    private static final String END = "SparkListenerApplicationEnd";
    private static final int LINGERING_QUERIES = 16;
    private static final Set<String> WANTED =
            Set.of(Tasks.ENDED, Tasks.SUBMITTED, JOB, COMPLETED, QUERY, REPLANNED, QUERY_END, END);

    private static final Set<String> UNUSED =
            Set.of("physicalPlanDescription", "metadata", "modifiedConfigs", "Details", "metricType");
    private static final Set<String> UNUSED_OF_JOB =
            Set.of("Properties", "Details", "Accumulables", "Scope", "Callsite", "Storage Level", "Name");
    private static final Set<String> UNUSED_AT_END = Set.of("RDD Info", "Details");

    /** A SQL or DataFrame query, with the last of the plans that adaptive execution made for it. */
    static final class Query {
        @Nullable
        Location line;

        @Nullable
        Operator plan;

        private final Set<Long> writes = new HashSet<>();
    }

    final Map<Long, LoggedStage> stages = new TreeMap<>();
    final List<String> gaps = new ArrayList<>();

    private final Map<Long, Query> queries = new HashMap<>();
    private final Map<Long, Rdd> rdds = new HashMap<>();
    private final Map<Long, Long> values = new HashMap<>();
    private final Map<Long, Operator> writers = new HashMap<>();

    /** The last RDD of each stage that a job listed. A skipped stage has a new id, and the RDD of the one that ran. */
    private final Map<Long, Long> lastRdds = new HashMap<>();

    private final Deque<Long> endedQueries = new ArrayDeque<>();
    private boolean ended;

    private Application() {}

    static Application read(LogFiles log) throws IOException {
        Application application = new Application();
        Path first = log.parts().get(0);
        try (EventStream stream = EventStream.start(log, WANTED)) {
            int damaged = 0;
            for (List<Event> events = stream.next(); !events.isEmpty(); events = stream.next()) {
                for (Event event : events) {
                    try {
                        application.add(event);
                    } catch (JacksonException malformed) {
                        damaged++;
                    }
                }
            }
            String failure = stream.failure();
            if (!stream.isLog()) {
                Diagnostic error = Diagnostic.of(ShuffleError.NOT_AN_EVENT_LOG, first + " is not a Spark event log")
                        .hint(
                                "name a file or folder that Spark wrote in `spark.eventLog.dir`; a compressed one must keep"
                                        + " its extension: .lz4, .lzf, .snappy or .zstd");
                throw error.note(
                                failure != null
                                        ? failure
                                        : Files.size(first) == 0 ? "it is empty" : "it does not start with an event")
                        .exception();
            }
            application.noteGaps(log, damaged + stream.damagedLines(), failure);
        }
        application.link();
        return application;
    }

    /** The value of a SQL metric; 0 if no task changed it. */
    long value(long metric) {
        return values.getOrDefault(metric, 0L);
    }

    private void noteGaps(LogFiles log, int damaged, @Nullable String failure) {
        if (!ended) {
            gaps.add("the log is truncated, or its application is still running: the figures cover what it holds");
        }
        if (failure != null) {
            gaps.add("the log cannot be read to its end (" + failure + ")");
        }
        if (damaged > 0) {
            gaps.add("the log is incomplete: " + Amounts.count(damaged, "line") + " could not be read");
        }
        if (log.hasGaps()) {
            gaps.add("the log is incomplete: parts of it are missing or compacted");
        }
    }

    private void add(Event event) {
        switch (event.kind) {
            case Tasks.ENDED -> stage(event.number(Tasks.STAGE, 0)).tasks.add(event);
            case Tasks.SUBMITTED -> submitted(Fields.parse(event.bytes, UNUSED));
            case COMPLETED -> completed(Fields.parse(event.bytes, UNUSED_AT_END).object("Stage Info"));
            case JOB -> listed(Fields.parse(event.bytes, UNUSED_OF_JOB));
            case QUERY, REPLANNED -> planned(Fields.parse(event.bytes, UNUSED));
            case QUERY_END -> forgetUnusedPlans(Fields.parse(event.bytes, UNUSED));
            default -> ended = true;
        }
    }

    private LoggedStage stage(long id) {
        return stages.computeIfAbsent(id, LoggedStage::new);
    }

    private void listed(Fields job) {
        for (Fields stage : job.list("Stage Infos", Fields.class)) {
            for (Fields rdd : stage.list("RDD Info", Fields.class)) {
                lastRdds.merge(stage.number("Stage ID", -1), rdd.number("RDD ID", -1), Math::max);
            }
        }
    }

    private void submitted(Fields event) {
        Fields info = event.object("Stage Info");
        LoggedStage stage = stage(info.number("Stage ID", -1));
        List<Rdd> own = new ArrayList<>();
        for (Fields fields : info.list("RDD Info", Fields.class)) {
            Rdd rdd = Rdd.of(fields);
            own.add(rdds.merge(rdd.id(), rdd, (known, fresh) -> known.equals(fresh) ? known : fresh));
        }
        own.sort(Comparator.comparingLong(Rdd::id));
        stage.rdds = own;
        stage.parents = info.list("Parent IDs", Long.class).stream().sorted().toList();
        stage.site = CallSite.of(info.text("Stage Name"));
        stage.partitions = Math.max(stage.partitions, info.number("Number of Tasks", 0));
        stage.query = queries.get(event.object("Properties").number("spark.sql.execution.id", -1));
    }

    private void completed(Fields info) {
        LoggedStage stage = stages.get(info.number("Stage ID", -1));
        if (stage == null) {
            return;
        }
        stage.status = info.text("Failure Reason").isEmpty() ? "succeeded" : "failed";
        List<Fields> metrics = info.list("Accumulables", Fields.class);
        metrics.removeIf(metric -> !metric.text("Metadata").equals("sql"));
        metrics.forEach(metric -> values.merge(metric.number("ID", -1), metric.number("Value", 0), Math::max));
        stage.metrics = metrics.stream()
                .mapToLong(metric -> metric.number("ID", -1))
                .sorted()
                .toArray();
    }

    private void planned(Fields event) {
        Query query = queries.computeIfAbsent(event.number("executionId", -1), id -> new Query());
        if (query.plan == null) {
            query.line = CallSite.ofQuery(event.text("description"), event.text("details"));
        }
        Operator plan = new Operator(event.object("sparkPlanInfo"), null);
        query.plan = plan;
        // A shuffle that ran may be missing from the last plan, as when it turned out empty.
        for (Operator operator : plan.all()) {
            for (long metric : operator.metricsOfWriting()) {
                writers.put(metric, operator);
                query.writes.add(metric);
            }
        }
    }

    /** A stage that adaptive execution has given up on can start or end after its query, so this waits for a few more. */
    private void forgetUnusedPlans(Fields event) {
        endedQueries.add(event.number("executionId", -1));
        Query query = endedQueries.size() > LINGERING_QUERIES ? queries.remove(endedQueries.remove()) : null;
        if (query != null) {
            query.writes.stream().filter(metric -> !values.containsKey(metric)).forEach(writers::remove);
            query.writes.clear();
        }
    }

    private void link() {
        Map<Long, List<LoggedStage>> byLastRdd = new HashMap<>();
        for (LoggedStage stage : stages.values()) {
            Rdd last = stage.last();
            if (stage.tasks.writesShuffle && last != null) {
                byLastRdd.computeIfAbsent(last.id(), id -> new ArrayList<>()).add(stage);
                stage.exchange = Arrays.stream(stage.metrics)
                        .mapToObj(writers::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
            }
        }
        for (LoggedStage stage : stages.values()) {
            for (long parent : stage.parents) {
                long last = lastRdds.getOrDefault(parent, -1L);
                connect(stages.get(parent), byLastRdd.getOrDefault(last, List.of()), stage, fetching(stage, last));
            }
        }
    }

    /**
     * A log does not say which RDD fetches from which parent, and one RDD may be shuffled in several ways. An RDD that
     * has fetched before does so from the same stage again; a parent that is new serves one that has not.
     *
     * @param parent null if it was skipped
     * @param alike the stages that shuffled the parent's last RDD
     */
    private static void connect(
            @Nullable LoggedStage parent, List<LoggedStage> alike, LoggedStage stage, List<Rdd> fetching) {
        List<LoggedStage.Read> possible = new ArrayList<>();
        for (LoggedStage from : parent == null ? alike : List.of(parent)) {
            if (from.tasks.writesShuffle && stage.inputs.stream().noneMatch(read -> read.from().id == from.id)) {
                fetching.forEach(rdd -> possible.add(new LoggedStage.Read(from, stage, rdd)));
            }
        }
        possible.stream()
                .min(Comparator.comparing(
                                (LoggedStage.Read read) -> !read.from().feeds(read.rdd()))
                        .thenComparing(read -> alike.stream().anyMatch(other -> other.feeds(read.rdd()))))
                .ifPresent(read -> {
                    read.from().readers.add(read);
                    stage.inputs.add(read);
                });
    }

    /** The RDDs of a stage that take a parent's rows through a shuffle. One that is in the stage has other children. */
    private static List<Rdd> fetching(LoggedStage stage, long parent) {
        boolean inside = stage.rdds.stream().anyMatch(rdd -> rdd.id() == parent);
        return stage.rdds.stream()
                .filter(rdd -> rdd.parents().contains(parent)
                        && (!inside || rdd.type().matches("(Shuffled|CoGrouped|Subtracted).*")))
                .toList();
    }
}
