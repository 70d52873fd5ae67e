package dev.stoker.store;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Work that is done once for each key, and may be started before it is needed. A thread that needs work which has not
 * begun does it itself, so tasks can wait for one another without using up the pool.
 */
public final class Tasks<V> {
    private final Map<String, FutureTask<V>> tasks = new ConcurrentHashMap<>();
    private final Executor pool = pool();

    private static Executor pool() {
        int threads = Downloader.CONNECTIONS;
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(threads, threads, 2, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                    Thread thread = new Thread(work, "stoker-download");
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Starts the work in the background. A failure is kept for whoever asks for the result. */
    public void start(String key, Callable<V> work) {
        FutureTask<V> task = new FutureTask<>(work);
        if (tasks.putIfAbsent(key, task) == null) {
            pool.execute(task);
        }
    }

    public V get(String key, Callable<V> work) throws IOException {
        FutureTask<V> task = tasks.computeIfAbsent(key, _ -> new FutureTask<>(work));
        task.run();
        return await(task);
    }

    /** Waits for all that was started, and reports each distinct problem. */
    public void finish() throws IOException {
        Set<Diagnostic> problems = new LinkedHashSet<>();
        for (String key : tasks.keySet().stream().sorted().toList()) {
            try {
                await(Objects.requireNonNull(tasks.get(key)));
            } catch (StokerException failure) {
                problems.addAll(failure.diagnostics());
            }
        }
        StokerException.throwIfAny(List.copyOf(problems));
    }

    private static <V> V await(Future<V> task) throws IOException {
        try {
            return task.get();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for a download");
        } catch (ExecutionException failure) {
            Throwable cause = failure.getCause();
            if (cause instanceof IOException disk) {
                throw disk;
            } else if (cause instanceof UncheckedIOException disk) {
                throw disk.getCause();
            } else if (cause instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw new IllegalStateException(cause);
        }
    }
}
