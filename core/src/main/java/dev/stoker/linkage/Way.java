package dev.stoker.linkage;

/**
 * How a run gets somewhere.
 *
 * @param doubts see {@link Odds}
 * @param entry the user's method or the setting where it starts
 */
record Way(int doubts, String entry) {
    /** This way, and then a step with some doubts of its own. */
    Way then(int more) {
        return more == Odds.CERTAIN ? this : new Way(Odds.sum(doubts, more), entry);
    }

    /** This way, where something else that has {@code other} doubts must have happened too. */
    Way given(int other) {
        return other <= doubts ? this : new Way(other, entry);
    }
}
