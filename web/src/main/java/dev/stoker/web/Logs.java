package dev.stoker.web;

import dev.stoker.ops.LogWindow;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** The part of a log that a request asks for. */
final class Logs {
    private Logs() {}

    /** Its end, unless the request names an offset. */
    static LogWindow window(Context context, Path log) throws IOException {
        return Form.query(context, "after") != null
                ? LogWindow.after(log, Form.number(context, "after", 0))
                : LogWindow.before(log, Form.number(context, "before", Long.MAX_VALUE));
    }

    /** Answers the script that follows a log. */
    static void more(Context context, Path log, boolean running) throws IOException {
        LogWindow window = window(context, log);
        context.header("Log-End", Long.toString(window.end()))
                .header("Log-Size", Long.toString(window.size()))
                .header("Log-Running", Boolean.toString(running))
                .contentType("text/plain; charset=utf-8")
                .result(window.text().getBytes(StandardCharsets.UTF_8));
    }
}
