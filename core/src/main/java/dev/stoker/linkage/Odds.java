package dev.stoker.linkage;

/**
 * How sure it is that a run gets to some code, as the number of doubts on the best way there: conditions, calls that may
 * go to another class, and reflection. The weaker the evidence of a fault, the fewer doubts there may be.
 */
final class Odds {
    /** Whenever the user's code that leads to it runs. */
    static final int CERTAIN = 0;
    /** One doubt. */
    static final int CONDITIONAL = 1;
    /** Still on the main road of what the pipeline asks for. */
    static final int NEAR = 10;
    /** Through any calls that the code makes. Doubts are not counted beyond this. */
    static final int FAR = 40;
    /** Only if the JDK or Scala calls back, as through {@code toString}, or in a data source that is not named. */
    static final int REMOTE = FAR + 1;

    private Odds() {}

    static int sum(int first, int second) {
        return first == REMOTE || second == REMOTE ? REMOTE : Math.min(FAR, first + second);
    }
}
