package dev.stoker.driver.sql.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A lock on any Hadoop file system. It needs no atomic creation or rename, which S3A lacks, only listings that show
 * completed writes: each contender creates a file with a unique name and then lists the lock directory. Of two
 * contenders at least one sees the other's file and withdraws. The holder renews its file until it closes the lock.
 */
final class LeaseFileLock extends FolderLock {
    private static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(15);
    private static final Duration EXPIRY = Duration.ofMinutes(2);

    private final FileSystem fileSystem;
    private final Path file;
    private final CountDownLatch closed = new CountDownLatch(1);
    private boolean lost;

    private LeaseFileLock(FileSystem fileSystem, Path file) {
        this.fileSystem = fileSystem;
        this.file = file;
    }

    static @Nullable LeaseFileLock tryLock(FileSystem fileSystem, Path lockDirectory) throws IOException {
        LeaseFileLock lock = new LeaseFileLock(
                fileSystem, new Path(lockDirectory, UUID.randomUUID().toString()));
        boolean acquired = false;
        try {
            lock.writeFile();
            acquired = lock.isOnlyContender();
        } catch (FileNotFoundException directoryDeletedByHolder) {
            return null;
        } finally {
            if (!acquired) {
                fileSystem.delete(lock.file, false);
            }
        }
        if (!acquired) {
            return null;
        }
        Thread renewer = new Thread(lock::renewUntilClosed, "stoker-folder-lock");
        renewer.setDaemon(true);
        renewer.start();
        return lock;
    }

    /** Deletes expired files. Their age is measured against this contender's file, so by the server's clock alone. */
    private boolean isOnlyContender() throws IOException {
        long now = fileSystem.getFileStatus(file).getModificationTime();
        for (FileStatus other : listOtherFiles()) {
            if (now - other.getModificationTime() < EXPIRY.toMillis()) {
                return false;
            }
            fileSystem.delete(other.getPath(), false);
        }
        return true;
    }

    private List<FileStatus> listOtherFiles() throws IOException {
        return Locations.children(fileSystem, file.getParent()).stream()
                .filter(other -> !other.getPath().getName().equals(file.getName()))
                .toList();
    }

    private void renewUntilClosed() {
        try {
            while (!closed.await(RENEWAL_INTERVAL.toSeconds(), TimeUnit.SECONDS)) {
                try {
                    isHeld();
                } catch (IOException exception) {
                    LoggerFactory.getLogger(FolderLock.class).warn("Cannot renew {}", file, exception);
                }
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private void writeFile() throws IOException {
        fileSystem.create(file, true).close();
    }

    /** Renews the lease, so a true result holds for the whole expiry period. */
    @Override
    public synchronized boolean isHeld() throws IOException {
        if (lost || closed.getCount() == 0) {
            return false;
        }
        long previousRenewal;
        try {
            previousRenewal = fileSystem.getFileStatus(file).getModificationTime();
        } catch (FileNotFoundException expired) {
            lost = true;
            return false;
        }
        writeFile();
        // A contender may have seen the expired file just before this renewal.
        lost = fileSystem.getFileStatus(file).getModificationTime() - previousRenewal >= EXPIRY.toMillis();
        return !lost;
    }

    @Override
    public synchronized void close() throws IOException {
        closed.countDown();
        fileSystem.delete(file, false);
        try {
            fileSystem.delete(file.getParent(), false);
        } catch (IOException notEmpty) {
            // A contender's file is in the directory, and the last holder removes it.
        }
    }
}
