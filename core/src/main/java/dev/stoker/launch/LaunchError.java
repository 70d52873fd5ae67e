package dev.stoker.launch;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why a driver cannot be had, or was lost. */
public enum LaunchError implements ErrorCode {
    INVALID_CONF(ExitStatus.WRONG_INPUT),
    DRIVER_START(ExitStatus.FAILED),
    DRIVER_DIED(ExitStatus.FAILED),
    DRIVER_FOLDER(ExitStatus.OUTSIDE);

    private final ExitStatus status;

    LaunchError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
