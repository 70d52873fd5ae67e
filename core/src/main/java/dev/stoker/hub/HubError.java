package dev.stoker.hub;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why a package cannot be made or used. */
public enum HubError implements ErrorCode {
    CANNOT_PUBLISH,
    INVALID_PACKAGE,
    PACKAGE_TOO_LARGE,
    NAME_CLASH;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
