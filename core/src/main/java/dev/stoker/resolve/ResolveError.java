package dev.stoker.resolve;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What can be wrong with the dependencies that a manifest lists. */
public enum ResolveError implements ErrorCode {
    INVALID_JAR,
    NOT_A_PACKAGE,
    PACKAGE_RUNTIME,
    DUPLICATE_DEPENDENCY;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
