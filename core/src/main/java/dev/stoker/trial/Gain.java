package dev.stoker.trial;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Whether one way to run is faster than another, and not by chance.
 *
 * @param speedup the median of the rounds
 * @param won the rounds in which it was faster by a twentieth or more
 */
public record Gain(double speedup, int won, int rounds) {
    private static final double NOTABLE = 1.05;
    private static final int WINS_NEEDED = 4;
    private static final int LOSSES_ALLOWED = 1;

    /** One run, in milliseconds; not positive if it failed. */
    public interface Timed {
        long millis() throws IOException;
    }

    /** The two take turns at going first, so that a JVM that is still warming up favours neither. */
    public static Gain measure(Timed old, Timed candidate) throws IOException {
        List<Double> ratios = new ArrayList<>();
        int won = 0;
        while (won < WINS_NEEDED && ratios.size() - won <= LOSSES_ALLOWED) {
            boolean oldFirst = ratios.size() % 2 == 1;
            long first = (oldFirst ? old : candidate).millis();
            long second = (oldFirst ? candidate : old).millis();
            double ratio = first <= 0 || second <= 0 ? 0 : oldFirst ? (double) first / second : (double) second / first;
            ratios.add(ratio);
            won += ratio >= NOTABLE ? 1 : 0;
        }
        ratios.sort(null);
        return new Gain((ratios.get(ratios.size() / 2) + ratios.get((ratios.size() - 1) / 2)) / 2, won, ratios.size());
    }

    public boolean repeats() {
        return won >= WINS_NEEDED;
    }

    @Override
    public String toString() {
        return Math.round(speedup * 100) / 100.0 + "x, faster in " + won + " of " + rounds + " rounds";
    }
}
