package dev.stoker.project;

import java.util.Locale;

/** What a pipeline is written in. */
public enum Language {
    SQL,
    JAVA,
    SCALA,
    PYTHON;

    /** The name in the manifest. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
