package dev.stoker.maven;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What can be wrong with coordinates, a repository or what it holds. */
public enum MavenError implements ErrorCode {
    INVALID_COORDINATES(ExitStatus.WRONG_INPUT),
    NOT_FOUND(ExitStatus.WRONG_INPUT),
    VERSION_CONFLICT(ExitStatus.WRONG_INPUT),
    INVALID_REPOSITORY(ExitStatus.WRONG_INPUT),
    INVALID_SETTINGS(ExitStatus.WRONG_INPUT),
    INVALID_BUILD_FILE(ExitStatus.WRONG_INPUT),
    ALREADY_PUBLISHED(ExitStatus.WRONG_INPUT),
    PACKAGE_TOO_NEW(ExitStatus.WRONG_INPUT),
    INVALID_POM(ExitStatus.OUTSIDE);

    private final ExitStatus status;

    MavenError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
