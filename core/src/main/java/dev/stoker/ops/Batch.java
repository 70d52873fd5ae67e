package dev.stoker.ops;

import dev.stoker.history.RunRecord;
import dev.stoker.history.Status;
import dev.stoker.plan.Order;
import dev.stoker.plan.Plan;
import dev.stoker.project.Job;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides when each pipeline of one command starts, and which are skipped. */
final class Batch {
    private final List<Prepared> pending;
    private final Runner runner;
    private final BooleanSupplier cancelled;
    private final Map<String, Run.Ended> ended = new LinkedHashMap<>();

    /** Each pipeline that was skipped, with those whose failure is the cause. */
    private final Map<String, Set<String>> skipped = new LinkedHashMap<>();

    interface Runner {
        Run.Ended run(Prepared pipeline) throws IOException;
    }

    /** The pipelines are in their {@link Order}. */
    Batch(List<Prepared> pipelines, Runner runner, BooleanSupplier cancelled) {
        this.pending = new ArrayList<>(pipelines);
        this.runner = runner;
        this.cancelled = cancelled;
    }

    /** Without a job they run one by one, until one fails. */
    Run.Result perform(Path root, @Nullable Job job) throws IOException {
        if (job == null) {
            for (Prepared pipeline : pending) {
                Set<String> causes = causes(ended.keySet());
                if (causes.isEmpty() && !cancelled.getAsBoolean()) {
                    ended.put(pipeline.plan().name(), runner.run(pipeline));
                } else {
                    skipped.put(pipeline.plan().name(), causes);
                }
            }
        } else {
            together(root, job.parallel());
        }
        return new Run.Result(List.copyOf(ended.values()), skipped);
    }

    private void together(Path root, int most) throws IOException {
        List<Plan> plans = pending.stream().map(Prepared::plan).toList();
        Map<String, Order.Earlier> order = Order.earlier(root, plans);
        CompletionService<Run.Ended> threads = new ExecutorCompletionService<>(task -> new Thread(task).start());
        Throwable broken = null;
        int running = 0;
        while (true) {
            for (Prepared pipeline : List.copyOf(pending)) {
                Order.Earlier earlier =
                        Objects.requireNonNull(order.get(pipeline.plan().name()));
                if (running == most || !areSettled(earlier.needed()) || !areSettled(earlier.rivals())) {
                    continue;
                }
                pending.remove(pipeline);
                Set<String> causes = causes(earlier.needed());
                if (causes.isEmpty() && broken == null && !cancelled.getAsBoolean()) {
                    var _ = threads.submit(() -> attempt(pipeline));
                    running++;
                } else {
                    skipped.put(pipeline.plan().name(), causes);
                }
            }
            if (running-- == 0) {
                break;
            }
            try {
                Run.Ended end = threads.take().get();
                ended.put(end.pipeline(), end);
            } catch (ExecutionException failure) {
                // The others are left to end, and to be recorded, first.
                broken = failure.getCause();
            } catch (InterruptedException interrupted) {
                throw new InterruptedIOException();
            }
        }
        if (broken instanceof IOException disk) {
            throw disk;
        } else if (broken instanceof UncheckedIOException disk) {
            throw disk;
        } else if (broken != null) {
            throw new IllegalStateException(broken);
        }
    }

    /** A pipeline that cannot start is a failure like any other. */
    private Run.Ended attempt(Prepared pipeline) throws IOException {
        try {
            return runner.run(pipeline);
        } catch (StokerException failure) {
            return new Run.Ended(pipeline.plan().name(), null, failure.diagnostics());
        }
    }

    private boolean areSettled(Set<String> names) {
        return names.stream().allMatch(name -> ended.containsKey(name) || skipped.containsKey(name));
    }

    private Set<String> causes(Set<String> needed) {
        Set<String> causes = new HashSet<>();
        for (String name : needed) {
            Run.Ended end = ended.get(name);
            RunRecord run = end == null ? null : end.run();
            if (end == null) {
                causes.addAll(skipped.getOrDefault(name, Set.of()));
            } else if (run == null || run.status() != Status.SUCCEEDED) {
                causes.add(name);
            }
        }
        return Collections.unmodifiableSet(causes);
    }
}
