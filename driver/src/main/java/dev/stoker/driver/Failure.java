package dev.stoker.driver;

import dev.stoker.driver.cluster.Mailbox;
import dev.stoker.driver.jvm.Loaders;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Secrets;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.cluster.Parcel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Boils a program's failure down to its root cause and the user's line. */
final class Failure {
    private static final int MOST_CAUSES = 50;
    private static final int MOST_LINES = 5;
    private static final int MOST_CHARACTERS = 500;

    /** The status with which Spark ends the process when a task has run out of memory. */
    private static final int SPARK_OUT_OF_MEMORY = 52;

    private final List<String> sourceFolders;
    private final Secrets secrets;

    Failure(List<String> sourceFolders, Secrets secrets) {
        this.sourceFolders = sourceFolders;
        this.secrets = secrets;
    }

    /** Gives the log the whole trace. */
    static void log(Ending end) {
        if (end instanceof Ending.Threw threw) {
            LoggerFactory.getLogger("stoker").error("The pipeline failed", threw.exception());
        } else if (end instanceof Ending.Reported reported && !reported.trace().isEmpty()) {
            LoggerFactory.getLogger("stoker").error("The pipeline failed\n{}", reported.trace());
        }
    }

    /** On a cluster, which has no source files: the errors, and the frames among which the submitter finds the line. */
    Mailbox.Report report(Ending ending) {
        List<StackTraceElement> frames = new ArrayList<>();
        Ending placeless = ending;
        if (ending instanceof Ending.Threw threw && !(threw.exception() instanceof StokerException)) {
            chain(threw.exception()).forEach(cause -> frames.addAll(List.of(cause.getStackTrace())));
        } else if (ending instanceof Ending.Exited exited) {
            frames.addAll(List.of(exited.stack()));
        } else if (ending instanceof Ending.Reported failed) {
            String file = failed.file().replaceFirst(".*/" + Parcel.MODULES_FOLDER + "/", "");
            frames.add(new StackTraceElement("", "", file, failed.line()));
            placeless = new Ending.Reported(failed.exitCode(), failed.message(), "", 0, "");
        }
        return new Mailbox.Report(
                ending.exitCode(),
                explain(placeless).stream().map(secrets::mask).toList(),
                frames);
    }

    /** An exception and its causes, the root first. */
    static List<Throwable> chain(Throwable exception) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = exception; cause != null && chain.size() < MOST_CAUSES; cause = cause.getCause()) {
            chain.add(cause);
        }
        Collections.reverse(chain);
        return chain;
    }

    List<Diagnostic> explain(Ending ending) {
        if (ending instanceof Ending.Threw threw) {
            return threw.exception() instanceof StokerException known
                    ? known.diagnostics()
                    : List.of(explain(chain(threw.exception())));
        } else if (ending instanceof Ending.Exited exited && exited.exitCode() != 0) {
            return List.of(explain(exited));
        } else if (ending instanceof Ending.Reported reported) {
            return List.of(explain(reported));
        } else if (ending instanceof Ending.Elsewhere elsewhere && elsewhere.exitCode() != 0) {
            List<Diagnostic> errors = new ArrayList<>(elsewhere.report().errors());
            errors.replaceAll(error -> atUserLine(error, elsewhere.report().frames()));
            return errors.isEmpty()
                    ? List.of(Diagnostic.of(DriverError.PIPELINE_FAILED, "the driver was stopped"))
                    : errors;
        }
        return List.of();
    }

    private Diagnostic explain(Ending.Reported reported) {
        List<String> lines = firstLines(reported.message().isBlank() ? "the script failed" : reported.message());
        Diagnostic error = lines.get(0).startsWith("OutOfMemoryError")
                ? outOfMemory(lines.get(0))
                : Diagnostic.of(DriverError.PIPELINE_FAILED, lines.get(0));
        if (reported.line() > 0) {
            error = at(error, Path.of(reported.file()), reported.line());
        }
        for (String line : lines.subList(1, lines.size())) {
            error = error.note(line);
        }
        return error;
    }

    private Diagnostic explain(Ending.Exited exited) {
        List<StackTraceElement> stack = List.of(exited.stack());
        if (exited.exitCode() == SPARK_OUT_OF_MEMORY
                && stack.stream().anyMatch(frame -> frame.getClassName().contains("SparkUncaughtExceptionHandler"))) {
            return outOfMemory("OutOfMemoryError in a task");
        }
        return atUserLine(
                Diagnostic.of(DriverError.PIPELINE_FAILED, "the program exited with status " + exited.exitCode()),
                stack);
    }

    private Diagnostic explain(List<Throwable> chain) {
        Throwable root = chain.get(0);
        List<String> lines = describe(root);
        Diagnostic error = root instanceof OutOfMemoryError
                ? outOfMemory(lines.get(0))
                : Diagnostic.of(DriverError.PIPELINE_FAILED, lines.get(0));
        List<StackTraceElement> frames = new ArrayList<>();
        chain.forEach(cause -> frames.addAll(List.of(cause.getStackTrace())));
        error = atUserLine(error, frames);
        for (String line : lines.subList(1, lines.size())) {
            error = error.note(line);
        }
        // The nearest wrapper that says something of its own often names the file or the row.
        for (Throwable wrapper : chain.subList(1, chain.size())) {
            String message = wrapper.getMessage();
            if (message != null && !message.contains(root.getClass().getName())) {
                return error.note("which led to " + describe(wrapper).get(0));
            }
        }
        return error;
    }

    private static Diagnostic outOfMemory(String message) {
        return Diagnostic.of(DriverError.OUT_OF_MEMORY, message)
                .note("the heap is " + (Runtime.getRuntime().maxMemory() >> 20) + " MiB")
                .hint("raise \"spark.driver.memory\" under [conf], or keep less data in one place");
    }

    private List<String> describe(Throwable exception) {
        String message = exception.getMessage();
        return firstLines(exception.getClass().getSimpleName() + (message == null ? "" : ": " + message));
    }

    /** The first lines of a message, without the query plan that Spark appends after a semicolon. */
    private List<String> firstLines(String message) {
        // Masked before it is cut, since half a secret would not be recognised.
        String text = secrets.mask(message);
        int plan = text.indexOf(";\n");
        return (plan <= 0 ? text : text.substring(0, plan))
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("\tat "))
                .limit(MOST_LINES)
                .map(line -> line.length() > MOST_CHARACTERS ? line.substring(0, MOST_CHARACTERS) + "..." : line)
                .toList();
    }

    private Diagnostic atUserLine(Diagnostic error, List<StackTraceElement> frames) {
        for (StackTraceElement frame : frames) {
            // The loader that Spark makes for a program's jars has no name.
            boolean users = frame.getClassLoaderName() == null
                    ? frame.getModuleName() == null
                    : frame.getClassLoaderName().equals(Loaders.RUN);
            Path file = users && frame.getLineNumber() > 0 ? sourceOf(frame) : null;
            if (file != null) {
                return at(error, file, frame.getLineNumber());
            }
        }
        return error;
    }

    /** The file in its package's folder or else, as Scala allows, one of its name that declares the package. */
    private @Nullable Path sourceOf(StackTraceElement frame) {
        String inPackage = frame.getClassName()
                .substring(0, Math.max(0, frame.getClassName().lastIndexOf('.')));
        String name = String.valueOf(frame.getFileName());
        for (String folder : sourceFolders) {
            Path usual = Path.of(folder, inPackage.replace('.', '/'), name);
            if (Files.isRegularFile(usual)) {
                return usual;
            }
        }
        for (String folder : sourceFolders) {
            try (Stream<Path> files = Files.walk(Path.of(folder))) {
                for (Path file : files.filter(path -> path.endsWith(name)).toList()) {
                    if (inPackage.isEmpty() || Files.readString(file).contains("package " + inPackage)) {
                        return file;
                    }
                }
            } catch (IOException | UncheckedIOException unreadable) {
                // The failure is reported without its line.
            }
        }
        return null;
    }

    private static Diagnostic at(Diagnostic error, Path file, int line) {
        Path root = Path.of("").toAbsolutePath();
        return error.at(new Location(root.relativize(root.resolve(file)).toString(), line))
                .note(lineOf(file, line));
    }

    private static String lineOf(Path file, int line) {
        try {
            return Files.readString(file)
                    .lines()
                    .skip(line - 1L)
                    .findFirst()
                    .orElse("")
                    .strip();
        } catch (IOException unreadable) {
            return "";
        }
    }
}
