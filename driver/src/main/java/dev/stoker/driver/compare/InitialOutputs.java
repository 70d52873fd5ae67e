package dev.stoker.driver.compare;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Program;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Starts a program's side of a trial from a copy of its present outputs, so that it takes the branch that the next real
 * run will. A listing beside each copy lets the comparison tell the files of the run from those that it started with.
 */
public final class InitialOutputs {
    private static final String LISTING = ".stoker-initial";
    private static final long MAX_BYTES = 64L << 30;

    /** The run may rewrite all of the copy. */
    private static final int SPACE_FACTOR = 2;

    private InitialOutputs() {}

    /** Runs {@link Program.CopyOutputs}. */
    public static void copy(Program.CopyOutputs program, Configuration defaults) throws IOException {
        List<String> state = new ArrayList<>();
        for (int index = 0; index < program.outputs().size(); index++) {
            Data output = program.outputs().get(index);
            Configuration hadoop = new Configuration(defaults);
            output.options().forEach(hadoop::set);
            Path source = Locations.qualified(output.address(), hadoop);
            Map<String, FileStatus> files = listFiles(Locations.fileSystem(source, hadoop), source);
            if (!files.isEmpty()) {
                Path target = Locations.qualified(program.targets().get(index), hadoop);
                requireCopyable(output, files, target);
                copyFiles(files, target, hadoop);
                state.addAll(describeFiles(files).keySet());
            }
        }
        Files.write(java.nio.file.Path.of(program.answer()), state);
    }

    /** Returns the files under {@code root} that the run has added or changed; null if it did not start from a copy. */
    static @Nullable Set<Path> findWrittenFiles(FileSystem fileSystem, Path root) throws IOException {
        Path listing = new Path(root.getParent(), LISTING);
        if (!fileSystem.exists(listing)) {
            return null;
        }
        Map<String, Path> written = describeFiles(listFiles(fileSystem, root));
        try (InputStream in = fileSystem.open(listing)) {
            new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().forEach(written::remove);
        }
        return Set.copyOf(written.values());
    }

    private static void requireCopyable(Data output, Map<String, FileStatus> files, Path target) {
        long byteCount = files.values().stream().mapToLong(FileStatus::getLen).sum();
        String reason = null;
        if (files.keySet().stream().anyMatch(name -> name.endsWith(".metadata.json"))) {
            reason = "holds an Iceberg table, whose copy would still write to the real location";
        } else if (byteCount > MAX_BYTES) {
            reason = "has " + (byteCount >> 30) + " GiB, and the limit is " + (MAX_BYTES >> 30);
        } else if (Locations.isLocal(target)
                && Locations.local(target.getParent().getParent()).getUsableSpace() < SPACE_FACTOR * byteCount) {
            reason = "has " + (byteCount >> 20) + " MiB, for which the disk of the scratch space has no room";
        }
        if (reason != null) {
            throw DataError.UNSAFE_OUTPUT.at(
                    output,
                    "output `" + output.name() + "` " + reason,
                    "try the pipeline with a profile that has other outputs");
        }
    }

    private static void copyFiles(Map<String, FileStatus> files, Path target, Configuration hadoop) throws IOException {
        FileSystem targetSystem = Locations.fileSystem(target, hadoop);
        FileSystem sourceSystem =
                Locations.fileSystem(files.values().iterator().next().getPath(), hadoop);
        for (Map.Entry<String, FileStatus> file : files.entrySet()) {
            Path copy = Locations.child(target, file.getKey());
            try (InputStream in = sourceSystem.open(file.getValue().getPath());
                    OutputStream out = targetSystem.create(copy)) {
                in.transferTo(out);
            }
            // Delta Lake dates a commit by its file.
            targetSystem.setTimes(copy, file.getValue().getModificationTime(), -1);
        }
        try (OutputStream out = targetSystem.create(new Path(target.getParent(), LISTING))) {
            out.write(String.join(
                            "\n", describeFiles(listFiles(targetSystem, target)).keySet())
                    .getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Returns each file's path by a line of its name, size and modification time. */
    private static Map<String, Path> describeFiles(Map<String, FileStatus> files) {
        Map<String, Path> pathsByLine = new TreeMap<>();
        files.forEach((name, status) ->
                pathsByLine.put(name + "\t" + status.getLen() + "\t" + status.getModificationTime(), status.getPath()));
        return pathsByLine;
    }

    /** Returns the files at or under {@code root}, by their paths relative to it. */
    private static Map<String, FileStatus> listFiles(FileSystem fileSystem, Path root) throws IOException {
        Map<String, FileStatus> files = new TreeMap<>();
        List<Path> directories = new ArrayList<>(fileSystem.exists(root) ? List.of(root) : List.of());
        for (int index = 0; index < directories.size(); index++) {
            for (FileStatus child : fileSystem.listStatus(directories.get(index))) {
                if (child.isDirectory()) {
                    directories.add(child.getPath());
                } else {
                    files.put(Locations.relative(root, child.getPath()), child);
                }
            }
        }
        return files;
    }
}
