package dev.stoker.protocol;

import java.io.Serializable;
import java.util.Locale;

/** A kind of error. Each package lists its own in an enum; the names are stable, since scripts read them. */
public interface ErrorCode extends Serializable {
    /** The enum constant's name. */
    String name();

    ExitStatus status();

    /** The code as users see it: {@code UNKNOWN_KEY} is {@code unknown-key}. */
    default String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
