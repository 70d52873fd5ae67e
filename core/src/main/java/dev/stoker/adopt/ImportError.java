package dev.stoker.adopt;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why something cannot be imported. */
enum ImportError implements ErrorCode {
    NOTHING_TO_IMPORT,
    UNSUPPORTED_BUILD,
    UNSUPPORTED_SPARK,
    UNREADABLE_IMPORT,
    INVALID_SUBMIT,
    PROJECT_EXISTS;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
