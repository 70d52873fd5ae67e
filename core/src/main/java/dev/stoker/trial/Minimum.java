package dev.stoker.trial;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds a few settings among many that give the same as all of them, by halving (Junker's QuickXplain). For k needed
 * among n it asks about 2k log(n/k) questions, and none twice.
 */
public final class Minimum {
    private final Question question;
    private final Map<Set<String>, Boolean> answers = new HashMap<>();

    /** Whether these alone are enough. */
    public interface Question {
        boolean suffice(List<String> some) throws IOException;
    }

    private Minimum(Question question) {
        this.question = question;
    }

    /**
     * Some that suffice and of which none can go; the earlier ones are preferred. {@code all} must suffice, and is also
     * the answer if settings get in each other's way so that halving misleads.
     */
    public static List<String> of(List<String> all, Question question) throws IOException {
        Minimum search = new Minimum(question);
        search.answers.put(new HashSet<>(all), true);
        List<String> found = search.among(all, List.of(), true);
        return search.suffice(found) ? found : all;
    }

    /** Those of {@code open} that {@code given} needs. {@code grown} is whether that has not been asked about yet. */
    private List<String> among(List<String> open, List<String> given, boolean grown) throws IOException {
        if (grown && suffice(given)) {
            return List.of();
        } else if (open.size() <= 1) {
            return open;
        }
        List<String> first = open.subList(0, open.size() / 2);
        List<String> ofSecond = among(open.subList(first.size(), open.size()), both(given, first), true);
        return both(among(first, both(given, ofSecond), !ofSecond.isEmpty()), ofSecond);
    }

    private boolean suffice(List<String> some) throws IOException {
        Boolean known = answers.get(new HashSet<>(some));
        boolean answer = known != null ? known : question.suffice(some);
        answers.put(new HashSet<>(some), answer);
        return answer;
    }

    private static List<String> both(List<String> one, List<String> other) {
        List<String> both = new ArrayList<>(one);
        both.addAll(other);
        return both;
    }
}
