package dev.stoker.trial;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Verdicts for a terminal and for a pull request. */
public final class Reports {
    private static final Pattern ERROR_CLASS =
            Pattern.compile("(?s)((?>.*? fails: ))(?:[^`:]*(?:`[\\w-]+`)?: )?(\\[[A-Z_.]+])");

    private Reports() {}

    public static String text(List<Verdict> verdicts) {
        List<String> lines = new ArrayList<>();
        for (Verdict verdict : verdicts) {
            lines.add(verdict.pipeline() + ": " + verdict.verdict() + " (" + move(verdict) + ")");
            lines.add("  " + verdict.reason());
            verdict.notes().forEach(note -> lines.add("  " + note));
            verdict.examples().forEach(example -> lines.add("    " + example));
        }
        // A row can hold anything, and is not to command the terminal.
        return String.join(
                "\n",
                lines.stream().map(line -> line.replaceAll("\\p{Cc}", " ")).toList());
    }

    /** A pull request is read by more people than the data is. Without {@code data}, no row is shown and no value. */
    public static String markdown(List<Verdict> verdicts, boolean data) {
        StringBuilder page = new StringBuilder("| Pipeline | Change | Verdict |\n|---|---|---|\n");
        for (Verdict verdict : verdicts) {
            page.append("| " + escaped(verdict.pipeline()) + " | " + escaped(move(verdict)) + " | " + verdict.verdict()
                    + " |\n");
        }
        for (Verdict verdict : verdicts) {
            page.append("\n### " + escaped(verdict.pipeline()) + "\n\n");
            page.append(escaped(data ? verdict.reason() : withoutValues(verdict.reason())) + "\n\n");
            verdict.notes().forEach(note -> page.append("- " + escaped(data ? note : withoutValues(note)) + "\n"));
            for (String example : data ? verdict.examples() : List.<String>of()) {
                page.append("- " + escaped(example) + "\n");
            }
        }
        return page.toString().stripTrailing();
    }

    /** An error's message often quotes the value that caused it. Its class, or else its exception, does not. */
    private static String withoutValues(String reason) {
        Matcher kind = ERROR_CLASS.matcher(reason);
        if (kind.lookingAt()) {
            return kind.group(1) + kind.group(2);
        }
        // An error of a run ends in its place, and Stoker's own quote the text of a file between backticks.
        String text = reason.replaceFirst("(?s)^(.*? fails: [^`:]*)`.* \\([^()]+\\).*", "$1...");
        return text.replaceFirst("(?s)^(.*? fails: [^:]*):.*", "$1");
    }

    private static String move(Verdict verdict) {
        return verdict.from().equals(verdict.to()) ? "on " + verdict.from() : verdict.from() + " to " + verdict.to();
    }

    private static String escaped(String text) {
        return text.replaceAll("\\p{Cc}", " ").replaceAll("[\\\\`*_\\[\\]<>|&~#@!$]", "\\\\$0");
    }
}
