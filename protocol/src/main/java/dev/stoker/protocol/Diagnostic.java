package dev.stoker.protocol;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An error as the user reads it: the fact, where it is, its causes, and the way out. */
public record Diagnostic(
        ErrorCode code,
        String message,
        @Nullable Location location,
        List<String> notes,
        @Nullable String hint) implements Serializable {

    public static Diagnostic of(ErrorCode code, String message) {
        return new Diagnostic(code, message, null, List.of(), null);
    }

    public Diagnostic at(@Nullable Location place) {
        return new Diagnostic(code, message, place, notes, hint);
    }

    public Diagnostic note(String note) {
        List<String> more = new ArrayList<>(notes);
        more.add(note);
        return new Diagnostic(code, message, location, List.copyOf(more), hint);
    }

    public Diagnostic hint(@Nullable String wayOut) {
        return new Diagnostic(code, message, location, notes, wayOut);
    }

    public StokerException exception() {
        return new StokerException(List.of(this));
    }

    /** The plain text form, without a final line break. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("error[" + code.id() + "]: " + message);
        if (location != null) {
            text.append("\n  --> ").append(location);
        }
        for (String note : notes) {
            text.append("\n  ").append(note.replace("\n", "\n  "));
        }
        if (hint != null) {
            text.append("\nhint: ").append(hint);
        }
        return text.toString();
    }
}
