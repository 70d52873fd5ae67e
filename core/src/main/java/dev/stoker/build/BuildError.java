package dev.stoker.build;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why a pipeline cannot be built. */
enum BuildError implements ErrorCode {
    MISSING_SOURCES,
    INVALID_VERSION,
    UNSUPPORTED_SETUP,
    WHEEL_NAME,
    WHEEL_TOO_LARGE;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
