package dev.stoker.driver.sql;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.sql.SqlScript.Statement;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.AnalysisException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Turns what Spark throws into a few lines that end at the user's own. The whole exception goes to the log. */
final class Failures {
    private static final int MOST_LINES = 6;
    private static final int MOST_CHARACTERS = 700;
    /** How Spark names the place of an expression that failed while it ran. */
    private static final Pattern FRAGMENT =
            Pattern.compile("== SQL(?: of VIEW (\\S+?))? ?\\(line (\\d+), position (\\d+)");

    private static final Pattern FILE =
            Pattern.compile("(?:while reading file|for file:|in file) (\\S+?)\\.?(?:\\s|$)");
    private static final Pattern NOISE = Pattern.compile(
            "(?s)\\s*(== SQL|== DataFrame|JVM stacktrace|Driver stacktrace|\\n\\s+at |\\(line \\d+, pos \\d+\\)|; line \\d+ pos \\d+|;\\n).*");
    private static final Pattern ABSENT_SOURCE = Pattern.compile("Failed to find (?:the )?data source: (\\w+)");

    private final Effects effects;
    private final String sparkVersion;

    Failures(Effects effects, String sparkVersion) {
        this.sparkVersion = sparkVersion;
        this.effects = effects;
    }

    /** A step of a pipeline. */
    interface Step {
        void run() throws Exception;
    }

    /**
     * Runs a step, and explains its failure.
     *
     * @param statement the one that the step runs, for the line within it
     */
    void guard(Diagnostic context, @Nullable Statement statement, Step step) throws InterruptedException {
        try {
            step.run();
        } catch (StokerException | InterruptedException explained) {
            throw explained;
        } catch (Exception failure) {
            LoggerFactory.getLogger(SqlRunner.class).error(context.message(), failure);
            throw explain(context, statement, failure).exception();
        }
    }

    private Diagnostic explain(Diagnostic context, @Nullable Statement statement, Exception failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && !chain.contains(cause); cause = cause.getCause()) {
            chain.add(cause);
        }
        Throwable root = chain.get(chain.size() - 1);
        // Spark's own errors start with their class in brackets, and say more than the Java exception under them.
        Throwable telling = failure instanceof AnalysisException
                ? failure
                : chain.stream()
                        .filter(cause -> message(cause).startsWith("["))
                        .reduce((outer, inner) -> inner)
                        .orElse(root);
        String all = chain.stream().map(Failures::message).collect(Collectors.joining("\n"));
        ErrorCode code = failure instanceof IOException && context.code() == DataError.OUTPUT_FAILED
                ? DataError.STORAGE_FAILED
                : all.contains("MALFORMED_RECORD_IN_PARSING")
                                && FILE.matcher(all).find()
                        ? DataError.MALFORMED_INPUT
                        : context.code();
        Diagnostic diagnostic = Diagnostic.of(code, context.message() + ": " + brief(telling))
                .at(place(context, statement, failure, all));
        if (!brief(telling).contains(brief(root))) {
            diagnostic = diagnostic.note("caused by: " + brief(root));
        }
        Matcher file = FILE.matcher(all);
        if (file.find() && file.group(1).contains("/")) {
            diagnostic = diagnostic.note("while reading "
                    + file.group(1).replaceFirst("^file:/+", "/").replace(System.getProperty("user.dir") + "/", ""));
        }
        Matcher source = ABSENT_SOURCE.matcher(all);
        return diagnostic.hint(
                source.find()
                        ? Formats.libraryHint(source.group(1).toLowerCase(Locale.ROOT), sparkVersion)
                        : context.hint());
    }

    private @Nullable Location place(Diagnostic context, @Nullable Statement statement, Exception failure, String all) {
        if (statement != null
                && failure instanceof AnalysisException analysis
                && analysis.line().isDefined()) {
            return line(statement, 0, (Integer) analysis.line().get());
        }
        Matcher fragment = FRAGMENT.matcher(all);
        if (fragment.find()) {
            int line = Integer.parseInt(fragment.group(2));
            Statement view = fragment.group(1) == null ? null : effects.definition(fragment.group(1));
            if (view != null) {
                // A view's lines count from the start of its query.
                Matcher query = Pattern.compile("(?i)\\bAS\\s+").matcher(view.text());
                return line(view, query.find() ? query.end() : 0, line);
            }
            if (fragment.group(1) == null && statement != null) {
                // Spark 3 points at the name of a temporary view for whatever fails inside it.
                Statement named = effects.definition(wordAt(statement, line, Integer.parseInt(fragment.group(3))));
                return named == null ? line(statement, 0, line) : named.location();
            }
        }
        return context.location();
    }

    private static String wordAt(Statement statement, int line, int position) {
        String text = statement.text().lines().skip(line - 1L).findFirst().orElse("");
        Matcher word = Pattern.compile("(?i)\\b(?:FROM|JOIN)\\s+(\\w+)").matcher(text);
        return word.results()
                .filter(name -> name.start(1) <= position && position <= name.end(1))
                .map(name -> name.group(1))
                .findFirst()
                .orElse("");
    }

    private static Location line(Statement statement, int offset, int line) {
        long before = statement
                .text()
                .substring(0, offset)
                .chars()
                .filter(character -> character == '\n')
                .count();
        long within = Math.min(before + line, statement.text().lines().count());
        return new Location(statement.location().file(), statement.location().line() + (int) within - 1);
    }

    private static String brief(Throwable failure) {
        String text = NOISE.matcher(message(failure)).replaceFirst("").replaceAll(" ?SQLSTATE: \\w+", "");
        String lines =
                text.lines().filter(line -> !line.isBlank()).limit(MOST_LINES).collect(Collectors.joining("\n  "));
        return lines.length() > MOST_CHARACTERS ? lines.substring(0, MOST_CHARACTERS) + "..." : lines;
    }

    private static String message(Throwable failure) {
        String message = failure.getMessage();
        if (message == null) {
            return failure.getClass().getSimpleName();
        }
        // Of a file system's exceptions, the message may be no more than the path.
        return failure instanceof FileSystemException
                ? failure.getClass().getSimpleName() + ": " + message
                : message.strip();
    }
}
