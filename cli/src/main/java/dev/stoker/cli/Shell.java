package dev.stoker.cli;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.report.Amounts;
import dev.stoker.report.Reporter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.jr.ob.JSON;

/** All that a command prints: data on standard output, and the rest on standard error. */
final class Shell implements Reporter {
    private static final int VERB_WIDTH = 12;
    private static final int BAR_WIDTH = 24;
    private static final int MOST_LABEL = 22;
    private static final long REDRAW_NANOS = 80_000_000;
    private static final String ERASE_LINE = "\r\u001b[K";

    private final PrintStream out;
    private final PrintStream err;
    private final boolean terminal;
    private final boolean colour;
    private final List<Bar> bars = new ArrayList<>();
    private boolean quiet;
    private long drawn;

    Shell(PrintStream out, PrintStream err, boolean terminal, boolean colour) {
        this.out = out;
        this.err = err;
        this.terminal = terminal;
        this.colour = colour;
    }

    /** The launcher says whether standard error is a terminal, which Java cannot find out. */
    static Shell standard() {
        boolean terminal = Boolean.getBoolean("stoker.terminal") && !"dumb".equals(System.getenv("TERM"));
        return new Shell(
                new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8),
                terminal,
                terminal && System.getenv().getOrDefault("NO_COLOR", "").isEmpty());
    }

    void setQuiet(boolean quiet) {
        this.quiet = quiet;
    }

    PrintStream out() {
        return out;
    }

    PrintStream err() {
        return err;
    }

    void print(String data) {
        out.println(data);
    }

    void json(Object document) {
        print(JSON.builder()
                .enable(JSON.Feature.PRETTY_PRINT_OUTPUT, JSON.Feature.WRITE_NULL_PROPERTIES)
                .build()
                .asString(document));
    }

    void errors(List<Diagnostic> errors) {
        List<String> texts = new ArrayList<>();
        for (Diagnostic error : errors) {
            String text = error.toString();
            int head = text.indexOf(':');
            texts.add(paint("1;31", text.substring(0, head))
                    + text.substring(head).replace("\nhint:", "\n" + paint("1;36", "hint") + ":"));
        }
        say(String.join("\n\n", texts));
    }

    /** A status line that reports something gone wrong, and that {@code --quiet} does not hide. */
    void failure(String verb, String object) {
        say(verb("1;31", verb) + object);
    }

    @Override
    public void status(String verb, String object) {
        if (!quiet) {
            say(verb("1;32", verb) + object);
        }
    }

    @Override
    public void warn(String message) {
        say(paint("1;33", "warning") + ": " + message);
    }

    @Override
    public synchronized Progress progress(String label, int files, long bytes) {
        Bar bar = new Bar(label, files, bytes);
        if (terminal && !quiet) {
            bars.add(bar);
            draw();
        }
        return bar;
    }

    private synchronized void say(String text) {
        err.println(bars.isEmpty() ? text : ERASE_LINE + text);
        if (!bars.isEmpty()) {
            draw();
        }
    }

    private synchronized void draw() {
        drawn = System.nanoTime();
        err.print(ERASE_LINE + (bars.isEmpty() ? "" : bars.get(0).line()));
        err.flush();
    }

    private String verb(String style, String verb) {
        return " ".repeat(Math.max(0, VERB_WIDTH - verb.length())) + paint(style, verb) + " ";
    }

    private String paint(String style, String text) {
        return colour ? "\u001b[" + style + "m" + text + "\u001b[0m" : text;
    }

    private final class Bar implements Progress {
        private final String label;
        private final int files;
        private final long bytes;
        private int filesDone;
        private long bytesDone;

        Bar(String label, int files, long bytes) {
            this.label = label.length() > MOST_LABEL ? label.substring(0, MOST_LABEL) : label;
            this.files = files;
            this.bytes = bytes;
        }

        @Override
        public void addBytes(long more) {
            advance(0, more);
        }

        @Override
        public void fileDone() {
            advance(1, 0);
        }

        @Override
        public void close() {
            synchronized (Shell.this) {
                if (bars.remove(this)) {
                    draw();
                }
            }
        }

        private void advance(int moreFiles, long moreBytes) {
            synchronized (Shell.this) {
                filesDone += moreFiles;
                bytesDone += moreBytes;
                if (!bars.isEmpty() && System.nanoTime() - drawn > REDRAW_NANOS) {
                    draw();
                }
            }
        }

        String line() {
            double share = bytes > 0 ? (double) bytesDone / bytes : (double) filesDone / Math.max(1, files);
            int filled = (int) (Math.clamp(share, 0.0, 1.0) * BAR_WIDTH);
            return " ".repeat(VERB_WIDTH + 1) + "[" + "=".repeat(filled) + " ".repeat(BAR_WIDTH - filled) + "] "
                    + filesDone + "/" + files + " " + Amounts.bytes(bytesDone) + " " + label;
        }
    }
}
