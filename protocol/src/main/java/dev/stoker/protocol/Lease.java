package dev.stoker.protocol;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A claim on a file that ends when it is closed or its process dies, however it dies. */
public final class Lease implements Closeable {
    /** Closing any handle of a file drops all of a process's locks on it, so a held file is never opened again. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private static final long RETRY_NANOS = 10_000_000;

    private final Path path;
    private final RandomAccessFile file;

    private Lease(Path path, RandomAccessFile file) {
        this.path = path;
        this.file = file;
    }

    /** The lease, or null if another holder has it. The file is created if its folder exists. */
    public static @Nullable Lease tryAcquire(Path path) throws IOException {
        if (!HELD.add(path)) {
            return null;
        }
        RandomAccessFile file = null;
        Lease lease = null;
        try {
            file = new RandomAccessFile(path.toFile(), "rw");
            lease = file.getChannel().tryLock() == null ? null : new Lease(path, file);
            return lease;
        } finally {
            if (lease == null) {
                if (file != null) {
                    file.close();
                }
                HELD.remove(path);
            }
        }
    }

    /** Waits for the lease. {@code waiting} is called once, if it is not free at once. */
    public static Lease acquire(Path path, Runnable waiting) throws IOException {
        for (int attempt = 0; ; attempt++) {
            Lease lease = tryAcquire(path);
            if (lease != null) {
                return lease;
            } else if (attempt == 0) {
                waiting.run();
            }
            LockSupport.parkNanos(RETRY_NANOS);
        }
    }

    /** Whether anyone has the lease. Nothing is created, and a file that is gone is not held. */
    public static boolean isHeld(Path path) throws IOException {
        if (!HELD.add(path)) {
            return true;
        }
        try (FileChannel file = FileChannel.open(path)) {
            return file.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (NoSuchFileException gone) {
            return false;
        } finally {
            HELD.remove(path);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
        HELD.remove(path);
    }
}
