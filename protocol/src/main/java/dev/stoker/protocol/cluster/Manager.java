package dev.stoker.protocol.cluster;

import org.jspecify.annotations.Nullable;

/** Spark's cluster managers. */
public enum Manager {
    STANDALONE,
    YARN,
    KUBERNETES;

    /** The one that a master's address names, or null. */
    public static @Nullable Manager of(String master) {
        if (master.matches("spark://[^\\s,/]+:\\d{1,5}(,[^\\s,/]+:\\d{1,5})*")) {
            return STANDALONE;
        }
        return master.equals("yarn") ? YARN : master.matches("k8s://\\S+") ? KUBERNETES : null;
    }
}
