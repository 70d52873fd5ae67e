package dev.stoker.project;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What can be wrong with a project's manifest. */
public enum ProjectError implements ErrorCode {
    NO_PROJECT,
    PROJECT_EXISTS,
    MANIFEST_SYNTAX,
    MANIFEST_TOO_LARGE,
    UNKNOWN_KEY,
    MISSING_KEY,
    INVALID_VALUE,
    UNKNOWN_PIPELINE,
    UNKNOWN_PROFILE,
    UNKNOWN_CLUSTER;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
