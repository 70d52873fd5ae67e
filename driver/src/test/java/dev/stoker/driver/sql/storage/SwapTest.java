package dev.stoker.driver.sql.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills a publication of two outputs at every step, and then its recovery at every step. */
class SwapTest {
    @TempDir
    File root;

    private int attempts;

    enum Change {
        FIRST_WRITE(List.of(), List.of(""), List.of()),
        REPLACE(BEFORE, List.of(""), List.of()),
        REPLACE_PARTITIONS(BEFORE, List.of("d=2", "d=3", "_stoker-old"), List.of("d=1/old")),
        APPEND(BEFORE, List.of("_stoker-old"), List.of("d=1/old", "d=2/old", "d=2/older"));

        final String before;
        final String replaced;
        final String after;

        Change(List<String> before, List<String> replaced, List<String> kept) {
            this.before = String.join(" ", new TreeSet<>(before));
            this.replaced = String.join(" ", replaced);
            this.after = Stream.concat(kept.stream(), STAGED.stream()).sorted().collect(Collectors.joining(" "));
        }
    }

    private static final List<String> BEFORE = List.of("_SUCCESS", "_stoker-old", "d=1/old", "d=2/old", "d=2/older");
    private static final List<String> STAGED = List.of("_SUCCESS", "_stoker-new", "d=2/new", "d=3/new");

    @ParameterizedTest
    @EnumSource(Change.class)
    void crashAtAnyStepLeavesAllTheOldFilesOrAllTheNew(Change change) throws IOException {
        Set<String> outcomes = new HashSet<>();
        for (boolean copies : List.of(false, true)) {
            boolean crashed = true;
            for (int step = 0; crashed; step++) {
                crashed = attempt(change, copies, step, step % 2 == 0, outcomes);
            }
        }
        assertThat(outcomes).containsExactlyInAnyOrder(change.before, change.after);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void settleCommitsOnlyIfThePendingMarkerIsGone(boolean markerRenamed) throws IOException {
        Mortal fileSystem = new Mortal(false, Integer.MAX_VALUE);
        java.nio.file.Path marker = Files.createFile(root.toPath().resolve("pending"));
        List<Path> targets = Stream.of("table", "partition")
                .map(name -> new Path("file", null, new File(root, name).getPath()))
                .toList();
        List<Swap> swaps =
                targets.stream().map(target -> new Swap(fileSystem, target)).toList();
        swaps.get(0).addDependent(swaps.get(1));
        for (int index = 0; index < 2; index++) {
            touch(targets.get(index), List.of("old"));
            touch(swaps.get(index).staging(), List.of("new"));
            swaps.get(index).apply(List.of(""), swaps.get(0), marker);
        }
        Swap.commit(swaps);
        if (markerRenamed) {
            Files.delete(marker);
        }
        // Only the first is settled here: its journal leads to the dependent.
        new Swap(fileSystem, targets.get(0)).settle();
        for (Path target : targets) {
            assertThat(Locations.local(target).list()).containsExactly(markerRenamed ? "new" : "old");
        }
    }

    private boolean attempt(Change change, boolean copies, int step, boolean leaderFirst, Set<String> outcomes)
            throws IOException {
        Path folder = new Path("file", null, new File(root, "attempt" + attempts++).getPath());
        List<Path> targets = List.of(new Path(folder, "a"), new Path(folder, "b"));
        Mortal fileSystem = new Mortal(copies, step);
        List<Swap> swaps =
                targets.stream().map(target -> new Swap(fileSystem, target)).toList();
        for (int index = 0; index < 2; index++) {
            touch(targets.get(index), change.before.isEmpty() ? List.of() : BEFORE);
            touch(swaps.get(index).staging(), STAGED);
        }
        boolean committed = false;
        boolean crashed = false;
        try {
            for (Swap swap : swaps) {
                swap.apply(List.of(change.replaced.split(" ")), swaps.get(0), null);
            }
            Swap.commit(swaps);
            committed = true;
            for (Swap swap : swaps) {
                swap.settle();
            }
        } catch (Crash crash) {
            crashed = true;
            committed |= fileSystem.committed;
        }
        for (Path target : leaderFirst ? targets : List.of(targets.get(1), targets.get(0))) {
            recoverThroughCrashes(target, copies);
            String files = DataFile.list(new Mortal(false, 0), target).stream()
                    .map(DataFile::name)
                    .collect(Collectors.joining(" "));
            assertThat(files).as("%s after step %d", target, step).isEqualTo(committed ? change.after : change.before);
            outcomes.add(files);
        }
        assertThat(Locations.local(folder).list()).isSubsetOf("a", "b");
        return crashed;
    }

    /** Each recovery gets one step further than the last. */
    private static void recoverThroughCrashes(Path target, boolean copies) throws IOException {
        for (int steps = 1; ; steps++) {
            try {
                new Swap(new Mortal(copies, steps), target).settle();
                return;
            } catch (Crash crash) {
                assertThat(steps).isLessThan(100);
            }
        }
    }

    private static void touch(Path folder, List<String> names) throws IOException {
        for (String name : names) {
            java.nio.file.Path file = Locations.local(folder).toPath().resolve(name);
            Files.createDirectories(file.getParent());
            Files.writeString(file, name);
        }
    }

    private static final class Crash extends Error {
        private static final long serialVersionUID = 1;
    }

    /** The local file system, in a process that dies after so many changes. It can rename as an object store does. */
    private static final class Mortal extends RawLocalFileSystem {
        private static final Configuration NO_SETTINGS = new Configuration(false);

        private final boolean copies;
        private int steps;
        private boolean committed;

        Mortal(boolean copies, int steps) throws IOException {
            this.copies = copies;
            this.steps = steps;
            initialize(URI.create("file:///"), NO_SETTINGS);
        }

        private void step() {
            if (steps-- <= 0) {
                throw new Crash();
            }
        }

        @Override
        public FSDataOutputStream create(Path path, boolean overwrite) throws IOException {
            step();
            super.create(path, overwrite).close();
            step();
            return super.create(path, overwrite);
        }

        @Override
        public boolean rename(Path from, Path to) throws IOException {
            if (!copies) {
                step();
                committed |= to.getName().startsWith("commit-");
                return super.rename(from, to);
            }
            boolean folder = getFileStatus(from).isDirectory();
            for (DataFile file : DataFile.list(this, from)) {
                step();
                java.nio.file.Path copy =
                        pathToFile(folder ? new Path(to, file.name()) : to).toPath();
                Files.createDirectories(copy.getParent());
                Files.copy(pathToFile(file.path()).toPath(), copy);
                committed |= to.getName().startsWith("commit-");
            }
            return delete(from, true);
        }

        @Override
        public boolean delete(Path path, boolean recursive) throws IOException {
            for (DataFile file : DataFile.list(this, path)) {
                step();
                super.delete(file.path(), false);
            }
            return super.delete(path, recursive) || !exists(path);
        }

        /** Hadoop would start a process for each file. */
        @Override
        public void setPermission(Path path, FsPermission permission) {}
    }
}
