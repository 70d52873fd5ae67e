package dev.stoker.report;

import java.util.Collection;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Hints for a name that was mistyped. */
public final class Spelling {
    private static final int MOST_LISTED = 12;

    private Spelling() {}

    /** Asks whether the nearest known name was meant or, when none is near, lists them. */
    public static String hint(String typed, Collection<String> known, String plural) {
        if (known.isEmpty()) {
            return "there are no " + plural;
        }
        String nearest = "";
        int least = Integer.MAX_VALUE;
        for (String name : known) {
            int distance = LevenshteinDistance.getDefaultInstance()
                    .apply(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
            if (distance < least) {
                least = distance;
                nearest = name;
            }
        }
        if (least <= Math.max(2, typed.length() / 3)) {
            return "did you mean `" + nearest + "`?";
        }
        return known.size() > MOST_LISTED
                ? "the nearest of the " + known.size() + " " + plural + " is `" + nearest + "`"
                : "the nearest is `" + nearest + "`; the " + plural + " are " + String.join(", ", known);
    }
}
