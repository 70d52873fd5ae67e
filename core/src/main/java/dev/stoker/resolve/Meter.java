package dev.stoker.resolve;

import dev.stoker.report.Reporter;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Counts downloads, some of which may begin before their number is known and a bar can be shown. */
final class Meter implements LongConsumer, AutoCloseable {
    private Reporter.@Nullable Progress bar;
    private long bytes;
    private int files;

    synchronized void show(Reporter.Progress progress) {
        bar = progress;
        progress.addBytes(bytes);
        for (int file = 0; file < files; file++) {
            progress.fileDone();
        }
    }

    @Override
    public synchronized void accept(long count) {
        bytes += count;
        if (bar != null) {
            bar.addBytes(count);
        }
    }

    synchronized void fileDone() {
        files++;
        if (bar != null) {
            bar.fileDone();
        }
    }

    @Override
    public synchronized void close() {
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
