package dev.stoker.shuffle;

import dev.stoker.protocol.Location;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A call as Spark records it: {@code reduceByKey at Job.java:12}. {@code line} is null unless it is the user's. */
record CallSite(String method, @Nullable Location line) {
    private static final Pattern SHORT = Pattern.compile("(\\S+) at (.+):(\\d{1,9})");
    private static final Pattern FRAME = Pattern.compile("\\(([^():]+):(\\d{1,9})\\)");

    /** Where Spark's search for the caller ends when the caller is Python or a thread pool. */
    private static final Pattern MACHINERY = Pattern.compile(
            "(\\w*MethodAccessorImpl|DirectMethodHandleAccessor|FutureTask|CompletableFuture|ThreadPoolExecutor|Thread)\\.java"
                    + "|(PythonRDD|SerDeUtil)\\.scala|<unknown>|.*/pyspark/.*");

    static CallSite of(String text) {
        Matcher call = SHORT.matcher(text);
        return call.matches()
                ? new CallSite(call.group(1), line(call.group(2), call.group(3)))
                : new CallSite("", null);
    }

    /** A job's description, if the user set one, stands in place of the call. The stack's second frame is the caller. */
    static @Nullable Location ofQuery(String description, String stack) {
        if (SHORT.matcher(description).matches()) {
            return of(description).line;
        }
        Matcher frame = FRAME.matcher(stack.lines().skip(1).findFirst().orElse(""));
        return frame.find() ? line(frame.group(1), frame.group(2)) : null;
    }

    private static @Nullable Location line(String file, String number) {
        return number.equals("0") || MACHINERY.matcher(file).matches()
                ? null
                : new Location(file, Integer.parseInt(number));
    }
}
