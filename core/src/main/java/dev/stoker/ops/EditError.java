package dev.stoker.ops;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why a dependency cannot be changed, found or used. */
enum EditError implements ErrorCode {
    UNKNOWN_DEPENDENCY(ExitStatus.WRONG_INPUT),
    NAME_TAKEN(ExitStatus.WRONG_INPUT),
    NO_FITTING_VERSION(ExitStatus.WRONG_INPUT),
    MANIFEST_CHANGED(ExitStatus.WRONG_INPUT),
    EDIT_FORBIDDEN(ExitStatus.WRONG_INPUT),
    UNVALIDATED(ExitStatus.FAILED),
    NOT_INSTALLED(ExitStatus.FAILED);

    private final ExitStatus status;

    EditError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
