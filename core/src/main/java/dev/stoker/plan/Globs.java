package dev.stoker.plan;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.PatternSyntaxException;

/** Hadoop's globs, by means of Java's. Java's braces neither nest nor span folders, and it lacks {@code [^a]}. */
final class Globs {
    private static final int MOST_EXPANDED = 10_000;

    private Globs() {}

    /** Whether one name fits one part of a glob that has been expanded. */
    static boolean matches(String glob, String name) {
        try {
            return glob.equals(name)
                    || (Place.isGlob(glob)
                            && FileSystems.getDefault()
                                    .getPathMatcher("glob:" + glob.replace("[^", "[!"))
                                    .matches(Path.of(name)));
        } catch (PatternSyntaxException notAGlob) {
            return false;
        }
    }

    /** Globs that together mean the same, and whose braces each stay within a name and hold no others. */
    static List<String> expand(String glob) {
        List<String> all = new ArrayList<>(List.of(glob));
        for (int index = 0; index < all.size() && all.size() < MOST_EXPANDED; ) {
            List<String> choices = choicesOf(all.get(index));
            if (choices.isEmpty()) {
                index++;
            } else {
                all.remove(index);
                all.addAll(index, choices);
            }
        }
        return all;
    }

    /** The glob with each choice in place of the first braces that Java cannot read; none if it has no such braces. */
    private static List<String> choicesOf(String glob) {
        List<Integer> cuts = new ArrayList<>();
        int depth = 0;
        boolean foreign = false;
        for (int index = 0; index < glob.length(); index++) {
            char letter = glob.charAt(index);
            foreign |= depth > 0 && (letter == '/' || letter == '{');
            depth += letter == '{' ? 1 : 0;
            if (depth == 1 && (letter == '{' || letter == ',' || letter == '}')) {
                cuts.add(index);
            }
            depth -= letter == '}' && depth > 0 ? 1 : 0;
            if (depth == 0 && foreign) {
                List<String> choices = new ArrayList<>();
                for (int cut = 1; cut < cuts.size(); cut++) {
                    choices.add(glob.substring(0, cuts.get(0))
                            + glob.substring(cuts.get(cut - 1) + 1, cuts.get(cut))
                            + glob.substring(index + 1));
                }
                return choices;
            } else if (depth == 0) {
                cuts.clear();
            }
        }
        return List.of();
    }
}
