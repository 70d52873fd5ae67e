package dev.stoker.ops;

import dev.stoker.history.History;
import dev.stoker.launch.Session;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A run in progress, as other threads and processes can stop it. */
final class Running implements AutoCloseable {
    private static final int POLL_MILLIS = 100;

    /** The driver gives up on a run after 8 seconds; this is for one that cannot even do that. */
    private static final int STOPPING_SECONDS = 10;

    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile Session session;
    private volatile boolean cancelled;

    Running(Session session) {
        this.session = session;
    }

    void use(Session other) {
        session = other;
    }

    boolean isCancelled() {
        return cancelled;
    }

    void cancel() {
        cancelled = true;
        session.abort();
    }

    void kill() {
        session.kill();
    }

    /** From now on, heeds {@code stoker cancel}. */
    void watch(History.Entry entry) {
        Thread watcher = new Thread("stoker-cancel") {
            @Override
            public void run() {
                try {
                    awaitRequest(entry);
                } catch (InterruptedException interrupted) {
                    interrupt();
                }
            }
        };
        watcher.setDaemon(true);
        watcher.start();
    }

    private void awaitRequest(History.Entry entry) throws InterruptedException {
        while (!closed.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            if (entry.isAskedToStop()) {
                cancel();
                if (!closed.await(STOPPING_SECONDS, TimeUnit.SECONDS)) {
                    kill();
                }
                return;
            }
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
