package dev.stoker.history;

import java.util.Locale;

/** Where a run stands. */
public enum Status {
    RUNNING,
    SUCCEEDED,
    FAILED,
    ABORTED;

    /** As it is stored and shown. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
