package dev.stoker.linkage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

/** Works through jars on every core. */
final class Parallel {
    private Parallel() {}

    interface Work<T> {
        T on(int index) throws IOException;
    }

    /** The results in the order of {@code jars}. The largest start first, so that none is left to finish alone. */
    static <T> List<T> over(List<Path> jars, Work<T> work) throws IOException {
        Queue<Integer> waiting = new ConcurrentLinkedQueue<>(IntStream.range(0, jars.size())
                .boxed()
                .sorted(Comparator.comparingLong(
                        index -> -jars.get(index).toFile().length()))
                .toList());
        Map<Integer, T> results = new ConcurrentHashMap<>();
        try {
            IntStream.range(0, Runtime.getRuntime().availableProcessors())
                    .parallel()
                    .forEach(worker -> {
                        for (Integer index = waiting.poll(); index != null; index = waiting.poll()) {
                            try {
                                results.put(index, work.on(index));
                            } catch (IOException failure) {
                                throw new UncheckedIOException(failure);
                            }
                        }
                    });
        } catch (UncheckedIOException failure) {
            throw Objects.requireNonNull(failure.getCause());
        }
        List<T> ordered = new ArrayList<>();
        for (int index = 0; index < jars.size(); index++) {
            ordered.add(Objects.requireNonNull(results.get(index)));
        }
        return ordered;
    }
}
