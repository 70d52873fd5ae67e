package dev.stoker.protocol;

import java.util.List;
import java.util.stream.Collectors;

/** One or more errors that the user can mend. It is shown without a stack trace. */
public final class StokerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final List<Diagnostic> diagnostics;

    public StokerException(List<Diagnostic> diagnostics) {
        super(diagnostics.stream().map(Diagnostic::toString).collect(Collectors.joining("\n\n")));
        this.diagnostics = List.copyOf(diagnostics);
    }

    /** Reports all the problems of one pass together. */
    public static void throwIfAny(List<Diagnostic> diagnostics) {
        if (!diagnostics.isEmpty()) {
            throw new StokerException(diagnostics);
        }
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    public ExitStatus status() {
        return diagnostics.get(0).code().status();
    }
}
