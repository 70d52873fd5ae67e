package dev.stoker.ops;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why a job cannot be run, or a run cannot be stopped. */
enum JobError implements ErrorCode {
    USAGE(ExitStatus.WRONG_INPUT),
    UNKNOWN_PIPELINE(ExitStatus.WRONG_INPUT),
    NOT_RUNNING(ExitStatus.WRONG_INPUT),
    STILL_RUNNING(ExitStatus.OUTSIDE);

    private final ExitStatus status;

    JobError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
