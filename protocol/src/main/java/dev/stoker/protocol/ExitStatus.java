package dev.stoker.protocol;

/** Who is at fault, as the command's exit status tells it to a script. */
public enum ExitStatus {
    DONE(0),
    /** The pipeline failed, or a check found an error. */
    FAILED(1),
    /** The command, the manifest or an input is wrong. */
    WRONG_INPUT(2),
    /** A repository, a cluster or the disk failed. */
    OUTSIDE(3),
    /** A bug in Stoker. */
    BUG(70),
    /** The user pressed Ctrl-C. */
    INTERRUPTED(130);

    private final int number;

    ExitStatus(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
