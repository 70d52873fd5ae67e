package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.FolderLock;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Receipt;
import dev.stoker.driver.sql.storage.Swap;
import dev.stoker.driver.sql.storage.TableLogs;
import dev.stoker.protocol.Data;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A directory of part files that a run changes by a swap. It is locked from {@link #open} to {@link #close}. */
final class Folder implements Closeable {
    /** The names that Spark, Hive and MapReduce give to the files that they write. */
    private static final Pattern PART_FILE = Pattern.compile("part-.*|\\d{6}_\\d+(_copy_\\d+)?(\\..*)?");

    private final Data data;
    private final FileSystem fileSystem;
    private final Path path;
    private final FolderLock lock;
    private final Swap swap;
    private final Owner owner;
    private Set<String> replaced = Set.of();

    /** What stands behind a folder, and so which files a run may replace besides those that Stoker wrote. */
    enum Owner {
        /** No others. */
        PATH,
        /** A table whose location may hold anyone's files: those that a query engine wrote. */
        EXTERNAL_TABLE,
        /** A table that owns whatever is in its location: all. */
        MANAGED_TABLE
    }

    private Folder(Data data, FileSystem fileSystem, Path path, Owner owner) throws IOException, InterruptedException {
        this.data = data;
        this.fileSystem = fileSystem;
        this.path = path;
        this.owner = owner;
        this.swap = new Swap(fileSystem, path);
        this.lock = FolderLock.acquire(fileSystem, path);
    }

    /** Takes the lock, undoes an interrupted swap, and refuses now what could not be published later. */
    static Folder open(Data data, FileSystem fileSystem, Path path, Owner owner)
            throws IOException, InterruptedException {
        Folder folder = new Folder(data, fileSystem, path, owner);
        boolean opened = false;
        try {
            folder.swap.settle();
            if (fileSystem.exists(path) && !fileSystem.getFileStatus(path).isDirectory()) {
                throw DataError.UNSAFE_OUTPUT.at(
                        data,
                        data.address() + " is a file, and an output is a folder of part files",
                        "move the file away, or choose another path");
            }
            rejectStreamingSink(data, TableLogs.findStreamingSink(fileSystem, path));
            if (data.mode() == Data.Mode.REPLACE) {
                folder.requireOwn(Set.of(""));
            }
            opened = true;
            return folder;
        } finally {
            if (!opened) {
                folder.lock.close();
            }
        }
    }

    static void rejectStreamingSink(Data data, @Nullable Path sink) {
        if (sink != null) {
            throw DataError.UNSAFE_OUTPUT.at(
                    data,
                    Locations.shown(sink)
                            + " is the sink of a streaming query, and Spark reads only the files that its "
                            + TableLogs.STREAMING_LOG + " lists",
                    "choose another path for the output `" + data.name() + "`");
        }
    }

    /** What the directory holds before the run. */
    record Contents(List<DataFile> listing, @Nullable Receipt receipt) {
        List<DataFile> listDataFiles() {
            return listing.stream().filter(file -> !file.isHidden()).toList();
        }
    }

    Contents readContents() throws IOException {
        List<DataFile> listing = DataFile.list(fileSystem, path);
        Formats.rejectTables(data, listing);
        TableLogs.findStreamingSinks(listing).forEach(sink -> rejectStreamingSink(data, sink));
        return new Contents(listing, Receipt.find(fileSystem, listing));
    }

    /** Returns the path to write the new files to. It does not exist yet. */
    Path prepareStaging() throws IOException {
        swap.createWorkDirectory();
        return swap.staging();
    }

    List<DataFile> listStagedFiles() throws IOException {
        return DataFile.list(fileSystem, swap.staging()).stream()
                .filter(file -> !file.isHidden())
                .toList();
    }

    /**
     * Ends the staging.
     *
     * @param replacedDirectories by their names from this directory; the empty name is all of it
     * @param receiptFactory takes the sizes of the files that Stoker has written, by name
     */
    void planSwap(
            Contents before,
            Collection<String> replacedDirectories,
            Function<Map<String, String>, Receipt> receiptFactory)
            throws IOException {
        Set<String> going = new LinkedHashSet<>(replacedDirectories);
        List<DataFile> existing = before.listDataFiles();
        Receipt receipt = before.receipt();
        Map<String, String> files = new TreeMap<>();
        for (DataFile file : existing) {
            String size = receipt == null ? null : receipt.files().get(file.name());
            if (size != null && !isIn(going, file)) {
                files.put(file.name(), size);
            }
        }
        List<DataFile> staged = listStagedFiles();
        if (!going.contains("")) {
            rejectCaseCollisions(existing, staged);
        }
        staged.forEach(file -> files.put(file.name(), Long.toString(file.size())));
        receiptFactory.apply(files).write(fileSystem, swap.staging());
        swap.copyPermissions(existing.isEmpty() ? null : existing.get(0).path());
        if (!going.contains("")) {
            before.listing().stream()
                    .filter(Receipt::isReceipt)
                    .map(DataFile::name)
                    .forEach(going::add);
        }
        replaced = going;
    }

    /** On a file system that ignores case, as macOS's does by default, {@code region=EU} is {@code region=eu}. */
    private void rejectCaseCollisions(List<DataFile> existing, List<DataFile> staged) throws IOException {
        Set<String> exactNames = existing.stream().map(DataFile::folder).collect(Collectors.toSet());
        Map<String, String> namesIgnoringCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        exactNames.forEach(name -> namesIgnoringCase.put(name, name));
        for (DataFile file : staged) {
            String other = namesIgnoringCase.get(file.folder());
            if (other != null
                    && !exactNames.contains(file.folder())
                    && fileSystem.exists(Locations.child(path, file.folder()))) {
                throw DataError.OUTPUT_MISMATCH.at(
                        data,
                        "the partitions " + other + " and " + file.folder() + " of " + data.address()
                                + " would share a directory, because the file system ignores case",
                        "select the partition column with lower(), or write to a case-sensitive file system");
            }
        }
    }

    /** The last look before the swap, since the run may have been long. */
    void verify() throws IOException {
        requireLock();
        requireOwn(replaced);
    }

    void requireLock() throws IOException {
        requireLock(data, lock);
    }

    static void requireLock(Data data, FolderLock lock) throws IOException {
        if (!lock.isHeld()) {
            throw DataError.STORAGE_FAILED.at(
                    data, "this run stalled, and its lock on " + data.address() + " has expired", "run it again");
        }
    }

    private void requireOwn(Set<String> going) throws IOException {
        if (owner == Owner.MANAGED_TABLE || (going.size() <= 1 && data.mode() == Data.Mode.APPEND)) {
            return;
        }
        Contents contents = readContents();
        Receipt receipt = contents.receipt();
        for (DataFile file : contents.listing()) {
            boolean replaceable = Receipt.isBookkeeping(file)
                    || (receipt != null && receipt.covers(file))
                    || (owner == Owner.EXTERNAL_TABLE
                            && PART_FILE.matcher(file.baseName()).matches());
            if (!replaceable && isIn(going, file)) {
                throw DataError.UNSAFE_OUTPUT.at(
                        data,
                        "output `" + data.name() + "` would delete " + file.shown() + ", which Stoker did not write",
                        "move it away, or choose another path for the output");
            }
        }
    }

    private static boolean isIn(Set<String> folders, DataFile file) {
        for (int end = file.name().length(); end > 0; end = file.name().lastIndexOf('/', end - 1)) {
            if (folders.contains(file.name().substring(0, end))) {
                return true;
            }
        }
        return folders.contains("");
    }

    FileSystem getFileSystem() {
        return fileSystem;
    }

    Path getPath() {
        return path;
    }

    Swap swap() {
        return swap;
    }

    void apply(Swap leader, java.nio.file.@Nullable Path pendingMarker) throws IOException {
        swap.apply(replaced, leader, pendingMarker);
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            if (lock.isHeld()) {
                swap.settle();
            }
        }
    }
}
