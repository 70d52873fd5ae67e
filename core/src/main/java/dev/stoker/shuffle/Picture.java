package dev.stoker.shuffle;

import dev.stoker.report.Amounts;
import dev.stoker.shuffle.Explanation.Shuffle;
import dev.stoker.shuffle.Explanation.Stage;
import dev.stoker.shuffle.Explanation.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringEscapeUtils;

/** An explanation as SVG: a box for each stage, in the order they ran, and a red arc for each shuffle, as thick as its bytes. */
public final class Picture {
    private static final int LINE = 18;
    private static final int LEFT = 190;
    private static final int WIDTH = 760;
    private static final int MOST_LETTERS = 100;
    private static final String WIDE = "#c62828";

    private final StringBuilder boxes = new StringBuilder();
    private final StringBuilder arcs = new StringBuilder();

    private Picture() {}

    public static String of(Explanation explanation) {
        Picture picture = new Picture();
        long most =
                explanation.shuffles().stream().mapToLong(Shuffle::bytes).max().orElse(0);
        int y = picture.text(LINE, "#000", explanation.totals().toString());
        for (String gap : explanation.gaps()) {
            y = picture.text(y, WIDE, gap);
        }
        Map<Integer, Integer> exits = new HashMap<>();
        List<Integer> entries = new ArrayList<>();
        for (Stage stage : explanation.stages()) {
            y += LINE;
            entries.add(y + LINE);
            y = picture.stage(stage, y);
            if (stage.writes() != null) {
                exits.put(stage.writes().number(), y - LINE);
            }
        }
        for (int index = 0; index < entries.size(); index++) {
            for (int number : explanation.stages().get(index).reads()) {
                picture.arc(
                        explanation.shuffles().get(number - 1),
                        exits.getOrDefault(number, 0),
                        entries.get(index),
                        most);
            }
        }
        return "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"" + (LEFT + WIDTH + LINE) + "\" height=\""
                + (y + LINE)
                + "\" font-family=\"monospace\" font-size=\"12\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
                + picture.arcs + picture.boxes + "</svg>\n";
    }

    private int stage(Stage stage, int top) {
        int height = LINE * (stage.steps().size() + (stage.writes() == null ? 1 : 2)) + LINE / 2;
        boxes.append("<rect x=\"" + LEFT + "\" y=\"" + top + "\" width=\"" + WIDTH + "\" height=\"" + height
                + "\" rx=\"6\" fill=\"#f5f7fa\" stroke=\"#90a4ae\"/>\n");
        int y = text(top, "#000", stage.title() + ": " + Amounts.count(stage.tasks(), "task") + Tree.at(stage.line()));
        for (Step step : stage.steps()) {
            y = text(
                    y,
                    step.wide() ? WIDE : "#546e7a",
                    (step.wide() ? "wide: " : "narrow: ") + step.name() + Tree.at(step.line()));
        }
        if (stage.writes() != null) {
            text(y, WIDE, Tree.describe(stage.writes()));
        }
        return top + height;
    }

    private void arc(Shuffle shuffle, int from, int to, long most) {
        int bend = LEFT - Math.min(LEFT, 40 + Math.abs(to - from) / 3);
        arcs.append("<path class=\"wide\" d=\"M" + LEFT + " " + from + " C" + bend + " " + from + " " + bend + " " + to
                + " " + LEFT + " " + to
                + "\" fill=\"none\" stroke=\"" + WIDE + "\" stroke-opacity=\"0.7\" stroke-width=\""
                + (2 + 14 * shuffle.bytes() / Math.max(1, most))
                + "\"><title>" + escaped(Tree.describe(shuffle)) + "</title></path>\n");
    }

    /** Writes the line below {@code top}, and returns its foot. A long one is whole in its tooltip. */
    private int text(int top, String colour, String content) {
        String body = content.length() <= MOST_LETTERS
                ? escaped(content)
                : escaped(content.substring(0, MOST_LETTERS - 3)) + "...<title>" + escaped(content) + "</title>";
        boxes.append("<text x=\"" + (LEFT + 10) + "\" y=\"" + (top + LINE) + "\" fill=\"" + colour + "\">" + body
                + "</text>\n");
        return top + LINE;
    }

    private static String escaped(String text) {
        return StringEscapeUtils.escapeXml10(Tree.printable(text));
    }
}
