package dev.stoker.driver.sql.storage;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The right to change an output folder, held through the sibling file {@code .<name>.stoker-lock} on a local disk, and the sibling directory {@code .<name>.stoker-locks} elsewhere. */
public abstract class FolderLock implements Closeable {
    private static final long RETRY_MILLIS = 200;

    FolderLock() {}

    /** Waits for the lock, and says so once. */
    public static FolderLock acquire(FileSystem fileSystem, Path folder) throws IOException, InterruptedException {
        FolderLock lock = tryAcquire(fileSystem, folder);
        if (lock == null) {
            Notice.show("Waiting", "for another run that writes " + Locations.shown(folder));
        }
        while (lock == null) {
            sleepBeforeRetry();
            lock = tryAcquire(fileSystem, folder);
        }
        return lock;
    }

    /** The delay is random, so that contenders that withdrew together do not collide again. */
    static void sleepBeforeRetry() throws InterruptedException {
        Thread.sleep(ThreadLocalRandom.current().nextLong(RETRY_MILLIS / 2, RETRY_MILLIS * 4));
    }

    static @Nullable FolderLock tryAcquire(FileSystem fileSystem, Path folder) throws IOException {
        Path file = Locations.child(folder.getParent(), "." + folder.getName() + ".stoker-lock");
        return Locations.isLocal(file)
                ? Local.tryLock(Locations.local(file))
                : LeaseFileLock.tryLock(fileSystem, Locations.child(file.getParent(), file.getName() + "s"));
    }

    /** False if this process stalled for so long that another took the lock over. */
    public abstract boolean isHeld() throws IOException;

    /** The operating system's lock, which ends with its process. */
    private static final class Local extends FolderLock {
        private final File path;
        private final RandomAccessFile file;

        private Local(File path, RandomAccessFile file) {
            this.path = path;
            this.file = file;
        }

        static @Nullable Local tryLock(File path) throws IOException {
            Files.createDirectories(path.getParentFile().toPath());
            RandomAccessFile file = new RandomAccessFile(path, "rw");
            Local lock = null;
            try {
                if (file.getChannel().tryLock() != null && file.length() == 0) {
                    lock = new Local(path, file);
                }
                return lock;
            } finally {
                if (lock == null) {
                    file.close();
                }
            }
        }

        @Override
        public boolean isHeld() {
            return true;
        }

        /** The byte tells a process that opened the file just before it was deleted that its lock is worth nothing. */
        @Override
        public void close() throws IOException {
            try (file) {
                Files.deleteIfExists(path.toPath());
                file.write(0);
            }
        }
    }
}
