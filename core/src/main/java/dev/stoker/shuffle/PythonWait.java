package dev.stoker.shuffle;

import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tasks waited for Python for the time of the stages with a UDF, less their own CPU time. */
public final class PythonWait {
    /** Less than this is the start of the workers. */
    private static final Duration NOTABLE = Duration.ofSeconds(4);

    private static final Pattern CALL_END = Pattern.compile("\\)#\\d");

    private PythonWait() {}

    /** Null unless the tasks spent most of their time waiting for Python. */
    public static @Nullable String advice(Path eventLogs) throws IOException {
        Set<String> functions = new TreeSet<>();
        long waited = 0;
        long total = 0;
        for (LoggedStage stage : stages(eventLogs)) {
            total += stage.tasks.millis;
            Set<String> names = new TreeSet<>();
            if (stage.query != null && stage.query.plan != null) {
                for (Operator operator : stage.query.plan.all()) {
                    if (operator.name.endsWith("EvalPython") && stage.measured(operator)) {
                        names.addAll(namesIn(operator.text));
                    }
                }
            }
            if (!names.isEmpty()) {
                waited += Math.max(0, stage.tasks.millis - stage.tasks.cpuNanos / 1_000_000);
                functions.addAll(names);
            }
        }
        if (waited < NOTABLE.toMillis() || waited * 2 < total) {
            return null;
        }
        return "tasks spent " + (100 * waited / total) + "% of their time waiting for the Python "
                + (functions.size() == 1 ? "UDF `" : "UDFs `") + String.join("`, `", functions)
                + "`; a Java or Scala method under [functions] would run inside Spark";
    }

    private static List<LoggedStage> stages(Path eventLogs) throws IOException {
        List<LoggedStage> stages = new ArrayList<>();
        for (LogFiles log : LogFiles.in(eventLogs)) {
            try {
                stages.addAll(Application.read(log).stages.values());
            } catch (StokerException unreadable) {
                // A run that succeeded does not fail for want of advice.
            }
        }
        return stages;
    }

    /** A plan shows a UDF as {@code name(arguments)#id}, and Spark's own functions without an id. */
    private static Set<String> namesIn(String step) {
        Set<String> names = new TreeSet<>();
        for (Matcher end = CALL_END.matcher(step); end.find(); ) {
            int start = end.start();
            for (int depth = 1; depth > 0 && start > 0; ) {
                char letter = step.charAt(--start);
                depth += letter == ')' ? 1 : letter == '(' ? -1 : 0;
            }
            names.add(step.substring(0, start).replaceFirst("(?s).*[\\[(, ]", ""));
        }
        return names;
    }
}
