package dev.stoker.driver.sql.storage;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * Puts staged files into an output folder, so that a crash at any step can be undone. The caller holds the folder's
 * {@link FolderLock}. All work happens in the hidden sibling {@code .<name>.stoker}:
 *
 * <ol>
 *   <li>Spark writes into {@code new-<id>}.
 *   <li>{@link #apply} writes a journal of the files to be added, moves what they replace to {@code old}, and moves
 *       them in.
 *   <li>{@link #commit} creates one file, which decides for all the outputs of the run. It has no effect while the
 *       run's pending marker exists, so the rename of that marker commits the outputs and the history together.
 *   <li>{@link #settle} undoes a journal that has no commit, and removes the sibling.
 * </ol>
 *
 * <p>A run that did not commit is undone and never completed, since its user will run it again and an append would then
 * count twice. Nothing here needs a folder's rename to be atomic, which on an object store it is not.
 */
public final class Swap {
    private static final String SUFFIX = ".stoker";
    private static final String JOURNAL = "journal-";
    private static final String COMMIT = "commit-";

    private final FileSystem fileSystem;
    private final Path target;
    private final Path work;
    private final Path old;
    private final List<Path> dependents = new ArrayList<>();
    private final String id = UUID.randomUUID().toString();

    public Swap(FileSystem fileSystem, Path target) {
        this.fileSystem = fileSystem;
        this.target = target;
        this.work = workFolder(target);
        this.old = new Path(work, "old");
    }

    /**
     * Makes a path safe to read: undoes an interrupted swap of it or of a folder above it, or waits for a live one.
     *
     * @return whether there was one
     */
    public static boolean recover(Path path, Configuration configuration) throws IOException, InterruptedException {
        return recover(Locations.fileSystem(path, configuration), path);
    }

    private static boolean recover(FileSystem fileSystem, Path path) throws IOException, InterruptedException {
        boolean found = false;
        for (Path folder = Locations.real(path); folder.getParent() != null; folder = folder.getParent()) {
            Swap swap = new Swap(fileSystem, folder);
            while (swap.isOpen()) {
                found = true;
                try (FolderLock lock = FolderLock.tryAcquire(fileSystem, folder)) {
                    if (lock == null) {
                        FolderLock.sleepBeforeRetry();
                    } else {
                        swap.settle();
                    }
                }
            }
        }
        return found;
    }

    public static Path workFolder(Path target) {
        return Locations.child(target.getParent(), "." + target.getName() + SUFFIX);
    }

    /** The output folder whose journal this file is, if it is one. */
    public static @Nullable Path targetOf(DataFile file) {
        Path work = file.path().getParent();
        String name = work.getName();
        return file.baseName().startsWith(JOURNAL) && name.matches("\\..+\\" + SUFFIX)
                ? Locations.child(work.getParent(), name.substring(1, name.length() - SUFFIX.length()))
                : null;
    }

    /** Where the new files are to be written. */
    public Path staging() {
        return new Path(work, "new-" + id);
    }

    /** Creates the work directory with the target's permissions. Call it before anything is staged. */
    public void createWorkDirectory() throws IOException {
        Permissions permissions = new Permissions(fileSystem, target);
        if (permissions.isApplicable()) {
            permissions.createWorkDirectory(work);
        }
    }

    /** Gives what is staged the target's permissions. Files in a new directory get those of {@code defaultFile}. */
    public void copyPermissions(@Nullable Path defaultFile) throws IOException {
        Permissions permissions = new Permissions(fileSystem, target);
        if (permissions.isApplicable()) {
            permissions.applyToStaged(staging(), defaultFile);
        }
    }

    /** Makes the recovery of this swap also recover {@code other}, which is applied after it and settled before it. */
    public void addDependent(Swap other) {
        dependents.add(other.target);
    }

    /**
     * Moves the staged files in. The name of a data file must be new to the folder, as those of Spark's are.
     *
     * @param replaced the files and folders that go, by name; the empty name is the whole folder
     * @param leader the first swap of those that commit together
     * @param pendingMarker see {@link RunOutcome#createPendingMarker}
     */
    public void apply(Collection<String> replaced, Swap leader, java.nio.file.@Nullable Path pendingMarker)
            throws IOException {
        Ledger journal = new Ledger().add("commit", leader.commitFile().toUri().toString());
        if (pendingMarker != null) {
            journal.add("pending", pendingMarker.toString());
        }
        dependents.forEach(
                dependent -> journal.add("dependent", dependent.toUri().toString()));
        for (DataFile file : DataFile.list(fileSystem, staging())) {
            sync(file.path());
            // _SUCCESS comes with every write, and must outlast an undo if it was there before.
            if (!file.name().contains("_SUCCESS") || !fileSystem.exists(Locations.child(target, file.name()))) {
                journal.add("add", file.name());
            }
        }
        if (!replaced.contains("") && fileSystem.exists(target)) {
            journal.add("keep-directory", "");
        }
        writeWhole(journal, journalFile());
        for (String name : replaced) {
            move(Locations.child(target, name), Locations.child(old, name));
            move(Locations.child(staging(), name), Locations.child(target, name));
        }
        move(staging(), target);
    }

    /** Makes applied swaps final, all at once. The first is their leader. */
    public static void commit(List<Swap> swaps) throws IOException {
        Ledger commit = new Ledger();
        swaps.forEach(swap -> commit.add("journal", swap.journalFile().toUri().toString()));
        swaps.get(0).writeWhole(commit, swaps.get(0).commitFile());
    }

    /** Ends whatever swap this or an earlier run began. It may itself be interrupted and called again. */
    public void settle() throws IOException {
        for (Path path : workFiles(JOURNAL)) {
            Ledger journal;
            try {
                journal = Ledger.read(fileSystem, path);
            } catch (FileNotFoundException settledByLeader) {
                continue;
            }
            Path commit = new Path(URI.create(journal.values("commit").get(0)));
            if (journal.values("pending").stream().anyMatch(marker -> new File(marker).exists())) {
                delete(commit, false);
            }
            recoverDependents(journal);
            // A leader deletes the journals before the commit, so they are looked for in the opposite order.
            if (!fileSystemOf(commit).exists(commit) && fileSystem.exists(path)) {
                undo(journal);
            }
            delete(path, false);
        }
        for (Path commit : workFiles(COMMIT)) {
            for (String journal : Ledger.read(fileSystem, commit).values("journal")) {
                delete(new Path(URI.create(journal)), false);
            }
        }
        delete(work, true);
    }

    private void recoverDependents(Ledger journal) throws IOException {
        try {
            for (String dependent : journal.values("dependent")) {
                Path path = new Path(URI.create(dependent));
                recover(fileSystemOf(path), path);
            }
        } catch (InterruptedException interrupted) {
            throw new InterruptedIOException("interrupted while recovering " + Locations.shown(target));
        }
    }

    private void undo(Ledger journal) throws IOException {
        Set<Path> folders = new TreeSet<>(Comparator.reverseOrder());
        for (String name : journal.values("add")) {
            Path file = Locations.child(target, name);
            delete(file, false);
            for (Path folder = file.getParent(); Locations.holds(target, folder); folder = folder.getParent()) {
                folders.add(folder);
            }
        }
        for (Path folder : folders) {
            if (Locations.children(fileSystem, folder).isEmpty() && !isPreexisting(journal, folder)) {
                delete(folder, false);
            }
        }
        move(old, target);
    }

    /** An empty directory that the swap only added to keeps its permissions. */
    private boolean isPreexisting(Ledger journal, Path directory) {
        return directory.equals(target) && !journal.values("keep-directory").isEmpty();
    }

    /** Merges {@code from} into {@code to}. A file that is already there was copied whole, and stays. */
    private void move(Path from, Path to) throws IOException {
        if (!fileSystem.exists(from)) {
            return;
        }
        if (!fileSystem.exists(to)) {
            if (!fileSystem.exists(to.getParent())) {
                fileSystem.mkdirs(to.getParent());
            }
            if (!fileSystem.rename(from, to)) {
                throw new IOException("cannot rename " + Locations.shown(from) + " to " + Locations.shown(to));
            }
        } else if (fileSystem.getFileStatus(from).isDirectory()) {
            for (FileStatus child : fileSystem.listStatus(from)) {
                move(child.getPath(), Locations.child(to, child.getPath().getName()));
            }
        }
    }

    private void writeWhole(Ledger ledger, Path path) throws IOException {
        Path draft = new Path(work, "draft-" + path.getName());
        ledger.write(fileSystem, draft);
        sync(draft);
        move(draft, path);
    }

    private void delete(Path path, boolean recursive) throws IOException {
        FileSystem owner = fileSystemOf(path);
        if (!owner.delete(path, recursive) && owner.exists(path)) {
            throw new IOException("cannot delete " + Locations.shown(path));
        }
    }

    private FileSystem fileSystemOf(Path path) throws IOException {
        return Locations.holds(target.getParent(), path)
                ? fileSystem
                : Locations.fileSystem(path, fileSystem.getConf());
    }

    private boolean isOpen() throws IOException {
        try {
            return !workFiles(JOURNAL).isEmpty();
        } catch (AccessDeniedException | AccessControlException aboveOurRights) {
            return false;
        }
    }

    private List<Path> workFiles(String prefix) throws IOException {
        return Locations.children(fileSystem, work).stream()
                .map(FileStatus::getPath)
                .filter(path -> path.getName().startsWith(prefix))
                .toList();
    }

    private Path journalFile() {
        return new Path(work, JOURNAL + id);
    }

    private Path commitFile() {
        return new Path(work, COMMIT + id);
    }

    /** On a local disk, a power cut could otherwise keep the deletion of the old files and lose what the new ones hold. */
    private static void sync(Path file) throws IOException {
        if (Locations.isLocal(file)) {
            try (FileChannel channel = FileChannel.open(Locations.local(file).toPath())) {
                channel.force(true);
            }
        }
    }
}
