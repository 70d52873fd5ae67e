package dev.stoker.web;

import dev.stoker.ops.Child;
import dev.stoker.ops.LogWindow;
import dev.stoker.ops.Workspace;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.store.Aside;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs commands as children, so that the server stays small and outlives whatever happens to them. */
final class Activities {
    private static final int MOST_RUNNING = 8;
    private static final int MOST_KEPT = 50;
    private static final int MOST_QUESTIONS = 2;

    private final List<String> stoker;
    private final List<Activity> shown = new CopyOnWriteArrayList<>();
    private final List<Activity> asked = new CopyOnWriteArrayList<>();
    private final Semaphore questions = new Semaphore(MOST_QUESTIONS, true);
    private @Nullable Path folder;
    private long lastId;

    /** What a command printed. {@code warnings} are among its standard error. */
    record Answer(@Nullable Object json, List<String> warnings) {}

    Activities(List<String> stoker) {
        this.stoker = stoker;
    }

    /** Starts a command, and leads to the page that follows it. */
    synchronized void start(Context context, Workspace workspace, Activity.Purpose purpose, List<String> arguments)
            throws IOException {
        if (shown.stream().filter(Activity::isRunning).count() >= MOST_RUNNING) {
            throw WebError.BUSY.of(
                    MOST_RUNNING + " commands from these pages are running already",
                    "wait for one, or stop it in the job tracker");
        }
        Activity activity = launch(workspace, purpose, arguments);
        shown.add(0, activity);
        for (Activity old :
                shown.stream().skip(MOST_KEPT).filter(each -> !each.isRunning()).toList()) {
            shown.remove(old);
            Files.deleteIfExists(old.log);
        }
        context.redirect("/activities/" + activity.id(), HttpStatus.SEE_OTHER);
    }

    /** Runs a command to its end. It throws if that fails. */
    Answer ask(Workspace workspace, List<String> arguments) throws IOException {
        questions.acquireUninterruptibly();
        Activity activity;
        try {
            activity = launch(workspace, Activity.Purpose.of("", ""), arguments);
            asked.add(activity);
            activity.ended.join();
            asked.remove(activity);
        } finally {
            questions.release();
        }
        List<String> lines =
                LogWindow.before(activity.log, Long.MAX_VALUE).text().lines().toList();
        Files.deleteIfExists(activity.log);
        String error = activity.error();
        if (error != null) {
            List<String> rest = lines.stream()
                    .dropWhile(line -> !line.startsWith("error["))
                    .skip(1)
                    .toList();
            throw new Diagnostic(WebError.COMMAND_FAILED, error, null, rest, null).exception();
        }
        String warning = "warning: ";
        return new Answer(
                activity.answer(),
                lines.stream()
                        .filter(line -> line.startsWith(warning))
                        .map(line -> line.substring(warning.length()))
                        .toList());
    }

    /** The newest first. */
    List<Activity> all() {
        return List.copyOf(shown);
    }

    void close() {
        List<Activity> all = Stream.concat(shown.stream(), asked.stream()).toList();
        all.stream().filter(Activity::isRunning).forEach(activity -> activity.child.stop());
        all.forEach(activity -> activity.ended.join());
        try {
            if (folder != null) {
                Aside.delete(folder);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private synchronized Activity launch(Workspace workspace, Activity.Purpose purpose, List<String> arguments)
            throws IOException {
        if (arguments.stream().anyMatch(argument -> argument.indexOf('\0') >= 0)) {
            throw WebError.BAD_REQUEST.of("a value has a NUL character", "leave it out");
        }
        if (folder == null || !Files.isDirectory(folder)) {
            // Only its owner can read it.
            folder = Files.createTempDirectory("stoker-serve");
        }
        long id = ++lastId;
        Path log = folder.resolve(id + ".log");
        Path output = folder.resolve(id + ".json");
        List<String> words = new ArrayList<>(List.of("--json"));
        words.addAll(arguments);
        return new Activity(id, purpose, Child.start(workspace, stoker, words, log, output), log, output);
    }
}
