package dev.stoker.driver.guard;

import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.protocol.trial.GuardReport;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.AbstractFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSessionExtensions;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/** The write guard of one run, and its report. */
public final class Guard {
    /** The plugin that guards each executor of a cluster, or keeps it from its tasks. */
    private static final String EXECUTORS_GUARD = "dev.stoker.driver.cluster.Presence";

    private static volatile @Nullable Guard current;

    private final Scratch scratch;
    private final Consumer<String> report;
    private final boolean queriesOnly;
    private final Set<String> reported = new HashSet<>();
    private final Set<Object> checked = Collections.newSetFromMap(new WeakHashMap<>());

    private Guard(Scratch scratch, Consumer<String> report, boolean queriesOnly) {
        this.queriesOnly = queriesOnly;
        this.scratch = scratch;
        this.report = report;
    }

    /** Begins every run: guards it if {@code conf} names scratch space, and otherwise turns the guard off. */
    public static void enter(Map<String, String> conf) throws IOException {
        current = null;
        String folder = conf.get(GuardReport.SCRATCH);
        if (folder != null) {
            java.nio.file.Path file = java.nio.file.Path.of(Objects.requireNonNull(conf.get(GuardReport.FILE)));
            install(folder, line -> append(file, line), conf.containsKey(GuardReport.QUERIES_ONLY));
        }
    }

    /** Guards an executor's JVM. {@code report} throws if it cannot keep a line. */
    public static void enter(String folder, Consumer<String> report) throws IOException {
        install(folder, report, false);
    }

    private static void install(String directory, Consumer<String> report, boolean queriesOnly) throws IOException {
        Weaver.weaveSpark();
        current = new Guard(new Scratch(directory), report, queriesOnly);
    }

    /** Adds a line from an executor's guard to the driver's report. */
    public static void relay(String line) {
        Guard guard = current;
        if (guard != null) {
            guard.record(line.split("\t", -1));
        }
    }

    private static void append(java.nio.file.Path file, String line) {
        try {
            Files.writeString(file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException failure) {
            // A report that lacks a line must not pass for a whole one.
            file.toFile().delete();
            throw new UncheckedIOException(failure);
        }
    }

    /** What the woven methods call. It throws to stop them. */
    public static void observe(Hook hook, String method, Object self, @Nullable Object argument) throws IOException {
        Guard guard = current;
        if (guard != null && argument != null) {
            guard.judge(hook, method, self, argument);
        }
    }

    private void judge(Hook hook, String method, Object self, Object argument) throws IOException {
        switch (hook) {
            case FILE_SYSTEM -> adopt(self.getClass());
            case OPEN -> opened(self, qualified(self, (Path) argument));
            case MAKE_FOLDER, DELETE, RENAME, WRITE -> change(hook, qualified(self, (Path) argument));
            case CONTEXT -> started((SparkContext) self);
            case SESSION -> checkPlans((SparkSessionExtensions) self);
            case CATALOG -> throw stop("a change to the catalog (" + method + ")");
            case PROCEDURE -> throw stop("a call of a stored procedure");
            case RDD_SAVE -> saved((Configuration) argument);
        }
    }

    private void adopt(Class<?> fileSystem) {
        // Hadoop makes one of every kind only to ask for its scheme.
        if (StackWalker.getInstance()
                .walk(frames -> frames.noneMatch(frame -> frame.getMethodName().equals("loadFileSystems")))) {
            try {
                Weaver.weaveFileSystem(fileSystem);
            } catch (RuntimeException | LinkageError failure) {
                record(GuardReport.UNGUARDED);
                throw failure;
            }
        }
    }

    private static Path qualified(Object fileSystem, Path path) {
        if (fileSystem instanceof FileSystem classic) {
            return path.makeQualified(classic.getUri(), classic.getWorkingDirectory());
        }
        return path.makeQualified(((AbstractFileSystem) fileSystem).getUri(), new Path("/"));
    }

    private void change(Hook hook, Path path) throws IOException {
        boolean nothingToDo = hook == Hook.MAKE_FOLDER
                && Locations.isLocal(path)
                && Locations.local(path).isDirectory();
        if (nothingToDo || scratch.holds(path) || Scratch.isSparksOwn(path) || Scratch.isHousekeeping()) {
            return;
        }
        String what = switch (hook) {
            case DELETE -> "a delete of ";
            case RENAME -> "a rename of ";
            default -> "a write to ";
        };
        throw stop(what + Locations.shown(path));
    }

    private void opened(Object fileSystem, Path path) throws IOException {
        if (path.getName().endsWith(".crc") || (Scratch.isSparksOwn(path) && !scratch.holds(path))) {
            return;
        }
        try {
            FileStatus status = fileSystem instanceof FileSystem classic
                    ? classic.getFileStatus(path)
                    : ((AbstractFileSystem) fileSystem).getFileStatus(path);
            record(GuardReport.READ, path.toUri().toString(), status.getLen() + " " + status.getModificationTime());
        } catch (FileNotFoundException absent) {
            // Opening it fails too, in the words that the caller expects.
        }
    }

    private void started(SparkContext context) {
        if (!context.isLocal() && !context.conf().get("spark.plugins", "").contains(EXECUTORS_GUARD)) {
            record(GuardReport.UNGUARDED);
            throw stop("a job on " + context.master() + ", whose executors no guard can watch");
        }
        record(GuardReport.ACTIVE);
    }

    private synchronized void checkPlans(SparkSessionExtensions extensions) {
        if (checked.add(extensions)) {
            extensions.injectCheckRule(session -> plan -> {
                PlanCheck check = new PlanCheck(session, scratch);
                plan.foreach(node -> {
                    String write = check.forbiddenIn(node);
                    if (write != null) {
                        throw stop(write);
                    }
                    String sideEffect = queriesOnly ? QueryCheck.findSideEffect(node) : null;
                    if (sideEffect != null) {
                        throw stop(sideEffect + GuardReport.SIDE_EFFECT);
                    }
                    QueryCheck.listSources(node).forEach(source -> record(GuardReport.SOURCE, source));
                    return BoxedUnit.UNIT;
                });
                return BoxedUnit.UNIT;
            });
        }
    }

    /** An output format that names no folder writes to a database or a service. */
    private void saved(Configuration job) throws IOException {
        String folder = job.get("mapreduce.output.fileoutputformat.outputdir");
        if (folder == null) {
            throw stop("a save of an RDD to something other than files");
        }
        change(Hook.WRITE, Locations.qualified(folder, job));
    }

    private SecurityException stop(String what) {
        record(GuardReport.STOPPED, what);
        return new SecurityException("Stoker stopped " + what + ": a trial may write only to its scratch space");
    }

    private synchronized void record(String... fields) {
        String line =
                Stream.of(fields).map(field -> field.replaceAll("\\p{Cc}", " ")).collect(Collectors.joining("\t"));
        if (!reported.contains(line)) {
            report.accept(line);
            reported.add(line);
        }
    }
}
